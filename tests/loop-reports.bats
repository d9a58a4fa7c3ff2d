#!/usr/bin/env bats
# Loops and the compiler's remarks in text, quickfix, Markdown and JSON.
# shellcheck disable=SC2016 # awk's dollars, and Markdown's backticks
load helpers

setup_file() {
	can_record || true
}

# loop SELF TOTAL FIRST LAST DEPTH BITS INSTRUCTIONS HEADER OUTER PART GROUP DIVISIONS [ENTRIES ITERATIONS]
loop() {
	printf 'loop\tcycles\t%s\t0\t%s\t1\t0\t1\t/src/small.c\t%s\t%s\twalk\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t-\t%s\t0\t0\t0\t0\t%s\t%s\n' \
		"${@:1:7}" "$WALK" "${@:8:5}" "${13:--}" "${14:--}"
}

# remark LINE VERDICT TEXT [FUNCTION [FIT]]
remark() {
	printf 'remark\t/src/small.c\t%s\t2\t%s\tloop-vectorize\t%s\t%s\tvectorize\t%s\n' "$1" "$2" "$3" "${4:--}" "${5:--}"
}

# with_rows FUNCTION: the 1000 cycles of small.tsv and the rows that the function prints, as run.tsv.
with_rows() {
	small_report --event cycles >plain.tsv
	WALK=$(pick func 2,4 plain.tsv | awk '$2 == "walk" { print $1 }')
	{ grep -v '^end' plain.tsv && "$@" && grep '^end' plain.tsv; } >run.tsv
}

# An outer loop with 900, of which 100 are in a vector body and 700 in its remainder.
nest() {
	loop 900 950 8 11 1 0 40 10 - - 10 0
	loop 100 100 9 10 2 256 8 20 10 vector 20 0
	loop 700 700 9 10 2 0 14 30 10 remainder 20 2 10 35
}

nest_called_vectorized() {
	nest
	remark 9 "done" 'vectorized loop'
}

nest_refused() {
	loop 900 950 8 11 1 0 40 10 - - 10 0
	loop 800 800 9 10 2 0 14 30 10 - 30 0
	remark 9 missed 'loop not vectorized'
	remark 10 note 'loop not vectorized: <b>unsafe</b> | @you'
	remark 9 "done" 'vectorized in another copy' main
}

@test "--loops ranks by body, and shows a vector body with its remainder" {
	with_rows nest
	totext --loops run.tsv | sed -n '/body  *total/,/^$/p' | tr -s ' ' | diff - <(
		cat <<-END
			 body total
			 80.0% 80.0% small.c:9-10 walk
			 70.0% 70.0% remainder: scalar, 14 instructions, 2 divisions, about 3.5 iterations per entry
			 10.0% 10.0% vector body: 256-bit vectors, 8 instructions
			 10.0% 95.0% small.c:8-11 walk outer loop, 40 instructions

		END
	)
}

@test "the code has the last word, in every format" {
	local said='says vectorized, but the hot instructions are scalar: .\?87.5%'

	with_rows nest_called_vectorized
	totext --loops run.tsv | has "$said"
	totext run.tsv | has "$said"
	totext --loops --format quickfix run.tsv | has "small.c:9:1: note: .*$said"
	totext --loops --format markdown run.tsv | has "$said"
	tojson run.tsv | jq -r '.loops[0].finding' | has "$said"
}

scalar_called_vectorized() {
	loop 800 800 9 10 1 0 14 30 - - 30 0
	remark 9 "done" 'vectorized loop'
}

@test "the page holds fixed sentences whole: the last word, and advice for an unknown compiler" {
	with_rows scalar_called_vectorized
	tohtml run.tsv | has '"The compiler says vectorized, but the hot instructions are scalar."'
	with_rows nest
	tohtml run.tsv | has "\"For the compiler.*s reasons, build with [^\"]* with --remarks.\""
}

words_of_a_later_version() {
	loop 100 100 9 10 1 256 8 20 - vector 20 0
	loop 700 700 9 10 1 0 14 30 - peeled 20 2
	remark 9 postponed 'left for the linker'
}

@test "a later version's kind of loop and of verdict pass through every writer" {
	with_rows words_of_a_later_version
	for format in text quickfix markdown; do
		totext --loops --format $format run.tsv | has 'loop[: |]* scalar, 14 instructions'
	done
	tohtml run.tsv | has '"loop: scalar, 14 instructions'
	tojson run.tsv | jq -r '.loops[].remarks[].verdict' | rows_are postponed
}

@test "a reason goes to the inner loop, without the bare refusal or another copy's verdict" {
	with_rows nest_refused
	tojson --format report run.tsv | jq -c '.loops[] | [.line_number, .body, .finding, .remarks[].line_number]' |
		rows_are '[9,800,null,10]' '[8,100,null]'
	totext --loops run.tsv | has 'line 10: loop not vectorized: <b>unsafe'
	totext --loops --format quickfix run.tsv | has 'small.c:10:2: note: .*loop not vectorized: '
}

copies_disagree() {
	loop 800 800 9 10 1 "$1" 14 30 - - 30 0
	remark 9 missed 'not vectorized: may alias'
	remark 9 "done" 'loop vectorized'
}

@test "where the copies of a loop got different verdicts, its instructions choose" {
	with_rows copies_disagree 0
	tojson --format report run.tsv | jq -c '.loops[] | [.finding, .remarks[].text]' | rows_are '[null,"not vectorized: may alias"]'
	with_rows copies_disagree 128
	tojson --format report run.tsv | jq -c '.loops[] | [.finding, .remarks[].text]' | rows_are '[null,"loop vectorized"]'
}

many_calls() {
	loop 200 800 9 10 1 0 140 30 - - 30 0 | awk -F '\t' -v OFS='\t' '{ $24 = 32; print }'
	remark 9 missed 'not vectorized'
}

@test "a loop that mostly calls is not just scalar and not vectorized" {
	with_rows many_calls
	totext --loops run.tsv | has 'mostly in calls, 140 instructions, 32 calls'
	tojson --format report run.tsv | jq -r '.loops[].finding' | has '32 calls, and 75.0% of its cost'
}

@test "a remark stays text in Markdown" {
	need cmark-gfm
	with_rows nest_refused
	totext --loops --format markdown run.tsv | cmark-gfm --unsafe -e table | tee page.html
	grep '<td.*<code>&lt;b&gt;unsafe.*<code>@you</code></td>' page.html
}

@test "source shows a loop's totals below its line, and a remark below its own" {
	with_rows nest_refused
	totext --whole run.tsv | tee report
	grep -A1 '  9  ' report | has '80.00%  80.00% *^ loop 9-10: scalar, 14 instructions'
	grep -A1 ' 10 *$' report | has '\^ loop not vectorized: <b>'
}

@test "a remark of another build is marked, and an unchecked one too" {
	with_rows remark 9 "done" 'vectorized loop' - no
	totext run.tsv | has '(of another build?) vectorized loop (--loops checks this against the code)'
}

@test "--loops says why it has nothing to list" {
	small_report >run.tsv
	for format in text quickfix markdown; do
		totext --loops --format $format run.tsv | has 'no instructions to find loops in'
	done
	run -2 totext --loops --tree run.tsv
}

@test "hotlines looks for loops beyond the functions that --top would show" {
	for format in text quickfix markdown report; do
		hotlines --dry-run --loops --top 2 --format $format "$TESTS/small/small.tsv" 2>warnings |
			tr -d '\134\n' | has 'asmannot --top=100 *|.*loopannot'
		[ ! -s warnings ]
	done
}

# sums_of FLAG...: the sums in the hottest loop of reduction.c, as built by that command.
sums_of() {
	"$@" -g -o dot "$TESTS/programs/reduction.c"
	record perf.data -e cpu-clock:u -c 100000 ./dot
	for syntax in --asm --intel; do
		hotlines --loops $syntax --format report | jq '[.loop[] | select(.function | startswith("dot"))] | max_by(.self).sums'
	done | uniq
}

@test "a sum is found where it is added in order, in both syntaxes" {
	need_perf
	need clang
	[ "$(sums_of gcc -O2)" = 1 ]
	[ "$(sums_of clang -O2)" = 1 ]
	[ "$(sums_of gcc -O3 -ffast-math)" = 0 ]
}

# as_a_new_user COMPILER LEVEL REASON: each step takes its flags from the report before it.
as_a_new_user() {
	local flag fix

	need_perf
	need "$1"
	cp "$TESTS/programs/reduction.c" dot.c
	"$1" "$2" -g -o dot dot.c
	hotlines --loops --call-graph fp -- ./dot | tee found
	grep -A1 'body  *total' found | has 'dot.c:10-11  *dot.*scalar'
	flag=$(sed -n "s/^For $1's reasons, build with \([^ ]*\) .*/\1/p" found)

	"$1" "$2" -g "$flag" -o dot dot.c
	hotlines --loops --remarks "$(find . -name remarks.txt | grep . || echo .)" --call-graph fp -- ./dot | tee explained
	grep -q "$3" explained
	hotlines --asm --top 1 | grep -A8 'loop dot.c:10-11: \|vector body dot.c:10-11: ' | has 'mul'
	fix=$(grep -om1 -- -ffast-math explained)

	"$1" -O3 -g "$fix" -o dot-new dot.c
	hotlines --loops --call-graph fp -- ./dot-new | tee fixed
	grep -A2 'body  *total' fixed | has 'bit vectors,'
	hotlines --compare ./dot ./dot-new --runs 3 --call-graph fp --format report >change.json
	jq -e '.diffall[0].outcome == "faster" and (.diffown | min_by(.change).new_line | . == 10 or . == 11)' change.json
}

@test "clang: a reduction is found, explained, fixed and confirmed from the reports alone" {
	as_a_new_user clang -O2 'cannot prove it is safe to reorder'
}

@test "gcc: the same, though gcc calls the loop vectorized" {
	as_a_new_user gcc -O3 'says vectorized, but the additions are scalar'
}

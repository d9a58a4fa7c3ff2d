#!/usr/bin/env bats
# What a release has promised. Its streams in released/ never change: a new kind of row goes into
# another .tsv there. The other files may gain lines, and must never lose one.
load helpers

RELEASED=$TESTS/released
RUN=$RELEASED/run.tsv

# keeps FILE: standard input has every line of the released file.
keeps() {
	[ -s "$RELEASED/$1" ]
	comm -23 <(sort -u "$RELEASED/$1") <(sort -u) | diff /dev/null -
}

# Each value of a JSON text, after its path.
leaves() {
	jq -c 'tostream | select(length == 2)'
}

# json_keys LABEL: the path of each key, without the places in arrays.
json_keys() {
	jq -r --arg name "$1" '[paths | map(strings) | join(".")] | unique[] | "\($name) \(.)"'
}

all_json_keys() {
	local format

	for format in annotate report wperf trace cpuprofile cpuprofile-legacy; do
		tojson --format $format "$RUN" | json_keys $format
	done
	tojson --format report "$RELEASED/diff.tsv" | json_keys diff
}

all_options() {
	local command

	for command in $(cut -d ' ' -f 1 "$RELEASED/options.txt" | uniq); do
		"$command" --help | sed '/^Example/,$d' | grep -oE -- '(^| |\()--?[a-z][a-z_-]*' | sed "s/^[ (]*/$command /"
	done
}

# shows WORD NUMBER...: a line of the report on standard input has the word, and these figures among
# its own. Wording, order and the number of decimals are free.
shows() {
	tr -d , | awk -v word="$1" -v wanted="${*:2}" '
		index($0, word) {
			split("", figures)
			for (i = split($0, part, /[^0-9.]+/); i; i--)
				figures[part[i] + 0]++
			missing = 0
			for (i = split(wanted, part, " "); i; i--)
				missing += figures[part[i]]-- < 1
			found += !missing
		}
		END { if (!found) print "no line has " word " with " wanted; exit !found }'
}

@test "the released streams are as they were saved" {
	cd "$RELEASED"
	sha256sum --check --strict streams.sha256
}

@test "the stored streams hold every kind of row" {
	sed -n 's/^\t\[ROW_\([A-Z]*\)\] = .*/\L\1/p' "$TESTS/../common/stream/schema.c" |
		same_rows - <(cut -f 1 "$RELEASED"/*.tsv | grep -Ev '^(#|hotlines$|end$)' | sort -u)
}

@test "the stored costs are the sums of the stored samples" {
	self_sums_to_total "$RUN"
	# The samples: 400 and 300 in square, inlined in walk; 200 in walk; 100 in touch; all under main.
	pick byfunc 2,9,3,4,5 "$RUN" | sed -n 's/^cycles //p' | rows_are \
		"square $((400 + 300)) 0 $((400 + 300))" "walk 200 $((400 + 300)) $((400 + 300 + 200))" \
		'touch 100 0 100' "main 0 0 $((400 + 300 + 200 + 100))"
	# The new side has 100 more samples of period 100 in square.
	pick difffunc 2,12,3,9 "$RELEASED/diff.tsv" | sed -n 's/^cycles //p' | grep -v ' 0 0$' | rows_are \
		'square 10000 10000' 'walk 0 10000' 'main 0 10000'
}

@test "the filters still arrive at the stored rows" {
	addrcollect "$RUN" | periodagg --focus main --own /src | srcannot >again.tsv
	for kind in total bydso byfile byfunc byline byspot byown bycall byaddr focus unframed file extent src; do
		columns=$(grep -m 1 ^$kind "$RUN" | awk -F '\t' '{ print NF }')
		same_rows <(grep ^$kind "$RUN") <(grep ^$kind again.tsv | cut -f "1-$columns")
	done
}

@test "every stored stream opens" {
	for stream in "$RELEASED"/*.tsv; do
		totext "$stream" | has .
		tojson --format report "$stream" | jq -e 'length > 0'
	done
}

@test "the text report of the stored run shows its figures" {
	totext "$RUN" >report
	# Of 1000 cycles in 4 samples, 700 are in square, inlined in walk; 200 in walk; 100 in touch.
	shows cycles 1000 4 <report
	shows faults 7 1 <report
	shows square 70 <report
	shows walk 20 90 <report
	shows touch 10 <report
	shows 'return x * x' 70 4 <report
	shows 'int below' 20 90 9 <report
	shows 'return walk(2)' 100 21 <report
	shows imul 70 <report
}

@test "the text report of the stored diff shows its figures" {
	totext "$RELEASED/diff.tsv" >report
	# square gained 10000 cycles, which is 1000% of the old 1000.
	shows cycles 1000 11000 <report
	shows square 10000 <report
	shows 'return x * x' 1000 4 <report
}

@test "the stored stream still gives its folded stacks" {
	toprof --format folded "$RUN" | same_rows "$RELEASED/run.folded" -
}

@test "the stored stream still gives every value of its JSON report" {
	tojson "$RUN" | leaves | sort | comm -13 - <(jq 'del(.coverage.notes)' "$RELEASED/run.json" | leaves | sort) | diff /dev/null -
	# The notes are prose, whose wording is free.
	tojson "$RUN" | jq -r '.coverage.notes[]' >notes
	shows lost 2 <notes
	shows 'frame pointers' 25 <notes
}

@test "the other writers still open the stored streams" {
	tohtml "$RUN" | has -F 'imul %eax,%eax'
	tohtml "$RELEASED/diff.tsv" | has square
	toprof --format callgrind "$RUN" | has square
	toprof --format pprof "$RUN" | gzip -dc | has square
	toprof --format systrace "$RUN" | has square
	tofiles "$RUN"
	grep -rq 'return x \* x' annotated_files
	grep -rq imul annotated_disassembly
	hotlines "$RUN" | has 'return x \* x'
}

@test "no JSON key is gone" {
	all_json_keys | keeps json-keys.txt
}

@test "no option is gone" {
	all_options | keeps options.txt
}

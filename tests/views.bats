#!/usr/bin/env bats
# Every format shows the same views, on seeded profiles with waits and idle threads too.
# shellcheck disable=SC2016 # awk's dollars
load helpers

# seeded SEED [1]: a random stream, through periodagg; with 1, its event is wall.
seeded() {
	awk -v seed="$1" -v waits="${2:-}" -f "$TESTS/random-stream.awk" | periodagg "${@:3}"
}

# agrees FORMAT VIEWS [OPTION]...: in run.tsv, the format has the table's figures of those views.
agrees() {
	local -A rows=([text]='^( |grew|shrank|noise)' [markdown]='^[|]' [quickfix]=':[0-9]+: |^[0-9<]|^total |not in the list')

	echo "$@"
	totext --format table "${@:3}" run.tsv >table.tsv
	totext --format "$1" "${@:3}" run.tsv >report 2>&1
	awk -v views="$2" -v rows="${rows[$1]}" -f "$TESTS/same-figures.awk" table.tsv report
}

# in_table VIEW N,N... [OPTION]...: those columns of the view's entries.
in_table() {
	totext --format table "${@:3}" run.tsv | awk -F '\t' '$4 == "entry"' | pick "$1" "$2"
}

paths_agree() {
	local format

	for format in text markdown; do
		agrees $format 'callers further-up hot-path tree' --callers malloc --hot-path --tree
	done
	agrees quickfix tree --tree --whole
}

@test "text, Markdown and quickfix have the table's figures" {
	for seed in 1 2 3; do
		seeded $seed '' --event cycles >run.tsv
		agrees text 'lines pools functions libraries gaps source'
		agrees markdown 'lines pools functions libraries gaps' --top 20
		agrees quickfix lines --top 20
		paths_agree
	done
}

@test "so they have with waits and idle threads" {
	for seed in 1 2 3; do
		seeded $seed 1 >run.tsv
		in_table idle 10 | has .
		agrees text 'pool pools idle gaps source'
		agrees markdown 'pool pools idle gaps' --top 20
		agrees quickfix lines --top 20
		paths_agree
	done
}

@test "and in a diff" {
	perioddiff <(seeded 1 '' --event cycles) <(seeded 2 '' --event cycles) 2>/dev/null |
		sed 's/^event\tcycles.*/event\tcycles\tns/' >run.tsv
	agrees text 'changed-lines changed-functions' --top 8
	agrees markdown 'changed-lines changed-functions' --top 8
}

@test "the comparison notices a figure that differs, or is missing" {
	seeded 1 '' --event cycles >run.tsv
	agrees quickfix lines
	for edit in '2s/\.[0-9]%/.99%/' 2d; do
		sed "$edit" report >edited
		run -1 awk -v views=lines -v rows=':[0-9]+: |not in the list' -f "$TESTS/same-figures.awk" table.tsv edited
	done
}

@test "the table's lines are the stream's, and under wall those of the threads that work" {
	seeded 4 '' --event cycles >run.tsv
	in_table lines 6,7,10 --top 999 | grep -v '^-' | same_rows <(pick byown 9,10,3 run.tsv | grep -v '^-\| 0$') -
	seeded 4 1 >run.tsv
	awk -F '\t' '$1 == "pool" { works[$2] = $5 != "waiting" }
		$1 == "bypool" && works[$13] { sum[$9 " " $10] += $3; all += $3 }
		END { for (line in sum) printf "%s %.0f %.4f\n", line, sum[line], 100 * sum[line] / all }' run.tsv |
		grep -v '^-' | same_rows <(in_table lines 6,7,10,11 --top 999 | grep -v '^-') -
}

@test "page: its lines, their calls and its functions are the table's" {
	for waits in '' 1; do
		seeded 5 "$waits" --event "$([ "$waits" ] && echo wall || echo cycles)" >run.tsv
		in_browser views run.tsv
	done
}

# stream "PERIOD FUNCTION:LINE..."...: frames are outermost first; "lib..." is a system library's.
stream() {
	printf '%s\n' "$@" | awk -f "$TESTS/spelled-stream.awk" | periodagg >run.tsv
}

@test "--hot-path follows the line that holds most, through libraries and recursion, and ends with its branches" {
	stream '400 libstart:1 main:1 libsort:1 parse:10 parse:10 parse:11 lex:20' \
		'300 libstart:1 main:1 libsort:1 parse:11 lex:21 liballoc:1' '200 libstart:1 main:1 libsort:1 parse:11 lex:22' \
		'60 libstart:1 main:1 libsort:1 parse:12' '40 libstart:1 main:2'
	in_table hot-path 5,7,10 --hot-path | diff - <(printf '%s\n' '0 1 960' '0 11 900' '1 20 400' '1 21 300' '1 22 200')
	hotlines --hot-path --format quickfix run.tsv 2>/dev/null | head -n 1 | has '^/app.c:1:1: 96.00% in main'
}

@test "--callers goes on upward while one caller has most" {
	stream '700 main:1 load:5 add:9 liballoc:1' '200 main:2 load:5 add:9 liballoc:1' \
		'50 main:3 save:7 add:9 liballoc:1' '50 main:4 liballoc:1'
	in_table callers 7,10 --callers liballoc | rows_are '9 950' '4 50' '- 1000'
	in_table further-up 5,7,10 --callers liballoc | diff - <(printf '%s\n' '0 5 900' '0 1 700')
	stream '500 main:1 liballoc:1' '500 main:2 liballoc:1'
	[ -z "$(in_table further-up 7 --callers liballoc)" ]
}

@test "Markdown fits a comment however many rows are asked for, and says what it left out" {
	mapfile -t stacks < <(seq 3000 | sed 's/.*/& function_with_a_long_name_&:&/')
	stream "${stacks[@]}"
	totext --format markdown --top 3000 run.tsv >report
	[ "$(wc -c <report)" -le 65536 ]
	has '`app.c:3000`' <report
	has '^Left out, to fit a comment: [12],[0-9]* more rows' <report
}

# with_meta KEY=VALUE...: 10,000 samples of a clock, with those meta rows.
with_meta() {
	echo '1 main:1' | awk -f "$TESTS/spelled-stream.awk" |
		sed "1a $(printf 'meta\\t%s\\n' "${@//=/\\t}")event\\tcpu-clock:uhpppH\\tns\\t1000" |
		sed "s/^sample\tcycles\t1\t1/sample\tcpu-clock:uhpppH\t${SAMPLES:-10000}000\t${SAMPLES:-10000}/" | periodagg >run.tsv
}

@test "a warning that cannot move a figure by 1% is for programs only, and none comes twice" {
	with_meta lost_samples=90 cut_stacks=3 unwound_stacks=3178 warning=twice warning=twice
	totext run.tsv | grep '^!' | rows_are '! twice'
	tojson --format report run.tsv | jq -r '.coverage.notes[]' | cut -d ' ' -f 1-3 | rows_are twice '90 samples were' '3 of 3178'
	with_meta lost_samples=110
	totext run.tsv | has '^! 110 samples were lost.*lower --freq$'
}

@test "reports name an event plainly, and the table as the stream does" {
	with_meta stacks=fp
	totext --loops run.tsv | has '% of CPU time'
	run ! grep uhpppH <(totext run.tsv)
	in_table lines 2 | rows_are cpu-clock:uhpppH
}

@test "few samples get their uncertainty, and the option for more" {
	SAMPLES=7 with_meta stacks=fp
	# 1.96 standard errors of a share of a half: 98 / sqrt(7).
	totext run.tsv | has '^! with 7 samples.* 37 points.*--freq'
}

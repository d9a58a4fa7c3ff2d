#!/usr/bin/env bats
# The reports on a diff: from a stream whose figures are set by hand, and from real recordings.
# shellcheck disable=SC2016 # backticks are the text under test
load helpers

# Rows are written with bars, and periods in milliseconds with an M. Of 1000 ms, line 22 saves 500:
# map goes (700) and unordered_map comes (200). Line 30 moves more than line 9, but within noise.
# Lines 40 and 41 add 3 and 2, and 15 are added under no line.
by_hand() {
	sed "s/\([0-9]\)M/\1000000/g; s,FILE,$PWD/t.cc,; s/|/\t/g" <<-'EOF'
		hotlines|1
		event|cpu-clock|ns|1M
		diffall|cpu-clock|-420M|shrank|1000M|580M|1000|580|period|-420M|50M|faster|5|5|40M|300M|-
		difffunc|cpu-clock|-400M|shrank|400M|0|400|0|-400M|400M|0|memcmp|/lib/libc.so|-|-|-|-400M|30M
		diffown|cpu-clock|3M|noise|1M|4M|1|4|3M|1M|4M|f|/app|FILE|40|40|same|a();|-|3M|9M
		diffown|cpu-clock|2M|noise|1M|3M|1|3|2M|1M|3M|f|/app|FILE|41|41|same|b();|-|2M|9M
		diffown|cpu-clock|60M|noise|100M|160M|100|160|60M|100M|160M|f|/app|FILE|30|30|same|sort(v);|-|10M|40M
		diffown|cpu-clock|20M|grew|10M|30M|10|30|20M|10M|30M|f|/app|FILE|8|9|edited|x = <b>2</b>;|x = 1;|20M|10M
		diffown|cpu-clock|-20M|shrank|20M|0|20|0|-20M|20M|0|f|/app|FILE|12|-|removed|gone();|-|-20M|10M
		diffown|cpu-clock|-500M|shrank|710M|210M|710|210|-500M|710M|210M|f|/app|FILE|21|22|same|counts[word]++;|-|-500M|41M
		diffcall|cpu-clock|200M|grew|0|200M|0|200|FILE|21|22|std::unordered_map::operator[]|200M|20M
		diffcall|cpu-clock|-700M|shrank|700M|0|700|0|FILE|21|22|std::map::operator[]|-700M|40M
		diffcall|cpu-clock|1M|noise|0|1M|0|1|FILE|21|22|strlen|1M|3M
	EOF
	printf '%s\n' "$@" end | sed "s/\([0-9]\)M/\1000000/g; s,FILE,$PWD/t.cc,; s/|/\t/g"
}

SOURCE=('diffsrc|cpu-clock|0|noise|0|0|0|0|0|0|f|FILE|7|8|same|void f() {|-|0|0'
	'diffsrc|cpu-clock|20M|grew|10M|30M|10|30|10M|30M|f|FILE|8|9|edited|  x = 2;|  x = 1;|20M|10M'
	'diffsrc|cpu-clock|-20M|shrank|20M|0|20|0|20M|0|f|FILE|9|-|removed|  gone();|-|-20M|10M'
	'diffsrc|cpu-clock|2M|noise|1M|3M|1|3|1M|3M|f|FILE|10|10|same|}|-|2M|9M')

# The rows of the table whose title starts so, without their alignment.
table() {
	sed -n "/^$1/,/^\$/p" | sed '1,2d; /^$/d; s/±/+-/; s/  */ /g; s/^ //'
}

@test "a change that rounds to nothing has no sign" {
	by_hand | sed '/^diffall/s/-420000000/-400000/g; s/faster/unchanged/' | totext | has -F '(0.0%, within noise)'
}

@test "the verdict leads; lines beyond noise follow, with their calls, and the table adds up" {
	by_hand | COLUMNS=80 totext >report
	head -n 1 report | has '^Faster by 42.0%'
	table 'Your lines' <report | diff - <(
		cat <<-'EOF'
			shrank -50.0% +-4.1% -500 ms t.cc:22 counts[word]++;
			-700 ms std::map::operator[] (gone)
			+200 ms std::unordered_map::operator[] (new)
			grew +2.0% +-1.0% +20.0 ms t.cc:9 edited x = <b>2</b>;
			was x = 1;
			shrank -2.0% +-1.0% -20.0 ms t.cc:12 removed gone();
			noise +6.0% +-4.0% +60.0 ms t.cc:30 sort(v);
			+1.0% beyond the machine's load
			+2.0% +20.0 ms 2 more lines, and under none of your lines
		EOF
	)
	table Functions <report | head -n 1 | has '^shrank -40.0% .* memcmp libc.so'
}

@test "--top cuts into the last row, and a wide screen has the costs before and after" {
	by_hand | COLUMNS=200 totext --top 1 | table 'Your lines' >rows
	head -n 1 rows | has -F -- '-500 ms 710 ms 210 ms t.cc:22'
	tail -n 1 rows | has '^+8.0% +80.0 ms 290 ms 370 ms 5 more lines'
}

@test "Markdown renders the same rows, and links only lines that the new source has" {
	need cmark-gfm
	mkdir .git
	touch t.cc
	by_hand | totext --format markdown --link-prefix https://forge.example/app | cmark-gfm --unsafe -e table >page
	head -n 1 page | has '^<h3>Faster by 42.0%'
	grep -o 'href="[^"]*' page | sed 's/.*app.//' | diff - <(printf 't.cc#L%s\n' 22 9 30)
	tr -d '\n' <page | sed 's/<tr>/\n/g; s/<\/td>/|/g' | sed 's/<[^>]*>//g' >rows
	has -F -- 'shrank|-50.0%|±4.1%|-500 ms|t.cc:22|counts[word]++;|' <rows
	has -F '|-700 ms|↳ std::map::operator[] (gone)|' <rows
	has -F 'x = &lt;b&gt;2&lt;/b&gt;;|was x = 1;' <rows
}

@test "an editor finds the changed lines in the quickfix list, and no place in the rest" {
	need nvim
	seq 50 >t.cc
	by_hand | totext --format quickfix >list
	head -n 1 list | has '^Faster by 42.0%'
	has '^t.cc:22:1: shrank -50.0% .*std::map::operator\[\] (gone) -700 ms' <list
	nvim --headless --clean -n -c 'cfile list' \
		-c 'call writefile(map(filter(getqflist(), "v:val.valid"), "v:val.lnum"), "found")' -c 'qall!' >/dev/null 2>&1
	printf '%s\n' 22 9 30 | diff - found
}

@test "JSON has the verdict that the text has" {
	by_hand >diff.tsv
	tojson --format report diff.tsv | jq -r '.verdict[0].sentence' | diff - <(COLUMNS=200 totext diff.tsv | sed -n 1p)
}

@test "a released diff is reported in every format" {
	for format in text markdown quickfix; do
		totext --format $format "$TESTS/released/diff.tsv" >report 2>/dev/null
		head -n 1 report | has 'Slower by 1000.0%'
		grep 'small.c:4' report | has 'grew.*return x \* x'
	done
}

@test "a note that both sides have is given once" {
	COLUMNS=200 totext "$TESTS/released/diff.tsv" | grep '^! .*samples were lost' | cut -d : -f 1 | rows_are '! old and new'
}

@test "by share, the costs before and after are shares of each side" {
	# Line 22 has 710 of 1000, and then 210 of 580.
	by_hand | sed 's/\tperiod\t/\tshare\t/' | COLUMNS=200 totext | has ' 71.0%  *36.2%  *t.cc:22'
}

@test "under a focus the source is a diff, with each line's old and new cost" {
	by_hand "${SOURCE[@]}" | totext | table 'f in t.cc' | diff - <(
		cat <<-'EOF'
			7 8 void f() {
			10.0 ms 8 - x = 1;
			30.0 ms +2.0% 9 + x = 2;
			20.0 ms -2.0% 9 - gone();
			1.00 ms 3.00 ms +0.2%~ 10 10 }
		EOF
	)
}

@test "a long function's quiet stretch is left out, unless it is wanted whole" {
	local quiet

	mapfile -t quiet < <(seq 11 110 | sed 's/.*/diffsrc|cpu-clock|0|noise|0|0|0|0|0|0|f|FILE|&|&|same|idle();|-|0|0/')
	by_hand "${SOURCE[@]}" "${quiet[@]}" >diff.tsv
	totext diff.tsv | table 'f in t.cc' | tail -n 7 | cut -d ' ' -f 1,2 | paste -s -d , |
		has -x '11 11,12 12,13 13,\.\.\. 94,108 108,109 109,110 110'
	[ "$(totext --whole diff.tsv | grep -c idle)" -eq 100 ]
}

@test "page: a diff leads with the verdict, the source and the lines, and fits 800 pixels" {
	by_hand "${SOURCE[@]}" >diff.tsv
	in_browser changes diff.tsv >rows
	sed -n 1p rows | has '^Faster by 42.0%'
	sed -n '3,4p; 7,8p; 10p' rows | diff - <(
		cat <<-'EOF'
			10.0 ms|||8||-   x = 1;
			|30.0 ms|+2.0%||9|+   x = 2;
			shrank|-50.0%|±4.1%|-500 ms|710 ms|210 ms|t.cc:22 counts[word]++;
			|||-700 ms|700 ms|0|std::map::operator[] (gone)
			grew|+2.0%|±1.0%|+20.0 ms|10.0 ms|30.0 ms|t.cc:9 edited x = <b>2</b>;
		EOF
	)
}

@test "page: changing std::map to std::unordered_map puts its line first, as in the text" {
	can_record || need_perf
	for map in map unordered_map; do
		cat >count.cc <<-EOF
			#include <$map>
			int main()
			{
				std::$map<unsigned, int> counts;
				for (unsigned i = 0; i < 2000000; i++)
					counts[i * 2654435761U >> 20]++;
				return counts.empty();
			}
		EOF
		g++ -O2 -g -o count count.cc
		record perf.data -e cpu-clock:u -c 500000 --call-graph dwarf,512 ./count
		symbolized perf.data | tee $map.symbolized | periodagg | srcannot >$map.tsv
		periodagg --focus main $map.symbolized | srcannot >$map.focused
	done
	perioddiff map.tsv unordered_map.tsv >diff.tsv
	totext diff.tsv | table 'Your lines' >rows
	sed -n 1p rows | has '^shrank .*count.cc:6 counts'
	has -F 'std::map::operator[] (gone)' <rows
	perioddiff map.focused unordered_map.focused | COLUMNS=200 totext | table 'main in count.cc' >rows
	has -x '.*4 - std::map<unsigned, int> counts;' <rows
	has -E '^[0-9.]+ m?s [0-9.]+ m?s -[0-9.]+% 6 6 counts' <rows
	in_browser changes diff.tsv >rows
	sed -n 2p rows | has '^shrank|.*count.cc:6 counts'
}

#!/usr/bin/env bats
# perioddiff, on streams whose figures are set by hand and on real runs.
load helpers

# profile NAME COUNT:TEXT...: NAME.tsv, of one function with those lines, each with COUNT samples
# of period 10, built in a folder of its own that is then deleted.
profile() {
	local name=$1 entry line=1

	mkdir "$name"
	echo 'void work(void) {' >"$name/w.c"
	{
		printf 'hotlines\t1\ndso\t1\t/%s/app\t-\tvaddr\nfunc\t1\t1\twork\t%s\t1\n' "$name" "$PWD/$name/w.c"
		for entry in "${@:2}"; do
			line=$((line + 1))
			echo "${entry#*:}" >>"$name/w.c"
			[ "${entry%%:*}" -gt 0 ] || continue
			printf 'addr\t%d\t1\t%x\nstack\t%d\t%d\n' $line $line $line $line
			printf 'loc\t%d\t0\twork\t%s\t%d\t-\t1\n' $line "$PWD/$name/w.c" $line
			printf 'sample\t%s\t%d\t%d\t-\t-\t-\t-\t@%d\t-\n' "${event:-cycles}" $((${entry%%:*} * 10)) "${entry%%:*}" $line
		done
		echo '}' >>"$name/w.c"
		echo end
	} >"$name.raw"
	periodagg "$name.raw" | srcannot >"$name.tsv"
	rm -r "$name"
}

@test "lines pair by text across insertions; edited, added and removed ones are told apart" {
	profile old '100:a();' '100:slow(1);' '100:b();' '50:gone();' '100:c();'
	profile new '0:/* new */' '7:x = 1;' '100:a();' '0:/* why */' '400:slow(2);' '110:b();' '100:c();'
	perioddiff old.tsv new.tsv >diff.tsv
	pick diffline 3,4,15,16,17,18 diff.tsv | diff - <(printf '%s\n' '3000 grew 3 6 edited slow(2);' \
		'-500 shrank 5 - removed gone();' '100 noise 4 7 same b();' '70 noise - 3 added x = 1;' \
		'0 noise 2 4 same a();' '0 noise 6 8 same c();')
	pick difffunc 3,12 diff.tsv | rows_are '2670 work'
	totext diff.tsv >report
	grep -Eq '^grew +\+66.7% .*\+3,000 .*w.c:6 edited +slow\(2\)' report
	grep -Eq '^noise +\+2.2% ' report
	grep -q 'equal work' report
	tojson --format report diff.tsv | jq -e '.diffline[0].old_text == "slow(1);"'
}

@test "cost that counts as no sample is noise, as one sample would be" {
	profile old '100:a();'
	profile new '100:a();' '1:b();'
	awk -F '\t' -v OFS='\t' '$1 == "byspot" && $3 == 10 { $6 = $8 = 0 } 1' new.tsv >piece.tsv
	perioddiff old.tsv piece.tsv | pick diffline 3,4,8,18 | has -x '10 noise 0 b();'
}

@test "the gate needs growth both past its limit and beyond noise" {
	profile old '10000:a();'
	profile new '11000:a();'
	run -1 --separate-stderr perioddiff --fail-over 5 old.tsv new.tsv
	# shellcheck disable=SC2154
	[[ $stderr == *'grew by 10.00%'* && $output == *$'\nend' ]]
	perioddiff --fail-over 10.5 old.tsv new.tsv >/dev/null
	perioddiff --fail-over 5 new.tsv old.tsv >/dev/null
	profile few '10:a();'
	profile more '12:a();'
	perioddiff --fail-over 5 few.tsv more.tsv >/dev/null
}

@test "by share, a longer recording of the same service shows no change" {
	profile old '1000:a();' '3000:b();'
	profile new '2000:a();' '6000:b();'
	perioddiff --by share --fail-over 1 old.tsv new.tsv | pick diffline 3 | rows_are 0 0
}

@test "streams with no event in common are refused, with the events of each" {
	profile old '1:a();'
	event=faults profile new '1:a();'
	fails_with 'has cycles.*faults' 'perioddiff old.tsv new.tsv'
}

# slowed ROUNDS [PREFIX]: builds and records a program whose second loop runs ROUNDS million times.
slowed() {
	cat >app.c <<-END
		${2:-}static volatile unsigned sink;
		int main(void)
		{
			${2:-}for (int i = 0; i < 60000000; i++) sink += 1;
			for (int i = 0; i < ROUNDS * 1000000; i++) sink ^= 2;
		}
	END
	cc -O1 -g -DROUNDS="$1" -o app app.c
	record "$1.data" -e cpu-clock:u -F 5000 -g ./app
}

@test "a line made slower comes first, though lines were inserted above it" {
	can_record || need_perf
	slowed 40
	hotlines --format tsv 40.data >400.baseline.tsv
	slowed 400 $'/* inserted */\n\n'
	hotlines --diff 400.baseline.tsv 400.data --format tsv | pick diffline 4,15,16,17 | sed -n 1p | rows_are 'grew 5 9 same'
	run ! make -f "$TESTS/../scripts/hotlines.mk" 400.gate
	[[ $output == *'sink ^= 2'* && ! -e 400.gate ]]
}

@test "when a source has changed since its recording, its lines have no text, and the diff says why" {
	can_record || need_perf
	slowed 40
	touch -d '1 hour' app.c
	hotlines --diff 40.data 40.data --format tsv 2>/dev/null >diff.tsv
	[[ -n $(pick difffunc 2 diff.tsv) && -n $(pick diffline 2 diff.tsv) ]]
	pick diffown 14,17,18 diff.tsv | grep app.c | sort -u | rows_are "$PWD/app.c - -"
	totext diff.tsv | has 'save a stream before editing'
}

@test "the even and the odd samples of one recording pass --fail-over 5" {
	can_record || need_perf
	record_shapes
	for half in 0 1; do
		perf-dump2tsv perf.data | awk -v half=$half '$1 != "sample" || n++ % 2 == half' >$half.tsv
	done
	hotlines --diff 0.tsv 1.tsv --fail-over 5 | has 'within noise'
}

# closures NAME FOLDER FIRST_LINE COUNT...: NAME.tsv, of namesakes two lines apart, with no text.
closures() {
	local count id=0

	{
		printf '%s\n' 'hotlines 1' "dso 1 /$2/app - vaddr"
		for count in "${@:4}"; do
			id=$((id + 1))
			printf '%s\n' "func $id 1 closure /$2/m.rs $(($3 + 2 * id))" "addr $id 1 $id" "stack $id $id" \
				"loc $id 0 closure /$2/m.rs $(($3 + 2 * id)) - $id" "sample cycles $count $count - - - - @$id -"
		done
		echo end
	} | tr ' ' '\t' | periodagg >"$1.tsv"
}

@test "namesakes pair in order, though one now stands where the other stood" {
	closures old here 0 700 300
	closures lower here 2 700 300
	closures moved there 5 700 300
	for new in lower moved; do
		perioddiff --fail-over 1 old.tsv $new.tsv 2>/dev/null | pick difffunc 3,5,6 | rows_are '0 700 700' '0 300 300'
	done
}

@test "a selection by line warns if the line is another on the other side" {
	profile old '100:a();' '300:b();'
	profile new '0:x();' '100:a();' '300:b();'
	hotlines --diff old.tsv --focus w.c:3 new.tsv 2>/dev/null | has -F "w.c:3 was 'b();' and is now 'a();'"
}

@test "what only one side has can be excluded" {
	profile old '100:a();'
	profile new '100:a();' '300:log();'
	hotlines --diff old.tsv --exclude w.c:3 --format tsv new.tsv 2>log | pick diffall 3 | rows_are 0
	grep 'w.c:3: no sample passes' log
}

@test "a format that cannot hold a diff says so" {
	profile old '100:a();'
	for format in folded callgrind pprof trace wperf; do
		fails_with 'is a diff' "hotlines --diff old.tsv --format $format old.tsv"
	done
}

# program NAME: NAME.tsv, from source on standard input. A line "COUNT:TEXT" has that many samples, and
# "COUNT>CALLEE:TEXT" has them in a library. "== FILE" starts a file. Arguments go to periodagg.
program() {
	mkdir "$1"
	awk -v OFS='\t' -v dir="$PWD/$1" '
		function frame(dso, name, file, line, id) {
			print "addr", ++addrs, dso, addrs
			print "loc", addrs, 0, name, file, line, "-", id
			return addrs
		}
		BEGIN { print "hotlines", 1; print "dso", 1, dir "/app", "-", "vaddr"
			print "dso", 2, "/usr/lib/libx.so", "-", "vaddr"; file = dir "/w.c" }
		/^== / { file = dir "/" $2; line = 0; next }
		{ line++; count = 0; callee = "" }
		match($0, /^[0-9]+(>[a-z]+)?:/) {
			split(substr($0, 1, RLENGTH - 1), head, ">"); count = head[1]; callee = head[2]
			$0 = substr($0, RLENGTH + 1)
		}
		{ print >file }
		/^void / { name = $2; sub(/\(.*/, "", name); print "func", own = ++funcs, 1, name, file, line }
		count {
			stack = frame(1, name, file, line, own)
			if (callee && !(callee in ids))
				print "func", ids[callee] = ++funcs, 2, callee, "-", "-"
			if (callee)
				stack = frame(2, callee, "-", "-", ids[callee]) ";" stack
			print "stack", ++stacks, stack
			print "sample", "cycles", count, count, "-", "-", "-", "-", "@" stacks, "-"
		}
		END { print "end" }' >"$1.raw"
	periodagg "${@:2}" "$1.raw" | srcannot >"$1.tsv"
}

@test "an own line is charged for its calls, which come and go beneath it" {
	printf '%s\n' 'void f() {' '900>tree:get(k);' '100:n++;' '}' | program old
	printf '%s\n' '' 'void f() {' '200>hash:get(k);' '100:n++;' '}' | program new
	perioddiff old.tsv new.tsv >diff.tsv
	pick diffown 3,4,12,15,16,17 diff.tsv | diff - <(printf '%s\n' '-700 shrank f 2 3 same' '0 noise f 3 4 same')
	pick diffcall 3,10,11,12 diff.tsv | diff - <(printf '%s\n' '-900 2 3 tree' '200 2 3 hash')
	pick diffline 3 diff.tsv | awk '{ sum += $1 } END { print sum }' | rows_are -700
}

@test "a function that was renamed, moved and edited pairs by its text; another does not" {
	printf '%s\n' 'void f() {' '500:a();' '300:f(1);' '100:b();' '}' 'void gone() {' '9:x();' 'y();' '}' | program old
	printf '%s\n' '== v.c' 'void g() {' '500:a();' '300:g(1);' '100:c();' '}' 'void come() {' '9:z();' 'w();' '}' | program new
	perioddiff --fail-over 1 old.tsv new.tsv | pick difffunc 5,6,12 | rows_are '900 900 g' '9 0 gone' '0 9 come'
}

@test "a line that moves into a new function is the same own line" {
	printf '%s\n' 'void f() {' '800:slow();' '100:b();' '}' | program old
	printf '%s\n' 'void part() {' '800:slow();' '}' 'void f() {' '1:part();' '100:b();' '}' | program new
	perioddiff old.tsv new.tsv | pick diffown 3,15,16,17 | rows_are '0 2 2 same' '1 - 5 added' '0 3 6 same'
}

@test "a line that one side did not sample is neither added nor removed" {
	printf '%s\n' 'void f() {' '50:a();' 'b();' '}' 'void g() {' 'c();' '}' | program old
	printf '%s\n' 'void f() {' 'a();' '40:b();' '}' 'void g() {' '30:c();' '}' | program new
	perioddiff old.tsv new.tsv | pick diffown 3,15,16,17 | rows_are '-50 2 2 same' '40 3 3 same' '30 - 6 -'
}

@test "a library's line is never edited" {
	printf '%s\n' 'void f() {' '50:a();' '}' '== lib.c' 'void g() {' '70:b(1);' '}' | program old --own "$PWD/old/w.c"
	printf '%s\n' 'void f() {' '50:a(2);' '}' '== lib.c' 'void g() {' '70:b(2);' '}' | program new --own "$PWD/new/w.c"
	perioddiff old.tsv new.tsv | pick diffline 12,17 | sort -u | rows_are 'f edited' 'g -'
}

@test "one doubted file keeps its lines without text, and costs the others nothing" {
	printf '%s\n' 'void f() {' '50:a();' '}' '== v.c' 'void g() {' '70:b();' '}' | program old
	printf '%s\n' 'void f() {' '60:a();' '}' '== v.c' '' 'void g() {' '90:b();' '}' | program new
	awk -F '\t' -v OFS='\t' '$1 == "file" && $2 ~ /v.c$/ { $4 = "newer" } 1' old.tsv >doubted.tsv
	perioddiff doubted.tsv new.tsv 2>log | pick diffown 3,15,16,17,18 | rows_are '20 2 3 - b();' '10 2 2 same a();'
	grep -q 'v.c may have changed' log
}

@test "under a focus, the whole source is listed in order, with removed lines in place" {
	printf '%s\n' 'void f() {' '  int n;' '70>tree:  gone();' '  keep();' '20:  slow(1);' '}' | program old --focus f
	printf '%s\n' 'void f() {' '  int n;' '  keep();' '90:  slow(2);' '}' | program new --focus f
	perioddiff old.tsv new.tsv | pick diffsrc 5,6,9,13,14,15,16 | diff - <(printf '%s\n' \
		'0 0 0 1 1 same void f() {' '0 0 0 2 2 same   int n;' '70 0 0 3 - removed   gone();' \
		'0 0 0 4 3 same   keep();' '20 90 20 5 4 edited   slow(2);' '0 0 0 6 5 same }')
}

# instances NAME TYPE:COUNT...: NAME.tsv, of one template's instantiations.
instances() {
	local entry id=0

	{
		printf '%s\n' 'hotlines 1' 'dso 1 /x/app - vaddr'
		for entry in "${@:2}"; do
			id=$((id + 1))
			printf '%s\n' "func $id 1 sum<${entry%:*}> /x/m.h 3" "addr $id 1 $id" "stack $id $id" \
				"loc $id 0 sum<${entry%:*}> /x/m.h 4 - $id" "sample cycles ${entry#*:} ${entry#*:} - - - - @$id -"
		done
		echo end
	} | tr ' ' '\t' | periodagg >"$1.tsv"
}

@test "a template's instantiations are compared as one, whichever each side has" {
	instances old char:100 int:400 long:500
	instances new char:100 float:200 double:300 short:400
	perioddiff --fail-over 1 old.tsv new.tsv >diff.tsv 2>/dev/null
	pick difffunc 5,6,12 diff.tsv | rows_are '1000 1000 sum'
	pick diffline 5,6 diff.tsv | rows_are '1000 1000'
}

@test "cost that only lost its name is said to have, and passes --fail-over" {
	can_record || need_perf
	slowed 40
	hotlines --format tsv 40.data >named.tsv
	perioddiff named.tsv named.tsv | pick meta 2 | { ! grep -x unequal; }
	perf-dump2tsv 40.data | addrcollect | sed "s|$PWD/app\t[0-9a-f]*|$PWD/lost/app\t-|" >moved.tsv
	symbatch moved.tsv 2>/dev/null | periodagg | srcannot >nameless.tsv
	perioddiff --fail-over 5 named.tsv nameless.tsv >diff.tsv 2>log
	grep -q 'symbolized unequally: the new one lacks lines in .*/app' log
	pick meta 2 diff.tsv | has -x unequal
	perioddiff --fail-over 5 nameless.tsv named.tsv 2>&1 >/dev/null | has 'the old one lacks'
}

# counted NAME MAP FUNCTION: NAME.tsv, of a C++ program that counts words in that kind of map.
counted() {
	cat >count.cpp <<-END
		#include <map>
		#include <string>
		#include <unordered_map>
		#include <vector>
		static size_t $3(const std::vector<std::string> &words)
		{
			std::$2<std::string, int> counts;
			for (int round = 0; round < 400; round++)
				for (const auto &word : words)
					counts[word]++;
			return counts.size();
		}
		int main()
		{
			std::vector<std::string> words;
			for (int i = 0; i < 5000; i++)
				words.push_back("a fairly long word " + std::to_string(i * 7919 % 5000));
			return $3(words) != 5000;
		}
	END
	c++ -O1 -g -fno-omit-frame-pointer -o count count.cpp
	record "$1.data" -e cpu-clock:u -F 2000 --call-graph dwarf,2048 ./count
	hotlines --format tsv "$1.data" >"$1.tsv"
}

@test "a faster map puts the line that uses it first, and a renamed function keeps its lines" {
	can_record || need_perf
	counted tree map tally
	counted hash unordered_map tally
	counted renamed map count_words
	perioddiff --fail-slower 5 tree.tsv hash.tsv >diff.tsv
	pick diffown 4,17,18 diff.tsv | sed -n 1p | rows_are 'shrank same counts[word]++;'
	pick diffcall 4,10,12 diff.tsv >calls
	grep -Fx 'shrank 10 std::map::operator[]' calls
	grep -Fx 'grew 10 std::unordered_map::operator[]' calls
	perioddiff tree.tsv renamed.tsv >diff.tsv
	pick diffown 15,16,17,22 diff.tsv | has -x '10 10 same count_words'
	pick difffunc 19 diff.tsv | { ! grep -x tally; }
}

@test "the report shows what --fail-over names, though its own code did not change" {
	printf '%s\n' 'void f() {' '100>tree:a();' '100>hash:b();' '}' 'void g() {' '900:c();' '}' | program old
	printf '%s\n' 'void f() {' '400>tree:a();' '400>hash:b();' '}' 'void g() {' '300:c();' '}' | program new
	run -1 --separate-stderr perioddiff --fail-over 40 old.tsv new.tsv
	[[ $stderr == *'f, with its calls, grew by 54.55%'* ]]
	totext <<<"$output" | has 'f, with its calls, grew by 54.55%'
}

@test "the stored diff by own line still opens with its figures" {
	tojson --format report "$TESTS/released/own-diff.tsv" >diff.json
	# The line went from 900 in tree to 200 in hash.
	jq -e '.diffown[0].change == 200 - 900 and [.diffcall[].change] == [-900, 200]' diff.json
	jq -e '[.diffsrc[].pairing] == ["same", "edited", "same", "same", "same"]' diff.json
}

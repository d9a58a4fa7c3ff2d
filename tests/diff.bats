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

@test "when a source has changed since its recording, the diff goes by function and says why" {
	can_record || need_perf
	slowed 40
	touch -d '1 hour' app.c
	hotlines --diff 40.data 40.data --format tsv 2>/dev/null >diff.tsv
	[[ -n $(pick difffunc 2 diff.tsv) && -z $(pick diffline 2 diff.tsv) ]]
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

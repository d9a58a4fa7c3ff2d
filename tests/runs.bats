#!/usr/bin/env bats
# Repeated runs: addrcollect keeps them apart, and hotlines records and compares them.
# shellcheck disable=SC2154,SC2016 # bats' `run` sets stderr; some commands are for an inner shell
load helpers

setup() {
	enter_scratch
	mkdir bin tmp
	export TMPDIR=$PWD/tmp
	# A recorder whose "recording" is what the command prints. Like perf, it needs an empty file.
	stand_in_for_recorder <<-'EOF'
		#!/bin/sh
		while [ "$1" != -o ]; do shift; done
		data=$2
		shift 3
		[ ! -s "$data" ] && exec "$@" >"$data"
	EOF
	# app N: prints N samples of period 1000, and notes the call.
	cat >bin/app <<-'EOF'
		#!/bin/sh
		echo "$1" >>calls
		for i in $(seq "$1"); do
			printf 'app 7 1.%06d: 1000 cycles:\n\t1129 main+0x0 (/opt/app)\n\n' "$i"
		done
	EOF
	chmod +x bin/*
	PATH=$PWD/bin:$PATH
}

use_real_recorder() {
	PATH=${PATH/$PWD\/tools:/}
}

# stream PERIOD [EVENT [PATH BUILD_ID]]: two samples of that period, one of them without a thread.
stream() {
	printf '%s\n' 'hotlines 1' "event ${2:-cycles}" 'thread 1 7 7 app north' "dso 1 ${3:-/opt/app} ${4:-aa11} vaddr" \
		"sample ${2:-cycles} $1 1 7 7 1 0 1:10 1" "sample ${2:-cycles} $1 1 - - 2 0 1:10 -" end | tr ' ' '\t'
}

# Each run's id and the sum of its samples' periods.
periods_by_run() {
	awk -F '\t' '$1 == "thread" { run[$2] = $7 } $1 == "sample" { sum[run[$10]] += $3 }
		END { for (id in sum) print id, sum[id] }' "$@"
}

@test "each stream is a run, in a file or on a pipe, and even if it equals another" {
	stream 10 >a.tsv
	stream 30 >'b é.tsv'
	addrcollect --runs a.tsv a.tsv 'b é.tsv' >runs.tsv
	periods_by_run runs.tsv | rows_are '1 20' '2 20' '3 60'
	pick run 2,3 runs.tsv | rows_are '1 a.tsv' '2 a.tsv' '3 b é.tsv'
	cat a.tsv a.tsv 'b é.tsv' | addrcollect --runs --fold | periods_by_run | rows_are '1 20' '2 20' '3 60'
}

@test "runs stay apart through later stages and further merging" {
	{ stream 10 && stream 30; } | addrcollect --runs | symbatch | periodagg | srcannot >two.tsv
	pick total 3 two.tsv | rows_are 80
	addrcollect --fold two.tsv two.tsv | periods_by_run | rows_are '1 20' '2 60' '3 20' '4 60'
	stream 5 | addrcollect --runs - two.tsv | periods_by_run | rows_are '1 10' '2 20' '3 60'
}

@test "a user's own columns on a thread are not taken for its run" {
	for own in 1 rack-7; do
		stream 10 | sed "/^thread/s/\$/\t$own/" >wide.tsv
		addrcollect wide.tsv | symbatch | periodagg | grep -x "thread.*north.$own"
		addrcollect --runs wide.tsv wide.tsv | addrcollect | pick thread 6,7,8 | grep north | rows_are "north "{1,2}" $own"
	done
}

@test "runs that are no repeats of each other are refused by name" {
	stream 10 >a.tsv
	stream 10 faults >event.tsv
	sed '2a event\tfaults' a.tsv >more.tsv
	stream 10 cycles /opt/app bb22 >rebuilt.tsv
	stream 10 cycles /new/app bb22 >moved.tsv
	addrcollect a.tsv | grep -v ^sample >empty.tsv
	fails_with 'run 1 .a.tsv. has the event cycles and run 2 .event.tsv. does not' 'addrcollect --runs a.tsv event.tsv'
	fails_with 'run 2 .more.tsv. has the event faults' 'addrcollect --runs a.tsv more.tsv'
	fails_with 'run 3 .rebuilt.tsv. has another build of /opt/app than run 1' 'addrcollect --runs a.tsv a.tsv rebuilt.tsv'
	fails_with 'run 2 has another build of /new/app' 'cat a.tsv moved.tsv | addrcollect --runs'
	fails_with 'empty.tsv.*run 2 has stacks but no samples' 'addrcollect --runs a.tsv empty.tsv'
	stream 10 cycles /elsewhere/app aa11 | addrcollect --runs a.tsv - | has ^end
}

@test "no sample is left outside the runs" {
	stream 10 >a.tsv
	addrcollect --runs a.tsv >run.tsv
	fails_with 'a.tsv: has no runs' 'addrcollect a.tsv run.tsv'
	fails_with 'a.tsv: has no runs' 'addrcollect run.tsv a.tsv'
	fails_with "sample is of none of the stream's runs" "sed '/^sample/s/2\$/-/' run.tsv | addrcollect"
}

@test "the stored runs open, and a report says that it shows their sums" {
	addrcollect --fold "$TESTS/released/runs.tsv" | periods_by_run | rows_are '1 100' '2 300'
	for format in text markdown html report; do
		hotlines --format $format "$TESTS/released/runs.tsv" | has 'sums over 2 runs'
	done
	hotlines --diff "$TESTS/released/runs.tsv" "$TESTS/released/runs.tsv" >change
	run -1 grep 'sums over' change
}

@test "--runs records into one stream, and replaces and leaves no file" {
	echo mine | tee perf.data >perf.data.old
	hotlines --runs 3 --format tsv -- app 4 | periods_by_run | rows_are {1,2,3}' 4000'
	cat perf.data* | rows_are mine mine
	[ -z "$(ls -A tmp)" ]
}

@test "--runs takes named inputs as runs" {
	app 2 >a.txt
	app 3 >b.txt
	hotlines --format tsv --runs a.txt b.txt | periods_by_run | rows_are '1 2000' '2 3000'
	hotlines --format tsv --runs 2 a.txt b.txt | periods_by_run | rows_are '1 2000' '2 3000'
	run -2 hotlines --runs 3 a.txt b.txt
}

@test "--compare runs the two in turn, with one line of progress, and its figures are per run" {
	hotlines --compare 'app 200' 'app 300; echo chatter >&2' --format tsv 2>progress | pick diffall 5,6 | rows_are '200000 300000'
	[ "$(xargs <calls)" = '200 300 200 300 200 300 200 300 200 300' ]
	[ "$(grep -vc '^perioddiff: warning\|^symbatch: warning' progress)" = 1 ]
	run ! grep chatter progress
}

@test "--compare goes on until the verdict, or the side of the limit, is clear, unless --runs is given" {
	# 20 more of 100 samples are 3.1 deviations in five runs, which passes the first look's 2.24.
	hotlines --compare 'app 100' 'app 120' --format tsv | pick diffall 12,13 | rows_are 'slower 5'
	# 10 more are 1.5 deviations in five runs, 2.2 in ten and 3.1 in twenty; the looks need 2.24, 2.64 and 2.87.
	hotlines --compare 'app 100' 'app 110' --format tsv | pick diffall 12,13 | rows_are 'slower 20'
	hotlines --compare 'app 100' 'app 110' --fail-slower 30 --format tsv | pick diffall 12,13 | rows_are 'unchanged 5'
	hotlines --compare 'app 100' 'app 110' --runs 5 --format tsv | pick diffall 12,13 | rows_are 'unchanged 5'
	hotlines --compare 'app 100' 'app 110' --format tsv --dry-run | sh | pick diffall 12,13 | rows_are 'slower 20'
}

@test "--for ends the runs of --compare" {
	hotlines --compare 'app 2; sleep 0.2' 'app 2' --for 1 --format tsv | pick diffall 12,13 | rows_are 'unchanged 5'
}

@test "a run that is too short for a sample counts as a run" {
	printf 'hotlines\t1\nend\n' >short.tsv
	stream 10 >a.tsv
	addrcollect --runs short.tsv a.tsv short.tsv a.tsv | symbatch | periodagg >runs.tsv
	perioddiff runs.tsv runs.tsv | pick diffall 5,13 | rows_are '10 4'
	use_real_recorder
	hotlines --runs 4 --freq 20 --format tsv -- sh -c '[ -e ran ] || { touch ran; timeout 0.5 sh -c "while :; do :; done"; true; }' |
		pick run 2 | rows_are 1 2 3 4
}

@test "a run that fails or is interrupted is named, and nothing is reported" {
	run -1 --separate-stderr hotlines --html page.html --compare 'app 2' 'app 3; wc -l <calls >&2; [ $(wc -l <calls) != 4 ]'
	[[ ${stderr_lines[1]} == 4 && ${stderr_lines[2]} == *'run 2 of the new command ended with status 1'* && ! -e page.html ]]
	run -1 --separate-stderr env --default-signal=INT hotlines --runs 2 -- sh -c 'app 2; kill -INT $$'
	[[ $stderr == *'run 1 of 2 was interrupted'* && -z $output ]]
	run -1 --separate-stderr hotlines --compare 'echo hotlines' 'app 2'
	[[ $stderr == *'run 1 of the old command could not be read'* && -z $output ]]
}

@test "no file has a name while a run is recorded, so no signal can leave one" {
	hotlines --runs 2 --compare 'app 2; ls -A tmp >>seen' 'app 2; ls -A tmp >>seen'
	[[ -e seen && ! -s seen ]]
}

@test "no run uses up the standard input, which may be the old side" {
	app 2 >old.txt
	hotlines --runs 2 --diff - --format tsv -- sh -c 'cat; app 3' <old.txt | pick diffall 5,6 | rows_are '2000 3000'
	{ sleep 0.1 && echo late; } | hotlines --runs 2 -- sh -c 'sleep 0.3; app 3' 2>&1 | has 'get no standard input'
}

@test "every run reads a file on standard input from its start" {
	echo 7 >count
	hotlines --runs 3 --format tsv -- sh -c 'app "$(cat)"' <count | periods_by_run | rows_are {1,2,3}' 7000'
	hotlines --runs 3 --format tsv --dry-run -- sh -c 'app "$(cat)"' >script
	sh script <count | periods_by_run | rows_are {1,2,3}' 7000'
}

@test "each side of a comparison gets the text of its own tree, or none" {
	use_real_recorder
	mkdir -p old/src new/src far/a/b/c/d/e
	printf 'static volatile long s;\nint main(void) {\n  for (long i = 0; i < 30000000; i++) s += i;\n}\n' >old/src/app.c
	sed '1i // two\n// more' old/src/app.c >new/src/app.c
	for side in old new; do
		(cd $side && gcc -O1 -g -ffile-prefix-map="$PWD"=. src/app.c -o app && gcc -O1 -g src/app.c -o absolute)
	done
	cp old/app far/a/b/c/d/e
	cd new
	for pair in '../old/app ./app' '../old/absolute ./absolute --source-dir .'; do
		# shellcheck disable=SC2086 # several words
		hotlines --runs 1 --format tsv --compare $pair | pick diffown 15,16,17 | has -x '3 5 same'
	done
	hotlines --runs 1 --format tsv --compare ../far/a/b/c/d/e/app ./app | pick diffown 15,16,17 | has -x '3 5 -'
}

@test "wrong usage is found before any run" {
	for wrong in '--runs 0 -- app 1' '--runs many -- app 1' '--compare app' '--compare app --runs 2' '--compare app app app' \
		'--compare app app --diff bin/app' '--compare app app -- app' '--runs 2 --data x -- app 1' '--runs 2 --attach 1' \
		'--compare app app --fail-slower much' '--fail-slower 5 -- app 1'; do
		# shellcheck disable=SC2086 # several words
		run -2 hotlines $wrong
		[ ! -e calls ]
	done
}

@test "sh makes the same report from --dry-run, and stops at a failed run" {
	hotlines --dry-run --runs 2 --compare 'app 2' "app '3'" >script
	[ ! -e calls ]
	sh script | cmp - <(hotlines --runs 2 --compare 'app 2' "app '3'")
	hotlines --dry-run --runs 2 --format tsv -- app 4 | sh | periods_by_run | rows_are {1,2}' 4000'
	hotlines --dry-run --compare 'app 2' false >script
	run -1 sh script
	[[ $output == 'run 1 of the new command failed' && -z $(ls -A tmp) ]]
}

@test "--fail-slower exits 3 with the whole report, and an error stays 1" {
	hotlines --runs 3 --format tsv -- app 100 >old.tsv
	hotlines --runs 3 --format tsv -- app 400 >new.tsv
	hotlines --diff new.tsv --fail-slower 5 old.tsv
	run -3 hotlines --runs 3 --compare 'app 100' 'app 400' --fail-slower 5 --html page.html
	grep -q '</html>' page.html
	run -3 --separate-stderr hotlines --diff old.tsv --fail-slower 5 --format tsv new.tsv
	[ "${lines[-1]}" = end ]
	run -1 sh -c 'hotlines --diff old.tsv --fail-slower 5 new.tsv >/dev/full'
	need_terminal
	run -3 on_terminal 'PAGER="tee paged" hotlines --diff old.tsv --fail-slower 5 new.tsv'
	grep main paged
}

@test "hotlines.mk saves a program's runs, and judges new ones against them" {
	local make=(make -f "$TESTS/../scripts/hotlines.mk" HOTLINES_RUNS=3)

	"${make[@]}" bin/app.runs.tsv HOTLINES_ARGS=100
	mv bin/app.runs.tsv bin/app.baseline.tsv
	periods_by_run bin/app.baseline.tsv | rows_are {1,2,3}' 100000'
	run -2 "${make[@]}" bin/app.verdict HOTLINES_ARGS=400
	[[ $output == *slower*main* && ! -e bin/app.verdict ]]
	"${make[@]}" bin/app.verdict HOTLINES_ARGS=100
	[ -s bin/app.verdict ]
}

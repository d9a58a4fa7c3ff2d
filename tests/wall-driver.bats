#!/usr/bin/env bats
# hotlines --wall: what it records and refuses, its gate, and the pointer to it in a plain report.
load helpers

setup_file() {
	cc -O1 -g -pthread -o "$SHARED/naps" "$TESTS/programs/naps.c"
	cc -O1 -g -pthread -o "$SHARED/pingpong" "$TESTS/programs/pingpong.c"
	can_record || true
}

need_stacks_of_waits() {
	need_perf
	hotlines --dry-run --wall --call-graph fp -- true | has context-switches || skip "this user may not record the kernel"
}

# timed CPU_MS NAP_MS IDLERS: main computes at line 4 and sleeps once at line 5; idlers wait at line 10 all along.
timed() {
	local tid

	{
		printf '%s\n' 'hotlines 1' 'event cpu-clock ns 1000000' 'event wall ns -' 'dso 1 /bin/app ab12 vaddr' \
			'dso 2 [waiting] - named' 'func 1 1 main /src/m.c 3' 'func 2 1 idle /src/m.c 9' 'func 3 2 [blocked] - -' \
			'addr 1 1 10' 'addr 2 1 20' 'addr 3 1 30' 'addr 4 2 1' 'stack 1 1' 'stack 2 4;2' 'stack 3 4;3' \
			'loc 1 0 main /src/m.c 4 - 1' 'loc 2 0 main /src/m.c 5 - 1' 'loc 3 0 idle /src/m.c 10 - 2' 'loc 4 0 [blocked] - - - 3' \
			'thread 1 7 7 app' sample\ {cpu-clock,wall}" ${1}000000 $1 7 7 - - @1 1"
		(($2 == 0)) || echo "sample wall ${2}000000 1 7 7 - - @2 1"
		for ((tid = 8; tid < 8 + $3; tid++)); do
			printf '%s\n' "thread $tid 7 $tid pool" "sample wall $(($1 + $2))000000 1 7 $tid - - @3 $tid"
		done
		echo end
	} | tr ' ' '\t' | periodagg --own /src
}

# gate OLD NEW OPTION...: each side is the arguments of `timed`.
gate() {
	# shellcheck disable=SC2086 # three words each
	perioddiff "${@:3}" <(timed $1) <(timed $2) >diff.tsv
}

@test "one new wait fails the gate by its own size and names its line, with or without forty idle threads" {
	for idlers in 0 40; do
		run -3 gate "1000 0 $idlers" "1000 600 $idlers" --fail-slower 5
		[[ $output == *'wall: the program got slower by 60.0%'*'see m.c:5 (+60.0%)' ]]
	done
}

@test "forty more idle threads do not fail a gate, and forty fewer do not hide a wait" {
	gate '1000 0 0' '1000 0 40' --fail-slower 5 --fail-over 5
	run -3 gate '1000 0 40' '1000 600 0' --fail-slower 5
}

# idlers_run MS: each idler of `timed` spends so much of its life computing.
idlers_run() {
	awk -F '\t' -v OFS='\t' -v ms="$1" '$1 == "sample" && $9 == "@3" {
		$3 = sprintf("%.0f", $3 - ms * 1e6); print; $3 = ms "000000"; $4 = ms; $9 = "@1" } 1' | periodagg --own /src
}

@test "a stray sample in each idle thread of a short program does not put the blame on its wait" {
	run -3 perioddiff --fail-slower 5 <(timed 40 0 3 | idlers_run 1) <(timed 40 600 3 | idlers_run 1)
	[[ $output == *'past --fail-slower 5; see m.c:5 (+1500.0%)'* ]]
	# Beside a main thread that computes little more than they do, they are the program's work.
	timed 2 600 3 | idlers_run 1 | pick pool 4,5 | rows_are '1 main' '3 working'
	timed 100 600 3 | idlers_run 4 | pick pool 4,5 | rows_are '1 main' '3 working'
}

@test "the last row of a diff of wall sums the rows left out, though threads add up to more than the whole" {
	perioddiff <(timed 1000 0 2 | idlers_run 100) <(timed 1000 600 2 | idlers_run 100) >diff.tsv
	totext diff.tsv | tee report | has '+120.0%.*m.c:10'
	run ! grep -e 'none of your lines' -e 'has no row' report
	totext --top 1 diff.tsv | has -E '^ +\+60.0% +\+600 ms .* 2 more lines$'
}

@test "more CPU in the same time does not fail a gate under --wall" {
	gate '300 700 0' '1000 0 0' --fail-slower 5
}

@test "a change that only adds waiting fails --wall --fail-slower" {
	need_stacks_of_waits
	run -3 hotlines --wall --runs 3 --fail-slower 20 --compare "$SHARED/naps 0 40" "$SHARED/naps 1500 40"
	[[ $output == *"wall: the program got slower"*"see naps.c:$(grep -n 'the nap' "$TESTS/programs/naps.c" | cut -d : -f 1) "* ]]
}

@test "--wall attaches to a process" {
	need_perf
	sh -c 'while sleep 0.02; do :; done' 3>&- &
	run hotlines --wall --attach $! --for 0.3 --format folded
	kill $!
	[[ $status == 0 && $output == *'[blocked] '* ]]
	sleep 30 3>&- &
	until grep -q '(sleep) S' /proc/$!/stat; do sleep 0.01; done
	run hotlines --wall --attach $! --for 0.1
	kill $!
	[[ $status == 0 && $output == *'waiting'*nanosleep* ]]
}

@test "a storm of switches leaves a small file" {
	need_stacks_of_waits
	# Its 4,000 copies of the stack come to 65 MB.
	hotlines --wall --format tsv -- "$SHARED/pingpong" 2000 >run.tsv
	(($(stat -c %s perf.data) < 6500000))
	hotlines --dry-run --wall --call-graph dwarf -- true | has -e ' -z ' || skip "this perf cannot compress"
	hotlines --wall --call-graph dwarf --format tsv -- "$SHARED/pingpong" 2000 >run.tsv
	(($(stat -c %s perf.data) < 6500000))
}

# storm WAITS LOST: the report of a second with so many waits, on one line.
storm() {
	timed 500 500 0 | awk -F '\t' -v OFS='\t' -v waits="$1" -v lost="$2" '$1 == "sample" && $9 == "@2" { $4 = waits }
		$1 == "end" { print "meta", "elapsed", "1000000000"; print "meta", "lost_samples", lost } 1' |
		periodagg | totext | tr -s ' \n' ' '
}

@test "a storm of switches is announced, even if most of it was lost" {
	storm 99500 0 | has 'about 100,000 switches a second.*slows'
	storm 9500 90000 | has 'about 100,000 switches a second'
	storm 9500 0 | has -v 'switches a second'
}

@test "a recording by perf that reached its limit gets a warning, and fails a gate" {
	need_perf
	hotlines --wall --format tsv -- "$SHARED/naps" 1 0 >old.tsv
	mkdir bin
	cat >bin/perf <<-EOF
		#!/bin/sh
		$(command -v perf) "\$@" || exit
		case "\$*" in *--max-size=1024M*) ;; *) exit ;; esac
		while [ "\$1" != -o ]; do shift; done
		truncate -s 1G "\$2"
	EOF
	chmod +x bin/perf
	PATH=$PWD/bin:$PATH run -0 hotlines --wall --call-graph fp -- "$SHARED/naps" 1 0
	[[ $output == *'reached 1024 MB'*'--call-graph fp'* ]]
	PATH=$PWD/bin:$PATH run -1 hotlines --wall --call-graph fp --diff old.tsv --fail-slower 1000 -- "$SHARED/naps" 1 0
	[[ $output == *'reached 1024 MB'* ]]
}

@test "--wall takes a stream that has waits, and says what to do with input that has none" {
	timed 10 10 0 >waits.tsv
	hotlines --wall --format folded waits.tsv 2>log | has blocked
	run ! grep ignored log
	cp "$TESTS/small/small.tsv" .
	gzip -k small.tsv
	for input in small.tsv small.tsv.gz '--diff small.tsv waits.tsv'; do
		fails_with 'small.tsv.*: .*without --wall.*; record again' "hotlines --wall $input"
	done
	hotlines --wall - <small.tsv 2>&1 | has 'adds no waits.*record again'
	echo '{"nodes": []}' >a.cpuprofile
	fails_with 'JavaScript.*leave out --wall' 'hotlines --wall a.cpuprofile'
	need_perf
	record plain.data -e cpu-clock:u "$SHARED/naps" 0 0
	fails_with 'switch.*hotlines --wall' 'hotlines --wall plain.data'
}

@test "a gate under --wall refuses a recording of fixed length" {
	run -2 hotlines --wall --diff old.tsv --fail-slower 5 --attach $$ --for 1
	[[ $output == *'--for fixes'* ]]
}

# plain EVENT UNIT PERIOD COUNT ELAPSED_MS: the report, on one line.
plain() {
	printf '%s\n' 'hotlines 1' 'meta cycles_hz 1000' "event $1 $2 -" 'dso 1 /bin/app ab12 vaddr' 'func 1 1 main /m.c 3' 'addr 1 1 10' \
		'stack 1 1' 'loc 1 0 main /m.c 4 - 1' "sample $1 $3 $4 7 7 - - @1 -" "meta elapsed ${5}000000" end |
		tr ' ' '\t' | periodagg | totext | tr -s ' \n' ' '
}

@test "a plain report gives elapsed time, and points to --wall only if the program mostly waited" {
	plain cpu-clock ns 219000000 219 6400 | has '219 ms.*6.40 s elapsed.*mostly waited.*--wall'
	plain cycles count 700000000 219 6400 | has '6.40 s elapsed.*mostly waited'
	for event in 'cpu-clock ns 900000000 900' 'cycles count 7 900' 'page-faults count 7 7'; do
		# shellcheck disable=SC2086 # four words
		plain $event 1000 | grep '1.00 s elapsed' | has -v -e --wall
	done
}

@test "a plain recording of a program that sleeps points to --wall" {
	need_perf
	hotlines --format tsv -- "$SHARED/naps" 400 0 >run.tsv
	totext run.tsv | tr -s ' \n' ' ' | has 'elapsed.*hotlines --wall'
}

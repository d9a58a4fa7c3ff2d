#!/usr/bin/env bats
# Reports on recordings whose samples and gaps sum to the kernel's own account, from made-up streams.
# shellcheck disable=SC2154 # bats sets stderr
load helpers

# The stacks: work on line 2, a system call below read on line 3, and each cause of a gap.
WORK='1:2' READ='3:1;2:1;1:3' UNSAMPLED=4:1 KERNEL=4:2 SHORT=4:3 HIDDEN=4:4 LOST=4:5
EVENT=cpu-clock
OURS='meta sampler events'

# stream ROW...: what the reader writes. In a row, spaces are tabs and a + is a space.
stream() {
	printf '%s\n' 'int main() {' 'work();' 'read(0, b, 1);' '}' >app.c
	printf '%s\n' 'hotlines 1' "$OURS" 'meta command script' "event $EVENT ns 1000000 cpu - - -" 'thread 1 10 10 app -' \
		'dso 1 /opt/app - named' 'dso 2 /lib/libc.so.6 - named' 'dso 3 [kernel] - named' 'dso 4 [unrecorded] - named' \
		"sym 1 2 - main 1 - 2 0 - - $PWD/app.c" "sym 1 3 - main 1 - 3 0 - - $PWD/app.c" 'sym 2 1 - read - - - 0' \
		'sym 3 1 - [system+call] - - - 0' 'sym 4 1 - [unsampled] - - - 0' 'sym 4 2 - [kernel+time] - - - 0' \
		'sym 4 3 - [short+threads] - - - 0' 'sym 4 4 - [hidden+program] - - - 0' 'sym 4 5 - [lost+samples] - - - 0' \
		"$@" end | tr ' +' '\t '
}

# ran MS STACK [THREAD PID TID]: a sample each millisecond, or none for a gap.
ran() {
	echo "sample $EVENT ${1}000000 $([[ $2 == 4:* ]] && echo 0 || echo "$1") ${4:-10} ${5:-10} - - $2 ${3:-1}"
}

# took ELAPSED QUEUED USER SYSTEM [PEAK], in milliseconds and megabytes.
took() {
	echo "usage 1 ${1}000000 ${2}000000 ${3}000000 ${4}000000 ${5:-1}000000"
}

costed() {
	addrcollect | symbatch | periodagg "$@" | srcannot
}

# The text report, on one line.
report() {
	totext "$@" | tr -s ' \n' ' '
}

# command_of ELAPSED QUEUED CPU: one run of a command that only works.
command_of() {
	stream "$(ran "$3" $WORK)" "$(took "$1" "$2" "$3" 0)"
}

# runs_of 'ELAPSED QUEUED CPU'...
runs_of() {
	local figures

	# shellcheck disable=SC2086 # three words
	for figures; do command_of $figures; done | addrcollect --runs | costed
}

@test "each cause of time without samples is a gap that names its one option" {
	stream "$(ran 250 $WORK)" "$(ran 50 $UNSAMPLED)" "$(ran 100 $KERNEL)" "$(ran 150 $SHORT)" "$(ran 200 $HIDDEN)" "$(ran 250 $LOST)" | costed >run.tsv
	pick gap 9,3 run.tsv | rows_are 'unsampled 50000000' 'kernel-time 100000000' 'short-threads 150000000' \
		'hidden-program 200000000' 'lost-samples 250000000'
	pick gap 9,11 run.tsv >advice
	has 'kernel-time .*--sampler ptrace' <advice
	has 'short-threads .*higher --freq' <advice
	has 'hidden-program .*setuid.*root.*--sampler events' <advice
	has 'lost-samples .*lower --freq' <advice
	report run.tsv | has '^script: 1.00 s of CPU, 250 samples; your code 25%, kernel 10%, not sampled 65% '
}

@test "every writer shows a large gap, and a small one is among the gaps" {
	stream "$(ran 380 $WORK)" "$(ran 600 $HIDDEN)" "$(ran 20 $LOST)" | costed >run.tsv
	totext run.tsv | head -n 12 | has '^! 60.0% of the CPU time (600 ms) is on no line'
	report run.tsv | has 'Largest gaps.* 2.0% lost samples'
	for writer in 'totext --format markdown' 'totext --format quickfix' tohtml tojson; do
		$writer run.tsv 2>&1 | has '600 ms.* is on no line.*setuid'
	done
}

@test "a system call is the kernel's cost and no gap, and its line ends in the libc call" {
	stream "$(ran 300 $WORK)" "$(ran 700 $READ)" | costed >run.tsv
	pick gap 10 run.tsv | rows_are /lib/libc.so.6
	pick byvia 10,12,13,3 run.tsv | rows_are '3 read read 700000000' '2 - - 300000000'
	report run.tsv | has 'your code 30%, kernel 70%'
	tojson run.tsv | jq -e '.coverage.percent_reached["cpu-clock"] == 30'
}

@test "threads that have no sample are listed with their gap" {
	rows=("$(ran 300 $WORK)")
	for i in $(seq 2 201); do rows+=("thread $i 10 $((10 + i)) brief -" "sample cpu-clock 500000 0 10 $((10 + i)) - - $SHORT $i"); done
	stream "${rows[@]}" | costed | report | has ' 25.0% 200 threads brief \[short threads\]'
}

@test "a command's times and peak are in each report, as the mean of its runs" {
	{
		stream "$(ran 800 $WORK)" "$(took 1000 0 600 200 10)"
		stream "$(ran 400 $UNSAMPLED)" "$(took 2000 600 200 200 30)"
	} | addrcollect --runs --fold | costed >runs.tsv
	for writer in totext 'totext --format markdown' tohtml; do
		$writer runs.tsv | tr -s ' \n' ' ' |
			has -F 'A run: 1.50 s elapsed (300 ms queued for a CPU), 400 ms user, 200 ms system, 20.0 MB peak resident'
	done
}

@test "merging keeps equal usage rows, and sums their times" {
	command_of 500 0 400 >one.tsv
	addrcollect one.tsv one.tsv | costed | report | has ' 1.00 s elapsed, 800 ms user, 0.00 ms system, 1.00 MB peak'
}

@test "a usage row with a bad figure or no thread is refused" {
	stream "$(ran 5 $WORK)" 'usage 1 soon 0 0 0 0' >bad.tsv
	fails_with elapsed 'addrcollect bad.tsv'
	stream "$(ran 5 $WORK)" 'usage 9 1 0 0 0 0' >bad.tsv
	fails_with 'no thread row' 'addrcollect bad.tsv'
}

@test "time in the kernel or in the run queue is not called waiting" {
	command_of 2000 0 200 | costed | report | has 'mostly waited'
	command_of 2000 1700 200 | costed | report | has -v waited
	stream "$(ran 200 $WORK)" "$(ran 1700 $KERNEL)" "$(took 2000 0 200 1700)" | costed | report | has -v waited
	OURS='meta user_only cpu-clock' stream "$(ran 200 $WORK)" 'meta elapsed 2000000000' | costed | report | has -v waited
}

@test "notes on our recordings give only cures that our recorder has" {
	stream "$(ran 20 $WORK)" "$(took 30 0 20 0)" 'meta lost_processes 1' 'meta lost_samples 5' \
		'meta unwound_stacks 20' 'meta cut_stacks 4' 'meta cut_stacks_size 4' | costed | report >out
	has 'deeper than their copy (record with --sampler ptrace' <out
	has 'with 20 samples.*--runs' <out
	has -vE 'valgrind|perf record|\(-m\)' <out
}

@test "several processes are listed by program, and none is the main thread" {
	rows=("$(ran 100 $WORK)" 'thread 99 99 99 cc2 -' "$(ran 80 $WORK 99 99 99)")
	for i in $(seq 21 60); do rows+=("thread $i $i $i cc1 -" "$(ran $((i == 30 ? 235 : 15)) $WORK "$i" "$i" "$i")"); done
	stream "${rows[@]}" | costed | report >out
	# 39 * 15 + 235 ms of 1000.
	has '^script: .* 82.0% cc1, 40 processes .* 10.0% process app .* 8.0% process cc2 ' <out
	has -v 'main thread' <out
}

@test "a new sleep fails the gate, and the verdict gives both times" {
	runs_of '1000 0 990' '1010 0 1000' '1020 0 1010' >old.tsv
	runs_of '1505 0 990' '1515 0 1000' '1525 0 1010' >new.tsv
	run --separate-stderr -3 perioddiff --fail-slower 49 old.tsv new.tsv
	[[ $stderr == *'elapsed time'*'slower by 50.0%'* ]]
	echo "$output" >diff.tsv
	report diff.tsv | has '^Elapsed time: slower by 50.0%.*CPU time: no change seen.*Old: 1.01 s elapsed.*New: 1.5[12] s elapsed'
	totext --format markdown diff.tsv | has 'Old: 1.01 s elapsed'
	tohtml diff.tsv | has 'Old: 1.01 s elapsed'
	run -0 perioddiff --fail-slower 51 old.tsv new.tsv
	run -0 perioddiff --fail-slower 5 <(costed --focus main <old.tsv) <(costed --focus main <new.tsv)
}

@test "more threads end sooner and cost more, and the verdict says both" {
	perioddiff <(runs_of '1000 0 1000' '1000 0 1000') <(runs_of '600 0 1200' '600 0 1200') | report |
		has '^Elapsed time: faster by 40.0%.*CPU time: slower by 20.0%'
	perioddiff <(runs_of '1000 0 1000' '1000 0 1000') <(runs_of '1200 0 1200' '1200 0 1200') | report | has '^Slower by 20.0%'
}

@test "neither a longer nor a shorter run queue fails equal code" {
	runs_of '1000 0 1000' '1010 0 1010' >idle.tsv
	runs_of '3000 2000 1000' '3010 2000 1010' >busy.tsv
	runs_of '1000 600 1000' '1010 600 1010' >crowded.tsv
	run -0 perioddiff --fail-slower 5 idle.tsv busy.tsv
	run -0 perioddiff --fail-slower 5 crowded.tsv idle.tsv
}

@test "more runs are asked for while elapsed time may be on either side of the limit" {
	runs_of '2000 0 1000' '2000 0 1000' '2000 0 1000' >old.tsv
	perioddiff --sequential --fail-slower 5 old.tsv <(runs_of '1700 0 1000' '2100 0 1000' '2500 0 1000') | has '^meta.unsettled'
	perioddiff --sequential --fail-slower 5 old.tsv old.tsv >diff.tsv
	run ! grep '^meta.unsettled' diff.tsv
}

@test "the kernel's total has no sampling noise, but one run a side still assumes a spread" {
	# 22 samples against 20 would be far within sampling noise.
	run -3 perioddiff --fail-slower 5 <(runs_of '90 0 20' '90 0 20') <(runs_of '90 0 22' '90 0 22')
	run -0 perioddiff --fail-slower 1 --fail-over 1 <(runs_of '90 0 20') <(runs_of '90 0 22')
}

@test "a gap is judged as if it had been sampled" {
	stream "$(ran 100 $WORK)" "$(ran 400 $HIDDEN)" | costed >old.tsv
	stream "$(ran 100 $WORK)" "$(ran 1200 $HIDDEN)" | costed >new.tsv
	# Three standard deviations of 400 + 1200 samples of 1 ms are 120 ms.
	perioddiff old.tsv new.tsv | pick difffunc 12,4,18 | has -Fx '[hidden program] grew 120000000'
	run -3 perioddiff --fail-slower 100 old.tsv new.tsv
}

@test "a gate on a selection does not pass what a large gap could hide" {
	stream "$(ran 500 $WORK)" "$(ran 5 $UNSAMPLED)" | costed --focus main >old.tsv
	run -0 perioddiff --fail-slower 5 old.tsv old.tsv
	stream "$(ran 500 $WORK)" "$(ran 900 $HIDDEN)" >new.tsv
	for selection in '--focus main' '--dso app'; do
		# shellcheck disable=SC2086 # two words
		run --separate-stderr -1 perioddiff --fail-slower 5 old.tsv <(costed $selection <new.tsv)
		[[ $stderr == *'cannot judge'* && $output == *'900 ms of CPU time has no samples'* ]]
	done
	stream "$(ran 500 $WORK)" 'meta lost_time 300000000' >lost.tsv
	run -1 perioddiff --fail-slower 5 old.tsv <(costed --focus main <lost.tsv)
	run -0 perioddiff --fail-slower 5 <(costed <lost.tsv) <(costed <lost.tsv)
}

# perfs EVENT [META]: a baseline of perf's, with 500 ms of work.
perfs() {
	EVENT=$1
	OURS=${2:-meta format perf} stream "$(ran 500 $WORK)" | costed
}

@test "events pair by what they measure" {
	command_of 500 0 500 | costed >new.tsv
	for event in cpu-clock:ppp task-clock cpu-clock:uk; do
		perioddiff <(perfs $event) new.tsv | pick diffall 5,6 | rows_are '500000000 500000000'
	done
	perioddiff <(perfs cycles) <(perfs cycles:u) | has ^diffall
	run -1 perioddiff <(perfs cpu-clock:k) new.tsv
	run -1 perioddiff <(perfs cycles) new.tsv
}

@test "against a side that saw user code only, user code is compared" {
	(perfs cpu-clock:u 'meta user_only cpu-clock:u') >old.tsv
	stream "$(ran 510 $WORK)" "$(ran 300 $READ)" "$(ran 200 $KERNEL)" "$(ran 90 $UNSAMPLED)" "$(took 1100 0 600 500)" >new.tsv
	for runs in cat 'addrcollect --runs' 'addrcollect --runs new.tsv -'; do
		$runs <new.tsv | costed >costs.tsv
		perioddiff --fail-slower 5 old.tsv costs.tsv >diff.tsv
		pick diffall 5,6 diff.tsv | rows_are '500000000 510000000'
		report diff.tsv | has 'New: 1.10 s elapsed.*only user code is compared'
		perioddiff costs.tsv old.tsv | pick diffall 5,6 | rows_are '510000000 500000000'
	done
	costed <new.tsv | grep -v ^sample >costs.tsv
	fails_with 'keep the sample rows' 'perioddiff old.tsv costs.tsv'
}

@test "an imported profile's command is kept without its arguments" {
	printf '%s\n' 'cmd: ./app --password=hunter2' 'events: Ir' fl=a.c fn=f '1 5' 'summary: 5' >count.out
	prof2tsv count.out >count.tsv
	pick meta 2,3 count.tsv | has -x 'command ./app'
	echo 'process 12:"python app.py --password=hunter2";main (app.py:3) 5' | prof2tsv >folded.tsv
	has -F 'process 12:"python"' <folded.tsv
	run ! grep hunter2 count.tsv folded.tsv
}

@test "the page opens with the command" {
	command_of 100 0 100 | costed >run.tsv
	in_browser headline run.tsv >shown
	has '^script.*: 100.00 ms' <shown
}

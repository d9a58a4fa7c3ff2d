#!/usr/bin/env bats
# periodagg --time and totext --timeline, on a made-up run whose figures follow from its plan.
load helpers

export COLUMNS=80 LC_ALL=C

# The run starts at 100 s by its clock, and is sampled each millisecond. Main loads for 1 s; four
# workers crunch for 2 s while it joins them; it naps for 0.5 s, then sorts for 0.5 s. Thirty idle
# threads wait throughout. As in a recording, each wait is written when it ends.
# With the argument "cpu", there are no waits.
run_stream() {
	awk -v only="${1-}" 'BEGIN {
		OFS = "\t"; event = only ? "cpu-clock" : "wall"
		print "hotlines", 1; print "event", event, "ns", "-"
		print "thread", 1, 1, 1, "app", "-"
		for (t = 2; t <= 35; t++) print "thread", t, 1, t, (t <= 5 ? "worker-" : "idle-") t, "-"
		split("/opt/app /lib/libc.so.6 [waiting]", dsos, " ")
		for (d = 1; d <= 3; d++) { print "dso", d, dsos[d], "-", "offset"; print "bin", d, "-", "-", "-" }
		n = split("main load crunch nap order spin rest qsort usleep pthread_join pause [blocked]", names, " ")
		for (f = 1; f <= n; f++) {
			d = f <= 7 ? 1 : f < n ? 2 : 3; file = d == 1 ? "/src/app.c" : "-"; line = d == 1 ? f * 10 : "-"
			print "addr", f, d, 1000 + f; print "func", f, d, names[f], file, line
			print "loc", f, 0, names[f], file, line, "-", f, 1000 + f
		}
		n = split("6;2;1 6;3 8;5;1 12;10;1 12;9;4;1 12;11;7", stacks, " ")
		for (s = 1; s <= n; s++) print "stack", s, stacks[s]
		for (ms = 0; ms < 1000; ms++) sample(1, 1, ms, 1)
		for (; ms < 3000; ms++) for (t = 2; t <= 5; t++) sample(t, 2, ms, 1)
		if (!only) { sample(1, 4, 1000, 2000); sample(1, 5, 3000, 500) }
		for (ms = 3500; ms < 4000; ms++) sample(1, 3, ms, 1)
		for (t = 6; t <= 35 && !only; t++) sample(t, 6, 0, 4000)
		print "end"
	}
	function sample(thread, stack, ms, lasts) {
		print "sample", event, lasts "000000", 1, 1, thread, (100000 + ms) "000000", 0, "@" stack, thread
	}'
}

# The selected period, in milliseconds, and the count of samples.
selected() {
	periodagg "$@" | awk -F'\t' '$1 == "total" { print $3 / 1e6, $4 }'
}

timeline() {
	periodagg "$@" | totext --timeline
}

phase_rows() {
	sed -n 's/^[0-9]  --time //p' | tr -s ' '
}

@test "--time counts from the first sample, in any unit, and stops short of its end" {
	run_stream cpu >run.tsv
	for range in +0.25s,+0.5s +250ms,+500ms +250000us,+500000000ns +0.25,+0.5 100.25,+0.5s; do
		selected --time "$range" run.tsv | rows_are '250 250'
	done
	selected --time ,+100ms run.tsv | rows_are '100 100'
	selected --time +3.9s, run.tsv | rows_are '100 100'
	selected --time +0,+0.01min run.tsv | rows_are '600 600'
}

@test "the first sample is the earliest, wherever it stands and whatever is selected" {
	run_stream cpu >run.tsv
	{ grep -v '^sample\|^end' run.tsv && grep ^sample run.tsv | tac && echo end; } >reversed.tsv
	selected --time ,+100ms reversed.tsv | rows_are '100 100'
	selected --tid 2 --time ,+1.5s run.tsv | rows_are '500 500'
}

@test "a saved slice keeps its recording's origin, through a merge too" {
	run_stream cpu >run.tsv
	periodagg --time +1s,+3s run.tsv | selected --time ,+1.5s | rows_are '2000 2000'
	periodagg --tid 2 run.tsv | periodagg --time +1.25s, | selected --time ,+1.5s | rows_are '250 250'
	periodagg --focus crunch run.tsv | addrcollect | selected --time ,+1.5s | rows_are '2000 2000'
}

@test "a wait is clipped, in its row as in the costs, and counts where it starts" {
	run_stream >run.tsv
	periodagg --tid 1 --time +2.5s,+3.25s run.tsv >slice.tsv
	pick sample 3,4,7 <slice.tsv | rows_are '500000000 0 102500000000' '250000000 1 103000000000'
	pick total 3,4 <slice.tsv | rows_are '750000000 1'
	totext slice.tsv | has '750 ms waiting'
	periodagg --tid 1 --time 101500000000,101599999999 run.tsv | pick total 3 | rows_are 100000000
	selected --focus nap --time +3.4s, run.tsv | rows_are '100 0'
}

@test "ranges that meet add up to the whole, and ranges that overlap count once" {
	run_stream >run.tsv
	for range in ,+0.5s +0.5s,+1s +1s,+3.1s '+3.1s,'; do selected --time "$range" run.tsv; done |
		awk '{ period += $1; count += $2 } END { print period, count }' | rows_are '132000 9532'
	selected --tid 6 --time +2s,+3s --time +0.5s,+1s --time +2.5s,+3.5s run.tsv | rows_are '2000 0'
}

@test "a range that keeps everything or nothing says what the recording spans" {
	run_stream >run.tsv
	periodagg --time 0,1000.0 run.tsv 2>&1 >/dev/null | has 'the recording spans +0s,+4s'
	fails_with 'the recording spans \+0s,\+4s' 'periodagg --time 2.0,3.0 run.tsv >/dev/null'
	fails_with 'the recording spans \+0s,\+4s' 'periodagg --time +4s, run.tsv >/dev/null'
	[ -z "$(periodagg --time ,+3.9s run.tsv 2>&1 >/dev/null)" ]
}

@test "a range that makes no sense is wrong usage" {
	for range in +2,+5 +5s,+2s +2s '+2x,' +,+1s '+99999999999s,'; do
		run -2 periodagg --time "$range" /dev/null
		has 'is not FROM,TO' <<<"$output"
	done
}

@test "phases are named by what sets them apart, and a stall by the wait that ends it" {
	run_stream | timeline | phase_rows >phases
	diff - phases <<-'EOF'
		+0s,+1s 1.00 s CPU 100.0% load, mostly in spin
		+1s,+3s 8.00 s CPU 100.0% crunch, mostly in spin
		+3s,+3.5s no CPU nap, waiting in usleep
		+3.5s,+4s 500 ms CPU 100.0% order, mostly in qsort
	EOF
}

@test "typing a phase's --time gives that phase" {
	run_stream cpu >run.tsv
	timeline run.tsv | phase_rows >phases
	has '+3s,+3.5s - no samples' <phases
	grep -v 'no samples' phases | while read -r range _; do selected --time "$range" run.tsv; done |
		rows_are '1000 1000' '8000 8000' '500 500'
}

@test "the phases of a slice stay within it, and count from the recording's start" {
	run_stream cpu | timeline --time +0.5005s,+1.5003s | phase_rows | cut -d' ' -f1 |
		rows_are +0.5005s,+1s +1s,+1.5003s
}

@test "each pool has a lane, to scale, with its CPU and waiting" {
	run_stream | COLUMNS=77 timeline >out
	has -F 'main thread        ##########.........................#####   1.50 s   2.50 s' <out
	has -F '4 threads worker-*           ####################             8.00 s        -' <out
	has -F '30 threads idle-*  ........................................        - 120.00 s' <out
	has 'phase              1---------2-------------------3----4----' <out
}

@test "the timeline fills any width, with the same phases, and is ASCII in the C locale" {
	run_stream | periodagg >run.tsv
	for width in 40 80 200; do
		COLUMNS=$width totext --timeline run.tsv >out
		[ "$(wc -L <out)" -eq "$width" ]
		[ "$(tr -d ' -~\n' <out | wc -c)" -eq 0 ]
		grep -o -e '--time +[^ ]*' out | cut -d' ' -f2 | rows_are +0s,+1s +1s,+3s +3s,+3.5s +3.5s,+4s
	done
	COLUMNS=77 LC_ALL=C.UTF-8 totext --timeline run.tsv | has -F '███···'
}

@test "a script's idle time is drawn as none" {
	cat >idle.cpuprofile <<-'EOF'
		{ "nodes": [
		  { "id": 1, "callFrame": { "functionName": "(root)", "url": "" }, "children": [2, 3] },
		  { "id": 2, "callFrame": { "functionName": "work", "url": "" } },
		  { "id": 3, "callFrame": { "functionName": "(idle)", "url": "" } } ],
		  "startTime": 0, "endTime": 3000, "samples": [2, 3, 2, 2], "timeDeltas": [0, 1000, 1000, 1000] }
	EOF
	hotlines --timeline idle.cpuprofile | has -E '#[-_=]? {15,}[-_=]?#'
}

@test "pools past --top share a lane" {
	run_stream | periodagg | totext --timeline --top 1 | has '34 other threads'
}

@test "a steady mix of functions is one phase, however the samples fall" {
	for every in 1 40 200; do
		run_stream cpu | awk -F'\t' -v OFS='\t' -v every="$every" 'BEGIN { srand(1) }
			$1 == "sample" { if ($6 != 2 || n++ % every) next; $9 = "@" (1 + int(rand() * 3)) } 1' |
			timeline | has 'One phase'
	done
}

@test "--timeline refuses by name what has no single line of time" {
	run_stream cpu >run.tsv
	addrcollect --fold run.tsv | periodagg >folded.tsv
	fails_with 'is folded' 'totext --timeline folded.tsv'
	periodagg run.tsv | grep -v ^sample >costs.tsv
	fails_with 'no samples' 'totext --timeline costs.tsv'
	addrcollect --runs run.tsv run.tsv | periodagg >runs.tsv
	fails_with '2 runs' 'totext --timeline runs.tsv'
	fails_with '2 runs' 'periodagg --time +1s, runs.tsv >/dev/null'
	run -2 totext --timeline --format markdown run.tsv
	has 'cannot be written as markdown' <<<"$output"
}

@test "hotlines --timeline keeps the samples' times" {
	run_stream >run.tsv
	hotlines --timeline run.tsv | has -e '--time +3s,+3.5s'
}

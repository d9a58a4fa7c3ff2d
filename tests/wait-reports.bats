#!/usr/bin/env bats
# Causes in the reports, --critical and --stalls, on streams whose truth is arithmetic.
load helpers

setup() {
	enter_scratch
	seq -f 'statement_%g();' 30 >m.c
}

# Turns lines of "STATE TID FROM LENGTH LINE [WAKER]", in milliseconds, into a stream. A STATE is
# run, wait, lock or join; a WAKER is a tid or timer. Thread 1 is main, and thread N is named tN.
story() {
	awk -v file="$PWD/m.c" '
	function ns(ms) { return sprintf("%.0f", ms * 1e6) }
	BEGIN {
		print "hotlines 1\nmeta format perf.data\nevent wall ns -\ndso 1 /bin/app ab12 vaddr\ndso 2 [waiting] - named\ndso 3 /lib/libc.so cd34 vaddr"
		print "func 1 1 main " file " 1\nfunc 2 2 [blocked] - -\naddr 99 2 1\nloc 99 0 [blocked] - - - 2"
		split("read pthread_mutex_lock pthread_join", calls)
		for (i = 1; i <= 3; i++)
			print "func", 2 + i, 3, calls[i], "- -\naddr", 90 + i, 3, i "\nloc", 90 + i, 0, calls[i], "- - -", 2 + i
		for (n = 1; n <= 30; n++) {
			print "addr", n, 1, n "\nloc", n, 0, "main", file, n, "- 1\nstack", n, n
			for (i = 1; i <= 3; i++)
				print "stack", 100 * i + n, "99;" 90 + i ";" n
		}
		kind["wait"] = 100; kind["lock"] = 200; kind["join"] = 300
	}
	!seen[$2]++ { print "thread", $2, 1, $2, $2 == 1 ? "app" : "t" $2 }
	$1 == "run" { for (t = 1; t <= $4; t++) print "sample wall 1000000 1 1", $2, ns(1000 + $3 + t), "- @" $5, $2; next }
	{ print "sample wall", ns($4), 1, 1, $2, ns(1000 + $3), "- @" kind[$1] + $5, $2 }
	$6 { print "wake", ns(1000 + $3 + $4), 1, $2, $6 == "timer" ? "timer - -" : "thread 1 " $6, $2 }
	END { print "end" }' | tr ' ' '\t'
}

# Thread 2 holds a lock for 10 ms of work and 90 of sleep, and main waits for it.
janitor() {
	story <<-END
		run 1 0 10 3
		lock 1 10 100 4 2
		run 1 110 10 5
		run 2 0 19 20
		wait 2 19 90 21 timer
		run 2 109 1 20
	END
}

# Prints these columns of the rows of a kind, with nanoseconds as they are.
columns() {
	awk -F '\t' -v kind="$1" -v list="$2" '$1 == kind { n = split(list, at, ","); for (i = 1; i <= n; i++) printf "%s%s", $at[i], i < n ? " " : "\n" }'
}

@test "a line's causes sum to its blocked time, each on the holder's line" {
	janitor | waitchain | periodagg --own "$PWD" | columns bycause 3,10,12,13,14 | sort >got
	printf '%s\n' '10000000 4 20 running -' '90000000 21 - outside timer' '90000000 4 21 blocked timer' | diff - got
}

@test "every writer shows the cause under the line that waits" {
	janitor | waitchain | periodagg --own "$PWD" | srcannot >run.tsv
	totext run.tsv | grep -A 1 -m 1 'm.c:4 ' | has '90.0 ms .*while t2 slept at m.c:21 statement_21'
	totext --format markdown run.tsv | tr -d '`' | has 'while t2 slept at m.c:21'
	totext --format quickfix run.tsv | has '^[^ ]*m.c:21:1: note: .*while t2 slept'
	totext --format table run.tsv | has $'\tcause\t0\t[^\t]*m.c\t21\t.*\t90000000\t'
	tohtml run.tsv | has 'while t2 slept at m.c:21'
}

@test "without wake-ups the cause is a gap with its cure" {
	janitor | grep -v ^wake | waitchain | periodagg --own "$PWD" >run.tsv
	[ "$(columns bycause 3,10,13 <run.tsv | head -n 1)" = '100000000 4 -' ]
	totext run.tsv | tr -s ' \n' ' ' | has 'cause that is not known.*as root'
}

@test "the critical path is the holder's time, and sums to the elapsed time" {
	janitor | waitchain --critical | periodagg --own "$PWD" >run.tsv
	awk -F '\t' '$1 == "bypool" && $2 == "critical" { print $10, $3 / 1e6, $15 / 1e6 }' run.tsv | sort -n >got
	# Main's first 10 ms ran beside the holder's, and are not on the path.
	printf '%s\n' '5 10 10' '20 20 30' '21 90 0' | diff - got
	# The rows with labels name no new threads.
	[ "$(grep ^bythread run.tsv | cut -f 12 | sort -u | xargs)" = '1 2' ]
	totext run.tsv | head -n 2 | tr -s ' \n' ' ' | has '120 ms on the critical path of this run, 0.3 cores busy'
}

@test "threads that wake each other at one time make no time, and no loop" {
	printf '%s\n' 'run 1 0 5 3' 'wait 1 5 10 4 2' 'run 1 15 5 3' 'run 2 0 5 20' 'wait 2 5 10 21 1' |
		story | waitchain --critical | periodagg --event critical >run.tsv
	[ "$(columns total 3 <run.tsv)" = 20000000 ]
}

# Main serves 20 requests of 2 ms after waits of 3 ms, but the 8th wait takes 50 and the 15th
# request 30, on a line of its own. Thread 2 sleeps steadily, and thread 3 joins.
requests() {
	awk 'BEGIN {
		for (i = 1; i <= 20; i++) {
			print "wait 1", t + 0, w = i == 8 ? 50 : 3, 4, "timer"
			print "run 1", t + w, r = i == 15 ? 30 : 2, i == 15 ? 6 : 5
			t += w + r
		}
		for (t = 0; t < 300; t += 100)
			print "wait 2", t, 97, 21, "timer\nrun 2", t + 97, 3, 20
		print "join 3 0 1 25\nrun 3 1 3 26\njoin 3 4 1 25\nrun 3 5 3 26\njoin 3 8 290 25"
	}' | story
}

@test "stalls are ranked by their excess, before steady sleeps and idle waits" {
	requests | waitchain | periodagg --own "$PWD" --stalls >run.tsv
	columns stall 2,4,8,12,13,14,15 <run.tsv >got
	printf '%s\n' 'blocked 50000000 4 unusual 20 3000000 50000000' 'running 30000000 6 unusual 1 30000000 30000000' \
		'blocked 97000000 21 usual 3 97000000 97000000' | diff - <(head -n 3 got)
	tail -n 1 got | has '^blocked 290000000 25 idle'
	totext run.tsv | has -e '--time +0.035s,+0.085s'
	[ "$(periodagg --tid 1 --time +0.035s,+0.085s run.tsv | columns bycause 3)" = 50000000 ]
}

@test "a wait that is cut into causes is one stall, and comes before the sleep that caused it" {
	janitor | waitchain | periodagg --own "$PWD" --stalls | columns stall 2,4,8,17,22,24 | head -n 1 >got
	[ "$(<got)" = 'blocked 100000000 4 21 90000000 2' ]
}

@test "--stalls and --critical say what they lack" {
	janitor | addrcollect --fold >folded.tsv
	fails_with 'needs times' 'periodagg --stalls folded.tsv'
	fails_with 'needs the event wall' 'waitchain --critical folded.tsv'
	janitor | periodagg --tid 1 >slice.tsv
	fails_with 'is a slice' 'addrcollect slice.tsv | waitchain --critical'
	run -2 hotlines --stalls --fold slice.tsv
}

@test "hotlines follows wake-ups where a report can show them" {
	hotlines --dry-run --critical -- true | tr -d '\n' | has 'stacksample .*--wall.*waitchain --critical'
	hotlines --dry-run --stalls -- true | tr -d '\n' | has 'waitchain .*periodagg --stalls'
	hotlines --dry-run --wall --format folded -- true >said
	run ! grep waitchain said
	janitor >saved.tsv
	hotlines --own "$PWD" saved.tsv | has 'while t2 slept at m.*21'
}

@test "a path that waits for an unknown waker while another thread runs is in doubt" {
	printf '%s\n' 'run 1 0 10 3' 'wait 1 10 80 4' 'run 1 90 10 5' 'run 2 0 90 20' |
		story | waitchain --critical | periodagg | totext | head -n 3 | tr -s ' \n' ' ' | has '80% of the path is in doubt'
}

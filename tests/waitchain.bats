#!/usr/bin/env bats
# The causes of waits, in streams that are written by hand, so that each truth is arithmetic.
# shellcheck disable=SC2016 # awk's fields
load helpers

# Makes a stream of lines, in which a function is a number and times are microseconds:
#   run|block|queue TID FROM TO FUNCTION
#   wake TID TIME BY [WAKER]
story() {
	awk -v OFS='\t' -v CONVFMT=%.0f -v OFMT=%.0f '
		function thread(tid) { if (!seen[tid]++) print "thread", tid, 1, tid, "t" tid, "-" }
		BEGIN {
			print "hotlines", 1
			print "event", "wall", "ns", "-", "elapsed", "-", "apart", "-"
			print "dso", 1, "app", "-", "jit", "-", "-"
			print "dso", 2, "[waiting]", "-", "named", "-", "-"
			print "sym", 2, 1, "-", "[blocked]", "-", "-", "-", 0, "-", "-"
			print "sym", 2, 2, "-", "[runnable]", "-", "-", "-", 0, "-", "-"
			for (i = 1; i <= 9; i++) print "sym", 1, i "00", 16, "f" i, "-", "-", "-", "-", "-", "-"
			leaf["block"] = "2:1;"; leaf["queue"] = "2:2;"
		}
		{ thread($2) }
		$1 == "wake" { print "wake", $3 * 1000, 1, $2, $4, ($5 ? 1 : "-"), ($5 ? $5 : "-"), $2; next }
		{ print "sample", "wall", ($4 - $3) * 1000, 1, 1, $2, ($1 == "run" ? $4 : $3) * 1000, "-", leaf[$1] "1:" $5 "00", $2 }
		END { print "end" }
	' | addrcollect | symbatch
}

# causes TID: what the blocked time of that thread, or of all, is charged to, in microseconds.
causes() {
	awk -F '\t' -v tid="${1:-}" '
		$1 == "loc" { name[$2] = $4 }
		$1 == "stack" { count = split($3, ids, ";"); leaf[$2] = ids[1]; root[$2] = ids[count] }
		$1 == "cause" { cause["cause=" $2] = $3 " " ($4 == "-" ? "-" : name[root[$4]]) " " $6 }
		$1 == "sample" && (tid == "" || $6 == tid) && name[leaf[substr($9, 2)]] == "[blocked]" {
			sum[$11 in cause ? cause[$11] : "gap"] += $3
		}
		END { for (key in sum) printf "%s %.0f\n", key, sum[key] / 1000 }
	'
}

sums() {
	awk -F '\t' '$1 == "sample" { period += $3; count += $4 } END { printf "%.0f %.0f\n", period, count }' "$@"
}

held_lock() {
	story <<-END
		run 1 0 100 1
		block 1 100 400 2
		wake 1 400 timer
		queue 1 400 420 2
		run 1 420 500 3
		run 1 500 900 4
		block 2 50 500 9
		wake 2 500 thread 1
		queue 2 500 510 9
	END
}

@test "a wait is charged to all that its waker did meanwhile, and to nothing after" {
	held_lock | waitchain | causes 2 |
		rows_are 'running f1 - 50' 'blocked f2 timer 300' 'runnable f2 - 20' 'running f3 - 80'
}

@test "the pieces keep the period and the count, and a second run changes nothing" {
	held_lock >in.tsv
	waitchain in.tsv >once.tsv
	[ "$(sums once.tsv)" = "$(sums in.tsv)" ]
	waitchain once.tsv | diff once.tsv -
	addrcollect once.tsv | symbatch | waitchain | causes 2 | same_rows <(causes 2 <once.tsv) -
	symbatch once.tsv | periodagg | has ^total
}

@test "what is no recorded thread is a cause of its own" {
	for by in timer disk network interrupt outside; do
		printf 'block 1 0 70 1\nwake 1 70 %s\n' $by | story | waitchain | causes |
			rows_are "outside - ${by/outside/process} 70"
	done
}

@test "the last waker of a convoy is innocent" {
	story <<-END | waitchain | causes 4 | rows_are 'running f1 - 970' 'running f2 - 20'
		run 1 0 1000 1
		block 2 10 1000 9
		wake 2 1000 thread 1
		run 2 1000 1010 2
		block 3 20 1010 9
		wake 3 1010 thread 2
		run 3 1010 1020 2
		block 4 30 1020 9
		wake 4 1020 thread 3
	END
}

@test "the time before a waker was made is its creator's" {
	story <<-END | waitchain | causes 3 | rows_are 'running f1 - 600' 'running f2 - 400'
		run 1 0 600 1
		wake 2 600 creator 1
		run 2 600 1000 2
		block 3 0 1000 9
		wake 3 1000 thread 2
	END
}

@test "an owner holds until the next is seen, and is the cause even where it is blocked" {
	story <<-END | waitchain | causes 3 | rows_are 'blocked f1 - 700' 'running f2 - 300'
		block 1 0 2000 1
		run 2 0 2000 2
		block 3 0 1000 9
		wake 3 5 owner 1
		wake 3 700 owner 2
	END
}

@test "an alarm that only interrupts a wait is not its cause" {
	story <<-END | waitchain | causes 2 | rows_are 'running f1 - 1990' 'outside - timer 100'
		run 1 0 2500 1
		block 2 0 100 8
		wake 2 100 alarm
		block 2 110 700 9
		wake 2 700 alarm
		block 2 710 2110 9
		wake 2 2110 thread 1
	END
}

@test "a lost wake-up ends the chain as a gap" {
	story <<-END | waitchain | causes 2 | rows_are 'gap 400' 'running f2 - 100'
		block 1 0 400 1
		run 1 400 500 2
		block 2 0 500 9
		wake 2 500 thread 1
	END
}

@test "a wake-up without a wait, or by a thread that nothing tells of, makes no time" {
	story <<-END | waitchain | causes | rows_are 'gap 300'
		run 1 0 100 1
		wake 1 50 timer
		block 1 100 200 2
		wake 1 900 timer
		block 2 0 200 2
		wake 2 200 thread 7
		wake 8 10 thread 1
	END
}

@test "threads that wake or own each other at one time are a gap" {
	for by in 'thread 100' 'owner 50'; do
		story <<-END | waitchain | causes | rows_are 'gap 400'
			block 1 0 100 1
			block 2 0 100 2
			block 3 0 100 3
			block 4 0 100 4
			wake 1 ${by#* } ${by% *} 2
			wake 2 ${by#* } ${by% *} 3
			wake 3 ${by#* } ${by% *} 1
			wake 4 ${by#* } ${by% *} 4
		END
	done
}

@test "a waker's time that nothing accounts for is a gap" {
	story <<-END | waitchain | causes 2 | has '^gap 9[0-9][0-9][0-9][0-9]$'
		run 1 0 100 1
		run 1 99900 100000 1
		block 2 0 100000 9
		wake 2 100000 thread 1
	END
}

@test "each run has threads of its own" {
	held_lock >one.tsv
	addrcollect --runs one.tsv one.tsv | symbatch | waitchain | causes 2 |
		rows_are 'running f1 - 100' 'blocked f2 timer 600' 'runnable f2 - 40' 'running f3 - 160'
}

@test "folding drops the wake-ups, and a stream without any passes" {
	held_lock | addrcollect --fold | symbatch | waitchain >out.tsv
	run ! grep -E '^(wake|cause)' out.tsv
	causes <out.tsv | rows_are 'gap 750'
}

@test "a stream that symbatch has not seen is refused" {
	held_lock | grep -Ev '^(loc|func|bin)' >in.tsv
	fails_with 'put symbatch before waitchain' 'waitchain in.tsv >/dev/null'
}

# In each turn the holder works for 30 microseconds in f1 and 10 in f2.
@test "a convoy of 1,000 threads gets few pieces a wait, and the right shares" {
	awk 'BEGIN {
		for (turn = 0; turn < 20000; turn++) {
			tid = turn % 1000 + 1; time = turn * 40
			if (turn) {
				print "block", tid, (turn < 1000 ? 0 : time - 999 * 40), time, 9
				print "wake", tid, time, "thread", (turn - 1) % 1000 + 1
			}
			print "run", tid, time, time + 30, 1
			print "run", tid, time + 30, time + 40, 2
		}
	}' | story >in.tsv
	waitchain in.tsv >out.tsv
	[ "$(sums out.tsv)" = "$(sums in.tsv)" ]
	[ "$(grep -c ^sample out.tsv)" -lt 600000 ]
	causes <out.tsv | tee shares | awk '{ all += $NF; part[$2] = $NF }
		END { exit !(NR == 2 && part["f1"] > 0.74 * all && part["f1"] < 0.76 * all) }'
}

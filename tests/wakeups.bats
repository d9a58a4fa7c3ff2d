#!/usr/bin/env bats
# Recordings of programs whose waits have known causes, each of which lasts 300 ms.
# shellcheck disable=SC2016 # some commands are for an inner shell
load helpers
load recorder

source=$TESTS/programs/causes.c

build_programs() {
	cc -O0 -g -pthread -o causes "$source"
}

need_tracepoints() {
	need_root
	need_perf
}

follow() {
	perf-dump2tsv --wall perf.data | tee read.tsv | addrcollect | symbatch | waitchain >run.tsv
}

# blames VICTIM CAUSE [LEAST]: most of the blocked time of the line with one tag is charged to
# the line with the other, and that is at least so many milliseconds. Load makes a wait start late.
blames() {
	awk -F '\t' -v file="${source##*/}" -v least="${3:-100}" \
		-v victim="$(grep -n "/\* $1 \*/" "$source" | cut -d: -f1)" \
		-v culprit="$(grep -n "/\* $2 \*/" "$source" | cut -d: -f1)" '
		function passes(stack, line,   ids, i) {
			for (i = split(frames[stack], ids, ";"); i; i--) if ((ids[i], line) in at) return 1
		}
		$1 == "loc" && $5 ~ file "$" { at[$2, $6] }
		$1 == "loc" && $4 == "[blocked]" { blocked = $2 ";" }
		$1 == "stack" { frames[$2] = $3 }
		$1 == "cause" { cause["cause=" $2] = $4 }
		$1 == "sample" && $2 == "wall" && index(frames[substr($9, 2)], blocked) == 1 && passes(substr($9, 2), victim) {
			all += $3; if (passes(cause[$11], culprit)) right += $3
		}
		END { print right / 1e6, "of", all / 1e6, "ms"; exit !(right > 0.75 * all && right > least * 1e6) }
	' run.tsv
}

scene() {
	stacksample --wall --sampler events -- "$@"
	follow
}

@test "a mutex, and a convoy behind it, wait for the line where the holder sleeps" {
	need_tracepoints
	scene causes mutex
	blames lock holder
	scene causes convoy
	blames lock holder 400
	pick cause 3,6 run.tsv | has 'blocked timer'
}

@test "a condition variable waits for what came before the signal" {
	need_tracepoints
	scene causes condition
	blames condition announcer
}

@test "a join waits for the thread's work" {
	need_tracepoints
	scene causes join
	blames join worker
}

@test "a pipe and a local socket wait for the other process" {
	need_tracepoints
	for way in pipe loopback; do
		scene causes $way
		blames reader writer
	done
}

@test "the mutexes of C++ and Rust" {
	need_tracepoints
	need c++ rustc
	source=$TESTS/programs/causes.cc
	c++ -O1 -g -pthread -o cxx "$source"
	scene ./cxx
	blames lock holder
	source=$TESTS/programs/causes.rs
	RUSTUP_HOME=${RUSTUP_HOME:-$USER_HOME/.rustup} rustc -g -o rust "$source"
	scene ./rust
	blames lock holder
}

@test "nothing is kept of a waker outside the recording" {
	need_tracepoints
	mkfifo fifo
	cp "$(command -v dd)" stranger
	(until [ -e begun ]; do sleep 0.05; done && sleep 0.5 && ./stranger if=/dev/zero of=fifo count=1 status=none) &
	scene sh -c ': >begun; exec cat fifo >/dev/null'
	wait $!
	pick wake 5,6,7 run.tsv | has '^outside - -$'
	run ! grep -a stranger perf.data
	[ "$(pick wake 4 run.tsv | sort -u | wc -l)" = 1 ]
}

@test "the time from a wake-up until the thread runs is a wait for a CPU" {
	need_tracepoints
	scene causes mutex
	awk -F '\t' '$1 == "sym" && $5 == "[runnable]" { leaf = $2 ":" $3 ";" }
		$1 == "wake" && $5 == "timer" { woken = $2 }
		$1 == "sample" && $7 == woken && index($9, leaf) == 1 { found = 1 }
		END { exit !found }' read.tsv
}

@test "in a PID namespace without tracefs, wake-ups are recorded and nothing is mounted" {
	need_tracepoints
	unshare --mount --pid --fork --mount-proc sh -ec '
		for place in /sys/kernel/tracing /sys/kernel/debug; do umount -l $place 2>/dev/null || true; done
		cat /proc/mounts >before
		stacksample --wall --sampler events -- causes mutex
		diff before /proc/mounts'
	follow
	blames lock holder
}

@test "perf's recording of the tracepoint gives causes too, and perf reads ours" {
	need_tracepoints
	# perf mounts tracefs if it must, and leaves it so.
	unshare --mount perf record -q -N -e cpu-clock -e context-switches/period=1/ \
		-e sched:sched_waking --switch-events --call-graph dwarf,2048 -- causes busy
	follow
	blames lock spinner
	scene causes mutex
	perf report --stdio >/dev/null 2>said
	run ! grep -Ei 'lost|unknown|fail' said
}

@test "an ordinary user gets the owner of a mutex and of a join, and no guess at the rest" {
	[ "$(uname -m)" = x86_64 ] || skip 'x86 only'
	as_user stacksample --wall --sampler ptrace -- "$PLACE/causes" mutex
	follow
	blames lock holder
	as_user stacksample --wall --sampler ptrace -- "$PLACE/causes" join
	follow
	blames join worker
	as_user stacksample --wall --sampler ptrace -- "$PLACE/causes" condition
	follow
	run ! blames condition announcer 0
	[[ $output == '0 of '* ]]
}

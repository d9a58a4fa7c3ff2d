#!/usr/bin/env bats
# A kill or Ctrl-C in mid-work leaves no process, no temporary file and no half-written output.
load helpers

setup_file() {
	cd "$SHARED" || return
	echo 'int main(void) { return 0; }' >app.c
	cc -g -o app app.c
	printf 'hotlines\t1\nevent\tcycles\ndso\t1\t%s\t-\tvaddr\nsample\tcycles\t1\t1\t1\t1\t1\t0\t1:%x\t-\nend\n' \
		"$PWD/app" "0x$(nm app | awk '$3 == "main" { print $1 }')" | addrcollect >collected.tsv
	symbatch collected.tsv | periodagg >costs.tsv
	# A helper that never answers, and has a child of its own.
	printf '%s\n' '#!/bin/sh' 'sleep 60 &' 'echo >started' 'wait' >stuck
	chmod +x stuck
}

setup() {
	enter_scratch
	mkdir out tmp
}

teardown() {
	local pid

	for pid in $(survivors); do
		kill -KILL "$pid" || true
	done
}

# The processes that `start` led to, known by a variable that they inherit.
survivors() {
	grep -lsxzF "STARTED_BY=$BATS_TEST_TMPDIR" /proc/[0-9]*/environ | tr -cd '0-9\n' || true
}

none_survive() {
	[ -z "$(survivors)" ]
}

eventually() {
	local tries

	for ((tries = 0; tries < 500; tries++)); do
		"$@" && return
		sleep 0.02
	done
	echo "never true: $*"
	return 1
}

# start COMMAND...: in a process group of its own, as a terminal's shell would. Sets $job.
start() {
	rm -f started
	STARTED_BY=$BATS_TEST_TMPDIR TMPDIR=$PWD/tmp setsid env --default-signal=INT,HUP "$@" >stdout 3>&- &
	job=$!
}

# stop SIGNAL [-]: signals the job, or with the dash its whole group, and checks what is left.
stop() {
	local status=0

	kill -s "$1" -- "${2:-}$job"
	eventually none_survive
	wait "$job" || status=$?
	[ "$status" -eq $((128 + $(kill -l "$1"))) ]
	[ -z "$(ls -A tmp)" ]
}

# survives_no_signal COMMAND...: the command comes to a halt in mid-work, and makes `started` then.
survives_no_signal() {
	local signal group before

	before=$(ls -A out && find out -type f -exec cat {} +)
	for signal in INT TERM KILL; do
		for group in '' -; do
			echo "$signal to ${group}PID"
			start "$@"
			eventually test -e started
			stop $signal $group
			[ "$(ls -A out && find out -type f -exec cat {} +)" = "$before" ]
			[ "$(tail -n 1 stdout)" != end ]
		done
	done
}

@test "symbatch takes its symbolizer with it" {
	survives_no_signal symbatch --symbolizer "$SHARED/stuck" "$SHARED/collected.tsv"
}

@test "asmannot takes its disassembler with it" {
	survives_no_signal asmannot --objdump "$SHARED/stuck" "$SHARED/costs.tsv"
}

@test "hotlines takes its stages with it, and leaves an earlier page as it was" {
	echo earlier >out/page.html
	survives_no_signal hotlines --html out/page.html --symbolizer "$SHARED/stuck" "$SHARED/collected.tsv"
}

@test "hotlines takes its stages with it when it would page" {
	need_terminal
	for signal in TERM KILL; do
		rm -f started finished
		# The terminal outlives hotlines, or its hang-up would end the stages.
		on_terminal "STARTED_BY='$BATS_TEST_TMPDIR' hotlines --symbolizer '$SHARED/stuck' '$SHARED/collected.tsv' &
			echo \$! >pid; for i in \$(seq 300); do [ -e finished ] || sleep 0.1; done" >stdout 3>&- &
		eventually test -e started
		kill -s $signal "$(cat pid)"
		eventually none_survive
		touch finished
		wait "$!"
	done
}

@test "hotlines takes both sides of a diff with it" {
	survives_no_signal hotlines --symbolizer "$SHARED/stuck" --diff "$SHARED/collected.tsv" "$SHARED/collected.tsv"
}

@test "hiperf-annotate writes nothing" {
	mkdir ndk
	cp "$SHARED/stuck" ndk/llvm-symbolizer
	printf 'app 7 1.000001: 1000 cycles:\n\t1129 main+0x0 (%s)\n' "$SHARED/app" >script.txt
	survives_no_signal hiperf-annotate -i script.txt --ndk_path ndk -o out/files
}

@test "json2trace writes nothing" {
	mkfifo profile.json
	exec 8<>profile.json
	for signal in INT TERM KILL; do
		start json2trace -o out/trace.txt profile.json
		# More than a pipe holds: once this is written, the reader is at work.
		{ printf '{"nodes":[' && head -c 2000000 /dev/zero | tr '\0' ' '; } >&8
		stop $signal
		[ -z "$(ls -A out)" ]
	done
}

@test "hotlines takes its recorder with it" {
	stand_in_for_recorder < <(printf '%s\n' '#!/bin/sh' 'echo >started' 'exec sleep 60')
	for signal in TERM KILL; do
		start hotlines -- true
		eventually test -e started
		stop $signal
	done
}

@test "hotlines takes the recorded command's children with it, even one that has left its session" {
	can_record || need_perf
	for signal in TERM HUP KILL; do
		start hotlines -- sh -c 'sleep 60 & (setsid sleep 60 &); echo >started; wait'
		eventually test -e started
		stop $signal
	done
}

@test "Ctrl-C ends the recording, and the report follows" {
	can_record || need_perf
	# shellcheck disable=SC2016 # the inner shell counts
	start hotlines --format tsv -- sh -c 'i=0; while [ $((i += 1)) -lt 50000 ]; do :; done; echo >started; exec sleep 60'
	eventually test -e started
	kill -s INT -- "-$job"
	wait "$job"
	[ "$(tail -n 1 stdout)" = end ]
}

@test "tofiles leaves only whole files when it is killed in the middle of one" {
	{ cat "$TESTS/small/small.c" && seq 100000; } >small.c
	periodagg "$TESTS/small/small.tsv" | srcannot --source-dir . >full.tsv
	tofiles --output whole full.tsv
	[ -n "$(find whole -name 'small.c*' -size +200k)" ]
	# The stand-in for write(2) strikes at a known place: half way through the first large block.
	cat >strike.c <<-'EOF'
		#include <signal.h>
		#include <sys/syscall.h>
		#include <unistd.h>
		ssize_t write(int fd, const void *bytes, size_t len)
		{
			ssize_t written = syscall(SYS_write, fd, bytes, len > 65536 ? len / 2 : len);
			if (len > 65536)
				raise(SIGNAL);
			return written;
		}
	EOF
	for signal in TERM KILL; do
		cc -shared -fPIC -DSIGNAL=SIG$signal -o strike.so strike.c
		run "-$((128 + $(kill -l $signal)))" env LD_PRELOAD="$PWD/strike.so" \
			ASAN_OPTIONS="${ASAN_OPTIONS:-}:verify_asan_link_order=0" tofiles --output out full.tsv
		{ diff -rq whole out || true; } | sed '/^Only in whole/d' | diff /dev/null -
		rm -r out
	done
}

#!/usr/bin/env bats
# Our own recorder, by each of its sources, as root and as an ordinary user. The truth is what the
# recorded program's own clocks saw, or what it does when it is not recorded.
# shellcheck disable=SC2016,SC2154 # some commands are for an inner shell; bats sets stderr
load helpers
load recorder

build_programs() {
	cc -O1 -g -fno-omit-frame-pointer -pthread -o timed "$TESTS/programs/timed.c"
	cc -O1 -g -fno-omit-frame-pointer -pthread -o restless "$TESTS/programs/restless.c"
	cc -o refuse "$TESTS/programs/refuse.c"
}

need_ptrace() {
	[ "$(uname -m)" = x86_64 ] || skip 'x86 only'
}

# near ACTUAL EXPECTED PERCENT [OF]: within so many percent of the expected figure, or of another.
near() {
	echo "$1, for $2"
	awk -v a="$1" -v b="$2" -v most="$3" -v of="${4:-$2}" 'BEGIN { exit !(b > 0 && (a - b) ^ 2 <= (of * most / 100) ^ 2) }'
}

truth() {
	sed -n "s/^$1 //p" truth
}

timed_lines() {
	grep -o '^[0-9]*' truth
}

# in_ms KIND COLUMN [CONDITION]: the sum of that column of run.tsv's rows.
in_ms() {
	awk -F '\t' "\$1 == \"$1\" && (${3:-1}) { sum += \$$2 } END { print sum / 1e6 }" run.tsv
}

saved() {
	as_user hotlines --format tsv "$@" perf.data >run.tsv
}

eventually() {
	local try

	for ((try = 0; try < 500; try++)); do
		! "$@" || return 0
		sleep 0.02
	done
	return 1
}

is_gone() {
	[[ $(ps -o stat= -p "$1" || true) != [^Z]* ]]
}

@test "the total is the kernel's, for root, an ordinary user and in a container, and for perf report" {
	need_perf
	need_ptrace
	for way in env as_user 'as_user refuse events'; do
		rm -f perf.data*
		$way stacksample -- timed calls >truth
		hotlines --format tsv perf.data >run.tsv
		near "$(in_ms total 3)" "$(truth all)" 5
		near "$(in_ms usage 5)" "$(awk "BEGIN { print $(truth all) - $(in_ms usage 6) }")" 5 "$(truth all)"
		perf report --force --stdio --no-children -g none 2>/dev/null | has "^# Event count (approx.): $(pick total 3 run.tsv)$"
	done
	pick meta 2,3 run.tsv | has -x 'sampler ptrace'
}

@test "the kernel's time that an ordinary user cannot sample is a gap, with the option that places it" {
	need_perf
	as_user hotlines --dry-run --call-graph fp -- true | has -e --user-callchains || skip "this user may record the kernel"
	as_user hotlines -- timed calls 2>truth | tr -s ' \n' ' ' >report
	has -e 'kernel.*--sampler ptrace' <report
	run ! grep -i waited report
}

@test "by ptrace, a system call's time is on the line that makes it" {
	need_ptrace
	# Long calls are easily given too much, and more so at a low frequency, which has more noise.
	for freq_and_points in 999:5 500:7; do
		as_user stacksample --sampler ptrace --freq "${freq_and_points%:*}" -- timed calls 200 >truth
		saved
		for line in $(timed_lines); do
			near "$(in_ms byown 3 "\$10 == $line")" "$(truth "$line")" "${freq_and_points#*:}" "$(truth all)"
		done
		[ "$(grep -c '^[0-9]' truth)" = 4 ]
	done
}

on_one_cpu() {
	taskset -c "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" "$@"
}

@test "frequent calls do not catch ptrace's stops, from another CPU or the same" {
	need_ptrace
	for way in on_one_cpu as_user; do
		[[ $way != as_user || ! $(uname -r) =~ ^6\.([6-9]|1[01])\. ]] || skip 'this scheduler lets no holder in'
		$way stacksample --sampler ptrace -o $way.data -- timed frequent >truth
		hotlines --format tsv $way.data >run.tsv
		near "$(in_ms byfunc 3 '!/\[system call\]/')" "$(in_ms usage 5)" 15 "$(truth all)"
	done
}

@test "by ptrace, a thread that often sleeps keeps the time of its other calls" {
	need_ptrace
	for way in on_one_cpu as_user; do
		$way stacksample --sampler ptrace -o $way.data -- timed sleepy >truth
		hotlines --format tsv $way.data >run.tsv
		for line in $(timed_lines); do
			near "$(in_ms byown 3 "\$10 == $line")" "$(truth "$line")" 15 "$(truth all)"
		done
		[ "$(grep -c '^[0-9]' truth)" = 2 ]
	done
}

@test "by ptrace, threads that crowd a CPU do not give their work to the calls that they sleep in" {
	need_ptrace
	on_one_cpu stacksample --sampler ptrace -- sh -c 'timed naps & timed naps & timed naps & timed naps; wait' >truth
	hotlines --format tsv perf.data >run.tsv
	near "$(in_ms byfunc 3 '!/\[system call\]/')" "$(in_ms usage 5)" 8 "$(in_ms total 3)"
}

@test "where ptrace has found more time in calls than the kernel, the report says so" {
	need_ptrace
	stacksample --sampler ptrace -- timed calls >truth
	hotlines --format tsv perf.data >run.tsv
	# with_system PART: the report, had the kernel counted that part of the time as its own.
	with_system() {
		awk -F '\t' -v OFS='\t' -v CONVFMT=%.0f -v part="$1" \
			'$1 == "usage" { all = $5 + $6; $6 = all * part; $5 = all * (1 - part) } 1' run.tsv |
			hotlines - | tr -s ' \n' ' '
	}
	with_system 0.25 | has 'in calls, the kernel only 25.*taskset'
	with_system 1 >report
	run ! grep taskset report
}

@test "a recording made with --wall and opened without is one of CPU time" {
	need_ptrace
	for source in '' '--sampler ptrace'; do
		# shellcheck disable=SC2086 # no word, or two
		stacksample $source --wall -- sleep 0.4
		hotlines --format tsv perf.data >run.tsv
		pick event 2 run.tsv | rows_are cpu-clock
		pick meta 2,3 run.tsv | has '^waits left out$'
	done
	awk -F '\t' -v OFS='\t' '$1 == "usage" { $4 = 0 } 1' run.tsv | hotlines - | has 'open its perf.data with --wall'
}

@test "no sample lies far beyond the elapsed time, however long the events take to close" {
	need_ptrace
	for source in '' '--sampler ptrace'; do
		# shellcheck disable=SC2086 # no word, or two
		stacksample $source --wall -- sleep 0.1
		# Closing takes 60 ms or more. The margin is for a recorder that is preempted as it ends.
		perf-dump2tsv --wall perf.data | awk -F '\t' '$1 == "usage" { elapsed = $3 }
			$1 == "sample" { if (!first || $7 < first) first = $7; if ($7 > last) last = $7 }
			END { print last - first, elapsed; exit !first || last - first > elapsed + 40e6 }'
	done
}

@test "an ordinary user's waits are on their lines, with frame pointers or without" {
	need_ptrace
	cc -O2 -g -pthread -o plain "$TESTS/programs/timed.c"
	for program in timed ./plain; do
		as_user refuse events stacksample --wall -- $program waits >truth
		saved --wall
		for line in $(timed_lines); do
			near "$(in_ms byown 3 "\$2 == \"wall\" && \$10 == $line")" "$(truth "$line")" 15
		done
		[ "$(grep -c '^[0-9]' truth)" = 3 ]
	done
}

@test "threads shorter than the period are in the total, and by ptrace on their line" {
	need_perf
	need_ptrace
	as_user stacksample -- timed threads >truth
	saved
	near "$(in_ms total 3)" "$(truth all)" 5
	pick gap 9 run.tsv | has -x short-threads
	as_user stacksample --sampler ptrace -- timed threads >truth
	saved
	near "$(in_ms total 3)" "$(truth all)" 5
	read -r line time <truth
	# On a busy machine few stops are fair samples, and more is left in the gap.
	awk "BEGIN { exit !($(in_ms byown 3 "\$10 == $line") > $time / 10) }"
	pick pool 5,6 run.tsv | rows_are 'main -' 'working -'
}

@test "callers are found above a frame that is larger than any copy, and a fiber's stack is whole" {
	need_perf
	need_ptrace
	for sampler in events ptrace; do
		for what in 'roomy main;roomy' 'fibers in_fiber'; do
			as_user hotlines --sampler $sampler --format tsv -- timed "${what% *}" >run.tsv
			near "$(toprof run.tsv | awk "/${what#* }/ { sum += \$NF } END { print sum / 1e6 }")" "$(in_ms total 3)" 20
			(($(pick meta 2,3 run.tsv | awk '$1 == "cut_stacks" { cut = $2 } END { print cut + 0 }') <= 3))
		done
	done
}

@test "Go's lines keep their cost, through assembly and across its stacks" {
	need go
	need_perf
	need_ptrace
	printf '%s\n' 'package main' 'import "crypto/sha512"' 'var kept []byte' 'func main() {' \
		'for i := 0; i < 16000; i++ { sha512.Sum512(make([]byte, 1<<13)) }' \
		'for i := 0; i < 3000; i++ { kept = make([]byte, 1<<18) }' '}' >main.go
	GOCACHE=$SHARED/go go build -o app main.go
	for sampler in events ptrace; do
		hotlines --sampler $sampler --format tsv -- ./app >run.tsv
		near "$(in_ms byown 3 '$10 == 5')" "$(in_ms byfunc 5 '$9 ~ /sha512.block$/')" 25
		pick meta 2,3 run.tsv | awk '{ count[$1] = $2 } END { exit !(count["cut_stacks"] < count["unwound_stacks"] / 20) }'
	done
}

@test "a seeded program behaves the same under ptrace as without" {
	need_ptrace
	seed=${SEED:-1}
	run -7 restless "$seed" 200
	for options in '' '--freq 9999' '--wall --freq 4999'; do
		# shellcheck disable=SC2086 # several words
		diff <(echo "$output" && echo 'status 7') <(as_user timeout -s KILL 300 stacksample --sampler ptrace $options -- restless "$seed" 200 || echo "status $?")
	done
}

@test "so do a shell script and make -j, whose processes are listed by program" {
	need_ptrace
	printf '%s\n' 'all: $(addsuffix .sum,$(shell seq 12))' '	cat $^ | sort | cksum' '%.sum:' '	seq $*0000 | gzip | gunzip | sort -r | cksum >$@' >Makefile
	make -s -j4 >plain
	rm ./*.sum
	stacksample --sampler ptrace -- make -s -j4 | cmp plain -
	hotlines perf.data >report
	has '^make: ' <report
	has 'sort, 1[0-9] processes' <report
	run ! grep 'main thread' report
	script='trap "echo trapped" USR1; kill -USR1 $$; sleep 5 & kill $!; wait $!; echo $?; yes | head -n 1; kill -SEGV $$'
	run -139 --separate-stderr stacksample --sampler ptrace -- sh -c "$script"
	[ "$output" = $'trapped\n143\ny' ]
}

@test "a setuid child keeps its rights under ptrace, and its time is in the total" {
	need_root
	need_ptrace
	cp "$PLACE/timed" raised
	chmod 4755 raised
	as_user ./raised 0 | has -x 'user 0' || skip "setuid has no effect here"
	as_user hotlines --sampler ptrace --format tsv -- sh -c './raised 200 >truth; true' >run.tsv
	[ "$(truth user)" = 0 ]
	near "$(in_ms gap 3 '$9 == "hidden-program"')" "$(truth all)" 10
	as_user hotlines --sampler ptrace --format tsv -- ./raised 200 2>truth >run.tsv
	[ "$(truth user)" = 0 ]
	near "$(in_ms total 3)" "$(truth all)" 10
}

@test "a program that needs ptrace is left to have it, and the report says so" {
	need_perf
	need_ptrace
	printf '%s\n' '#include <sys/ptrace.h>' 'int main(void) { return ptrace(PTRACE_TRACEME, 0, 0, 0) ? 9 : 0; }' | cc -x c -o debugger -
	as_user stacksample --sampler ptrace -- sh -c './debugger || exit; timed 20'
	as_user hotlines perf.data 2>&1 | has 'debugger needs ptrace itself'
	as_user stacksample --sampler ptrace -- ./debugger
	perf-dump2tsv --may-be-empty perf.data | pick meta 2,3 | has -x 'sampler events'
}

@test "where ptrace is refused it uses events, and where both are it says so and runs nothing" {
	need_perf
	refuse ptrace stacksample --sampler ptrace -- timed 20
	perf-dump2tsv perf.data | pick meta 2,3 | has -x 'sampler events'
	fails_with 'events are refused.*ptrace.*--count' 'refuse ptrace refuse events stacksample -o no.data -- touch ran'
	fails_with 'events are refused.*leave out --sampler' 'refuse events hotlines --sampler events --data no.data -- touch ran'
	[[ ! -e ran && ! -e no.data ]]
}

@test "the peak resident size is the command's own" {
	stacksample -- timed memory >truth
	near "$(perf-dump2tsv perf.data | pick usage 7)" "$(truth peak)" 5
	stacksample -- timed 0
	timed 0 >truth
	(($(perf-dump2tsv perf.data | pick usage 7) < 2 * $(truth peak)))
}

@test "what a shell ran before it became the recorder is neither counted nor ended" {
	sh -c 'timed 300; exec stacksample -- timed 30 >truth'
	near "$(perf-dump2tsv perf.data | awk '$1 == "usage" { print ($5 + $6) / 1e6 }')" "$(truth all)" 20
	for what in '--attach $!' '-- true'; do
		run -1 sh -c "sleep 60 >&- 2>&- 3>&- & echo \$! >pid; exec refuse events stacksample --sampler events $what"
		run ! is_gone "$(cat pid)"
		kill "$(cat pid)"
	done
}

@test "a parent that only waits is not charged with its children's last moments" {
	need_ptrace
	stacksample --sampler ptrace -- timeout 99 sh -c 'for i in $(seq 300); do /bin/true; done'
	hotlines --format tsv perf.data >run.tsv
	awk "BEGIN { exit !($(in_ms bythread 3 '$9 == "timeout"') < $(in_ms total 3) / 20) }"
	hotlines perf.data | has 'true, 300 processes'
	awk "BEGIN { exit !($(in_ms bythread 3 '$10 == "-"') < $(in_ms total 3) / 10) }"
}

@test "a process that was sampled only before its exec counts under its last name" {
	need_ptrace
	stacksample --sampler ptrace -- \
		sh -c 'for _ in $(seq 40); do (i=0; while [ $((i += 1)) -lt 3000 ]; do :; done; exec /bin/true); done'
	hotlines perf.data | has 'true, 40 processes'
}

@test "SIGTERM keeps the recording so far, though a second one follows" {
	local status=0

	hotlines -- sh -c 'trap "touch ending; sleep 0.5; exit" TERM; timed 10; touch ready; sleep 99 & wait' 3>&- &
	until [ -e ready ]; do sleep 0.05; done
	kill $!
	until [ -e ending ]; do sleep 0.05; done
	kill $!
	wait $! || status=$?
	[ "$status" = 143 ]
	hotlines perf.data | has 'timed\.c:'
}

@test "a baseline of ptrace has the command traced, and two samplers give no verdict on lines" {
	need_perf
	need_ptrace
	as_user hotlines --sampler ptrace --format tsv -- timed calls >old.tsv
	as_user hotlines --diff old.tsv --format tsv -- timed calls | pick meta 2 >keys
	run ! grep -x unequal keys
	as_user hotlines --diff old.tsv --sampler events --format tsv -- timed calls >diff.tsv
	pick meta 2,3 diff.tsv | has '^unequal .*different samplers'
	run ! grep -E '^diff(func|line|own).*(grew|shrank)' diff.tsv
}

@test "--attach takes descendants, present and future, and leaves them running" {
	need_perf
	need_ptrace
	for sampler in events ptrace; do
		cp "$PLACE/timed" early && cp early late
		sh -c './early 99999 & echo $! >early.pid; sleep 0.6; ./late 99999 & echo $! >late.pid; wait' 3>&- &
		eventually test -s early.pid
		hotlines --sampler $sampler --attach $! --for 2 --format tsv >run.tsv || true
		states=$(ps -o stat= -p "$(cat early.pid),$(cat late.pid)" | cut -c 1 | xargs)
		xargs kill <<<"$(cat ./*.pid)"
		wait $!
		rm ./*.pid
		[ "$states" = 'R R' ]
		pick bythread 9 run.tsv | grep -Ex 'early|late' | rows_are early late
	done
}

@test "a process that sleeps all through --attach --wall is on its line for all that time" {
	need_ptrace
	printf '%s\n' '#include <unistd.h>' 'int main(void) {' 'pause();' '}' >idle.c
	cc -O2 -g -o idle idle.c
	./idle 3>&- &
	eventually grep -q '(idle) S' /proc/$!/stat
	for sampler in events ptrace; do
		hotlines --sampler $sampler --wall --attach $! --for 0.5 --format tsv >$sampler.tsv || true
	done
	kill $!
	for sampler in events ptrace; do
		cp $sampler.tsv run.tsv
		awk "BEGIN { exit !($(in_ms byown 3 '$2 == "wall" && $10 == 3') >= 490) }"
	done
}

@test "an attached process is neither killed nor left stopped when its recorder is" {
	need_ptrace
	timed 99999 3>&- &
	subject=$!
	for signal in KILL TERM TSTP; do
		# In a group of its own, since the kernel drops a TSTP to one that has no shell above it.
		set -m
		stacksample --sampler ptrace --freq 20000 --attach $subject --for 1 3>&- &
		set +m
		eventually grep -q 'TracerPid:.[1-9]' /proc/$subject/status
		kill -$signal $!
		eventually is_gone $! || { kill -KILL $! $subject && false; }
		wait $! || [ $signal = KILL ]
		eventually grep -q 'TracerPid:.0' /proc/$subject/status
		eventually grep -q 'State:.R' /proc/$subject/status
	done
	kill $subject
}

@test "the JIT map of a process in another PID namespace is found and kept" {
	need_root
	[ "$(uname -m)" = x86_64 ] || skip 'x86 only'
	unshare --pid --mount --fork true || skip "namespaces cannot be made here"
	cat >jit.c <<-'EOF'
		#include <stdio.h>
		#include <string.h>
		#include <sys/mman.h>
		int main(void) {
			char *code = memcpy(mmap(0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), "\xeb\xfe", 2);
			FILE *map = fopen("/tmp/perf-1.map", "w");
			fprintf(map, "%lx 2 made_at_run_time\n", (long)code);
			fclose(map);
			puts("ready"), fflush(stdout);
			((void (*)(void))code)();
		}
	EOF
	cc -o jit jit.c
	unshare --pid --mount --fork --kill-child sh -c 'mount -t tmpfs none /tmp && exec ./jit' >ready 3>&- &
	eventually test -s ready
	stacksample --attach $! --for 0.3 || true
	kill -KILL $!
	hotlines --format folded perf.data | has made_at_run_time
}

@test "a report after a rebuild still has its lines, and holds no argument and no environment" {
	cp "$PLACE/timed" app
	TOKEN=hush-in-env hotlines --format tsv -- ./app 50 --password=hush-in-args >before.tsv
	cp "$PLACE/refuse" app
	hotlines --format tsv perf.data | pick byline 9,10,3 | same_rows <(pick byline 9,10,3 before.tsv) -
	pick meta 2,3 before.tsv | has -x 'command app'
	run ! grep -a hush perf.data before.tsv
	need_perf
	hotlines --call-graph fp --format tsv -- timed 50 --password=hush-in-args >run.tsv
	pick meta 2,3 run.tsv | has -x 'command timed'
	run ! grep hush run.tsv
}

@test "a program that ends just as its file is opened keeps its build id" {
	# The ways to a process's files can still be seen, but no longer be opened.
	cat >ended.c <<-'EOF'
		#include <fcntl.h>
		#include <fnmatch.h>
		int open(const char *path, int flags, ...) {
			int is_gone = fnmatch("/proc/[0-9]*/@(root/*|map_files/*|exe)", path, FNM_EXTMATCH) == 0;
			return openat(AT_FDCWD, is_gone ? "" : path, flags, 0600);
		}
		int open64(const char *path, int flags, ...) __attribute__((alias("open")));
	EOF
	cc -shared -fPIC -D_GNU_SOURCE -U_FORTIFY_SOURCE -o ended.so ended.c
	ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 LD_PRELOAD=$PWD/ended.so \
		stacksample -o perf.data -- timed 200
	perf-dump2tsv perf.data | pick dso 3,4 | has -x "$PLACE/timed $(build_id_of "$PLACE/timed")"
}

@test "a program that is written over before the recorder hears of it is not taken for the next" {
	need_perf
	for successor in 'cp -p "$0" app' 'rm app; cp "$0" app'; do
		cp "$PLACE/timed" app
		stacksample --sampler events -- sh -c "kill -STOP \$PPID; ./app 10; $successor; kill -CONT \$PPID" "$PLACE/restless"
		hotlines --format tsv perf.data >run.tsv 2>log
		pick dso 3,4 run.tsv | has -Fx "$PWD/app (deleted) -"
		run ! grep restless.c run.tsv
		has 'replaced or removed' <log
	done
}

@test "the copy of a large program is not that of the file which took its path" {
	need_perf
	cp "$PLACE/timed" app
	truncate -s 65M app
	PERF_BUILDID_DIR=$PWD/kept stacksample --sampler events -- sh -c \
		'kill -STOP $PPID; ./app 10; kill -CONT $PPID; sleep 1; rm app; cp "$0" app' "$PLACE/restless"
	cmp -n "$(stat -c %s "$PLACE/timed")" "$PLACE/timed" "kept/hotlines/$(build_id_of "$PLACE/timed")/elf"
}

@test "a recording replaces only a recording, and only once it is whole" {
	echo precious | tee notes >notes.old
	for way in '' '--call-graph fp' --count; do
		fails_with 'notes: .*not a recording' "hotlines $way --data notes -- touch ran"
	done
	fails_with 'not a recording' 'stacksample -o notes -- touch ran'
	echo precious >perf.data.old
	hotlines -- timed 20 && hotlines -- timed 20
	cat notes notes.old perf.data.old | uniq | rows_are precious
	rm perf.data.old
	cp perf.data first
	run -1 --separate-stderr hotlines -- sh -c 'timed 20; sleep 60 & echo $! >pid; kill -KILL $PPID; wait'
	[[ $stderr == *'stacksample was killed by signal 9'* ]]
	eventually is_gone "$(cat pid)"
	cmp first perf.data
	hotlines -- timed 20
	cmp first perf.data.old
	fails_with 'replace the old one' 'hotlines --diff perf.data.old -- touch ran'
	[ ! -e ran ]
}

@test "a full disk is named, and ends the command" {
	run -1 --separate-stderr bash -c 'ulimit -f 1; exec hotlines --freq 20000 -- sh -c "echo \$\$ >pid; exec timed 99999"'
	[[ $stderr == *"$PWD: "*'File too large'* && ! -e perf.data ]]
	is_gone "$(cat pid)"
	fails_with 'No space left' 'stacksample -o /dev/full -- true'
}

@test "of two runs in one folder, each reports on its own" {
	cp "$PLACE/timed" alpha && cp alpha beta
	# The second run comes between the first one's recorder and its reader.
	mkdir bin && cp "$PLACE"/bin/* bin && mv bin/perf-dump2tsv bin/reader
	printf '%s\n' '#!/bin/sh' 'stacksample -- ./beta 20 >/dev/null' 'exec bin/reader "$@"' >bin/perf-dump2tsv
	chmod +x bin/perf-dump2tsv
	bin/hotlines -- ./alpha 20 | has '^alpha: '
	hotlines perf.data | has '^beta: '
}

@test "what a command leaves behind is named, blinds a gate, and does not outlive a run of a series" {
	hotlines --format tsv -- timed 50 >old.tsv
	run -1 hotlines --diff old.tsv --fail-slower 500 -- sh -c 'timed 99999 >/dev/null 2>&1 3>&- & echo $! >pid; timed 50'
	kill "$(cat pid)"
	rm pid
	[[ $output == *'left timed running in the background'*'cannot judge'* || $output == *'cannot judge'*'left timed running'* ]]
	hotlines --runs 2 -- sh -c '[ ! -s pid ] || ! kill -0 $(cat pid) || exit; sleep 60 & echo $! >pid; timed 20'
	is_gone "$(cat pid)"
}

@test "a second Ctrl-C ends a command that ignores the first" {
	need_perf
	for way in '' '--sampler ptrace' '--call-graph fp'; do
		rm -f ready
		# shellcheck disable=SC2086 # several words
		env --default-signal=INT hotlines $way --format tsv -- sh -c 'trap "" INT TERM; timed 30; echo >ready; exec timed 99999' >run.tsv 3>&- &
		eventually test -e ready
		kill -INT $!
		sleep 1
		kill -INT $!
		eventually is_gone $!
		wait $!
		[ "$(tail -n 1 run.tsv)" = end ]
	done
}

@test "without a home, nothing but the recording is written to the current folder" {
	need_perf
	env -u HOME hotlines -- timed 20
	env -u HOME hotlines --call-graph fp -- timed 20
	find . -mindepth 1 | rows_are ./perf.data ./perf.data.old
}

@test "a baseline of another event has the command recorded alike, and one of user code still compares" {
	need_perf
	record old.data -e page-faults -c 1 timed memory
	hotlines --diff old.data --format tsv -- timed memory | pick diffall 2 | has '^page-faults'
	record old.data -e cpu-clock:u -F 999 timed calls
	hotlines --diff old.data --format tsv -- timed calls >diff.tsv
	# The kernel has four fifths of the whole, and the rest varies from run to run.
	near "$(pick diffall 6 diff.tsv)" "$(pick diffall 5 diff.tsv)" 30 "$(hotlines --format tsv perf.data | pick total 3)"
}

@test "a new sleep fails the gate" {
	run -3 hotlines --compare 'timed 30' 'timed 30; sleep 0.5' --fail-slower 20
	[[ $output == *'Elapsed time: slower'*'CPU time: '* ]]
}

@test "wrong usage, and a program that cannot run, leave no file" {
	for wrong in '' '--attach 1 -- true' '--for 1 -- true' '--attach one' '--freq 1000000 -- true' '--sampler magic -- true'; do
		# shellcheck disable=SC2086 # several words
		run -2 stacksample $wrong
	done
	fails_with 'no such program' 'stacksample -- absent'
	fails_with 'no such process' 'stacksample --attach 2000000000'
	printf '#!/absent\n' >broken && chmod +x broken
	fails_with 'cannot run it' 'stacksample -- ./broken'
	fails_with 'chmod' 'touch plain && stacksample -- ./plain'
	fails_with 'kept in a file' 'hotlines --data /dev/null -- true'
	fails_with 'pipe' 'stacksample -o /dev/stdout -- true | cat'
	[ ! -e perf.data ]
}

#!/usr/bin/env bats
# perf-dump2tsv --wall: real recordings against the program's own clock, forged ones by arithmetic.
load helpers
load forge

EVENTS=(-e cpu-clock/freq=999/ -e context-switches/period=1/ --switch-events)

setup_file() {
	cd "$SHARED" || return
	can_record || return 0
	cc -O1 -g -fno-omit-frame-pointer -pthread -o waits "$TESTS/programs/waits.c"
}

teardown() {
	[ -z "${PLACE:-}" ] || rm -rf "$PLACE"
}

need_kernel_events() {
	need_perf
	perf record -q -N -e context-switches:k -o probe.data true || skip "this user cannot record the kernel"
}

# record_waits PERF OPTION...: makes run.data, run.tsv, and the program's own account, told.
record_waits() {
	perf record -q -N -o run.data "$@" "$SHARED/waits" >told
	perf-dump2tsv --wall run.data >run.tsv
}

# agrees KIND COUNT PERCENT: standard input has "KEY NANOSECONDS" near each such line of told,
# which is "KIND KEY NANOSECONDS [LEAST]".
agrees() {
	awk -v kind="$1" -v count="$2" -v percent="$3" '
		NR == FNR { if ($1 == kind) { told[$2] = $3; least[$2] = $NF } next }
		{ got[$1] += $2 }
		END {
			for (key in told) {
				print kind, key, "took", least[key], "to", told[key], "and has", got[key]
				count -= got[key] >= least[key] * (1 - percent / 100) && got[key] <= told[key] * (1 + percent / 100)
			}
			exit count != 0
		}' told -
}

lines_agree() {
	addrcollect run.tsv | symbatch | periodagg --event wall | pick byline 9,10,5 |
		awk '$1 ~ /waits.c$/ { print $2, $3 }' | agrees line 4 10
}

# The program cannot time its own start and exit, so the kernel's records give the lifetimes.
lives_agree() {
	perf script -i run.data --show-task-events -F tid,time --ns | tr '():' '   ' | awk '
		/PERF_RECORD_COMM exec/ { born[$1] = $2 }
		/PERF_RECORD_FORK/ { born[$5] = $2 }
		/PERF_RECORD_EXIT/ { printf "life %d %.0f\n", $5, ($2 - born[$5]) * 1e9 }' >told
	pick sample 2,6,3 run.tsv | sed -n 's/^wall //p' | agrees life 2 2
}

# Prints "tid period time frame;..." for the wall samples, with the names of the frames that have one.
wall_rows() {
	awk -F '\t' '
		$1 == "sym" { name[$2 ":" $3] = $5 }
		$1 == "sample" && $2 == "wall" {
			count = split($9, frame, ";")
			printf "%s %s %s ", $6, $3, $7
			for (i = 1; i <= count; i++)
				printf "%s%s", (frame[i] in name ? name[frame[i]] : substr(frame[i], index(frame[i], ":") + 1)), (i < count ? ";" : "\n")
		}' "$@"
}

@test "each wait is on its line and each thread has its lifetime, with frame pointers" {
	need_kernel_events
	record_waits "${EVENTS[@]}" -g
	lines_agree
	lives_agree
	pick event 2,3 run.tsv | rows_are 'wall ns' 'cpu-clock/freq=999/ ns'
	# The CPU event is as without --wall, and folding changes no sum.
	sums() { pick sample 2,6,3,4 | sum_by_key; }
	same_rows <(perf-dump2tsv run.data | sums | grep ^cpu) <(sums <run.tsv | grep ^cpu)
	same_rows <(sums <run.tsv) <(perf-dump2tsv --wall --fold run.data | sums)
}

@test "the same with copied stacks" {
	need_kernel_events
	record_waits "${EVENTS[@]}" --call-graph dwarf,8192 -m 8M
	lines_agree
	lives_agree
}

@test "an ordinary user gets each thread's lifetime, and the waits as a gap with its cure" {
	local become=()

	need_perf
	PLACE=$(mktemp -d)
	cp "$SHARED/waits" "$PLACE"
	if ((EUID == 0)); then
		chown -R nobody "$PLACE"
		become=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
	fi
	cd "$PLACE"
	"${become[@]}" perf record -q -N -e cpu-clock:u -o probe.data true || skip "an ordinary user cannot record here"
	"${become[@]}" perf record -q -N -o - -e cpu-clock/freq=999/u -e context-switches/period=1/u \
		--switch-events -g --user-callchains sh -c 'exec ./waits >/dev/null' | cat >run.data
	perf-dump2tsv --wall run.data >run.tsv
	lives_agree
	addrcollect run.tsv | symbatch | periodagg --event wall >costs.tsv
	waited=$(wall_rows run.tsv | awk '/\[(blocked|runnable)\]/ { sum += $2 } END { printf "%.0f", sum }')
	((waited > 1400000000))
	grep $'^gap\t.*\tno-stack\t.*--sampler ptrace' costs.tsv | pick gap 3 | rows_are "$waited"
	totext costs.tsv | has 'waits with no stack'
}

# Forged recordings. Samples have an id, IP, thread, time, period and, for a trace event, raw data.
CLOCK=1 SWITCHES=2 TRACE=3 OFF_CPU=4 USER=2
IN=0 OUT=$((1 << 13)) PREEMPTED=$((3 << 13))
WITH_RECORDS=$((1 << 26))

# event ID TYPE CONFIG FLAGS NAME [MORE FIELDS]
event() {
	{ bytes 4 "$2" 64 && bytes 8 "$3" 1 $((0x10107 | ${6:-0})) 0 $((1 << 18 | $4)) 0 0 "$1"; } | forge_record 64 0
	{ bytes 8 2 "$1" && padded "$5"; } | forge_record 78 0
}

# start FLAGS
start() {
	printf PERFILE2
	bytes 8 16
	event $CLOCK 1 0 "$1" cpu-clock
	event $SWITCHES 1 3 0 context-switches
	event $TRACE 2 300 0 sched:sched_switch 1024
}

# trailer TID TIME
trailer() {
	bytes 4 7 "$1"
	bytes 8 "$2" $CLOCK
}

# sample EVENT TID TIME IP PERIOD
sample() {
	{ bytes 8 "$1" "$4" && bytes 4 7 "$2" && bytes 8 "$3" "$5"; } | forge_record 9 $USER
}

# switch MISC TID TIME
switch() {
	trailer "$2" "$3" | forge_record 14 "$1"
}

# sleeps TID TIME IP [MISC]
sleeps() {
	sample $SWITCHES "$1" "$2" "$3" 1
	switch "${4:-$OUT}" "$1" "$2"
}

# task TYPE TID TIME: 7 is a fork and 4 an exit.
task() {
	{ bytes 4 7 7 "$2" 7 && bytes 8 "$3" && trailer "$2" "$3"; } | forge_record "$1" 0
}

# traced TID TIME IP STATE NEXT
traced() {
	{
		bytes 8 $TRACE "$3" && bytes 4 7 "$1" && bytes 8 "$2" 1 && bytes 4 68
		bytes 8 0 0 0 && bytes 4 "$1" 120 && bytes 8 "$4" 0 0 && bytes 4 "$5" 120 0
	} | forge_record 9 $USER
}

@test "a thread's life is its samples, its waits, and the running that is left" {
	{
		start $WITH_RECORDS
		task 7 8 1000
		switch $IN 8 1010
		sample $CLOCK 8 1110 0xa 100
		sleeps 8 1130 0xb
		switch $IN 8 1630
		sleeps 8 1640 0xc $PREEMPTED
		switch $IN 8 1700
		task 4 8 1705
		switch $OUT 8 1706
		switch $IN 8 1900
	} >run.data
	perf-dump2tsv --wall run.data >run.tsv
	wall_rows run.tsv | rows_are '8 10 1000 [runnable];[no stack]' '8 100 1110 a' '8 500 1130 [blocked];b' \
		'8 60 1640 [runnable];c' '8 35 1670 [unsampled]'
	addrcollect run.tsv | symbatch | periodagg --event wall | pick gap 3,9 |
		rows_are '10 no-stack' '35 unsampled' '100 no-mapping'
	pick meta 2,3 run.tsv | has -x 'elapsed 900'
	perf-dump2tsv run.data | addrcollect - run.tsv | pick meta 2,3 | has -x 'elapsed 1800'
}

@test "time that is both sampled and inside a wait counts once" {
	{
		start $WITH_RECORDS
		switch $IN 7 1000
		sample $CLOCK 7 1100 0xa 100
		sample $CLOCK 7 1130 0xa 100
		sample $CLOCK 7 1160 0xa 100
		sleeps 7 1160 0xb
		switch $IN 7 2160
	} >run.data
	# The samples are 140 ahead of the running time, and chance explains one period of that.
	perf-dump2tsv --wall run.data | wall_rows | grep blocked | rows_are '7 960 1160 [blocked];b'
}

@test "waits that are open at either end stop at the recording's ends" {
	{
		start $WITH_RECORDS
		bytes 8 1 9 0 0 | forge_record 73 0
		for tid in 9 10; do
			{ bytes 4 7 $tid && padded idle && trailer $tid 0; } | forge_record 3 0
		done
		sleeps 7 1000 0xa
		switch $IN 8 1400
		sample $CLOCK 8 1500 0xb 100
	} >run.data
	# The recorder did not attach to thread 10, so its silence tells nothing.
	perf-dump2tsv --wall run.data | wall_rows | rows_are '7 500 1000 [blocked];a' '8 100 1500 b' \
		'8 400 1000 [blocked];[no stack]' '9 500 1000 [blocked];[no stack]'
}

@test "unpaired switches keep their time, lose their stack, and are counted" {
	{
		start $WITH_RECORDS
		sleeps 7 1000 0xa
		sleeps 7 1300 0xb
		switch $IN 7 1400
		switch $IN 7 1450
		bytes 8 0 | forge_record 68 0
		bytes 8 0 | forge_record 68 0
		# Too late to be put in order.
		sleeps 7 1200 0xc
		switch $IN 7 1250
	} >run.data
	perf-dump2tsv --wall run.data >run.tsv
	wall_rows run.tsv | rows_are '7 300 1000 [blocked];[no stack]' '7 100 1300 [blocked];b' '7 50 1400 [blocked];[no stack]'
	hotlines run.tsv | has '2 context switches lack'
}

@test "a loss takes the stack from a busy thread's long wait, but not from a sleeper's" {
	{
		start $WITH_RECORDS
		sleeps 8 1000 0xb
		for ((time = 1000; time < 1160; time += 10)); do
			sleeps 7 $time 0xa
			switch $IN 7 $((time + 10))
		done
		sleeps 7 1160 0xa
		{ bytes 8 $CLOCK 99 && trailer 7 5000; } | forge_record 2 0
		switch $IN 7 5000
		switch $IN 8 5000
	} >run.data
	perf-dump2tsv --wall run.data | wall_rows | grep -v '^7 10 ' | rows_are '7 3840 1160 [blocked];[no stack]' '8 4000 1000 [blocked];b'
	# The first of the short waits, their sum, and the two long ones.
	perf-dump2tsv --wall --fold run.data | pick sample 3,4 | rows_are '10 1' '150 15' '3840 1' '4000 1'
}

@test "sched_switch alone ends a wait when it names the next thread, or else by estimate" {
	{
		start 0
		traced 7 1000 0xa 1 8
		traced 8 1000 0xb 256 0
		traced 0 1200 0xf 0 7
		traced 7 1200 0xc 2 8
		traced 8 1200 0xd 32 0
		sample $CLOCK 7 2000 0xe 100
	} >run.data
	perf-dump2tsv --wall run.data 2>err | wall_rows |
		rows_are '7 200 1000 [blocked];a' '8 200 1000 [runnable];b' '7 700 1200 [blocked];c' '7 100 2000 e'
	grep -q 'when 1 waits ended' err
}

@test "perf's off-CPU samples are waits: single ones from their start, and sums with no time" {
	{
		printf PERFILE2
		bytes 8 16
		event $CLOCK 1 0 0 cpu-clock
		event $OFF_CPU 1 10 0 offcpu-time
		sample $CLOCK 7 1000 0xa 100
		sample $OFF_CPU 7 1900 0xb 800
		sample $OFF_CPU 7 $((-1 << 32)) 0xc 70
	} >run.data
	perf-dump2tsv --wall run.data >run.tsv
	wall_rows run.tsv | rows_are '7 100 1000 a' '7 800 1100 [blocked];b' '7 70 - [blocked];c'
	pick meta 2,3 run.tsv | has -x 'elapsed 900'
}

@test "simpleperf's off-CPU mode gives each thread the span of its samples" {
	need_corpus
	local file=$HOTLINES_CORPUS/perf/simpleperf-offcpu.data

	# A thread whose last sample is a switch waits until the end.
	perf-dump2tsv "$file" | pick sample 6,7,2 | awk '
		!($1 in first) { first[$1] = $2 }
		{ last[$1] = end = $2; asleep[$1] = $3 ~ /sched/ }
		END { for (tid in first) printf "life %d %.0f\n", tid, (asleep[tid] ? end : last[tid]) - first[tid] }' |
		sort -k3nr | sed -n 1p >told
	perf-dump2tsv --wall "$file" | wall_rows >rows
	agrees life 1 2 <rows
	# Each switch sample but a last one begins a wait with a stack.
	switches=$(perf-dump2tsv "$file" | grep -c $'^sample\tsched')
	(($(grep -E '\[(blocked|runnable)\]' rows | grep -vc 'no stack') >= switches - 1))
}

@test "a damaged time makes no endless wait" {
	{ start $WITH_RECORDS && sleeps 7 1000 0xa && switch $IN 8 $((1 << 60)); } >run.data
	fails_with 'span over a year' 'perf-dump2tsv --wall run.data'
}

@test "--wall refuses what has no switches, and says how to record" {
	{ forge_header x86_64 3 && forge_sample $USER 0x1500; } >plain.data
	fails_with 'has none; record with hotlines --wall' 'perf-dump2tsv --wall plain.data'
	[[ $output =~ ^"# failed in process group "[0-9]+$ ]]
	echo 'a 7 1.000000: 30 cycles: 1500 f+0x1 (/app)' >script.txt
	fails_with 'give the perf.data' 'perf-dump2tsv --wall script.txt'
}

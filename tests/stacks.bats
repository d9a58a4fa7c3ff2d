#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats' `run` sets stderr
# Copied stacks and perf's containers, on recordings made here.
load helpers

setup_file() {
	cd "$SHARED" || return
	can_record || return 0
	cc -O2 -g -fomit-frame-pointer -o deep "$TESTS/programs/deep.c"
	# Often enough for the PLT stub's one instruction.
	copied perf.data -F 5000 ./deep
}

# copied FILE [PERF OPTION...] COMMAND...
copied() {
	record "$1" -e cpu-clock:u -F 1500 --call-graph dwarf "${@:2}"
}

# main_is_everywhere RECORDING [OPTION...]: main is on at least 98% of at least 100 stacks.
main_is_everywhere() {
	hotlines --format tsv "$@" | awk -F '\t' '
		$1 == "total" { all = $4 }
		$1 == "byfunc" && $9 == "main" { main = $8 }
		END { print main, "of", all; exit !(all >= 100 && main >= 0.98 * all) }'
}

@test "a program without frame pointers has main on its stacks" {
	need_perf
	main_is_everywhere "$SHARED/perf.data"
}

@test "the same through zstd" {
	need_perf
	copied z.data -z "$SHARED/deep"
	main_is_everywhere z.data
}

@test "the same from a --threads directory, plain or compressed" {
	need_perf
	copied plain --threads "$SHARED/deep"
	main_is_everywhere plain
	copied packed --threads -z "$SHARED/deep"
	main_is_everywhere packed
	fails_with 'whole directory' 'perf-dump2tsv <plain/data >/dev/null'
}

@test "the same live, through a pipe" {
	need_perf
	perf record -q -e cpu-clock:u -F 1500 --call-graph dwarf -o - "$SHARED/deep" | main_is_everywhere -
}

@test "the same with only .debug_frame, and in a static program with no .eh_frame_hdr" {
	need_perf
	cc -O2 -g -fomit-frame-pointer -fno-asynchronous-unwind-tables -o framed "$TESTS/programs/deep.c"
	copied framed.data ./framed
	main_is_everywhere framed.data
	cc -O2 -g -fomit-frame-pointer -static -Wl,--no-eh-frame-hdr -o static "$TESTS/programs/deep.c"
	copied static.data ./static
	main_is_everywhere static.data
}

@test "stacks are whole from inside a signal handler and from a PLT stub" {
	need_perf
	hotlines --format tsv "$SHARED/perf.data" >run.tsv
	pick bycall 12 run.tsv | has -x on_signal
	# Whatever a stack holds, main is on it too.
	for name in on_signal rand@plt; do
		pick byfunc 9 run.tsv | has -x "$name"
	done
	awk -F '\t' '$1 == "bycall" && $11 == "main" && $12 == "interrupted" { calls = $8 }
		$1 == "byfunc" && $9 == "on_signal" { handler = $8 }
		END { exit !(handler > 10 && calls >= handler) }' run.tsv
}

@test "samples taken in the kernel have their user stacks" {
	need_perf
	record kernel.data -e cpu-clock:k -F 2000 --call-graph dwarf "$SHARED/deep" syscalls ||
		skip "perf may not sample the kernel here"
	main_is_everywhere kernel.data
}

@test "user stacks equal perf's frame for frame, or extend them" {
	need_perf
	# Without signals: perf steps back from the trampoline too, which leaves it nameless.
	copied perf.data "$SHARED/deep" calm
	perf script --no-inline -F ip,dso >theirs
	perf-dump2tsv perf.data >ours
	awk -f "$TESTS/compare-stacks.awk" theirs ours
}

@test "stacks deeper than their copy are counted, and the report says what would help" {
	need_perf
	record short.data -e cpu-clock:u -F 1500 --call-graph dwarf,256 "$SHARED/deep"
	hotlines short.data | has -E '[0-9]+ of [0-9]+ stacks .* cut short.*--call-graph dwarf,65528'
}

@test "a moved binary is found for unwinding, by build id or else by name" {
	need_perf
	cp "$SHARED/deep" mover
	copied with-ids.data ./mover
	copied without-ids.data -B ./mover
	mkdir -p elsewhere/below
	mv mover elsewhere/below
	hotlines with-ids.data 2>/dev/null | has 'missing binary'
	main_is_everywhere with-ids.data --sym-dir elsewhere
	main_is_everywhere without-ids.data --sym-dir elsewhere
}

@test "a recording whose recorder was killed is read as far as it goes, with a warning" {
	need_perf
	record whole.data -e cpu-clock:u -F 1500 -g "$SHARED/deep"
	# What perf leaves when killed: no data size, no features, and half a record.
	end=$(od -An -j 40 -N 16 -t u8 whole.data | awk '{ print $1 + $2 }')
	{ head -c 48 whole.data && head -c 8 /dev/zero && head -c $((end - 203)) whole.data | tail -c +57; } >killed.data
	run -0 --separate-stderr perf-dump2tsv killed.data
	[[ $stderr == *warning*unfinished* ]]
	[ "$(grep -c ^sample <<<"$output")" -ge $(($(perf script -i whole.data -G -F ip | wc -l) - 5)) ]
}

@test "a group read gives each member the rise of its counter, as in perf" {
	need_perf
	record group.data -e '{cpu-clock:u,task-clock:u}:S' -c 1000000 "$SHARED/deep" || skip "no group reads here"
	same_rows <(perf script -i group.data -F period,event | awk '{ sub(/:$/, "", $2); print $2, $1, 1 }' | sum_by_key) \
		<(hotlines --format tsv group.data | pick total 2,3,4)
}

@test "hotlines -- COMMAND records whole stacks, and with --record-event copies of them" {
	need_perf
	main_is_everywhere -- "$SHARED/deep"
	perf evlist -v -i perf.data | grep -v STACK_USER | has CALLCHAIN
	main_is_everywhere --record-event cpu-clock -- "$SHARED/deep"
	perf evlist -v -i perf.data | has STACK_USER
}

@test "hotlines --attach records a running process" {
	need_perf
	timeout 20 sh -c "echo \$\$ >pid; exec '$SHARED/deep' forever" 3>&- &
	until [ -s pid ]; do sleep 0.05; done
	main_is_everywhere --attach "$(cat pid)" --for 0.6 --data service.data
	kill "$(cat pid)"
	[ -s service.data ]
}

@test "a recorder that fails does not let an older recording pass for the new one" {
	need_perf
	cp "$SHARED/perf.data" .
	mkdir bin
	printf '#!/bin/sh\nexit 255\n' >bin/perf
	chmod +x bin/perf
	PATH=$PWD/bin:$PATH fails_with 'wrote no' 'hotlines --call-graph fp -- true'
	# The same if it has ended before anyone waits for it.
	cc -shared -fPIC -o slowfork.so "$TESTS/programs/slowfork.c" -ldl
	PATH=$PWD/bin:$PATH ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 fails_with 'wrote no' \
		'timeout 20 env LD_PRELOAD=./slowfork.so hotlines --call-graph fp -- true'
}

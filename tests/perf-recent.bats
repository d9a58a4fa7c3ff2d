#!/usr/bin/env bats
# What recent versions of perf write, and the optional fields of perf script.
load helpers
load forge

KERNEL=1 USER=2 TASK=$((7 << 32 | 7))

# forge_event TYPE CONFIG SAMPLE_TYPE FLAGS NAME: a recording's start, with one event.
forge_event() {
	printf PERFILE2
	bytes 8 16
	{ bytes 4 "$1" 64 && bytes 8 "$2" 1000 "$3" 0 "$4" 0 0 5; } | forge_record 64 0
	{ bytes 8 2 5 && padded "$5"; } | forge_record 78 0
	forge_map $USER 0x1000 0x1000 0 /app
}

@test "deferred callers join the samples with their cookie, and missing ones are counted" {
	{
		forge_event 0 0 35 0 cycles
		forge_sample $KERNEL 0x9000 4 -128 0x9000 -640 11
		forge_sample $USER 0x1500 2 -640 11
		bytes 8 11 2 0x1500 0x1201 $TASK | forge_record 22 $USER
		forge_sample $USER 0x1600 2 -640 12
	} >defer.data
	perf-dump2tsv defer.data 2>err | pick sample 9 | rows_are '1:9000;2:500;2:200' '2:500;2:200' '2:600'
	grep -q 'callers of 1 samples never came' err
}

@test "an off-CPU sample has its thread, period and chain in the raw field" {
	{
		forge_event 1 10 1027 0 offcpu-time
		{ bytes 8 0 0 && bytes 4 52 && bytes 8 $TASK 3000000000 3 -512 0x1500 0x1201 && bytes 4 0; } | forge_record 9 $USER
	} >off.data
	perf-dump2tsv off.data >run.tsv
	pick sample 3,6,9 run.tsv | rows_are '3000000000 7 1:500;1:200'
	pick event 3 run.tsv | rows_are ns
}

@test "attributes give the unit and user-only, and an unknown record gets a warning" {
	{
		forge_event 1 0 3 32 mine
		forge_sample $USER 0x1500
		bytes 8 0 | forge_record 40 0
	} >clock.data
	perf-dump2tsv clock.data 2>err | pick event 2,3 | rows_are 'mine ns'
	grep -q 'such as 40' err
	hotlines clock.data | grep -q 'CPU time was recorded in user code only'
	{ forge_event 0 0 3 0 cpu-clock && forge_sample $USER 0x1500; } >cycles.data
	perf-dump2tsv cycles.data | pick event 3 | rows_are count
	[[ $(hotlines cycles.data) != *'user code only'* ]]
}

@test "--event cycles adds up the kinds of core, and the report suggests it" {
	printf 'a 7 1.000000: %s: 1500 f+0x1 (/app)\n' '30 cpu_core/cycles/P' '12 cpu_atom/cycles/P' >hybrid.txt
	hotlines hybrid.txt | grep -q -e '--event cycles'
	hotlines --event cycles --format tsv hybrid.txt >sum.tsv
	pick event 2 sum.tsv | rows_are cycles:P
	periodagg sum.tsv | pick total 2,3,4 | rows_are 'cycles:P 42 2'
}

@test "no optional field of perf script changes a function's cost" {
	local field stacks

	need_perf
	echo 'int main(void) { return 0; }' | cc -g -o a -xc -
	perf record -q -g -d -W --phys-data --code-page-size -e page-faults:u -c 8 -o perf.data ./a
	for stacks in '' -G; do
		perf script $stacks --no-inline | perf-dump2tsv | grep -v ^meta >expected
		for field in addr insn insnlen misc weight,+data_src phys_addr,+code_page_size flags; do
			echo "$field $stacks"
			perf script $stacks --no-inline -F +$field | perf-dump2tsv | grep -v ^meta | diff expected -
		done
	done
}

@test "registers, dsoff, tod and disasm are passed over, and brstackinsn is refused by name" {
	printf 'a 7 %b\n' '1.000000: 1 cycles: 1500 f+0x1 (/app+0x500) ABI:2    AX:0x1' \
		'2026-01-02 03:04:05.000006 1.000001: 1 cycles: 1501 f+0x2 (/app+0x501)\t\tadd %al, (%rax)' >text
	perf-dump2tsv text >run.tsv
	pick dso 3 run.tsv | rows_are /app
	pick sym 5 run.tsv | rows_are f f
	pick thread 4,5 run.tsv | rows_are '7 a'
	printf '\t0000000000001500\tinsn: 90\n' >>text
	run -1 perf-dump2tsv text
	[[ $output == *brstackinsn* ]]
}

@test "srcline gives lines and inlined calls without a binary" {
	printf '%b\n' 'a 7 1.000000: 5 cycles:' '\t1500 g+0x1' '  g.h:3 (inlined)' '\t1500 f+0x1 (/app)' '  a.c:9' '' \
		'a 7 1.000001: 2 cycles: 1600 f (/app)' '  a.c:12' >text
	hotlines --format tsv text >run.tsv
	pick byline 9,10,3,5 run.tsv | rows_are 'g.h 3 5 5' 'a.c 9 0 5' 'a.c 12 2 2'
}

@test "other text is no sample" {
	printf 'desc: LL cache:         50331648 B, 64 B\ncmd: ./a\nevents: Ir\nfl=a.c\nfn=main\n3 1200\nsummary: 123456\n' >cachegrind.out
	run -1 perf-dump2tsv cachegrind.out
	[[ $output == *prof2tsv* ]]
}

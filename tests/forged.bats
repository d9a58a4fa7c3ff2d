#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats' `run` sets stderr
# Recordings written by hand: other machines, rare records, and damage.
load helpers
load forge

# The bits of sample_type.
PLAIN=3 CHAIN=32 BRANCHES=2048 COPIED=$((4096 + 8192))
KERNEL=1 USER=2

stack_of() {
	perf-dump2tsv "$@" | pick sample 9
}

@test "an LBR call stack gives the callers, which are not stepped back" {
	{
		forge_header x86_64 $((PLAIN + CHAIN + BRANCHES)) 2048
		forge_map $USER 0x1000 0x1000 0 /app
		forge_sample $USER 0x1500 3 -512 0x1500 0x1999 2 0x1200 0x1480 0 0x1100 0x11f0 0
	} >lbr.data
	[ "$(stack_of lbr.data)" = '1:500;1:200;1:100' ]
}

@test "a copied arm64 stack unwinds on any host, through a leaf and a signed return address" {
	need clang ld.lld
	clang --target=aarch64-linux-gnu -nostdlib -static -fuse-ld=lld -Wl,-Ttext=0x410000 -o prog "$TESTS/programs/arm64.s"
	offset=$(readelf -lW prog | awk '$1 == "LOAD" && / E / { print $2 }')
	# x30, sp and pc; then 32 bytes of stack, where `middle` keeps x29 and x30 at 16 and 24.
	{
		forge_header aarch64 $((PLAIN + COPIED)) 0 $((7 << 30))
		forge_map $USER 0x410000 0x1000 "$offset" "$PWD/prog"
		forge_sample $USER 0x41001c 2 0x410014 0x7000 0x41001c 32 0 0 0 0x3a000000410004 32
	} >arm64.data
	hotlines --format tsv arm64.data >run.tsv
	pick bycall 11,12 run.tsv | rows_are '_start middle' 'middle leaf'
	pick meta 2,3 run.tsv | grep stacks | rows_are 'stacks dwarf' 'unwound_stacks 1'
}

@test "an architecture that we cannot unwind is named, with the way round it" {
	{
		forge_header riscv64 $((PLAIN + COPIED)) 0 7
		forge_sample $USER 0x1000 2 1 2 3 8 0 8
	} >riscv.data
	run -0 --separate-stderr perf-dump2tsv riscv.data
	[[ $stderr == *riscv64*'perf script'* ]]
}

@test "--kallsyms names the kernel and a module of another boot, in the reader or in symbatch" {
	{
		forge_header x86_64 $PLAIN
		forge_map $KERNEL 0xffffffff9a000000 0x1000000 0xffffffff9a000000 '[kernel.kallsyms]_text'
		forge_map $KERNEL 0xffffffffc0500000 0x4000 0 /lib/modules/snd-x.ko.xz
		forge_sample $KERNEL 0xffffffff9a000210
		forge_sample $KERNEL 0xffffffffc0500090
	} >kernel.data
	printf '%s\n' 'ffffffff81000000 T _text' 'ffffffff81000200 T schedule' 'ffffffff81000300 t idle' \
		$'ffffffffc0100010 t first\t[snd_x]' $'ffffffffc0100080 t play\t[snd_x]' >kallsyms
	symbolized kernel.data --kallsyms kallsyms | periodagg | pick byfunc 9,10 >expected
	rows_are 'schedule [kernel.kallsyms]' 'play [snd_x]' <expected
	perf-dump2tsv --kallsyms kallsyms kernel.data | addrcollect | symbatch | periodagg | pick byfunc 9,10 | same_rows expected -
	# This machine's own list is another kernel's.
	symbolized kernel.data | periodagg | pick byfunc 9 | rows_are '[unknown]' '[unknown]'
}

@test "a vmlinux gives lines wherever the kernel was placed, and so does a module's file" {
	printf 'void _text(void) {}\nint schedule(int n)\n{\n\treturn n * 3;\n}\n' >kernel.c
	mkdir build
	cc -g -O1 -nostdlib -static -Wl,-e,_text -o build/vmlinux kernel.c
	cc -g -O1 -c -o build/mod.ko kernel.c
	offset=$((16#$(nm build/mod.ko | awk '$3 == "schedule" { print $1 }')))
	{
		forge_header "$(uname -m)" $PLAIN
		forge_map $KERNEL 0xffffffff9a000000 0x1000000 0xffffffff9a000000 '[kernel.kallsyms]_text'
		forge_map $KERNEL 0xffffffffc0500000 0x4000 0 /lib/modules/mod.ko
		forge_sample $KERNEL $((0xffffffff9a000000 + offset))
		forge_sample $KERNEL $((0xffffffffc0500000 + offset))
	} >kernel.data
	symbolized kernel.data --sym-dir build | periodagg | pick byspot 10,11,12 |
		rows_are '4 schedule [kernel.kallsyms]' '4 schedule [mod]'
}

@test "a JIT map is found beside the recording or by option, and its later lines win" {
	mkdir run
	{
		forge_header x86_64 $PLAIN
		forge_map $USER 0x5000 0x1000 0 //anon
		forge_sample $USER 0x5110
		forge_sample $USER 0x5020
	} >run/jit.data
	printf '5000 200 JS:~old a.js:1\r\n5100 40 JS:*new a.js:9\r\n' >names.txt
	hotlines --format tsv --perf-map names.txt run/jit.data | pick byfunc 9 | rows_are 'JS:~old a.js:1' 'JS:*new a.js:9'
	mv names.txt run/perf-7.map
	hotlines --format tsv run/jit.data | pick byfunc 9 | rows_are 'JS:~old a.js:1' 'JS:*new a.js:9'
}

@test "a count that overruns its record is an error with the byte offset" {
	forge_header x86_64 $((PLAIN + CHAIN)) >bad.data
	offset=$(wc -c <bad.data)
	forge_sample $USER 0x1000 0x2000000000000001 1 >>bad.data
	fails_with "byte $offset: .*overruns" 'perf-dump2tsv bad.data >/dev/null'
}

@test "what we do not decode is named, with the way round it" {
	{ printf PERFFILE && bytes 8 104; } >first.data
	fails_with 'first perf format.*perf script' 'perf-dump2tsv first.data'
	{ printf 2ELIFREP && bytes 8 104; } >swapped.data
	fails_with 'byte order.*perf script' 'perf-dump2tsv swapped.data'
	{ forge_header x86_64 $PLAIN && bytes 8 8 0 0 0 0 | forge_record 71 0 && bytes 8 -1; } >trace.data
	fails_with 'hardware trace.*perf inject' 'perf-dump2tsv trace.data'
}

# dump SAMPLE_TYPE FRAME...: a dump of one sample, whose program lies at 0x5000 in memory.
dump() {
	printf '%s\n' 'magic: PERFILE2' 'attr 1:' '    type 0, size 120, config 0' '  ids: 1' '' \
		'record mmap2: type 10, misc 2, size 1' '  pid 7, tid 7, addr 0x5000, len 0x1000' \
		'  pgoff 0x1000, maj 0' '  prot 5, flags 2, filename /bin/app' '' \
		'record sample: type 9, misc 2, size 1' "  sample_type: $1" '  ID 1' '  ip 5110' '  pid 7, tid 7' \
		'  period 5' '' ' callchain: 2' "  02:$2" "  01:$3" '' ' ======= there are 2 records ======== ' \
		' ==== feature sections ====' '  feature 192:hiperf_files_symbol content: ' '    filePath:/bin/app' \
		'    minExecAddr:0x2000' '    minExecAddrFileOffset:0x00001000'
}

@test "the three shapes of HiPerf's frames give the same addresses and names" {
	dump 0x103e7 '0x5110 : f[0x5100:0x2100][+0x10]@/bin/app:0' '0x5224 : g[0x5200:0x2200][+0x24]@/bin/app:1' >c.dump
	dump 0x103e7 ' 0x5110 : f[0x5100:0x2100][+0x10]@/bin/app:0' ' 0x5224 : g[0x5200:0x2200][+0x24]@/bin/app:1' >b.dump
	dump 0x103e7 'va: 0x2100(5110) : f@/bin/app:0' 'va: 0x2200(5224) : g@/bin/app:1' >a.dump
	for shape in a b c; do
		[ "$(stack_of $shape.dump)" = '1:2110;1:2223' ]
		hotlines --format tsv $shape.dump 2>/dev/null | pick bycall 11,12 | rows_are 'g f'
	done
}

@test "callers that HiPerf has unwound are not stepped back again" {
	dump 0x133e7 '0x5110 : f[0x5100:0x2100][+0x10]@/bin/app:0' '0x5220 : g[0x5200:0x2200][+0x20]@/bin/app:1' >dwarf.dump
	[ "$(stack_of dwarf.dump)" = '1:2110;1:2220' ]
}

@test "a JIT's several compilations of one function are one function" {
	printf '%s\n' 'hotlines 1' 'dso 1 jit - jit' 'sym 1 1000 16 hot' 'sym 1 2000 16 hot' \
		'sample cycles 3 1 - - - - 1:1004 -' 'sample cycles 4 1 - - - - 1:2004 -' end | tr ' ' '\t' |
		addrcollect | symbatch | periodagg | pick byfunc 9,3 | rows_are 'hot 7'
}

@test "a record that simpleperf wrote in pieces is joined" {
	forge_sample $USER 0x1500 >whole
	{
		forge_header x86_64 $PLAIN
		forge_map $USER 0x1000 0x1000 0 /app
		head -c 16 whole | forge_record 32772 0
		tail -c +17 whole | forge_record 32772 0
		forge_record 32773 0 </dev/null
	} >pieces.data
	[ "$(stack_of pieces.data)" = 1:500 ]
}

@test "a JIT map that serves no process is named, with the pid that it should have" {
	{
		forge_header x86_64 $PLAIN
		forge_map $USER 0x5000 0x1000 0 //anon
		forge_sample $USER 0x5110
	} >jit.data
	mkdir maps
	echo '5000 200 work' | tee maps/perf-1.map >maps/perf-7.map
	perf-dump2tsv --perf-map maps/perf-1.map jit.data 2>log | pick meta 3 | has 'perf-1.map is not used.*perf-7.map'
	grep 'perf-1.map is not used' log
	perf-dump2tsv --perf-map maps/perf-1.map --perf-map maps/perf-7.map jit.data 2>log | has ^sym
	[ ! -s log ]
}

@test "a kernel without names gets its cure in the report, saved or not, and one with names none" {
	echo 'int main(void) { return 0; }' >app.c
	cc -g -o app app.c
	{
		printf 'hotlines\t1\nmeta\tkernel\t5.4.0-far\ndso\t1\t%s\t-\tvaddr\n' "$PWD/app"
		printf 'dso\t2\t[kernel.kallsyms]\t1111111111111111\tkernel\t_text\n'
		printf 'sample\tcycles\t1\t1\t-\t-\t-\t-\t%s\t-\n' "1:$(nm app | awk '$3 == "main" { print $1 }')" 2:210
		echo end
	} >samples.tsv
	hotlines --format tsv samples.tsv >saved.tsv
	for stream in samples.tsv saved.tsv; do
		hotlines $stream | tr -s ' \n' ' ' | has 'another kernel, 5.4.0-far.*--kallsyms'
	done
	printf '%s\n' 'ffffffff81000000 T _text' 'ffffffff81000200 T schedule' 'ffffffff81000300 t idle' >kallsyms
	hotlines --kallsyms kallsyms saved.tsv >report
	grep schedule report
	run ! grep -e vmlinux -e --kallsyms report
}

@test "a program is titled by the link that started it, but not by a name that it gave itself" {
	cp /bin/true check-rdb
	ln -s check-rdb server
	for name in server MainThread; do
		{
			forge_header x86_64 $PLAIN
			{ bytes 4 7 7 && padded $name; } | forge_record 3 0
			forge_map $USER 0x5000 0x1000 0 "$PWD/check-rdb"
			forge_sample $USER 0x5110
		} >$name.data
	done
	hotlines server.data | has '^server: '
	hotlines MainThread.data | has '^check-rdb: '
}

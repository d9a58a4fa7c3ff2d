#!/usr/bin/env bats
# Which file the code at an address came from: replaced files, moved code, and Go's stacks.
load helpers

setup_file() {
	can_record || true
}

setup() {
	enter_scratch
	need_perf
}

# Builds old.so and new.so, whose loops are on line 3, and a host that loads them from one path.
# They have no start-up code, where a sample would have no line.
build_plugins() {
	for name in old new; do
		printf 'volatile long %s;\nvoid run(long n) {\nwhile (n--) %s++;\n}\n' $name $name >$name.c
		cc -O1 -g -shared -fPIC -nostartfiles -o $name.so $name.c
	done
	mkdir builds && cp old.so builds/plug.so && mv old.so plug.so
	cc -o host "$TESTS/programs/reload.c" -ldl
}

# How many samples perf has in the first or second mapping of the plugin.
samples_of_load() {
	perf script -i perf.data --show-mmap-events -F ip,dso |
		awk -v load="$1" '/MMAP.*r-xp.*plug.so/ { k++; next } !/MMAP/ && /plug.so/ && k == load { n++ } END { print n }'
}

samples_in() {
	pick byfile 9,6 | awk -v file="/$1" 'index($1, file) { n += $2 } END { print n + 0 }'
}

@test "a library that was replaced is not read from its successor" {
	build_plugins
	record perf.data -e cpu-clock:u ./host
	hotlines --format tsv --sym-dir . --only-sym-dirs >all
	hotlines --format tsv >out 2>log
	[ "$(samples_in new.c <out)" -eq "$(samples_of_load 2)" ]
	grep "plug.so (deleted), $(samples_of_load 1) of .*replaced" log
	[ "$(samples_in old.c <all)" -eq "$(samples_of_load 1)" ]
}

@test "where the disk cannot tell two builds apart, the share in doubt is given" {
	build_plugins
	record perf.data -e cpu-clock:u ./host
	rm plug.so
	hotlines 2>&1 | has "plug.so, $(samples_of_load 1) of .*later mapped from the same path"
}

@test "build ids in the mappings give each build its own lines" {
	build_plugins
	record perf.data --buildid-mmap -e cpu-clock:u ./host
	hotlines --format tsv --sym-dir builds >out
	[ "$(samples_in old.c <out)" -eq "$(samples_of_load 1)" ]
	[ "$(samples_in new.c <out)" -eq "$(samples_of_load 2)" ]
}

@test "a recording keeps its lines when the program is built again" {
	cc -O1 -g -o app "$TESTS/programs/moved.c"
	hotlines --format tsv -- ./app | pick byline 9,10,6 | grep moved.c >before
	echo 'int main(void) {}' | cc -g -o app -xc -
	hotlines --format tsv | pick byline 9,10,6 | grep moved.c | same_rows before -
}

@test "a binary that nothing confirms is used with a warning" {
	cc -O1 -g -o app "$TESTS/programs/moved.c"
	record perf.data -B -e cpu-clock:u ./app
	mkdir copy && cp app copy
	perf-dump2tsv perf.data 2>log >/dev/null
	[ ! -s log ]
	hotlines --sym-dir copy 2>/dev/null | has '^! .*/app, [0-9]* of'
}

@test "code that moved to anonymous memory keeps its lines" {
	cc -O1 -g -o app "$TESTS/programs/moved.c"
	cc -O1 -g -shared -fPIC -Dmain=start -o libapp.so "$TESTS/programs/moved.c"
	echo 'int start(void); int main(void) { return start(); }' | cc -o user -xc - -L. -lapp -Wl,-rpath,"$PWD"
	for program in app user; do
		record perf.data -d -e cpu-clock:u ./$program
		anonymous=$(perf script -F ip,dso | grep -c '/tmp/perf-')
		[ "$(hotlines --format tsv 2>$program.log | samples_in moved.c)" -ge "$anonymous" ]
	done
	run ! grep 'anonymous memory' app.log
	grep "libapp.so, $anonymous of .*anonymous memory" user.log
}

@test "the objects of perf inject --jit have lines" {
	need_node
	printf 'function spin() {\nlet s = 0;\nfor (let i = 0; i < 1e8; i++) s ^= i;\nreturn s;\n}\nspin();\n' >app.js
	record dump.data -k 1 -e cpu-clock:u -F 500 node --perf-prof app.js
	perf inject --jit -i dump.data -o perf.data
	hotlines --format tsv | pick loc 4,6 | has 'spin.* 3$'
}

@test "Go is recorded by frame pointers, and copied stacks that change stack count as cut" {
	need go
	GOCACHE=$PWD/cache go build -o garbage "$TESTS/programs/garbage.go"
	hotlines --format folded -- ./garbage | has 'runtime.goexit.*;runtime.systemstack.*;runtime.gcDrain'
	hotlines --format tsv >run.tsv
	run ! grep '^unframed.*garbage' run.tsv
	hotlines --call-graph dwarf --format folded -- ./garbage >stacks
	cut=$(awk '/(^|;)runtime\.(systemstack|morestack|asmcgocall|nanotime1|walltime)(\.abi0)?[; ]/ { n++ } END { print n }' stacks)
	((cut > 0))
	run ! grep ';runtime.systemstack.abi0;' stacks
	[ "$(perf-dump2tsv perf.data | pick meta 2,3 | awk '$1 == "cut_stacks_switch" { print $2 }')" -ge "$cut" ]
}

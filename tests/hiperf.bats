#!/usr/bin/env bats
# HiPerf's dump text, against the figures that come with the corpus.
load helpers

setup() {
	need_corpus
	enter_scratch
	CORPUS=$HOTLINES_CORPUS/hiperf
}

golden() {
	symbolized "$CORPUS/golden/prog.dump" --sym-dir "$CORPUS/golden/sym" | periodagg |
		srcannot --source-dir "$CORPUS/golden/src" | asmannot
}

@test "prog.dump has 37 samples of period 4000000" {
	golden | pick total 3,4 | rows_are '148000000 37'
}

@test "prog.dump: self and total by DSO" {
	golden | pick bydso 9,3,5 |
		rows_are '/system/bin/prog 148000000 148000000' '/system/lib64/libc.so.6 0 148000000'
}

@test "prog.dump: self, inlined and total by file" {
	golden | pick byfile 9,6,7,8 | grep ^/src | rows_are '/src/prog.c 2 35 37' '/src/mix.h 35 0 35'
}

@test "prog.dump: self, inlined and total by function" {
	golden | pick byfunc 10,9,6,7,8 | sed -n 's|^/system/bin/prog ||p' |
		rows_are 'mix 35 0 35' 'spin 2 35 37' 'descend 0 0 22' 'main 0 0 37'
}

@test "prog.dump: a call's cost is on the line of the call, once under recursion" {
	golden | pick byline 9,10,6,7,8 | sed -n 's|^/src/||p' | rows_are \
		'mix.h 7 6 0 6' 'mix.h 8 7 0 7' 'mix.h 9 22 0 22' \
		'prog.c 10 2 0 2' 'prog.c 11 0 35 35' 'prog.c 18 0 0 22' 'prog.c 19 0 0 22' \
		'prog.c 26 0 0 15' 'prog.c 27 0 0 22'
}

@test "prog.dump: self and total by instruction" {
	[ "$(uname -m)" = x86_64 ] || skip "this machine's objdump may not know x86-64"
	golden | pick insn 10,11,6,8 | grep -Ev '^main | 0 0$' | rows_are \
		'spin 1144 5 5' 'spin 1149 1 1' 'spin 114b 7 7' 'spin 1151 7 7' 'spin 1156 15 15' \
		'spin 1158 2 2' 'descend 1173 0 22' 'descend 118b 0 22'
}

@test "prog.dump: functions are disassembled from first instruction to last" {
	[ "$(uname -m)" = x86_64 ] || skip "this machine's objdump may not know x86-64"
	golden | pick insn 10,11 >listed
	grep ^spin listed | sed -n '1p;$p' | rows_are 'spin 1129' 'spin 1160'
	grep ^descend listed | sed -n '1p;$p' | rows_are 'descend 1161' 'descend 1190'
}

@test "without its binary, a dump's functions have the names that it carries" {
	symbolized "$CORPUS/golden/prog.dump" | periodagg | pick byfunc 10,9,6,8 |
		sed -n 's|^/system/bin/prog ||p' | rows_are 'spin 37 37' 'descend 0 22' 'main 0 37'
}

@test "sample.dump has its expected totals" {
	symbolized "$CORPUS/sample.dump" | periodagg | pick total 2,4,3 |
		same_rows <(pick sample.dump 2,3,4 "$CORPUS/expected.tsv") -
}

@test "sample.dump has its expected self cost by DSO" {
	symbolized "$CORPUS/sample.dump" | periodagg | pick bydso 2,9,6,3 | grep -v ' 0 0$' |
		same_rows <(pick sample.dump 2,3,4,5 "$CORPUS/expected-dso.tsv") -
}

@test "a dump is told by its content, from a pipe too" {
	perf-dump2tsv < <(cat "$CORPUS/sample.dump") | grep -v ^meta |
		cmp <(perf-dump2tsv "$CORPUS/sample.dump" | grep -v ^meta) -
}

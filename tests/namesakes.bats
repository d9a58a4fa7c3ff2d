#!/usr/bin/env bats
# What reads alike and is not: one relative path in two binaries, and a register that looks like hex.
load helpers

# Prints a stream with a sample of period 10, 20, ... at the start of each FILE:SYMBOL.
samples_at() {
	local place n=0

	{
		printf '%s\n' 'hotlines 1' 'event clock ns 1'
		for place; do
			n=$((n + 1))
			echo "dso $n $PWD/${place%:*} - vaddr"
			echo "addr $n $n $(llvm-nm "${place%:*}" | awk -v name="${place#*:}" '$3 == name { print $1 }')"
			printf '%s\n' "stack $n $n" "sample clock ${n}0 1 7 8 $n 0 @$n -"
		done
		echo end
	} | tr ' ' '\t'
}

library() {
	mkdir -p "$1/src"
	printf '%b' "$2" >"$1/src/util.c"
	(cd "$1" && gcc -O1 -g -ffile-prefix-map="$PWD"=. -fPIC -shared src/util.c -o "../lib$1.so")
}

@test "two libraries' src/util.c keep their own costs and texts" {
	library a 'int one(void) { return 1; }\n'
	library b '\nint two(void) { return 2; }\n'
	samples_at liba.so:one libb.so:two | symbatch | periodagg >run.tsv
	srcannot --path-map liba.so=a --path-map libb.so=b run.tsv | pick src 3,9,11 |
		rows_are '10 liba.so/src/util.c int one(void) { return 1; }' '20 libb.so/src/util.c int two(void) { return 2; }'
	srcannot --source-dir a run.tsv 2>&1 >/dev/null | has 'libb.so/src/util.c.*--path-map'
}

@test "one file that is built into two libraries stays one" {
	library a 'int one(void) { return 1; }\nint two(void) { return 2; }\n'
	cp liba.so libb.so
	samples_at liba.so:one libb.so:two | symbatch | periodagg | pick byfile 3,9 | rows_are '30 src/util.c'
}

@test "on RISC-V only a direct branch has a target" {
	printf '%s\n' '.globl f' '.type f,@function' 'f: nop' '1: bseti a0, a0, 12' 'bclr a0, a1, a2' 'beqz a0, 1b' \
		'jalr a4' 'jr a5' '.size f, .-f' | llvm-mc -triple=riscv64 -mattr=+zbs -g -filetype=obj -o f.o
	# shellcheck disable=SC2016 # for the wrapper to expand
	printf '%s\n' '#!/bin/sh' 'exec llvm-objdump --mattr=+zbs "$@"' >llvm-zbs
	chmod +x llvm-zbs
	samples_at f.o:f | symbatch | periodagg | srcannot | asmannot --objdump "$PWD/llvm-zbs" >run.tsv
	grep -P '\tjr a5(\t|$)' run.tsv | has -vP '\t(0x)?a5(\t|$)'
	has -P '\tbseti a0, a0, (0xc|12)(\t|$)' <run.tsv
	has -P '\tjalr a4(\t|$)' <run.tsv
	has -P '\tbeqz a0, (0x)?4(\t|$)' <run.tsv
}

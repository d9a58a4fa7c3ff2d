#!/usr/bin/env bats
# Branch records, from the recording to a loop's iterations. This machine need not have them.
load helpers
load forge

ANY=8 CALLS=16 CALL_STACK=2048

# recording BRANCH_TYPE PATH: the start of one whose samples have branch records.
recording() {
	forge_header x86_64 $((3 | 1 << 11)) "$1"
	forge_map 2 0x10000 0x8000 0 "$2"
	forge_map 2 0x20000 0x1000 0 /no/other
}

# In order: a call from the other file, two turns of a loop, and a return to it.
four_branches() {
	recording "$1" /no/program
	forge_sample 2 0x10110 4 0x10130 0x20005 0 0x10120 0x10110 0 0x10120 0x10110 0 0x20000 0x10100 0
}

@test "branch records are counted in the file's addresses, each with the run that follows it" {
	four_branches $ANY | perf-dump2tsv | pick branch 3,4,5,6 | sort >got
	printf '%s\n' '- 100 120 1' '120 110 120 1' '120 110 130 1' | sort | diff - got
}

@test "filtered branch records tell of no straight runs, and a call stack of no branches" {
	[ "$(four_branches $CALLS | perf-dump2tsv | pick branch 5 | sort -u)" = - ]
	four_branches $((CALLS | CALL_STACK)) | perf-dump2tsv >stack.tsv
	[ "$(cut -f 1 stack.tsv | grep -xE 'sample|branch')" = sample ]
}

@test "addrcollect sums the branches of one file, whatever its id, and refuses an overflow" {
	four_branches $ANY | perf-dump2tsv >one.tsv
	{ four_branches $ANY | sed 's/program/another/'; } | perf-dump2tsv >other.tsv
	addrcollect other.tsv one.tsv one.tsv | addrcollect --fold | pick branch 2,6 | uniq -c | xargs >got
	[ "$(cat got)" = '3 1 1 3 2 2' ]
	sed '/^branch/s/1$/18446744073709551615/' one.tsv >huge.tsv
	fails_with overflows 'addrcollect huge.tsv one.tsv'
}

@test "the corpus's branches are those that perf prints" {
	need_corpus
	need_perf
	for file in lbr simpleperf-lbr-lost; do
		perf-dump2tsv "$HOTLINES_CORPUS/perf/$file.data" >stream.tsv
		perf script -i "$HOTLINES_CORPUS/perf/$file.data" -G -F ip,dso,brstack >perf.txt
		awk -v perf=1 -f "$TESTS/branch-lengths.awk" stream.tsv perf.txt >expected
		[ -s expected ]
		awk -f "$TESTS/branch-lengths.awk" stream.tsv | same_rows expected -
	done
}

# turns SAMPLES: a stream in which each sample has the branches of four turns of the outer loop of
# turns.s. The program is not position-independent, so its addresses are not its file offsets.
turns() {
	local -A at
	local address name words i turn=()

	[ "$(uname -m)" = x86_64 ] || skip 'the program is for x86-64'
	gcc -g -no-pie -o turns "$TESTS/programs/turns.s"
	while read -r address _ name; do
		at[$name]=$((0x$address - 0x400000 + 0x10000))
	done < <(nm --defined-only turns)
	# Newest first.
	turn=("${at[outer_again]}" "${at[outer]}" 0)
	for i in 1 2; do
		turn+=("${at[leaf]}" "${at[test]}" 0 "${at[call]}" "${at[leaf]}" 0 "${at[test_again]}" "${at[call]}" 0)
	done
	turn+=("${at[to_test]}" "${at[test]}" 0)
	for i in 1 2 3 4 5 6; do
		turn+=("${at[inner_again]}" "${at[inner]}" 0)
	done
	words=("${turn[@]}" "${turn[@]}" "${turn[@]}" "${turn[@]}" "${turn[@]:0:3}")
	for name in inner test; do
		forge_sample 2 "${at[$name]}" $((${#words[@]} / 3)) "${words[@]}"
	done >two-samples
	{
		recording $ANY "$PWD/turns"
		for ((i = 0; i < $1; i += 2)); do cat two-samples; done
	} | perf-dump2tsv | addrcollect | symbatch >turns.tsv
}

# "DEPTH ENTRIES ITERATIONS" of each loop.
counts() {
	periodagg "$@" | asmannot | loopannot | pick loop 13,27,28
}

@test "a loop's iterations per entry are its trip count, however it is entered" {
	turns 10
	# The outer loop is never seen to begin.
	counts turns.tsv | rows_are '1 - -' "2 40 $((40 * 7))" "2 40 $((40 * 3))"
	addrcollect turns.tsv turns.tsv | counts --event cycles | rows_are '1 - -' "2 80 $((80 * 7))" "2 80 $((80 * 3))"
	hotlines --loops turns.tsv | has 'about 7.0 iterations per entry'
}

@test "iterations are not told from a few entries, nor for a part of the recording" {
	turns 4
	counts turns.tsv | rows_are '1 - -' '2 - -' '2 - -'
	turns 10
	counts --tid 7 turns.tsv | rows_are '1 - -' '2 - -' '2 - -'
	periodagg --focus main turns.tsv | addrcollect | counts | rows_are '1 - -' '2 - -' '2 - -'
}

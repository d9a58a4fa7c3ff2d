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

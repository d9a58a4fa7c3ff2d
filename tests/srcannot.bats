#!/usr/bin/env bats
# srcannot on small/small.tsv.
load helpers

@test "the lines of each sampled function come in source order, each once" {
	small_report --event cycles | pick src 10 >listed
	sort -nuc listed
	grep -Evx '6|13|18' listed | same_rows <(seq 2 5 && seq 7 12 && seq 19 22) -
}

@test "a line has its text, escaped, and its cost" {
	small_report --event cycles | pick src 10,3,4,5,11 >listed
	grep -Fx '11 0 700 700 \treturn below + square(depth);' listed
}

@test "each event has its own row for a line" {
	small_report | pick src 10,2,3,5 | grep '^21 ' | rows_are '21 cycles 0 1000' '21 faults 7 7'
}

@test "--whole gives every line of the file" {
	periodagg --event cycles "$TESTS/small/small.tsv" | srcannot --whole --source-dir "$TESTS/small" |
		pick src 10 | diff <(seq "$(wc -l <"$TESTS/small/small.c")") -
}

@test "srcannot run twice leaves one set of rows" {
	small_report | srcannot --source-dir "$TESTS/small" | cmp <(small_report) -
}

@test "a missing source is a warning that names --source-dir, and a gap with its cost" {
	periodagg --event cycles "$TESTS/small/small.tsv" | srcannot >out.tsv 2>warnings
	grep 'small\.c.*--source-dir' warnings
	pick gap 9,10,3 out.tsv | grep -x 'no-source /src/small.c 900'
}

#!/usr/bin/env bats
# The page keeps the reader's place, and the keys move it. The clicks and checks are in page/place.js.
load helpers

setup_file() {
	cd "$SHARED" || return
	can_record || return 0
	record_page_example
	symbolized perf.data | periodagg | srcannot | asmannot | loopannot | tohtml >example.html
}

# on_example CASE
on_example() {
	need_perf
	browse place.js "$1" "$SHARED/example.html"
}

# on_long CASE: a page in which walk has a thousand idle lines before its hot ones, and a thousand after.
on_long() {
	mkdir long
	awk '{ print } NR == 8 || NR == 11 { for (i = 0; i < 1000; i++) print "\tidle();" }' "$TESTS/small/small.c" >long/small.c
	awk -F '\t' -v OFS='\t' '($1 == "loc" || $1 == "func") && $6 + 0 > 8 { $6 += $6 > 11 ? 2000 : 1000 } { print }' "$TESTS/small/small.tsv" |
		periodagg | srcannot --source-dir long | tohtml >long.html
	browse place.js "$1" long.html
}

# on_small CASE
on_small() {
	small_report | tohtml >small.html
	browse place.js "$1" small.html
}

@test "page: the marked line and instruction carry over between source and assembly" {
	on_example carried
}

@test "page: the keys lead into calls, out of them, and to an inlined instruction's line" {
	on_example calls
}

@test "page: a call's assembly colours only its own inlined copy" {
	on_example copies
}

@test "page: PageDown goes on working, Enter follows a jump, and Back returns, at 800 px" {
	on_example jumps
}

@test "page: a jump without a lane touches no other's" {
	on_small lanes
}

@test "page: a long function opens at its hottest line, and its folds stay as they were left" {
	on_long folds
}

@test "page: search, order, theme and scroll outlast a visit to a function" {
	on_small settings
}

@test "page: a link with an unknown id says so" {
	on_example strays
}

@test "page: assembly does not blame the binary for an event without samples" {
	on_small unsampled
}

@test "page: on a random walk, a reload shows the same view and Back the one before" {
	on_example walk
}

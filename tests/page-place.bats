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

service_page() {
	awk -f "$TESTS/page/threads.awk" "$TESTS/small/small.tsv" | periodagg | srcannot --source-dir "$TESTS/small" | tohtml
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

@test "page: the random walk holds on pages of wall time, memory and a diff" {
	service_page >service.html
	small_report >old.tsv
	sed 's/^sample\tcycles\t400\t1/sample\tcycles\t40000\t100/' "$TESTS/small/small.tsv" | periodagg | perioddiff old.tsv - | tohtml >diff.html
	awk -F '\t' -v OFS='\t' '$2 == "cycles" { $2 = "peak" } $2 == "faults" { $2 = "allocations" }
		$1 == "event" { $0 = "event\t" $2 ($2 == "peak" ? "\tbytes\t-\tmemory" : "\t-\t-\tmemory") }
		$1 != "meta" { print } NR == 1 { print "meta", "format", "heapsample" }' "$TESTS/small/small.tsv" |
		periodagg | srcannot --source-dir "$TESTS/small" | tohtml >heap.html
	has '"heap":{' <heap.html
	WALK_STEPS=${WALK_STEPS:-10} browse place.js walk service.html heap.html diff.html
}

@test "page: open calls stay when the selection leaves them no sample" {
	on_small emptyCall
}

@test "page: an unexpected error shows a message" {
	on_small failure
}

@test "page: the mark has the focus and is in sight, and keys act on the focused row or frame" {
	on_long focus
}

@test "page: the header tells the selection, and ten moves of a range are one step" {
	service_page >service.html
	browse place.js selection service.html
}

@test "page: from a table sorted by self, a function opens at its hottest line by self" {
	on_small bySelf
}

@test "page: a library's loop is reached from its function, and lines, instructions and origins find each other" {
	need_perf
	g++ -O2 -g -o tally "$TESTS/demo/tally.cpp"
	record perf.data -e cpu-clock:u -c 1000000 --call-graph dwarf,1024 ./tally
	symbolized perf.data | periodagg | srcannot | asmannot | loopannot >tally.tsv
	need_browser chromium
	# The first few are mere wrappers, whose own lines may have no sample.
	browse ties.js tally.tsv 10 >followed
	has -E '^[1-9][0-9]* lines, [1-9][0-9]* origins$' <followed
	browse place.js libraryLoop page.html
}

@test "page: the lines of a function that was split, or holds a lambda, have their instructions" {
	need_perf
	g++ -O2 -g -o split "$TESTS/page/split.cc"
	record perf.data -e cpu-clock:u -c 250000 --call-graph dwarf,512 ./split
	symbolized perf.data | periodagg | srcannot | asmannot >split.tsv
	browse ties.js split.tsv 6
}

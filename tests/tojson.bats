#!/usr/bin/env bats
# tojson's layouts, on small/small.tsv.
load helpers

# holds FILTER [TOJSON OPTION...]
holds() {
	small_report | tojson "${@:2}" | tee /dev/stderr | jq -e "$1"
}

@test "each event is a key of sampling" {
	holds '.sampling | keys == ["cycles", "faults", "sample_display_row", "samples_dropped",
		"samples_generated"] and .samples_generated == 5 and .samples_dropped == 0'
}

@test "a row is the function that holds the instruction, with its share of the sample count" {
	holds '.sampling.cycles | .interval == 100 and .printed_sample_num == 2 and .samples == [
		{overhead: 75, count: 3, symbol: "walk"},
		{overhead: 25, count: 1, symbol: "touch:libtouch.so"}]'
}

@test "a function's lines are the innermost ones, hottest first" {
	holds '.sampling.cycles.annotate == [{function_name: "walk", source_code: [
		{filename: "/src/small.c", line_number: 4, hits: 2},
		{filename: "/src/small.c", line_number: 9, hits: 1}]}]'
}

@test "one event's lines never appear under another" {
	holds '.sampling.faults.annotate == [{function_name: "main", source_code: [
		{filename: "/src/small.c", line_number: 21, hits: 1}]}]'
}

@test "--top cuts the rows but not their shares" {
	holds '.sampling | .sample_display_row == 1 and (.cycles.samples | map(.overhead)) == [75]' --top 1
}

@test "source has each line's costs in periods" {
	holds '.source | map(select(.event == "cycles" and .total > 0) | [.line_number, .self, .inlined, .total])
		== [[4, 700, 0, 700], [9, 200, 0, 900], [11, 0, 700, 700], [21, 0, 0, 1000]]'
}

@test "tabs, quotes and backslashes in source text survive" {
	small_report --event cycles | tojson | jq -r '.source[] | select(.line_number == 4) | .text' |
		cmp <(sed -n 4p "$TESTS/small/small.c") -
}

@test "bytes that are not UTF-8 do not reach the JSON" {
	sed 's/touch/t\\xffuch/' "$TESTS/small/small.tsv" | periodagg | tojson >out.json
	run ! grep $'\xff' out.json
	jq -e '.sampling.cycles.samples[1].symbol | test("^t.+uch:")' out.json
}

@test "report has a version and named columns, and no single samples" {
	holds '.version == 1 and (has("sample") | not) and
		(.byfunc[] | select(.function == "walk" and .event == "cycles") | [.self, .inlined, .total])
		== [200, 700, 900]' --format report
}

@test "report has every other row of the stream" {
	small_report | cut -f 1 | grep -Ev '^(hotlines|sample|end|#)' | sort | uniq -c |
		awk '{ print $2, $1 }' >expected
	small_report | tojson --format report |
		jq -r 'del(.version, .coverage) | to_entries[] | select(.value != []) | "\(.key) \(.value | length)"' |
		same_rows expected -
}

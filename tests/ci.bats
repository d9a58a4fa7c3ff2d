#!/usr/bin/env bats
# How .ci/run counts the cases of its runs.
load helpers

# count LOG...: each argument is the output of one run, with | for a newline.
count() {
	local log number=0

	printf '%s\n' '# a comment' '' 'no corpus' >allowed
	for log; do
		number=$((number + 1))
		tr '|' '\n' <<<"$log" >"run$number"
	done
	awk -v allowed=allowed -f "$TESTS/../.ci/count.awk" run*
}

@test "a case that runs twice counts once, and two of one name count twice" {
	run -0 count 'cc -c a.c|1..3|ok 1 a|ok 2 b|ok 3 b' '1..3|ok 1 a|ok 2 b|ok 3 b' '1..1|ok 1 c'
	[ "$output" = '4 passed, 0 failed, 0 skipped' ]
}

@test "a case fails if either run fails it" {
	run -1 count '1..3|not ok 1 a|# ok 9 its output|ok 2 b|ok 3 c' '1..3|ok 1 a|not ok 2 b|ok 3 c'
	[ "$output" = $'a: failed\nb: failed\n1 passed, 2 failed, 0 skipped' ]
}

@test "a skip is a failure unless its reason is listed" {
	run -0 count '1..2|ok 1 a # skip no corpus|ok 2 b' '1..2|ok 1 a # skip no corpus|ok 2 b # skip no corpus'
	[ "$output" = '1 passed, 0 failed, 1 skipped' ]
	run -1 count '1..3|ok 1 a|ok 2 b # skip|ok 3 c' '1..3|ok 1 a # skip needs perf|ok 2 b|ok 3 c'
	[[ ${lines[0]} == 'a: skipped (needs perf)'* && ${lines[-1]} == '1 passed, 2 failed, 0 skipped' ]]
}

@test "a run that stops early fails, and so does no run at all" {
	run -1 count '1..2|ok 1 a'
	[ "${lines[-1]}" = '1 passed, 1 failed, 0 skipped' ]
	run -1 count ''
}

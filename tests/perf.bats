#!/usr/bin/env bats
# Our figures beside perf's, on fresh recordings of threads, a fork and an exec.
load helpers

setup_file() {
	can_record || return 0
	cd "$SHARED" || return
	local flags=(-O1 -g -fno-omit-frame-pointer -pthread "$TESTS/programs/family.c")

	cc "${flags[@]}" -fPIE -pie -o moving
	cc "${flags[@]}" -fno-PIE -no-pie -o fixed
	record stacks.data -e cpu-clock:u -e page-faults:u -g ./moving ./fixed
	record flat.data -e cpu-clock:u -e page-faults:u ./fixed ./moving
	symbolized stacks.data | periodagg >stacks.tsv
	symbolized flat.data | periodagg >flat.tsv
}

setup() {
	need_perf
	enter_scratch
}

# perf_samples NAME FIELDS: a line for each sample, with its fields in perf's own order.
perf_samples() {
	perf script -i "$SHARED/$1.data" -G -F "$2" | sed -E 's/: / /g; s/[()]//g'
}

totals_equal_perfs() {
	perf_samples "$1" period,event | awk '{ print $2, $1, 1 }' | sum_by_key >expected
	[ "$(wc -l <expected)" -eq 2 ]
	pick total 2,3,4 "$SHARED/$1.tsv" | same_rows expected -
}

self_by_dso_equals_perfs() {
	perf_samples "$1" period,event,ip,dso | awk '{ print $2, $4, $1, 1 }' | sum_by_key >expected
	grep -q /moving expected
	grep -q /fixed expected
	pick bydso 2,9,3,6 "$SHARED/$1.tsv" | grep -v ' 0 0$' | same_rows expected -
}

@test "with stacks, each event's total equals perf's" {
	totals_equal_perfs stacks
}

@test "without stacks, each event's total equals perf's" {
	totals_equal_perfs flat
}

@test "with stacks, self cost by DSO equals perf's" {
	self_by_dso_equals_perfs stacks
}

@test "without stacks, self cost by DSO equals perf's" {
	self_by_dso_equals_perfs flat
}

@test "samples have perf's pid, tid and time, in time order" {
	perf script -i "$SHARED/stacks.data" -G --ns -F pid,tid,time | tr -d .: | tr / ' ' |
		awk '{ sub(/^0+/, "", $3); print $1, $2, $3 }' >expected
	pick sample 5,6,7 "$SHARED/stacks.tsv" | same_rows expected -
	pick sample 7 "$SHARED/stacks.tsv" | sort -nc
}

@test "--comm follows a process's name across exec" {
	perf_samples stacks comm,period,event | awk '$1 == "fixed" { print $3, $2, 1 }' | sum_by_key >expected
	periodagg --comm fixed "$SHARED/stacks.tsv" | pick total 2,3,4 | same_rows expected -
}

@test "a function's self cost equals perf's, in a PIE and at a fixed address" {
	perf_samples flat period,event,ip,sym,dso | awk '$4 == "work" { print $2, $5, $1, 1 }' |
		sum_by_key >expected
	periodagg --no-inline "$SHARED/flat.tsv" | pick byfunc 9,2,10,3,6 | sed -n 's/^work //p' |
		same_rows expected -
}

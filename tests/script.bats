#!/usr/bin/env bats
# The text of perf script, and code that is in no plain file, on recordings made here.
load helpers

setup_file() {
	cd "$SHARED" || return
	can_record || return 0
	record_shapes
	hotlines --format tsv perf.data >direct.tsv
}

as_text() {
	perf script -i "$SHARED/perf.data" "$@"
}

own_lines() {
	costs byline | grep shapes
}

@test "text with symbols and offsets gives the recording's own line costs" {
	need_perf
	as_text >script.txt
	same_rows <(own_lines <"$SHARED/direct.tsv") <(hotlines --format tsv script.txt | own_lines)
}

@test "whichever fields are printed, every sample is counted in its DSO" {
	local fields

	need_perf
	pick bydso 9,6 "$SHARED/direct.tsv" | grep -v ' 0$' >expected
	for fields in comm,pid,tid,time,period,event comm,tid,event comm,tid,period,event comm,tid time event \
		comm,time,period tid,period comm,tid,time,event,srcline ''; do
		for stacks in '' -G; do
			echo "fields $fields $stacks"
			as_text $stacks --no-inline -F "${fields:+$fields,}ip,sym,dso" | hotlines --format tsv - |
				pick bydso 9,6 | grep -v ' 0$' | same_rows expected -
		done
	done
}

@test "pasted text, under a title and a prompt, with spaces for tabs and CRLF, gives the same" {
	need_perf
	as_text >clean.txt
	{ printf '\xef\xbb\xbfRun 3 results: the slow case\n\n$ perf script\n' && expand clean.txt; } | sed 's/$/\r/' >pasted.txt
	cmp <(perf-dump2tsv clean.txt) <(perf-dump2tsv pasted.txt)
}

@test "text of another build gives functions but no lines" {
	need_perf
	record_shapes
	perf script >script.txt
	build_shapes -O0
	hotlines --format tsv script.txt 2>log >run.tsv
	grep -q 'another build' log
	[ -z "$(own_lines <run.tsv)" ]
	pick byfunc 9 run.tsv | has -x main
}

@test "kernel functions are named when the recorded kernel is the running one" {
	need_perf
	record kernel.data -a -e cpu-clock:k -- dd if=/dev/zero of=/dev/null count=300000 2>/dev/null ||
		skip "perf may not record the whole system here"
	hottest=$(perf report -i kernel.data --stdio -n --sort sym 2>/dev/null | awk '$3 == "[k]" && !seen++ { print $4, $2 }')
	hotlines --format tsv kernel.data 2>/dev/null | pick byfunc 9,6 | grep -Fx "$hottest"
}

@test "the vdso is named, and unwound through, even in a recording with no build ids" {
	need_perf
	printf '#include <time.h>\nint main(void) { for (int i = 0; i < 50000000; i++) time(0); }\n' >clock.c
	cc -O1 -o clock clock.c
	record clock.data -z -e cpu-clock:u -F 2000 --call-graph dwarf ./clock
	hotlines --format tsv clock.data >run.tsv
	pick byfunc 9,10 run.tsv | has -E 'time \[vdso\]$'
	pick bycall 11,12 run.tsv | has -E '^main (__vdso_)?time$'
}

@test "node's JavaScript functions show by name, from its map and from perf inject --jit" {
	need_perf
	command -v node >/dev/null || skip "needs node"
	echo 'function churn(n) { let x = 1; while (n--) x = (x * 31 + n) % 1000003; return x; }
		for (let i = 0; i < 60; i++) churn(1e6);' >app.js
	# shellcheck disable=SC2016 # the inner shell expands it
	record map.data -e cpu-clock:u -g sh -c 'echo $$ >pid; exec node --perf-basic-prof app.js'
	hotlines --format tsv map.data >run.tsv
	rm -f "/tmp/perf-$(cat pid).map"
	[[ $(pick byfunc 9 run.tsv | sed -n 1p) == *churn* ]]

	record dump.data -k 1 -e cpu-clock:u node --perf-prof app.js
	perf inject --jit -i dump.data -o injected.data
	[[ $(hotlines --format tsv injected.data | pick byfunc 9,10 | sed -n 1p) == *churn*jitted-* ]]
}

#!/usr/bin/env bats
# Public recordings against the figures that perf and independent readers gave for them.
load helpers

# Converts each file of a corpus folder once, into $SHARED.
setup_file() {
	local folder file

	[ -d "${HOTLINES_CORPUS:-}" ] || return 0
	for folder in perf hiperf; do
		for file in $(files_in "$folder/expected.tsv"); do
			hotlines --format tsv --fold "$HOTLINES_CORPUS/$folder/$file" >"$SHARED/$file.tsv" 2>/dev/null ||
				echo "$file does not open" >&3
		done
	done
}

files_in() {
	tail -n +2 "$HOTLINES_CORPUS/$1" | cut -f 1 | uniq
}

# Where a file stores no event name, perf makes one up, with modifiers that we do not guess.
expected() {
	tail -n +2 "$HOTLINES_CORPUS/$1" | sed 's/\tcycles:HG\t/\tcycles\t/'
}

totals() {
	local file

	for file in $(files_in "$1"); do
		awk -F '\t' -v OFS='\t' -v file="$file" '$1 == "total" { print file, $2, $4, $3 }' "$SHARED/$file.tsv"
	done
}

# self_by_dso TABLE PREFIX: the prefix, a regular expression, is cut from each path.
self_by_dso() {
	local file

	for file in $(files_in "$1"); do
		awk -F '\t' -v file="$file" -v prefix="$2" '
			$1 == "bydso" && $6 { sub(prefix, "", $9); key = $2 "\t" $9; count[key] += $6; period[key] += $3 }
			END { for (key in count) printf "%s\t%s\t%.0f\t%.0f\n", file, key, count[key], period[key] }
		' "$SHARED/$file.tsv"
	done
}

# function_in FILE NAME: the recording alone gives a function of that name some cost.
function_in() {
	pick byfunc 9 "$SHARED/$1.tsv" | grep -F -- "$2" >/dev/null
}

@test "every perf, simpleperf and perf script file gives its totals" {
	need_corpus
	same_rows <(expected perf/expected.tsv) <(totals perf/expected.tsv)
}

@test "every file that perf reads gives perf's self cost by DSO" {
	need_corpus
	same_rows <(expected perf/expected-dso.tsv) <(self_by_dso perf/expected-dso.tsv '^.*/')
}

@test "every HiPerf file gives its totals and its self cost by DSO" {
	need_corpus
	same_rows <(expected hiperf/expected.tsv) <(totals hiperf/expected.tsv)
	same_rows <(expected hiperf/expected-dso.tsv) <(self_by_dso hiperf/expected-dso.tsv '^$')
}

@test "HiPerf's deduplicated stacks expand to their 260 frames" {
	need_corpus
	[ "$(perf-dump2tsv "$HOTLINES_CORPUS/hiperf/fp.compress.data" | pick sample 9 | tr ';' '\n' | wc -l)" -eq 260 ]
}

@test "HiPerf's own layout turns a run-time address into an ELF address" {
	need_corpus
	# 0xb6f54594 - 0xb6ef4000 + 0x48000 - 0x48df8 + 0x49df8
	pick addr 4 "$SHARED/report_test.data.tsv" | has -x a9594
}

@test "the symbols that simpleperf stores name functions, in both of its layouts" {
	need_corpus
	function_in simpleperf-jit.data 'debuggable.MainActivity'
	function_in simpleperf-offcpu.data 'art::ClassLinker::ResolveMethod'
}

@test "perf script text gives functions by itself, inlined ones too" {
	need_corpus
	function_in script-header.txt 'beta()'
	function_in script-go.txt '(*parser)'
	pick bycall 11,12,13 "$SHARED/script-cpp-inlined.txt.tsv" | has -x '_dl_start _dl_start_final inlined'
}

@test "lost and throttled records show in the text and JSON reports" {
	need_corpus
	totext "$SHARED/lost-samples.data.tsv" | has 'samples were lost'
	tojson "$SHARED/no-period-throttled.data.tsv" | jq -e '.coverage.notes | any(test("throttled"))'
}

@test "gzip around any input, from a file or a pipe, changes nothing" {
	local file

	need_corpus
	for file in perf/lbr.data perf/pipe-zstd-arm64.data perf/script-go.txt hiperf/sample.dump hiperf/fp.compress.data; do
		gzip -c "$HOTLINES_CORPUS/$file" >packed
		perf-dump2tsv "$HOTLINES_CORPUS/$file" >plain.tsv
		perf-dump2tsv packed | cmp - plain.tsv
		gzip -dc packed | perf-dump2tsv | cmp - plain.tsv
	done
}

@test "copied stacks whose binaries are missing are counted as cut, with the cure" {
	need_corpus
	totext "$SHARED/pipe-zstd2-dwarf-split.data.tsv" | has 'cut short.*missing binary.*--sym-dir'
}

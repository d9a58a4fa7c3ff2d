#!/usr/bin/env bats
# The cost rules on random streams. HOTLINES_SEED repeats a run; HOTLINES_ROUNDS lengthens it.
load helpers

setup_file() {
	export HOTLINES_SEED=${HOTLINES_SEED:-$RANDOM}
	echo "# HOTLINES_SEED=$HOTLINES_SEED" >&3
}

# Calls a function on several random streams: in.tsv, and out.tsv, which periodagg made of it.
# With waits=1 they have waits, and threads that only wait.
# Sanitized tools report to files, as <(...) would hide their status.
for_random_streams() {
	local last=$((HOTLINES_SEED + ${HOTLINES_ROUNDS:-5}))
	local -x ASAN_OPTIONS=${ASAN_OPTIONS:-}:log_path=$PWD/sanitizer

	for ((seed = HOTLINES_SEED; seed < last; seed++)); do
		echo "HOTLINES_SEED=$seed"
		awk -v seed="$seed" -v waits="${waits:-}" -f "$TESTS/random-stream.awk" >in.tsv
		periodagg in.tsv >out.tsv
		"$@"
	done
}

teardown() {
	! grep -s '' "$BATS_TEST_TMPDIR"/sanitizer.*
}

cost_rows() {
	grep -E '^(total|by)' "$@"
}

# Cost rows without ids, which are local to a stream.
named_costs() {
	local kind

	for kind in bydso byfile byfunc byline; do
		costs "$kind" "$1"
	done
}

# The cost rows of a stream as reckon.awk prints those that label-stacks.awk labelled.
labelled_costs() {
	awk -F '\t' '$1 in LAST || $1 == "focus" {
		label = $1
		if ($1 == "focus")
			label = label " " $9 " " ($11 == "-" ? $10 : $11) " " $12
		else
			for (i = 9; i <= LAST[$1]; i++)
				label = label " " $i
		print label, $2, $3, $4, $5, $6, $7, $8
	}
	BEGIN {
		LAST["byfile"] = 9; LAST["bydso"] = LAST["byline"] = LAST["byown"] = 10
		LAST["byfunc"] = LAST["byspot"] = LAST["byaddr"] = 13; LAST["bycall"] = 15
	}' "$1"
}

# The same for the rows that label-threads.awk labelled.
labelled_thread_costs() {
	awk -F '\t' 'function put(label) { print $1, label, $2, $3, $4, $5, $6, $7, $8 }
	BEGIN { named["-"] = "-" }
	$1 == "func" { named[$2] = ($5 == "-" ? $4 : $5) " " $6 }
	$1 == "pool" { sub(/[0-9]+$/, "*", $3); pool[$2] = $3 " " $5 " " $4 }
	$1 == "byvia" { put($9 " " $10 " " named[$14] " " named[$15]) }
	$1 == "bypool" { put($9 " " $10 " " $11 " " named[$14] " " pool[$13]) }
	$1 == "bythread" { put($9 " " $10 " " $11 " " $12 " " pool[$13] " " $14) }' "$1"
}

# equals_reckoning OPTIONS...: for each set of periodagg's options. One that keeps no sample must fail.
# With threads=1 it compares the byvia, bypool and bythread rows in place of the others.
equals_reckoning() {
	local options words
	local labels=(-f "$TESTS/label-stacks.awk" ${threads:+-f "$TESTS/label-threads.awk"})

	for options; do
		echo "periodagg $options"
		read -ra words <<<"$options"
		awk -v options="$options" "${labels[@]}" in.tsv | awk -f "$TESTS/reckon.awk" >expected
		if [ -s expected ]; then
			periodagg --if-sampled "${words[@]}" in.tsv >selected.tsv
			"labelled_${threads:+thread_}costs" selected.tsv | same_rows expected -
			cat expected >>compared
		else
			run -1 periodagg --if-sampled "${words[@]}" in.tsv
		fi
	done
}

# compared_rows KIND...: the comparisons were not empty, but met rows of each of these kinds.
compared_rows() {
	local kind

	for kind; do
		grep -q "^$kind " compared
	done
}

@test "every breakdown equals a separate reckoning" {
	for_random_streams equals_reckoning '' --no-inline
	compared_rows by{dso,file,func,line,spot,own,call,addr} 'bycall .* inlined' 'bycall .* called'
}

@test "with waits, every breakdown equals the reckoning" {
	waits=1 for_random_streams equals_reckoning ''
	compared_rows 'bydso \[waiting\]' byown
}

@test "byvia, bypool and bythread equal the reckoning, with waits and idle threads" {
	waits=1 threads=1 for_random_streams equals_reckoning '' --no-inline --own=/random/store \
		--focus=walk --exclude=malloc
	compared_rows 'byvia - -' 'byvia .* __x64_sys_futex' 'byvia .* \[runnable\]' \
		'bypool .* '{running,blocked,runnable} 'bythread .* worker\* '{waiting,working}
}

@test "under --dso and --own, every breakdown equals the reckoning" {
	for_random_streams equals_reckoning --dso=lib1.so '--dso=lib2.so --dso=libc.so.6 --no-inline' \
		--own=/random/store '--own=/usr/include --own=/random/app/main --dso=lib1.so'
	compared_rows 'byspot \[other\]' 'byown - -' 'byown /usr/include/[^ ]*'
}

@test "a focus on a function, or a path of them, equals the reckoning" {
	for_random_streams equals_reckoning --focus={area,helper@parse.cc,deflate} '--focus=area<long> --focus=sort' \
		'--focus=walk --focus=walk' '--focus=area --focus=sort --focus=area' \
		'--focus=sort --no-inline' '--focus=walk --dso=lib2.so'
	compared_rows 'focus function'
}

# The line of a file that most addresses have, as FILE:LINE.
common_line() {
	pick loc 5,6 in.tsv | awk -v file="$1" '
		index($1, "/" file) && ++count[$2] > most { most = count[line = $2] }
		END { print file ":" (most ? line : 1) }'
}

lines_equal_reckoning() {
	local area sort

	area=--focus=$(common_line shapes.h)
	sort=--focus=$(common_line algo.h)
	equals_reckoning "$sort" "$sort $sort" "--focus=area $area" "--focus=walk $sort" "$area --focus=area" \
		"--focus=sort $sort --focus=put" "$sort --no-inline" "$sort --dso=lib1.so"
}

@test "a focus on a line, alone or in a path, equals the reckoning" {
	for_random_streams lines_equal_reckoning
	compared_rows 'focus holder' 'focus callee' 'focus function'
}

exclusions_equal_reckoning() {
	equals_reckoning --exclude=area "--exclude=$(common_line algo.h) --exclude=malloc" \
		'--exclude=area<int> --focus=sort' '--exclude=sort --no-inline' '--exclude=put --dso=lib1.so'
}

@test "what --exclude leaves equals the reckoning" {
	for_random_streams exclusions_equal_reckoning
	compared_rows byline 'focus function'
}

sums_under_selection() {
	self_sums_to_total out.tsv
	for selection in --no-inline --dso=lib2.so --pid=100; do
		periodagg "$selection" in.tsv >selected.tsv
		self_sums_to_total selected.tsv
	done
}

@test "the self columns sum to the total, whatever is selected" {
	for_random_streams sums_under_selection
}

stays_within_total() {
	cost_rows out.tsv | awk -F '\t' '
		NR == FNR { if ($1 == "total") { period[$2] = $3; samples[$2] = $4 }; next }
		$1 == "total" { next }
		$3 + $4 > $5 || $5 > period[$2] || $6 + $7 > $8 || $8 > samples[$2] { print; bad = 1 }
		END { exit bad }' out.tsv -
}

@test "self and inlined never pass a row's total, nor that 100%" {
	for_random_streams stays_within_total
}

survives_shuffle() {
	{
		grep -Ev '^(sample|end)' in.tsv
		awk -v seed="$seed" 'BEGIN { srand(seed) } /^sample/ { print rand() "\t" $0 }' in.tsv |
			sort | cut -f 2-
		echo end
	} | periodagg | cost_rows | same_rows <(cost_rows out.tsv) -
}

@test "the order of samples changes nothing" {
	for_random_streams survives_shuffle
}

passes_unknown_rows() {
	awk -v seed="$seed" 'BEGIN { srand(seed) }
		NR > 1 && rand() < 0.05 { print (NR % 2 ? "novel\t" : "# note\t") NR "\t\\x01 \\t\t-" }
		{ print }' in.tsv >mixed.tsv
	addrcollect mixed.tsv | symbatch | periodagg | srcannot | asmannot | grep -E '^(novel|# note)' |
		diff <(grep -E '^(novel|# note)' mixed.tsv) -
}

@test "unknown rows pass through every filter, unchanged and in order" {
	for_random_streams passes_unknown_rows
}

passes_extra_columns() {
	sed -E 's/^(sample|dso|thread)\t.*/&\t-\textra/' in.tsv >wide.tsv
	[ "$(addrcollect wide.tsv | symbatch | periodagg | grep -c 'extra$')" -eq "$(grep -c 'extra$' wide.tsv)" ]
}

@test "extra trailing columns pass through" {
	for_random_streams passes_extra_columns
}

slices_again() {
	for selection in --event=faults --pid=101 --tid=202 --comm=worker1 --dso=lib1.so \
		--time=0.1,0.2 --no-inline; do
		periodagg "$selection" out.tsv | cmp <(periodagg "$selection" in.tsv) -
	done
}

@test "slicing a saved stream again equals slicing the first" {
	for_random_streams slices_again
}

slices_like_awk() {
	awk -F '\t' '$1 != "sample" || $6 == 203' in.tsv | periodagg | grep ^by |
		same_rows <(periodagg --tid 203 in.tsv | grep ^by) -
}

@test "dropping samples with awk equals selecting them" {
	for_random_streams slices_like_awk
}

survives_folding() {
	addrcollect --fold in.tsv | periodagg >folded.tsv
	named_costs folded.tsv | same_rows <(named_costs out.tsv) -
}

@test "folding samples changes no cost" {
	for_random_streams survives_folding
}

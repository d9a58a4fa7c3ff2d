#!/usr/bin/env bats
# The cost rules on random streams. HOTLINES_SEED repeats a run; HOTLINES_ROUNDS lengthens it.
load helpers

setup_file() {
	export HOTLINES_SEED=${HOTLINES_SEED:-$RANDOM}
	echo "# HOTLINES_SEED=$HOTLINES_SEED" >&3
}

# Calls a function on several random streams: in.tsv, and out.tsv, which periodagg made of it.
for_random_streams() {
	local last=$((HOTLINES_SEED + ${HOTLINES_ROUNDS:-5}))

	for ((seed = HOTLINES_SEED; seed < last; seed++)); do
		echo "HOTLINES_SEED=$seed"
		awk -v seed="$seed" -v model=model -f "$TESTS/random-stream.awk" >in.tsv
		periodagg in.tsv >out.tsv
		"$@"
	done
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

equals_reckoning() {
	for kind in bydso byfile byfunc byline; do
		costs "$kind" out.tsv | same_rows <(awk -f "$TESTS/reckon.awk" "model.$kind") -
	done
}

@test "cost by DSO, file, function and line equals a separate reckoning" {
	for_random_streams equals_reckoning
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

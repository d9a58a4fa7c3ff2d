#!/usr/bin/env bats
# --fail-slower, on simulated runs: five a side, 1,000 samples each, 15% of noise between them.
# shellcheck disable=SC2154 # bats sets stderr
load helpers

FIVE='300 250 200 150 100'
ONE_LARGE='800 80 60 40 20'
TRIALS=${HOTLINES_TRIALS:-40}

# side SEED LINES [AWK OPTION...]
side() {
	awk -v seed="$1" -v lines="$2" "${@:3}" -f "$TESTS/noisy-runs.awk" | addrcollect --runs | periodagg
}

# simulate OLD NEW: writes a line for each trial, with the gate's exit status and the outcome.
simulate() {
	local trial status

	for ((trial = 1; trial <= TRIALS; trial++)); do
		status=0
		perioddiff --fail-slower 5 <(side $((2 * trial)) "$1") <(side $((2 * trial + 1)) "$2") >diff.tsv 2>log || status=$?
		echo "$status $(pick diffall 12 diff.tsv)"
	done >trials
	sort trials | uniq -c
	run ! grep -v '^[03] ' trials
}

# in_20 PATTERN: how many trials of twenty match, in hundredths.
in_20() {
	echo $((2000 * $(grep -c "$1" trials || true) / TRIALS))
}

@test "the same program raises at most one false alarm in 20" {
	simulate "$FIVE" "$FIVE"
	(($(in_20 ^3) <= 100))
}

@test "one line that adds 10% to the whole is caught 18 times in 20" {
	simulate "$FIVE" '300 350 200 150 100'
	(($(in_20 ^3) >= 1800))
}

@test "every line being 50% slower is caught 16 times in 20" {
	simulate "$FIVE" '450 375 300 225 150'
	(($(in_20 ^3) >= 1600))
}

@test "a line that holds 80% is not taken for the machine when it grows" {
	simulate "$ONE_LARGE" '1100 80 60 40 20'
	(($(in_20 ^3) >= 1800))
}

@test "nor, when it shrinks, are the others taken to have grown" {
	simulate "$ONE_LARGE" '400 80 60 40 20'
	(($(in_20 '^0 faster') == 2000))
}

@test "cost that only moved passes" {
	simulate '300 250 200 150 100 50 50' '100 250 200 150 300 50 50'
	(($(in_20 ^3) <= 100))
}

@test "the gate names the line and exits 3, after the whole diff; an error exits 1" {
	side 1 "$FIVE" >old.tsv
	side 2 '300 250 500 150 100' >new.tsv
	run --separate-stderr -3 perioddiff --fail-slower 5 old.tsv new.tsv
	[[ $stderr == *'got slower by'*'see app.c:3 (+'* && ${lines[-1]} == end ]]
	run -0 perioddiff --fail-slower 60 old.tsv new.tsv
	head -n -1 new.tsv >cut.tsv
	run -1 perioddiff --fail-slower 5 old.tsv cut.tsv
	run -2 perioddiff --fail-slower 5 --by share old.tsv new.tsv
}

@test "rows keep the measured figures, per run" {
	side 1 "$FIVE" >old.tsv
	side 2 "$FIVE" -v runs=4 >new.tsv
	perioddiff old.tsv new.tsv 2>/dev/null | pick diffown 15,5,6,3 | same_rows - <(
		awk -F '\t' '$1 == "byown" { sum[FILENAME, $10] = $3 }
			END { for (i = 1; i <= 5; i++) {
				old = sum["old.tsv", i] / 5; new = sum["new.tsv", i] / 4
				printf "%d %.0f %.0f %.0f\n", i, old, new, new - old } }' old.tsv new.tsv
	)
}

@test "the interval is Student's, from the spread between runs" {
	local samples

	# So many samples that only the runs' spread counts: 2.306 * sqrt(250 * 2 / 5) = 23.06 million.
	for samples in 80 90 100 110 120; do
		awk -v seed=1 -v lines=1000 -v runs=1 -f "$TESTS/noisy-runs.awk" |
			awk -F '\t' -v OFS='\t' -v n="${samples}000000" '$1 == "sample" { $3 = $4 = n } { print }'
	done | addrcollect --runs | periodagg >same.tsv
	perioddiff same.tsv same.tsv 2>/dev/null | pick diffall 11 | has -x '2306[0-9]\{4\}'
}

@test "no change seen says what could have been; with one run a side, what it assumes" {
	side 1 "$FIVE" >five.tsv
	perioddiff five.tsv five.tsv 2>/dev/null | totext >report
	has '^No change seen' <report
	has -E 'Under [0-9]% in one line, or [0-9]+% everywhere, would not show; use more runs' <report
	side 1 "$FIVE" -v runs=1 >one.tsv
	perioddiff one.tsv one.tsv 2>/dev/null | totext | has 'cannot show how much runs vary, so 10% is assumed'
}

@test "runs that have lost their samples are refused" {
	side 1 "$FIVE" | grep -v ^sample >bare.tsv
	fails_with 'several runs but not their samples' 'perioddiff bare.tsv bare.tsv'
}

@test "lines that a failed symbolizer lost on one side are no regression" {
	side 1 "$FIVE" >old.tsv
	sed -E 's|^(loc\t[0-9]+\t0\tmain)\t.*|\1\t-\t-\t-\t1\t-\thelper-failed|' old.tsv | periodagg >new.tsv
	perioddiff --fail-slower 1 --fail-over 1 old.tsv new.tsv >diff.tsv
	pick meta 2 diff.tsv | has unequal
	run ! grep -P '\t(grew|shrank)\t' diff.tsv
	pick diffall 12 diff.tsv | rows_are unchanged
}

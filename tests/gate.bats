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

# simulate OLD NEW [AWK OPTION...]: writes a line for each trial, with the gate's exit status and the outcome.
simulate() {
	local trial status

	for ((trial = 1; trial <= TRIALS; trial++)); do
		status=0
		perioddiff --fail-slower 5 <(side $((2 * trial)) "$1" "${@:3}") <(side $((2 * trial + 1)) "$2" "${@:3}") >diff.tsv 2>log || status=$?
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

@test "one line that adds 10% to the whole is caught 14 times in 20" {
	simulate "$FIVE" '300 350 200 150 100'
	(($(in_20 ^3) >= 1400 && $(in_20 faster) == 0))
}

@test "when four lines of five truly change, at most one verdict in ten points the wrong way" {
	simulate "$FIVE" '264 220 176 132 100' -v spread=0.08
	mv trials faster
	simulate "$FIVE" '300 280 224 168 112' -v spread=0.08
	right=$(($(grep -c faster faster) + $(grep -c slower trials)))
	wrong=$(($(grep -c slower faster || true) + $(grep -c faster trials || true)))
	((10 * wrong <= right + wrong))
}

# until_clear OLD NEW [OPTION...]: as simulate, with runs added as hotlines --compare adds them.
until_clear() {
	local trial runs status

	for ((trial = 1; trial <= TRIALS; trial++)); do
		for runs in 5 10 20 40; do
			status=0
			perioddiff --paired --sequential "${@:3}" <(side $((2 * trial)) "$1" -v runs=$runs) \
				<(side $((2 * trial + 1)) "$2" -v runs=$runs) >diff.tsv 2>log || status=$?
			grep -q '^meta.unsettled' diff.tsv || break
		done
		echo "$status $(pick diffall 12,13 diff.tsv)"
	done >trials
	sort trials | uniq -c
}

@test "looking again as runs are added raises at most one false alarm in 20 too" {
	until_clear "$FIVE" "$FIVE"
	(($(in_20 'slower\|faster') <= 100 && $(in_20 ' 40$') >= 1800))
}

@test "more runs settle a change that calls unedited code less often, in both directions" {
	until_clear "$FIVE" '340 150 120 90 60'
	(($(in_20 faster) == 2000 && $(in_20 ' 40$') <= 200))
	until_clear '340 150 120 90 60' "$FIVE" --fail-slower 5
	(($(in_20 '^3 slower') == 2000))
}

# commands 'OLD AWK OPTIONS' 'NEW AWK OPTIONS': the gate's exit status in each trial, for equal CPU work.
commands() {
	local trial status

	for ((trial = 1; trial <= TRIALS; trial++)); do
		status=0
		# shellcheck disable=SC2086 # several words
		perioddiff --fail-slower 5 <(side $((2 * trial)) "$FIVE" $1) <(side $((2 * trial + 1)) "$FIVE" $2) >diff.tsv 2>log || status=$?
		echo $status
	done >trials
	sort trials | uniq -c
	run ! grep -v '^[03]$' trials
}

@test "judging elapsed time too raises at most one false alarm in 20, even on a busy runner" {
	commands '-v sleep=3000' '-v sleep=3000'
	(($(in_20 3) <= 100))
	commands '-v sleep=3000' '-v sleep=3000 -v queue=9000'
	(($(in_20 3) <= 100))
}

@test "a new sleep as long as the work is caught 19 times in 20" {
	commands '-v sleep=0' '-v sleep=1000'
	(($(in_20 3) >= 1900))
}

@test "pairs take out a load that both sides met" {
	side 1 1000 -v drift=0.4 -v spread=0 >old.tsv
	side 2 1200 -v drift=0.4 -v spread=0 >new.tsv
	perioddiff old.tsv new.tsv 2>/dev/null | pick diffall 12 | rows_are unchanged
	perioddiff --paired old.tsv new.tsv 2>/dev/null | pick diffall 12 | rows_are slower
	side 2 1200 -v runs=4 >new.tsv
	fails_with 'old side has 5 runs and the new one 4' 'perioddiff --paired old.tsv new.tsv'
}

# exactly SAMPLES...: one run, whose lines have just these samples of 1 ms.
exactly() {
	awk -v seed=1 -v lines="$(printf '99 %.0s' "$@")" -v runs=1 -f "$TESTS/noisy-runs.awk" |
		awk -F '\t' -v OFS='\t' -v counts="$*" 'BEGIN { split(counts, count, " ") }
			$1 == "sample" { $4 = count[++i]; $3 = $4 "000000" } { print }'
}

# with ROW...: the stream on standard input, with these meta rows, through periodagg.
with() {
	{ head -n -1 && printf 'meta %s\n' "$@" | tr ' ' '\t' && echo end; } | periodagg
}

@test "the gate judges the figure that the verdict states" {
	exactly 700 700 700 700 700 | periodagg >old.tsv
	exactly 990 990 990 990 990 | periodagg >even.tsv
	run --separate-stderr -3 perioddiff --fail-slower 40 old.tsv even.tsv
	[[ $stderr == *'slower by 41.4%'* && $(totext <<<"$output") == 'Slower by 41.4% '* ]]
	# The machine is 10% slower, and one line has also grown by 350 of the 3500.
	exactly 770 770 770 770 1155 | periodagg >one.tsv
	run --separate-stderr -3 perioddiff --fail-slower 9 old.tsv one.tsv
	[[ $stderr == *'slower by 10.0%'* && $(totext <<<"$output") == 'Slower by 10.0% '*'as measured, +21.0%'* ]]
	run -0 perioddiff --fail-slower 11 old.tsv one.tsv
}

@test "where the lines and the measurement disagree there is no verdict, and no line is blamed" {
	exactly 600 600 600 600 990 | periodagg >old.tsv
	exactly 460 460 460 460 1000 | periodagg >new.tsv
	perioddiff --fail-slower 5 old.tsv new.tsv >diff.tsv 2>log
	has 'without a verdict' <log
	pick diffall 12,18 diff.tsv | rows_are '- lines'
	pick diffown 4 diff.tsv | sort -u | rows_are noise
	totext diff.tsv | head -n 3 | tr '\n' ' ' | has 'No verdict.*more runs would settle it'
}

@test "a gate fails if what was lost could decide it, and only then" {
	exactly 1000 | periodagg >old.tsv
	for loss in 'lost_samples 2300' 'lost_records 2300' 'throttled 230' 'lost_processes 1'; do
		exactly 400 | with "$loss" >new.tsv
		for gate in --fail-slower --fail-over; do
			run --separate-stderr -1 perioddiff $gate 5 old.tsv new.tsv
			[[ $stderr == *'cannot judge'*lost* && $(pick diffall 12,18 <<<"$output") == '- lost' ]]
		done
	done
	exactly 400 | with 'lost_samples 100' >new.tsv
	perioddiff --fail-slower 5 old.tsv new.tsv | pick diffall 12 | rows_are faster
	exactly 3000 | with 'lost_samples 900' >more.tsv
	run -3 perioddiff --fail-slower 5 old.tsv more.tsv
	# What the old side lost may be all that the new one seems to have gained.
	exactly 400 | with 'lost_samples 600' >lossy.tsv
	run -1 perioddiff --fail-slower 5 lossy.tsv old.tsv
}

@test "a service that was recorded for longer is not slower" {
	exactly 1000 500 | with 'attached yes' 'elapsed 2000000000' >old.tsv
	exactly 1780 890 | with 'attached yes' 'elapsed 3560000000' >new.tsv
	perioddiff old.tsv new.tsv >diff.tsv
	run ! grep -P '\t(grew|shrank|slower)\t' diff.tsv
	totext diff.tsv | head -n 3 | tr '\n' ' ' | has 'No verdict.*--by share'
	run -1 perioddiff --fail-slower 5 old.tsv new.tsv
	run -0 perioddiff --by share --fail-over 5 old.tsv new.tsv
	run -3 perioddiff --by period --fail-slower 5 old.tsv new.tsv
}

@test "perf's recording of a running program is known as one" {
	can_record || need_perf
	sh -c 'while :; do :; done' 3>&- &
	record attached.data -e cpu-clock:u -p $! -- sleep 0.2 || true
	kill $!
	record started.data -e cpu-clock:u sh -c 'seq 3000000 | sort -u'
	perf-dump2tsv attached.data | has '^meta.attached'
	run ! grep '^meta.attached' <(perf-dump2tsv started.data)
}

# nameless SAMPLES...: a run for each number, in which a library without names has that many samples.
nameless() {
	local samples

	for samples; do
		printf '%s\n' 'hotlines 1' 'event cpu-clock ns 1' 'dso 1 /lib.so - offset' 'dso 2 /app - offset' \
			'func 1 1 [unknown] - - 10' 'func 2 1 [unknown] - - 20' 'func 3 2 main' 'addr 1 1 10' 'addr 2 1 20' 'addr 3 2 30' \
			'loc 1 0 [unknown] - - - 1' 'loc 2 0 [unknown] - - - 2' 'loc 3 0 main - - - 3' 'stack 1 1' 'stack 2 2;1' 'stack 3 3' \
			"sample cpu-clock $samples $samples - - - - @"{1,2}' -' "sample cpu-clock $((900000 - 2 * samples)) $((900000 - 2 * samples)) - - - - @3 -" end
	done | tr ' ' '\t' | addrcollect --runs | periodagg
}

@test "nameless code keeps its spread between runs, and its calls to itself count once" {
	nameless 10000 50000 90000 >old.tsv
	nameless 30000 70000 110000 >new.tsv
	perioddiff --fail-over 1 old.tsv new.tsv 2>/dev/null | pick difffunc 12,4,5,6,10,11 | grep unknown |
		rows_are '[unknown] noise 100000 140000 100000 140000'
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

@test "a line that nothing can be held against does not pass for a well measured one" {
	for small in 0 3 0 2 1; do
		exactly $((1000 + 150 * small)) $small | awk '$1 != "sample" || $4'
	done | addrcollect --runs | periodagg >runs.tsv
	perioddiff runs.tsv runs.tsv | pick diffall 15,16 | awk '{ exit !($1 == $2 && $1 > 0) }'
}

@test "runs that end before the limit is cleared say so" {
	side 1 "$FIVE" >five.tsv
	perioddiff --paired --sequential --fail-slower 0 five.tsv five.tsv 2>log | totext | tr '\n' ' ' | has 'runs ended before.*--for'
	has 'runs ended before' <log
}

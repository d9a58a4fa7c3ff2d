# shellcheck shell=bash disable=SC2154 # run sets results, scratch and summary
# The rows about stacksample: what it costs the program, the size of its file, and how soon it answers.

# The program's own command line, for about that many milliseconds, with that many idle threads.
subject() {
	echo "$scratch/subject $(($1 * rounds_a_second / 1000)) 0 0 $2"
}

size_row() {
	local ours theirs

	is_selected recorder-size || return 0
	bash -c "stacksample -o $scratch/ours.data -- $(subject 2000 0) &&
		perf record -q -N -F 999 --call-graph dwarf,16384 -o $scratch/theirs.data $(subject 2000 0)"
	ours=$(stat -c %s "$results/ours.data") theirs=$(stat -c %s "$results/theirs.data")
	printf '%-28s %7d kB = 1/%d of %d kB (perf record), at most 1/50: %s\n' recorder-size $((ours / 1000)) \
		$((theirs / ours)) $((theirs / 1000)) "$( ((50 * ours <= theirs)) && echo ok || echo MISSED)" >>"$summary"
}

recorder_rows() {
	local rounds_a_second idlers record="stacksample -o $scratch/ours.data"
	local calls='dd if=/dev/zero of=/dev/null count=4000000 status=none'

	g++ -O2 -g -pthread -o "$results/subject" "$(dirname "$0")/gate.cc"
	rounds_a_second=$(awk -v time="$(time_once "$scratch/subject 500 0 0")" 'BEGIN { print int(500 / time) }')
	for idlers in 0 200; do
		time_row "recorder-events-$idlers-idle" 103/100 "$record --sampler events -- $(subject 2000 $idlers)" "$(subject 2000 $idlers)"
		time_row "recorder-ptrace-$idlers-idle" 110/100 "$record --sampler ptrace -- $(subject 2000 $idlers)" "$(subject 2000 $idlers)"
	done
	time_row recorder-ptrace-calls - "$record --sampler ptrace -- $calls" "$calls"
	size_row
	time_row recorder-answer 1/3 "hotlines --data $scratch/ours.data -- $(subject 70 0)" \
		"perf record -q -F 999 --call-graph dwarf,16384 -o $scratch/theirs.data $(subject 70 0) && perf report --stdio -i $scratch/theirs.data"
}

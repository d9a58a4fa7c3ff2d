# shellcheck shell=bash disable=SC2154 # run sets results, scratch and summary
# The rows about heapsample: what it and heaptrack cost a program, and how well the gate judges.

resident_kilobytes() {
	command time -f %M "$@" 2>&1 >/dev/null | tail -n 1
}

heap_size_rows() {
	local plain count extra=() sizes=()

	is_selected heap-size || return 0
	plain=$(resident_kilobytes "$results/allocating" 1 0)
	for count in 5000000 50000000; do
		heapsample -o "$results/heap.data" -- "$results/allocating" $count 0
		extra+=($(($(awk '$1 == "usage" { print $NF }' "$results/heap.data") / 1024 - plain)))
		sizes+=("$(stat -c %s "$results/heap.data")")
	done
	printf '%-28s %7d kB more, and %d with ten times the allocations, at most 16000: %s\n' heap-size-resident \
		"${extra[@]}" "$( ((extra[0] <= 16000 && extra[1] <= 16000)) && echo ok || echo MISSED)" >>"$summary"
	printf '%-28s %7d bytes, and %d with ten times the allocations, at most 1.05 times: %s\n' heap-size-stream \
		"${sizes[@]}" "$( ((100 * sizes[1] <= 105 * sizes[0])) && echo ok || echo MISSED)" >>"$summary"
}

# One run a side, with a heap of small blocks, of which only a part is sampled.
heap_gate_row() {
	local caught=0 false_alarms=0 trial record=(hotlines --memory --data "$results/heap.data")

	is_selected heap-gate || return 0
	for ((trial = 0; trial < 20; trial++)); do
		"${record[@]}" --format tsv -- "$results/allocating" 2000000 0 200000 >"$results/old.tsv"
		"${record[@]}" --diff "$results/old.tsv" --fail-larger 5 -- "$results/allocating" 2000000 0 200000 \
			>/dev/null 2>&1 || ((++false_alarms))
		"${record[@]}" --diff "$results/old.tsv" --fail-larger 5 -- "$results/allocating" 2000000 0 200000 20000 \
			2>"$results/log" >/dev/null ||
			! grep -q "see allocating.cc:$(grep -n '// added' "$(dirname "$0")/allocating.cc" | cut -d : -f 1) " "$results/log" ||
			((++caught))
	done
	printf '%-28s %7d of 20 peaks 10%% larger failed with their line, and %d of 20 equal ones: %s\n' heap-gate \
		$caught $false_alarms "$( ((caught >= 19 && false_alarms <= 1)) && echo ok || echo MISSED)" >>"$summary"
}

heap_rows() {
	local subject rounds

	g++ -O2 -g -o "$results/allocating" "$(dirname "$0")/allocating.cc"
	# As much other work as brings an allocation to 200 ns.
	rounds=$(awk -v idle="$(time_once "$scratch/allocating 2000000 0")" -v busy="$(time_once "$scratch/allocating 2000000 200")" \
		'BEGIN { print int(200 * (0.4 - idle) / (busy - idle)) }')
	subject="$scratch/allocating 10000000 $rounds"
	time_row heap-time 110/100 "heapsample -o $scratch/heap.data -- $subject" "$subject"
	time_row heap-heaptrack 1/1 "heapsample -o $scratch/heap.data -- $subject" "heaptrack -o $scratch/heaptrack $subject 2>&1"
	heap_size_rows
	heap_gate_row
}

# shellcheck shell=bash disable=SC2154 # run sets results, scratch and summary
# A million distinct stacks that share their roots, as a reader writes them.

# Each is a walk in a call graph of 5,000 functions with eight callees each: one of 2,000 paths of
# 36 frames, then four steps at random. A frame is a call site, with a line of its own.
million_stacks() {
	awk -v OFS='\t' 'function below(n) { return int(rand() * n) }
	function walk(frames, steps, site) {
		for (; steps--; at = callee[site])
			frames = sprintf("1:%x", 4198400 + 16 * (site = at * 8 + below(8))) (frames ? ";" : "") frames
		return frames
	}
	BEGIN {
		srand(1)
		print "hotlines", 1; print "event", "cpu-clock", "ns", 1000000; print "dso", 1, "/opt/service", "-", "named"
		for (site = 0; site < 40000; site++) {
			callee[site] = below(5000); file = "/src/part" int(site / 400) ".c"
			print "sym", 1, sprintf("%x", 4198400 + 16 * site), "-", "step" int(site / 8), 1 + int(site / 8) % 50 * 10, "-",
				2 + int(site / 8) % 50 * 10 + site % 8, 0, "-", "-", file, file
		}
		for (path = 0; path < 2000; path++) {
			at = 0; root[path] = walk("", 36); last[path] = at
		}
		while (made < 1000000) {
			at = last[path = below(2000)]
			if (!seen[path, leaf = walk("", 4)]++)
				print "sample", "cpu-clock", 1000000, 1, 7, 7, ++made "000000", 0, leaf ";" root[path], "-"
		}
		print "end"
	}'
}

million_rows() {
	local stages="addrcollect $scratch/million.tsv | symbatch | periodagg"

	is_selected million || return 0
	million_stacks >"$results/million.tsv"
	clock='.user + .system' time_row million-cpu - "$stages" "sort $scratch/million.tsv"
	memory_row million 250 "$stages"
	rm "$results/million.tsv"
}

# Gives small.tsv's stacks to a made-up service that runs for two seconds: a main thread that
# computes and then mostly waits, twelve workers, and twenty threads that only wait.
function sample(event, period, tid, time, stack) {
	printf "sample\t%s\t%d\t1\t10\t%d\t%.0f\t0\t@%d\t%d\n", event, period, tid, time, stack, tid
}
function random(below) {
	seed = seed * 16807 % 2147483647
	return seed % below
}
function live(tid, time, longest_wait, until,    wait) {
	while (time < until) {
		sample("cpu-clock", 1000000, tid, time, stack = 1 + random(4))
		sample("wall", 1000000, tid, time, stack)
		time += 1000000
		if (!longest_wait || random(20))
			continue
		sample("wall", wait = 1 + random(longest_wait), tid, time, 5 + random(3))
		time += wait
	}
	return time
}
BEGIN { FS = OFS = "\t"; seed = 1; origin = 7000000123 }
$1 == "hotlines" {
	print $0 "\nevent\tcpu-clock\tns\t-\nevent\twall\tns\t-\nthread\t10\t10\t10\tservice\t-"
	for (tid = 11; tid <= 42; tid++)
		print "thread", tid, 10, tid, (tid <= 22 ? "worker-" : "idle-") tid, "-"
}
$1 ~ /^(dso|addr|bin|func|loc|stack)$/ { print }
END {
	print "dso\t3\t[waiting]\t-\tnone\naddr\t6\t3\t1\naddr\t7\t3\t2\nbin\t3\t-\t-\t-"
	print "func\t5\t3\t[blocked]\t-\t-\nfunc\t6\t3\t[runnable]\t-\t-"
	print "loc\t6\t0\t[blocked]\t-\t-\t-\t5\t-\nloc\t7\t0\t[runnable]\t-\t-\t-\t6\t-"
	print "stack\t5\t6;5;4\nstack\t6\t6;2;3\nstack\t7\t7;1;2;3"
	live(10, live(10, origin, 0, origin + 5e8), 3e8, origin + 18e8)
	for (tid = 11; tid <= 22; tid++)
		live(tid, origin + 5e8 + random(1e8), tid % 2 ? 1e8 : 1e7, origin + 19e8)
	for (; tid <= 42; tid++)
		sample("wall", 19e8, tid, origin + random(1e8), 5)
	print "end"
}

# Writes the runs of a made-up program on a noisy machine, as streams end to end.
#   seed    picks the noise
#   lines   each line's samples in an undisturbed run, such as "300 250 200"
#   runs    how many (5)
#   spread  of the machine's speed between runs (0.15)
#   drift   of a further factor, which is the same for every seed, as for runs made in turn (0)
#   sleep   if given, each run is a recorded command that also sleeps this many ms, give or take 15%
#   queue   and waits for a CPU for up to this many ms (0)
# The generator is our own, so that every awk gives the same runs.
function uniform() {
	state = state * 48271 % 2147483647
	return state / 2147483647
}

function normal() {
	return sqrt(-2 * log(uniform())) * cos(6.283185307 * uniform())
}

function poisson(mean,    count, time) {
	for (time = -log(uniform()); time < mean; time -= log(uniform()))
		count++
	return count + 0
}

function write_usage(cpu,    queued) {
	queued = int(queue * uniform())
	print "meta", "sampler", "events"
	print "thread", 1, 7, 7, "app", "-"
	print "usage", 1, int(cpu + queued + sleep * exp(0.15 * normal())) "000000", queued "000000", cpu "000000", 0, 1
}

function write_run(count, mean,    load, i, samples, total) {
	load = exp(spread * normal() + drift * sin(2 * run))
	print "hotlines", 1
	print "event", "cpu-clock", "ns", 1000000
	print "dso", 1, "/opt/app", "-", "offset"
	print "func", 1, 1, "main", "/src/app.c", 1
	for (i = 1; i <= count; i++) {
		print "addr", i, 1, i
		print "loc", i, 0, "main", "/src/app.c", i, "-", 1
		print "stack", i, i
		if ((samples = poisson(mean[i] * load)))
			print "sample", "cpu-clock", samples "000000", samples, "-", "-", "-", "-", "@" i, "-"
		total += samples
	}
	if (sleep != "")
		write_usage(total)
	print "end"
}

BEGIN {
	OFS = "\t"
	state = seed * 7919 % 2147483646 + 1
	for (i = 0; i < 5; i++)
		uniform()
	if (spread == "")
		spread = 0.15
	count = split(lines, mean, " ")
	for (run = 0; run < (runs ? runs : 5); run++)
		write_run(count, mean)
}

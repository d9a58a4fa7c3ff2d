# Prints a symbolized stream of `stacks` distinct stacks, and writes its source files to the folder
# $SOURCES. A stack is a walk of 8 to 24 calls from the first function; each function has five lines
# that call, and each of them always calls the same function.
function write_function(id, file, first, site, address) {
	file = ENVIRON["SOURCES"] "/part" int(id / 50) ".go"
	first = id % 50 * (SITES + 2) + 1
	print "func step" id "() {" >file
	print "func", id + 1, 1, "main.step" id, file, first
	for (site = 1; site <= SITES; site++) {
		address = id * SITES + site
		callee[address] = int(rand() * FUNCTIONS)
		print "\tstep" callee[address] "()" >file
		print "addr", address, 1, sprintf("%x", 4096 + 16 * address)
		locs[address] = "main.step" id OFS file OFS (first + site) OFS "-" OFS (id + 1)
	}
	print "}" >file
}

function walk(depth, id, address, frames) {
	for (id = 0; depth--; id = callee[address]) {
		address = id * SITES + 1 + int(rand() * SITES)
		frames = address (frames ? ";" : "") frames
	}
	return frames
}

BEGIN {
	OFS = "\t"
	FUNCTIONS = 2000
	SITES = 5
	srand(1)
	print "hotlines", 1
	print "event", "cpu-clock", "ns", 10000000
	print "dso", 1, "/opt/service", "-", "vaddr"
	for (i = 0; i < FUNCTIONS; i++)
		write_function(i)
	for (i = 1; i in locs; i++)
		print "loc", i, 0, locs[i]
	while (made < stacks) {
		stack = walk(8 + int(rand() * 17))
		if (seen[stack]++)
			continue
		print "stack", ++made, stack
		print "sample", "cpu-clock", 10000000, 1, "-", "-", "-", "-", "@" made, "-"
	}
	print "end"
}

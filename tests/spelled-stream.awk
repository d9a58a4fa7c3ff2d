# Makes a symbolized stream of lines "PERIOD FRAME...". Frames are outermost first, each
# FUNCTION:LINE; a function whose name starts with "lib" lies in a system library.
BEGIN {
	OFS = "\t"
	print "hotlines", 1
	print "dso", 1, "/app", "-", "vaddr"
	print "dso", 2, "/usr/lib/libx.so", "-", "vaddr"
}
{
	stack = ""
	for (i = 2; i <= NF; i++) {
		split($i, part, ":")
		dso = 1 + ($i ~ /^lib/)
		file = dso == 1 ? "/app.c" : "/usr/include/x.h"
		if (!(part[1] in funcs))
			print "func", funcs[part[1]] = ++func_count, dso, part[1], file, 1000 + func_count, "-"
		if (!($i in addrs)) {
			print "addr", addrs[$i] = ++addr_count, dso, addr_count
			print "loc", addr_count, 0, part[1], file, part[2], "-", funcs[part[1]]
		}
		stack = addrs[$i] (stack ? ";" : "") stack
	}
	print "stack", NR, stack
	print "sample", "cycles", $1, 1, "-", "-", "-", "-", "@" NR, "-"
}
END { print "end" }

# Writes a symbolized stream, and the sources that it names, for tests/bench/growth.
# Each of these variables is 1 unless it is set with -v:
#   functions, files, dsos   the functions are dealt in turn to the files and the DSOs
#   lines                    sampled lines in each function
#   events, threads          each line has a sample of every event in every thread
# `folder` takes the sources, `name` starts each function's name, and `lost` is why the DSOs lack
# lines, if they do. Each function is called from the first line of the first. With `calls`,
# every line spends its time in a library. `slower` is added to every period.
function write_function(id,    dso, file, first, i) {
	dso = 1 + id % dsos
	file = folder "/f" id % files ".c"
	first = length_of[file] + 1
	length_of[file] += lines + 2
	print "func", id, dso, name id, lost ? "-" : file, lost ? "-" : first
	if (!lost)
		print "void " name id "(int *x) {" >>file
	for (i = 1; i <= lines; i++) {
		print "addr", ++addrs, dso, sprintf("%x", addrs * 16)
		print "loc", addrs, 0, name id, lost ? "-" : file, lost ? "-" : first + i, "-", id, sprintf("%x", addrs * 16)
		print "stack", addrs, (calls ? LIBRARY ";" : "") addrs (id > 1 ? ";1" : "")
		if (!lost)
			print "\tfor (int i = 0; i < 9; i++) x[i] += " addrs ";" >>file
	}
	if (!lost)
		print "}" >>file
	if (!lost && files > 1)
		close(file)
}

function or_one(count) {
	return count ? count : 1
}

BEGIN {
	OFS = "\t"
	functions = or_one(functions); files = or_one(files); dsos = or_one(dsos)
	lines = or_one(lines); events = or_one(events); threads = or_one(threads)
	print "hotlines", 1
	print "meta", "arch", "x86_64"
	for (e = 1; e <= events; e++)
		print "event", "event" e
	for (t = 1; t <= threads; t++)
		print "thread", t, 1, t, "worker" t, "-"
	for (d = 1; d <= dsos; d++) {
		print "dso", d, "/growth/lib" d ".so", "-", "vaddr"
		print "bin", d, "-", "-", lost ? lost : "-"
	}
	if (calls) {
		print "dso", LIBRARY = 1000000000, "/usr/lib/libc.so.6", "-", "vaddr"
		print "func", LIBRARY, LIBRARY, "memcpy", "-", "-"
		print "addr", LIBRARY, LIBRARY, 10
		print "loc", LIBRARY, 0, "memcpy", "-", "-", "-", LIBRARY, 10
	}
	for (f = 1; f <= functions; f++)
		write_function(f)
	for (e = 1; e <= events; e++)
		for (t = 1; t <= threads; t++)
			for (a = 1; a <= addrs; a++)
				print "sample", "event" e, 1000 + slower + a % 97, 1, 1, t, ++time * 1000, 0, "@" a, t
	print "end"
}

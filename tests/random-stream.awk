# Writes a random symbolized stream: awk -v seed=N -f random-stream.awk
# With -v waits=1 its event is wall: some samples are waits, and some threads hardly run or never do.
# The program is always the one that BEGIN defines; its addresses, stacks and samples vary. Few
# functions and lines make recursion and shared lines common, and the periods' sums pass 32 bits.
function pick(count) {
	return 1 + int(rand() * count)
}

function add_dso(id, path, reason) {
	print "dso", id, path, "-", "offset"
	print "bin", id, "-", "-", reason
}

# define(DSO, FILE, FIRST LINE, NAME|NAME...): several names are instantiations of one definition.
function define(dso, file, first, names,    count, list, i) {
	count = split(names, list, "|")
	for (i = 1; i <= count; i++) {
		member[dso, ++members[dso]] = ++funcs
		name_of[funcs] = list[i]
		file_of[funcs] = file
		first_of[funcs] = first
		print "func", funcs, dso, list[i], file, first
	}
}

function add_loc(addr, dso, depth,    id, file, line) {
	id = member[dso, pick(members[dso])]
	file = file_of[id]
	line = first_of[id] + pick(3)
	if (file == "-" || (!depth && pick(10) == 1))
		file = line = "-"
	print "loc", addr, depth, name_of[id], file, line, "-", id, sprintf("%x", addr * 16)
}

function add_addr(id,    dso, levels, depth) {
	dso = DSO_SHARES[1 + id % 8]
	print "addr", id, dso, sprintf("%x", id * 16)
	levels = dso == STRIPPED ? 1 : pick(3)
	for (depth = 0; depth < levels; depth++)
		add_loc(id, dso, depth)
}

# Some stacks branch off an earlier one, and some repeat an address, as a recursive call does.
function add_stack(id,    count, addr, ids) {
	if (id > 1 && pick(3) == 1) {
		ids = stacks[pick(id - 1)]
		sub(/^[0-9]+;?/, "", ids)
	}
	for (count = pick(ids == "" ? 8 : 3); count > 0; count--) {
		if (!addr || pick(6) > 1)
			addr = pick(ADDRS)
		ids = addr (ids == "" ? "" : ";") ids
	}
	print "stack", id, stacks[id] = ids
}

function add_sample(number,    event, thread) {
	event = pick(3) == 1 ? "faults" : "cycles"
	thread = pick(THREADS)
	print "sample", event, pick(2000000000), 1, pid_of(thread), 200 + thread, number * 1000000, 0,
		"@" pick(STACKS), thread
}

# A frame without a line, whose address has the function's name. Returns the address's id.
function add_mark(dso, name,    id) {
	id = ADDRS + ++marks
	print "func", ++funcs, dso, name, "-", "-"
	print "addr", id, dso, sprintf("%x", id * 16)
	print "loc", id, 0, name, "-", "-", "-", funcs, sprintf("%x", id * 16)
	return id
}

# Each wait lies on top of one of the other stacks: in a system call, blocked elsewhere, or runnable.
function add_wait_stacks(    blocked, tops, i) {
	print "dso", 5, "[waiting]", "-", "jit"
	print "dso", 6, "[kernel.kallsyms]", "-", "kernel"
	blocked = add_mark(5, "[blocked]")
	tops[1] = blocked
	tops[2] = add_mark(5, "[runnable]")
	tops[3] = blocked ";" add_mark(6, "__x64_sys_futex")
	tops[4] = blocked ";" add_mark(6, "schedule") ";" add_mark(6, "__x64_sys_read")
	for (i = 1; i <= STACKS; i++)
		print "stack", STACKS + i, tops[pick(4)] ";" stacks[pick(STACKS)]
}

function add_wall(thread, pid, tid, runs, longest, waits,    i) {
	for (i = 1; i <= runs + waits; i++)
		print "sample", "wall", pick(i <= runs ? longest : 2000000000), 1, pid, tid, ++now * 1000000, 0,
			"@" pick(STACKS) + (i <= runs ? 0 : STACKS), thread
}

# Beside the workers: a process's first thread, and threads that run near the limits of "only waits".
function add_wall_samples(    i) {
	for (i = 1; i <= THREADS; i++)
		add_wall(i, pid_of(i), 200 + i, 60, 2000000000, 30)
	print "thread", i, 100, 100, "app", "-"
	add_wall(i, 100, 100, pick(20) - 1, 1000000000, 20)
	for (i++; i <= THREADS + 13; i++) {
		print "thread", i, pid_of(i), 200 + i, (i % 3 ? "worker" i : "timer"), "-"
		add_wall(i, pid_of(i), 200 + i, i % 2 * pick(6), 10 ^ (6 + pick(3)), pick(20))
	}
}

function pid_of(thread) {
	return 100 + thread % 2
}

function define_program(    dso) {
	define(1, "/random/app/main.cc", 10, "run()")
	define(1, "/random/app/main.cc", 20, "walk(int)")
	define(1, "/random/app/main.cc", 30, "helper()")
	define(1, "/random/app/parse.cc", 10, "parse(char const*)")
	define(1, "/random/app/parse.cc", 20, "helper()")
	define(1, "/random/app/shapes.h", 10, "area<int>(int)|area<long>(long)")
	define(2, "/random/store/store.cc", 10, "store::find(int)")
	define(2, "/random/store/store.cc", 20, "store::grow()")
	define(2, "/random/store/table.h", 10, "store::Table<int>::put(int)|store::Table<char>::put(char)")
	for (dso = 1; dso <= 2; dso++)
		define(dso, "/usr/include/c++/12/bits/algo.h", 10, "std::sort<int*>(int*)|std::sort<long*>(long*)")
	define(3, "./stdlib/qsort.c", 10, "qsort")
	define(3, "./malloc/malloc.c", 10, "malloc")
	define(STRIPPED, "-", "-", "deflate|inflate")
}

BEGIN {
	OFS = "\t"
	ADDRS = 48; STACKS = 80; THREADS = 4; SAMPLES = 400; STRIPPED = 4
	split("1 1 1 1 2 2 3 4", DSO_SHARES, " ")
	srand(seed)

	print "hotlines", 1
	print waits ? "event\twall\tns\t-" : "event\tcycles\nevent\tfaults"
	for (i = 1; i <= THREADS; i++)
		print "thread", i, pid_of(i), 200 + i, "worker" i % 3, "-"
	add_dso(1, "/random/lib1.so", "-")
	add_dso(2, "/random/lib2.so", "-")
	add_dso(3, "/usr/lib/libc.so.6", "-")
	add_dso(STRIPPED, "/usr/lib/libz.so.1", "no-line-table")
	define_program()
	for (i = 1; i <= ADDRS; i++)
		add_addr(i)
	for (i = 1; i <= STACKS; i++)
		add_stack(i)
	if (waits) {
		add_wait_stacks()
		add_wall_samples()
	} else {
		for (i = 1; i <= SAMPLES; i++)
			add_sample(i)
	}
	print "end"
}

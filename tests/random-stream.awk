# Writes a random symbolized stream: awk -v seed=N -f random-stream.awk
# Few functions and lines make recursion and shared lines common, and the periods' sums pass
# 32 bits. With -v model=PREFIX, it also writes the samples as reckon.awk reads them, to
# PREFIX.bydso, .byfile, .byfunc and .byline.
function pick(count) {
	return 1 + int(rand() * count)
}

function link(kind, addr, depth, name) {
	chain[kind, addr] = (depth ? chain[kind, addr] "|" : "") name
}

function locate(addr, dso, depth,    fn, file, line, id) {
	fn = pick(FUNCS)
	id = dso * FUNCS + fn
	file = "/random/file" fn % 3 ".c"
	line = fn * 10 + pick(4)
	if (!(id in declared))
		print "func", id, dso, "function" id, file, fn * 10
	declared[id] = 1
	if (!depth && pick(10) == 1)
		file = line = "-"
	print "loc", addr, depth, "function" id, file, line, "-", id, sprintf("%x", addr * 16)
	link("bydso", addr, depth, "/random/lib" dso ".so")
	link("byfile", addr, depth, file)
	link("byfunc", addr, depth, "function" id)
	link("byline", addr, depth, file ":" line)
}

function add_stack(id,    depth, addr, ids, kind) {
	for (depth = pick(8); depth > 0; depth--) {
		addr = pick(ADDRS)
		ids = ids (ids == "" ? "" : ";") addr
		for (kind in KINDS)
			frames[kind, id] = frames[kind, id] OFS chain[kind, addr]
	}
	print "stack", id, ids
}

function add_sample(number,    event, period, thread, stack, kind) {
	event = pick(3) == 1 ? "faults" : "cycles"
	period = pick(2000000000)
	thread = pick(THREADS)
	stack = pick(STACKS)
	print "sample", event, period, 1, pid_of(thread), 200 + thread, number * 1000000, 0, "@" stack, thread
	if (model)
		for (kind in KINDS)
			print event, period frames[kind, stack] >(model "." kind)
}

function pid_of(thread) {
	return 100 + thread % 2
}

BEGIN {
	OFS = "\t"
	DSOS = 3; FUNCS = 5; ADDRS = 40; STACKS = 60; THREADS = 4; SAMPLES = 400
	KINDS["bydso"]; KINDS["byfile"]; KINDS["byfunc"]; KINDS["byline"]
	srand(seed)

	print "hotlines", 1
	print "event", "cycles"
	print "event", "faults"
	for (i = 1; i <= THREADS; i++)
		print "thread", i, pid_of(i), 200 + i, "worker" i % 3, "-"
	for (i = 1; i <= DSOS; i++) {
		print "dso", i, "/random/lib" i ".so", "-", "offset"
		print "bin", i, "-", "-", "-"
	}
	for (i = 1; i <= ADDRS; i++) {
		print "addr", i, 1 + i % DSOS, sprintf("%x", i * 16)
		links = pick(3)
		for (j = 0; j < links; j++)
			locate(i, 1 + i % DSOS, j)
	}
	for (i = 1; i <= STACKS; i++)
		add_stack(i)
	for (i = 1; i <= SAMPLES; i++)
		add_sample(i)
	print "end"
}

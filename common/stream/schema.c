#include "common/stream/schema.h"

const char *const stage_words[] = { "perf-dump2tsv", "addrcollect", "symbatch", "waitchain",
				    "periodagg",     "srcannot",    "asmannot", "loopannot",
				    "optannot",      "perioddiff",  NULL };
const char *const reason_words[] = { "-",
				     "no-mapping",
				     "no-binary",
				     "other-build",
				     "too-large",
				     "no-line-table",
				     "helper-failed",
				     "no-line",
				     "no-offset",
				     "no-source-map",
				     "minified",
				     "no-source",
				     "ambiguous-source",
				     "past-end",
				     "no-code",
				     "folded",
				     "no-dwo",
				     "no-stack",
				     "unsampled",
				     "kernel-time",
				     "short-threads",
				     "hidden-program",
				     "lost-samples",
				     NULL };
const char *const file_state_words[] = { "ok",      "verified", "newer",   "short",  "differs",
					 "missing", "rebuilt",  "shifted", "edited", NULL };
const char *const measure_words[] = { "-", "cpu", "elapsed", "memory", "count", NULL };
static const char *const counting_words[] = { "-", "exact", "unknown", NULL };
static const char *const waits_words[] = { "-", "apart", NULL };
static const char *const rank_words[] = { "-", "leads", NULL };
static const char *const address_words[] = { "offset", "vaddr",  "kernel", "module", "jit",
					     "named",  "script", "none",   "image",  NULL };
static const char *const nesting_words[] = { "outermost", "inner", NULL };
static const char *const framing_words[] = { "-", "kept", "omitted", NULL };
static const char *const sync_words[] = { "-", "locked", "pause", NULL };
static const char *const role_words[] = { "function", "holder", "callee", NULL };
static const char *const owner_words[] = { "library", "user",    "kernel", "idle",
					   "waiting", "unknown", NULL };
static const char *const pool_words[] = { "main", "working", "waiting", NULL };
static const char *const members_words[] = { "-", "processes", NULL };
static const char *const state_words[] = { "running", "blocked", "runnable", NULL };
static const char *const waker_words[] = { "-",     "thread",  "owner",     "timer",
					   "disk",  "network", "interrupt", "outside",
					   "alarm", "creator", NULL };
static const char *const cause_words[] = { "running", "blocked", "runnable", "outside", NULL };
static const char *const outsider_words[] = { "-",         "timer",   "disk", "network",
					      "interrupt", "process", NULL };
static const char *const blame_words[] = { "-", "running", "blocked", "runnable", "outside", NULL };
static const char *const wait_words[] = { "-", "lock", "idle", NULL };
static const char *const standing_words[] = { "unusual", "usual", "idle", NULL };
static const char *const optimization_words[] = { "-", "on", "off", NULL };
static const char *const edge_words[] = { "into", "from", "inside", NULL };
const char *const verdict_words[] = { "noise", "grew", "shrank", NULL };
static const char *const outcome_words[] = { "-",      "unchanged", "slower", "faster",
					     "larger", "smaller",   NULL };
static const char *const doubt_words[] = { "-", "lines", "lost", "lengths", "symbols", NULL };
static const char *const basis_words[] = { "period", "share", NULL };
static const char *const pairing_words[] = { "-", "same", "edited", "added", "removed", NULL };
static const char *const call_words[] = { "called", "inlined", NULL };
static const char *const returns_words[] = { "-", "never", NULL };
static const char *const vectors_words[] = { "-", "scalable", "tiles", NULL };
static const char *const part_words[] = { "-", "vector", "remainder", "copy", NULL };
const char *const remark_verdict_words[] = { "note", "done", "missed", NULL };
static const char *const remark_kind_words[] = { "other", "vectorize", "inline", NULL };
static const char *const fit_words[] = { "-", "yes", "no", NULL };

/* clang-format off */
#define AT(row, member) .offset = offsetof(struct row, member)
#define NAME(row, member, title) { title, COLUMN_NAME, AT(row, member) }
#define NAME_OPT(row, member, title) { title, COLUMN_NAME, true, AT(row, member) }
#define NUMBER(row, member, title) { title, COLUMN_NUMBER, AT(row, member) }
#define NUMBER_OPT(row, member, title) { title, COLUMN_NUMBER, true, AT(row, member) }
#define SIGNED(row, member, title) { title, COLUMN_SIGNED, AT(row, member) }
#define SIGNED_OPT(row, member, title) { title, COLUMN_SIGNED, true, AT(row, member) }
#define HEX(row, member, title) { title, COLUMN_HEX, AT(row, member) }
#define HEX_OPT(row, member, title) { title, COLUMN_HEX, true, AT(row, member) }
#define WORD(row, member, title, list) { title, COLUMN_WORD, true, AT(row, member), .words = (list) }
#define REF(row, member, title, kind) { title, COLUMN_REF, AT(row, member), .refers = (kind) }
#define REF_OPT(row, member, title, kind) { title, COLUMN_REF, true, AT(row, member), .refers = (kind) }
#define ID { "id", COLUMN_ID, .offset = 0 }
#define EVENT { "event", COLUMN_EVENT, .offset = 0 }
#define COST \
	EVENT, \
	NUMBER(cost, self.period, "self"), \
	NUMBER(cost, inlined.period, "inlined"), \
	NUMBER(cost, total.period, "total"), \
	NUMBER(cost, self.count, "self_samples"), \
	NUMBER(cost, inlined.count, "inlined_samples"), \
	NUMBER(cost, total.count, "total_samples")

#define CALL \
	COST, \
	NAME_OPT(bycall, file, "file"), \
	NUMBER_OPT(bycall, line, "line"), \
	NAME(bycall, caller_name, "caller"), \
	NAME(bycall, callee_name, "callee"), \
	WORD(bycall, how, "how", call_words), \
	REF(bycall, caller, "caller_id", ROW_FUNC), \
	REF(bycall, callee, "callee_id", ROW_FUNC)

#define BLAME(row) \
	NAME_OPT(row, cause.file, "cause_file"), \
	NUMBER_OPT(row, cause.line, "cause_line"), \
	WORD(row, cause.state, "cause_state", blame_words), \
	WORD(row, cause.what, "cause_what", outsider_words), \
	NAME_OPT(row, cause.thread, "cause_thread"), \
	NAME_OPT(row, cause.function, "cause_function")

#define CHANGE \
	EVENT, \
	SIGNED(change, change, "change"), \
	WORD(change, verdict, "verdict", verdict_words), \
	NUMBER(change, old.period, "old"), \
	NUMBER(change, new.period, "new"), \
	NUMBER(change, old.count, "old_samples"), \
	NUMBER(change, new.count, "new_samples")

#define INTERVAL \
	SIGNED_OPT(change, adjusted, "adjusted"), \
	NUMBER_OPT(change, margin, "margin")

#define USAGE(side) \
	NUMBER_OPT(diffusage, side.elapsed, #side "_elapsed"), \
	NUMBER_OPT(diffusage, side.queued, #side "_queued"), \
	NUMBER_OPT(diffusage, side.user, #side "_user"), \
	NUMBER_OPT(diffusage, side.system, #side "_system"), \
	NUMBER_OPT(diffusage, side.peak, #side "_peak")

#define DELTA \
	CHANGE, \
	SIGNED(delta, total_change, "total_change"), \
	NUMBER(delta, old_total, "old_total"), \
	NUMBER(delta, new_total, "new_total"), \
	NAME(delta, function, "function"), \
	NAME(delta, dso_path, "dso"), \
	NAME_OPT(delta, file, "file"), \
	NUMBER_OPT(delta, old_line, "old_line"), \
	NUMBER_OPT(delta, new_line, "new_line")

#define BYFUNC \
	COST, \
	NAME(byfunc, function, "function"), \
	NAME(byfunc, dso_path, "dso"), \
	NAME_OPT(byfunc, file, "file"), \
	NUMBER_OPT(byfunc, line, "first_line"), \
	REF_OPT(byfunc, func, "func_id", ROW_FUNC)

#define BYLINE \
	COST, \
	NAME_OPT(byline, file, "file"), \
	NUMBER_OPT(byline, line, "line")

#define LINE_DELTA \
	DELTA, \
	WORD(delta, pairing, "pairing", pairing_words), \
	NAME_OPT(delta, text, "text"), \
	NAME_OPT(delta, old_text, "old_text"), \
	INTERVAL, \
	NAME_OPT(delta, shown, "shown")

/* The row's name and struct, the stage that adds it, and the fewest columns that it may have. */
#define ROW(title, row, by, least) title, STAGE_##by, .fewest = (least), .size = sizeof(struct row)
/* A row that later stages rewrite keeps the columns that they do not know. */
#define REWRITTEN(title, row, by, least) ROW(title, row, by, least), .extra = offsetof(struct row, extra)
#define COLUMNS(...) \
	.columns = (const struct column[]){ __VA_ARGS__ }, \
	.count = COUNT_OF(((const struct column[]){ __VA_ARGS__ }))

const struct schema schemas[ROW_KINDS] = {
	[ROW_META] = { REWRITTEN("meta", meta, READER, 2), COLUMNS(
		NAME(meta, key, "key"),
		NAME_OPT(meta, value, "value")),
		.identity = "key value" },

	[ROW_EVENT] = { REWRITTEN("event", event, READER, 1), COLUMNS(
		NAME(event, name, "name"),
		NAME_OPT(event, unit, "unit"),
		NUMBER_OPT(event, interval, "interval"),
		WORD(event, measure, "measure", measure_words),
		WORD(event, counts, "counts", counting_words),
		WORD(event, waits, "waits", waits_words),
		WORD(event, rank, "rank", rank_words)),
		.identity = "name" },

	[ROW_THREAD] = { REWRITTEN("thread", thread, READER, 4), COLUMNS(
		ID,
		NUMBER_OPT(thread, pid, "pid"),
		NUMBER_OPT(thread, tid, "tid"),
		NAME_OPT(thread, name, "name"),
		NAME_OPT(thread, host, "host"),
		REF_OPT(thread, run, "run_id", ROW_RUN)) },

	[ROW_LABEL] = { REWRITTEN("label", label, READER, 3), COLUMNS(
		REF(label, thread, "thread_id", ROW_THREAD),
		NAME(label, key, "key"),
		NAME_OPT(label, value, "value"),
		NAME_OPT(label, unit, "unit")) },

	[ROW_DSO] = { REWRITTEN("dso", dso, READER, 3), COLUMNS(
		ID,
		NAME(dso, path, "path"),
		NAME_OPT(dso, build_id, "build_id"),
		WORD(dso, addresses, "addresses", address_words),
		NAME_OPT(dso, anchor, "anchor"),
		NAME_OPT(dso, file, "file")) },

	[ROW_SYM] = { REWRITTEN("sym", sym, READER, 4), COLUMNS(
		REF(sym, dso, "dso_id", ROW_DSO),
		HEX(sym, start, "start"),
		NUMBER_OPT(sym, size, "size"),
		NAME_OPT(sym, name, "name"),
		NUMBER_OPT(sym, line, "line"),
		NUMBER_OPT(sym, column, "column"),
		NUMBER_OPT(sym, running_line, "running_line"),
		NUMBER_OPT(sym, depth, "depth"),
		HEX_OPT(sym, offset, "offset"),
		HEX_OPT(sym, printed, "printed"),
		NAME_OPT(sym, file, "file"),
		NAME_OPT(sym, running_file, "running_file")),
		.identity = "dso_id start depth name" },

	[ROW_BRANCH] = { REWRITTEN("branch", taken_branch, READER, 5), COLUMNS(
		REF(taken_branch, dso, "dso_id", ROW_DSO),
		HEX_OPT(taken_branch, from, "from"),
		HEX(taken_branch, to, "to"),
		HEX_OPT(taken_branch, until, "until"),
		NUMBER(taken_branch, count, "count")),
		.identity = "dso_id from to until" },

	[ROW_ARC] = { REWRITTEN("arc", arc, READER, 9), COLUMNS(
		EVENT,
		NUMBER(arc, period, "period"),
		REF(arc, dso, "dso_id", ROW_DSO),
		HEX(arc, address, "address"),
		HEX(arc, caller, "caller"),
		HEX_OPT(arc, callee, "callee"),
		HEX_OPT(arc, target, "target"),
		WORD(arc, nesting, "nesting", nesting_words),
		REF(arc, thread, "thread_id", ROW_THREAD)) },

	[ROW_USAGE] = { REWRITTEN("usage", usage, READER, 6), COLUMNS(
		REF(usage, thread, "thread_id", ROW_THREAD),
		NUMBER(usage, elapsed, "elapsed"),
		NUMBER(usage, queued, "queued"),
		NUMBER(usage, user, "user"),
		NUMBER(usage, system, "system"),
		NUMBER(usage, peak, "peak")) },

	[ROW_WAKE] = { REWRITTEN("wake", wake, READER, 7), COLUMNS(
		NUMBER(wake, time, "time"),
		NUMBER(wake, pid, "pid"),
		NUMBER(wake, tid, "tid"),
		WORD(wake, by, "by", waker_words),
		NUMBER_OPT(wake, waker_pid, "waker_pid"),
		NUMBER_OPT(wake, waker_tid, "waker_tid"),
		REF_OPT(wake, thread, "thread_id", ROW_THREAD)) },

	/* Names only: sample.c reads and writes these rows itself, for speed. */
	[ROW_SAMPLE] = { "sample", STAGE_READER, .fewest = 9, COLUMNS(
		{ .name = "event" }, { .name = "period" }, { .name = "count" }, { .name = "pid" },
		{ .name = "tid" }, { .name = "time" }, { .name = "cpu" }, { .name = "stack" },
		{ .name = "thread_id" }) },

	[ROW_RUN] = { REWRITTEN("run", repeat, ADDRCOLLECT, 2), COLUMNS(
		ID,
		NAME_OPT(repeat, name, "name")) },

	[ROW_ADDR] = { REWRITTEN("addr", addr, ADDRCOLLECT, 3), COLUMNS(
		ID,
		REF(addr, dso, "dso_id", ROW_DSO),
		HEX(addr, address, "address")),
		.identity = "dso_id address" },

	[ROW_STACK] = { REWRITTEN("stack", stack, ADDRCOLLECT, 2), COLUMNS(
		ID,
		{ "addr_ids", COLUMN_FRAMES, AT(stack, leaf) }) },

	[ROW_BIN] = { REWRITTEN("bin", bin, SYMBATCH, 4), COLUMNS(
		REF(bin, dso, "dso_id", ROW_DSO),
		NAME_OPT(bin, binary, "binary"),
		NAME_OPT(bin, debug, "debug"),
		WORD(bin, reason, "reason", reason_words),
		NAME_OPT(bin, advice, "advice"),
		NAME_OPT(bin, build_id, "build_id")) },

	[ROW_FUNC] = { REWRITTEN("func", func, SYMBATCH, 3), COLUMNS(
		ID,
		REF(func, dso, "dso_id", ROW_DSO),
		NAME(func, name, "name"),
		NAME_OPT(func, file, "file"),
		NUMBER_OPT(func, line, "first_line"),
		HEX_OPT(func, entry, "entry"),
		NUMBER_OPT(func, column, "first_column"),
		NAME_OPT(func, scope, "scope")) },

	[ROW_LOC] = { REWRITTEN("loc", loc, SYMBATCH, 7), COLUMNS(
		REF(loc, addr, "addr_id", ROW_ADDR),
		NUMBER(loc, depth, "depth"),
		NAME(loc, function, "function"),
		NAME_OPT(loc, file, "file"),
		NUMBER_OPT(loc, line, "line"),
		NUMBER_OPT(loc, column, "column"),
		REF(loc, func, "func_id", ROW_FUNC),
		HEX_OPT(loc, vaddr, "vaddr"),
		WORD(loc, reason, "reason", reason_words),
		WORD(loc, framing, "frame_pointer", framing_words),
		NAME_OPT(loc, calls, "calls"),
		WORD(loc, sync, "sync", sync_words)) },

	[ROW_EMBED] = { REWRITTEN("embed", embed, SYMBATCH, 2), COLUMNS(
		NAME(embed, file, "file"),
		NAME(embed, text, "text")),
		.identity = "file" },

	[ROW_CAUSE] = { ROW("cause", cause, WAITCHAIN, 5), COLUMNS(
		ID,
		WORD(cause, state, "state", cause_words),
		REF_OPT(cause, stack, "stack_id", ROW_STACK),
		REF_OPT(cause, thread, "thread_id", ROW_THREAD),
		WORD(cause, what, "what", outsider_words)) },

	[ROW_SELECT] = { ROW("select", select, PERIODAGG, 2), COLUMNS(
		NAME(select, option, "option"),
		NAME_OPT(select, value, "value")) },

	[ROW_MEMBER] = { ROW("member", member, PERIODAGG, 3), COLUMNS(
		REF(member, func, "func_id", ROW_FUNC),
		REF(member, definition, "definition_id", ROW_FUNC),
		WORD(member, owner, "owner", owner_words)) },

	[ROW_OWN] = { ROW("own", own, PERIODAGG, 2), COLUMNS(
		NAME(own, file, "file"),
		REF(own, dso, "dso_id", ROW_DSO)) },

	[ROW_GUESS] = { ROW("guess", guess, PERIODAGG, 2), COLUMNS(
		NAME(guess, file, "file"),
		NAME(guess, folder, "folder")) },

	[ROW_POOL] = { ROW("pool", thread_pool, PERIODAGG, 4), COLUMNS(
		ID,
		NAME(thread_pool, name, "name"),
		NUMBER(thread_pool, threads, "threads"),
		WORD(thread_pool, role, "role", pool_words),
		WORD(thread_pool, members, "members", members_words)) },

	[ROW_TOTAL] = { ROW("total", total, PERIODAGG, 5), COLUMNS(
		EVENT,
		NUMBER(total, selected.period, "period"),
		NUMBER(total, selected.count, "samples"),
		NUMBER(total, all.period, "all_period"),
		NUMBER(total, all.count, "all_samples")) },

	[ROW_BYDSO] = { ROW("bydso", bydso, PERIODAGG, COST_COLUMNS + 2), COLUMNS(
		COST,
		NAME(bydso, path, "dso"),
		REF_OPT(bydso, dso, "dso_id", ROW_DSO)) },

	[ROW_BYFILE] = { ROW("byfile", byfile, PERIODAGG, COST_COLUMNS + 1), COLUMNS(
		COST,
		NAME_OPT(byfile, file, "file")) },

	[ROW_BYFUNC] = { ROW("byfunc", byfunc, PERIODAGG, COST_COLUMNS + 5), COLUMNS(BYFUNC) },

	[ROW_BYDEF] = { ROW("bydef", byfunc, PERIODAGG, COST_COLUMNS + 5), COLUMNS(BYFUNC) },

	[ROW_BYLINE] = { ROW("byline", byline, PERIODAGG, COST_COLUMNS + 2), COLUMNS(BYLINE) },

	[ROW_BYSPOT] = { ROW("byspot", byspot, PERIODAGG, COST_COLUMNS + 5), COLUMNS(
		COST,
		NAME_OPT(byspot, file, "file"),
		NUMBER_OPT(byspot, line, "line"),
		NAME(byspot, function, "function"),
		NAME(byspot, dso_path, "dso"),
		REF_OPT(byspot, func, "func_id", ROW_FUNC)) },

	[ROW_BYOWN] = { ROW("byown", byline, PERIODAGG, COST_COLUMNS + 2), COLUMNS(BYLINE) },

	[ROW_BYVIA] = { ROW("byvia", byvia, PERIODAGG, COST_COLUMNS + 7), COLUMNS(
		COST,
		NAME_OPT(byvia, file, "file"),
		NUMBER_OPT(byvia, line, "line"),
		NUMBER_OPT(byvia, column, "column"),
		NAME_OPT(byvia, callee_name, "callee"),
		NAME_OPT(byvia, end_name, "end"),
		REF_OPT(byvia, callee, "callee_id", ROW_FUNC),
		REF_OPT(byvia, end, "end_id", ROW_FUNC),
		NUMBER_OPT(byvia, locked, "locked"),
		NUMBER_OPT(byvia, spinning, "spinning")) },

	[ROW_BYCALL] = { ROW("bycall", bycall, PERIODAGG, COST_COLUMNS + 7), COLUMNS(
		CALL,
		NAME_OPT(bycall, through, "through")) },

	[ROW_BYADDR] = { ROW("byaddr", byaddr, PERIODAGG, COST_COLUMNS + 5), COLUMNS(
		COST,
		NAME(byaddr, dso_path, "dso"),
		HEX(byaddr, address, "address"),
		NAME(byaddr, function, "function"),
		REF(byaddr, addr, "addr_id", ROW_ADDR),
		REF(byaddr, func, "func_id", ROW_FUNC)) },

	[ROW_BYTHREAD] = { ROW("bythread", bythread, PERIODAGG, COST_COLUMNS + 4), COLUMNS(
		COST,
		NAME_OPT(bythread, name, "name"),
		NUMBER_OPT(bythread, pid, "pid"),
		NUMBER_OPT(bythread, tid, "tid"),
		REF_OPT(bythread, thread, "thread_id", ROW_THREAD),
		REF_OPT(bythread, pool, "pool_id", ROW_POOL),
		NUMBER_OPT(bythread, waiting, "waiting")) },

	[ROW_BYPOOL] = { ROW("bypool", bypool, PERIODAGG, COST_COLUMNS + 6), COLUMNS(
		COST,
		NAME_OPT(bypool, file, "file"),
		NUMBER_OPT(bypool, line, "line"),
		WORD(bypool, state, "state", state_words),
		NAME_OPT(bypool, end_name, "end"),
		REF(bypool, pool, "pool_id", ROW_POOL),
		REF_OPT(bypool, end, "end_id", ROW_FUNC),
		NUMBER_OPT(bypool, busy, "busy")) },

	[ROW_BYCAUSE] = { ROW("bycause", bycause, PERIODAGG, COST_COLUMNS + 5), COLUMNS(
		COST,
		NAME_OPT(bycause, file, "file"),
		NUMBER_OPT(bycause, line, "line"),
		BLAME(bycause),
		WORD(bycause, kind, "kind", wait_words),
		NAME_OPT(bycause, function, "function"),
		REF_OPT(bycause, pool, "pool_id", ROW_POOL)) },

	[ROW_STALL] = { ROW("stall", stall, PERIODAGG, 14), COLUMNS(
		WORD(stall, state, "state", state_words),
		NUMBER(stall, start, "start"),
		NUMBER(stall, length, "length"),
		NUMBER_OPT(stall, pid, "pid"),
		NUMBER_OPT(stall, tid, "tid"),
		NAME_OPT(stall, file, "file"),
		NUMBER_OPT(stall, line, "line"),
		NAME_OPT(stall, function, "function"),
		NAME_OPT(stall, thread, "thread"),
		NAME(stall, range, "range"),
		WORD(stall, standing, "standing", standing_words),
		NUMBER(stall, count, "count"),
		NUMBER(stall, median, "median"),
		NUMBER(stall, longest, "longest"),
		BLAME(stall),
		NUMBER_OPT(stall, cause_period, "cause_period"),
		NUMBER_OPT(stall, cause_pid, "cause_pid"),
		NUMBER_OPT(stall, cause_tid, "cause_tid")) },

	[ROW_FOCUS] = { ROW("focus", focus, PERIODAGG, COST_COLUMNS + 5), COLUMNS(
		COST,
		WORD(focus, role, "role", role_words),
		NAME(focus, function, "function"),
		NAME_OPT(focus, file, "file"),
		NUMBER_OPT(focus, line, "line"),
		REF(focus, func, "func_id", ROW_FUNC)) },

	[ROW_INSIDE] = { ROW("inside", inside, PERIODAGG, COST_COLUMNS + 3), COLUMNS(
		COST,
		NAME_OPT(inside, file, "file"),
		NUMBER_OPT(inside, line, "line"),
		REF_OPT(inside, func, "func_id", ROW_FUNC)) },

	[ROW_EDGE] = { ROW("edge", edge, PERIODAGG, COST_COLUMNS + 8), COLUMNS(
		CALL,
		WORD(edge, role, "role", edge_words),
		NAME_OPT(edge, call.through, "through")) },

	[ROW_UNFRAMED] = { ROW("unframed", unframed, PERIODAGG, 5), COLUMNS(
		EVENT,
		NUMBER(unframed, amount.period, "period"),
		NUMBER(unframed, amount.count, "samples"),
		NAME(unframed, path, "dso"),
		REF(unframed, dso, "dso_id", ROW_DSO)) },

	[ROW_GAP] = { ROW("gap", gap, PERIODAGG, COST_COLUMNS + 4), COLUMNS(
		COST,
		WORD(gap, reason, "reason", reason_words),
		NAME(gap, subject, "subject"),
		NAME(gap, advice, "advice"),
		WORD(gap, stage, "stage", stage_words),
		REF_OPT(gap, dso, "dso_id", ROW_DSO)) },

	[ROW_FILE] = { ROW("file", file, SRCANNOT, 3), COLUMNS(
		NAME(file, file, "file"),
		NAME_OPT(file, found, "found"),
		WORD(file, state, "state", file_state_words),
		NAME_OPT(file, relative, "relative")) },

	[ROW_EXTENT] = { ROW("extent", extent, SRCANNOT, 4), COLUMNS(
		REF(extent, func, "func_id", ROW_FUNC),
		NAME(extent, file, "file"),
		NUMBER(extent, first, "first_line"),
		NUMBER(extent, last, "last_line")) },

	[ROW_SRC] = { ROW("src", src, SRCANNOT, COST_COLUMNS + 3), COLUMNS(
		COST,
		NAME(src, file, "file"),
		NUMBER(src, line, "line"),
		NAME_OPT(src, text, "text")) },

	[ROW_BUILT] = { ROW("built", built, SRCANNOT, COST_COLUMNS + 6), COLUMNS(
		COST,
		NAME(built, path, "dso"),
		NAME_OPT(built, compiler, "compiler"),
		NAME_OPT(built, version, "version"),
		WORD(built, optimization, "optimization", optimization_words),
		NAME_OPT(built, instrumentation, "instrumentation"),
		REF(built, dso, "dso_id", ROW_DSO)) },

	[ROW_SITE] = { ROW("site", site, ASMANNOT, 5), COLUMNS(
		ID,
		REF_OPT(site, outer, "outer_id", ROW_SITE),
		NAME(site, function, "function"),
		NAME_OPT(site, file, "file"),
		NUMBER_OPT(site, line, "line")) },

	[ROW_INSN] = { ROW("insn", insn, ASMANNOT, COST_COLUMNS + 10), COLUMNS(
		COST,
		NAME(insn, dso_path, "dso"),
		NAME(insn, function, "function"),
		HEX(insn, vaddr, "address"),
		NAME_OPT(insn, file, "file"),
		NUMBER_OPT(insn, line, "line"),
		NAME(insn, text, "text"),
		HEX_OPT(insn, target, "target"),
		REF_OPT(insn, site, "site_id", ROW_SITE),
		NAME_OPT(insn, callee, "callee"),
		REF(insn, func, "func_id", ROW_FUNC),
		WORD(insn, returns, "returns", returns_words)) },

	[ROW_LOOP] = { ROW("loop", loop, LOOPANNOT, COST_COLUMNS + 12), COLUMNS(
		COST,
		NAME_OPT(loop, file, "file"),
		NUMBER_OPT(loop, first, "first_line"),
		NUMBER_OPT(loop, last, "last_line"),
		NAME(loop, function, "function"),
		NUMBER(loop, depth, "depth"),
		NUMBER_OPT(loop, vector_bits, "vector_bits"),
		NUMBER(loop, instructions, "instructions"),
		REF(loop, func, "func_id", ROW_FUNC),
		HEX(loop, header, "header"),
		HEX_OPT(loop, outer, "outer"),
		WORD(loop, part, "part", part_words),
		HEX(loop, group, "group"),
		NAME_OPT(loop, inlined_from, "inlined_from"),
		NUMBER_OPT(loop, divisions, "divisions"),
		NUMBER_OPT(loop, square_roots, "square_roots"),
		NUMBER_OPT(loop, calls, "calls"),
		NUMBER_OPT(loop, atomics, "atomics"),
		NUMBER_OPT(loop, spills, "spills"),
		NUMBER_OPT(loop, entries, "entries"),
		NUMBER_OPT(loop, iterations, "iterations"),
		NUMBER_OPT(loop, sums, "sums"),
		WORD(loop, vectors, "vectors", vectors_words)) },

	[ROW_SPAN] = { ROW("span", loop_span, LOOPANNOT, 4), COLUMNS(
		REF(loop_span, func, "func_id", ROW_FUNC),
		HEX(loop_span, header, "header"),
		HEX(loop_span, first, "first"),
		HEX(loop_span, last, "last")) },

	[ROW_HIDDEN] = { ROW("hidden", hidden, LOOPANNOT, 5), COLUMNS(
		NAME(hidden, function, "function"),
		HEX(hidden, vaddr, "address"),
		NAME_OPT(hidden, file, "file"),
		NUMBER_OPT(hidden, line, "line"),
		REF(hidden, func, "func_id", ROW_FUNC)) },

	[ROW_REMARK] = { ROW("remark", remark, OPTANNOT, 6), COLUMNS(
		NAME(remark, file, "file"),
		NUMBER(remark, line, "line"),
		NUMBER_OPT(remark, column, "column"),
		WORD(remark, verdict, "verdict", remark_verdict_words),
		NAME_OPT(remark, pass, "pass"),
		NAME(remark, text, "text"),
		NAME_OPT(remark, function, "function"),
		WORD(remark, kind, "kind", remark_kind_words),
		WORD(remark, fit, "fit", fit_words)) },

	[ROW_DIFFALL] = { ROW("diffall", diffall, PERIODDIFF, 8), COLUMNS(
		CHANGE,
		WORD(diffall, by, "by", basis_words),
		INTERVAL,
		WORD(diffall, outcome, "outcome", outcome_words),
		NUMBER_OPT(diffall, old_runs, "old_runs"),
		NUMBER_OPT(diffall, new_runs, "new_runs"),
		NUMBER_OPT(diffall, unseen_in_line, "unseen_in_line"),
		NUMBER_OPT(diffall, unseen_everywhere, "unseen_everywhere"),
		NUMBER_OPT(diffall, assumed_spread, "assumed_spread"),
		WORD(diffall, doubt, "doubt", doubt_words)) },

	[ROW_DIFFUSAGE] = { ROW("diffusage", diffusage, PERIODDIFF, 13), COLUMNS(
		USAGE(old),
		USAGE(new),
		WORD(diffusage, verdict, "verdict", verdict_words),
		SIGNED_OPT(diffusage, adjusted, "adjusted"),
		NUMBER_OPT(diffusage, margin, "margin")) },

	[ROW_DIFFFUNC] = { ROW("difffunc", delta, PERIODDIFF, 15), COLUMNS(
		DELTA,
		INTERVAL,
		NAME_OPT(delta, shown, "shown")) },

	[ROW_DIFFLINE] = { ROW("diffline", delta, PERIODDIFF, 18), COLUMNS(LINE_DELTA) },

	[ROW_DIFFOWN] = { ROW("diffown", delta, PERIODDIFF, 18), COLUMNS(LINE_DELTA) },

	[ROW_DIFFCALL] = { ROW("diffcall", diffcall, PERIODDIFF, 11), COLUMNS(
		CHANGE,
		NAME_OPT(diffcall, file, "file"),
		NUMBER_OPT(diffcall, old_line, "old_line"),
		NUMBER_OPT(diffcall, new_line, "new_line"),
		NAME(diffcall, callee, "callee"),
		INTERVAL) },

	[ROW_DIFFSRC] = { ROW("diffsrc", diffsrc, PERIODDIFF, 16), COLUMNS(
		CHANGE,
		NUMBER(diffsrc, old_self, "old_self"),
		NUMBER(diffsrc, new_self, "new_self"),
		NAME(diffsrc, function, "function"),
		NAME(diffsrc, file, "file"),
		NUMBER_OPT(diffsrc, old_line, "old_line"),
		NUMBER_OPT(diffsrc, new_line, "new_line"),
		WORD(diffsrc, pairing, "pairing", pairing_words),
		NAME_OPT(diffsrc, text, "text"),
		NAME_OPT(diffsrc, old_text, "old_text"),
		INTERVAL) },
};
/* clang-format on */

/* The words that this version does not know, kept so that they can be written again. */
static struct table foreign_words;

unsigned word_parse(const char *const *words, struct str text)
{
	struct region *left;
	unsigned word;

	for (word = 0; words[word]; word++)
		if (str_is(text, words[word]))
			return word;
	if (str_is(text, "-"))
		return 0;
	left = region_enter(NULL);
	word = FIRST_FOREIGN_WORD + table_intern(&foreign_words, text.at, text.len);
	region_enter(left);
	return word;
}

const char *word_text(const char *const *words, unsigned word)
{
	return word_is_foreign(word) ? foreign_words.keys.at[word - FIRST_FOREIGN_WORD]
				     : words[word];
}

bool meta_is_count(const char *key)
{
	return str_starts(str_of(key), "cut_stacks_") ||
	       str_any(str_is, str_of(key),
		       LIST("lost_samples", "lost_records", "throttled", "unwound_stacks",
			    "cut_stacks", "elapsed", "unpaired_switches", "switch_samples",
			    "lost_processes", "lost_time", "unselected_gaps"));
}

static bool stage_adds(enum stage stage, enum row_kind kind)
{
	if (kind == ROW_GAP)
		return stage >= STAGE_PERIODAGG && stage <= STAGE_ASMANNOT;
	return schemas[kind].stage == stage;
}

uint64_t schema_identity(const struct schema *schema)
{
	uint64_t columns = 0;

	for (size_t i = 0; i < schema->count; i++) {
		bool listed = !schema->identity && schema->columns[i].type != COLUMN_ID;

		for (struct str rest = str_of(text_or(schema->identity, "")); rest.len;)
			listed |= str_is(str_cut(&rest, ' '), schema->columns[i].name);
		columns |= (uint64_t)listed << i;
	}
	return columns;
}

size_t column_size(const struct column *column)
{
	switch (column->type) {
	case COLUMN_WORD:
	case COLUMN_FRAMES:
		return sizeof(uint32_t);
	case COLUMN_NAME:
	case COLUMN_REF:
	case COLUMN_EVENT:
		return sizeof(void *);
	default:
		return sizeof(uint64_t);
	}
}

bool schema_has_cost(const struct schema *schema)
{
	return schema->count > COST_COLUMNS && strcmp(schema->columns[1].name, "self") == 0;
}

const char *schema_describe(enum stage stage)
{
	struct buf text = { 0 };
	bool any_cost = false;

	for (enum row_kind kind = 0; kind < ROW_KINDS; kind++) {
		const struct schema *schema = &schemas[kind];
		size_t first = schema_has_cost(schema) ? COST_COLUMNS : 0;

		if (!stage_adds(stage, kind))
			continue;
		any_cost |= first > 0;
		buf_printf(&text, "  %-9s%s", schema->name, first ? " COST" : "");
		for (size_t i = first; i < schema->count; i++)
			buf_printf(&text, " %s", schema->columns[i].name);
		buf_char(&text, '\n');
	}
	if (any_cost) {
		buf_text(&text, "  COST is  ");
		for (size_t i = 0; i < COST_COLUMNS; i++)
			buf_printf(&text, " %s", schemas[ROW_BYDSO].columns[i].name);
		buf_char(&text, '\n');
	}
	return intern_buf(&text);
}

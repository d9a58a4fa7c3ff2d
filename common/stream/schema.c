#include "common/stream/schema.h"

const char *const stage_words[] = { "perf-dump2tsv", "addrcollect", "symbatch",  "periodagg",
				    "srcannot",      "asmannot",    "loopannot", "optannot",
				    "perioddiff",    NULL };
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

static const struct column meta_columns[] = {
	NAME(meta, key, "key"),
	NAME_OPT(meta, value, "value"),
};

static const struct column event_columns[] = {
	NAME(event, name, "name"),
	NAME_OPT(event, unit, "unit"),
	NUMBER_OPT(event, interval, "interval"),
	WORD(event, measure, "measure", measure_words),
	WORD(event, counts, "counts", counting_words),
	WORD(event, waits, "waits", waits_words),
	WORD(event, rank, "rank", rank_words),
};

static const struct column thread_columns[] = {
	ID,
	NUMBER_OPT(thread, pid, "pid"),
	NUMBER_OPT(thread, tid, "tid"),
	NAME_OPT(thread, name, "name"),
	NAME_OPT(thread, host, "host"),
	REF_OPT(thread, run, "run_id", ROW_RUN),
};

static const struct column label_columns[] = {
	REF(label, thread, "thread_id", ROW_THREAD),
	NAME(label, key, "key"),
	NAME_OPT(label, value, "value"),
	NAME_OPT(label, unit, "unit"),
};

static const struct column dso_columns[] = {
	ID,
	NAME(dso, path, "path"),
	NAME_OPT(dso, build_id, "build_id"),
	WORD(dso, addresses, "addresses", address_words),
	NAME_OPT(dso, anchor, "anchor"),
	NAME_OPT(dso, file, "file"),
};

static const struct column taken_branch_columns[] = {
	REF(taken_branch, dso, "dso_id", ROW_DSO),
	HEX_OPT(taken_branch, from, "from"),
	HEX(taken_branch, to, "to"),
	HEX_OPT(taken_branch, until, "until"),
	NUMBER(taken_branch, count, "count"),
};

static const struct column arc_columns[] = {
	EVENT,
	NUMBER(arc, period, "period"),
	REF(arc, dso, "dso_id", ROW_DSO),
	HEX(arc, address, "address"),
	HEX(arc, caller, "caller"),
	HEX_OPT(arc, callee, "callee"),
	HEX_OPT(arc, target, "target"),
	WORD(arc, nesting, "nesting", nesting_words),
	REF(arc, thread, "thread_id", ROW_THREAD),
};

static const struct column usage_columns[] = {
	REF(usage, thread, "thread_id", ROW_THREAD),
	NUMBER(usage, elapsed, "elapsed"),
	NUMBER(usage, queued, "queued"),
	NUMBER(usage, user, "user"),
	NUMBER(usage, system, "system"),
	NUMBER(usage, peak, "peak"),
};

static const struct column sym_columns[] = {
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
	NAME_OPT(sym, running_file, "running_file"),
};

/* Names only: sample.c reads and writes these rows itself, for speed. */
static const struct column sample_columns[] = {
	{ .name = "event" }, { .name = "period" }, { .name = "count" }, { .name = "pid" },
	{ .name = "tid" }, { .name = "time" }, { .name = "cpu" }, { .name = "stack" },
	{ .name = "thread_id" },
};

static const struct column repeat_columns[] = {
	ID,
	NAME_OPT(repeat, name, "name"),
};

static const struct column addr_columns[] = {
	ID,
	REF(addr, dso, "dso_id", ROW_DSO),
	HEX(addr, address, "address"),
};

static const struct column stack_columns[] = {
	ID,
	{ "addr_ids", COLUMN_FRAMES, AT(stack, leaf) },
};

static const struct column bin_columns[] = {
	REF(bin, dso, "dso_id", ROW_DSO),
	NAME_OPT(bin, binary, "binary"),
	NAME_OPT(bin, debug, "debug"),
	WORD(bin, reason, "reason", reason_words),
	NAME_OPT(bin, advice, "advice"),
	NAME_OPT(bin, build_id, "build_id"),
};

static const struct column func_columns[] = {
	ID,
	REF(func, dso, "dso_id", ROW_DSO),
	NAME(func, name, "name"),
	NAME_OPT(func, file, "file"),
	NUMBER_OPT(func, line, "first_line"),
	HEX_OPT(func, entry, "entry"),
	NUMBER_OPT(func, column, "first_column"),
	NAME_OPT(func, scope, "scope"),
};

static const struct column loc_columns[] = {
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
	WORD(loc, sync, "sync", sync_words),
};

static const struct column embed_columns[] = {
	NAME(embed, file, "file"),
	NAME(embed, text, "text"),
};

static const struct column select_columns[] = {
	NAME(select, option, "option"),
	NAME_OPT(select, value, "value"),
};

static const struct column member_columns[] = {
	REF(member, func, "func_id", ROW_FUNC),
	REF(member, definition, "definition_id", ROW_FUNC),
	WORD(member, owner, "owner", owner_words),
};

static const struct column own_columns[] = {
	NAME(own, file, "file"),
	REF(own, dso, "dso_id", ROW_DSO),
};

static const struct column guess_columns[] = {
	NAME(guess, file, "file"),
	NAME(guess, folder, "folder"),
};

static const struct column total_columns[] = {
	EVENT,
	NUMBER(total, selected.period, "period"),
	NUMBER(total, selected.count, "samples"),
	NUMBER(total, all.period, "all_period"),
	NUMBER(total, all.count, "all_samples"),
};

static const struct column bydso_columns[] = {
	COST,
	NAME(bydso, path, "dso"),
	REF_OPT(bydso, dso, "dso_id", ROW_DSO),
};

static const struct column byfile_columns[] = {
	COST,
	NAME_OPT(byfile, file, "file"),
};

static const struct column byfunc_columns[] = {
	COST,
	NAME(byfunc, function, "function"),
	NAME(byfunc, dso_path, "dso"),
	NAME_OPT(byfunc, file, "file"),
	NUMBER_OPT(byfunc, line, "first_line"),
	REF_OPT(byfunc, func, "func_id", ROW_FUNC),
};

static const struct column byline_columns[] = {
	COST,
	NAME_OPT(byline, file, "file"),
	NUMBER_OPT(byline, line, "line"),
};

static const struct column byspot_columns[] = {
	COST,
	NAME_OPT(byspot, file, "file"),
	NUMBER_OPT(byspot, line, "line"),
	NAME(byspot, function, "function"),
	NAME(byspot, dso_path, "dso"),
	REF_OPT(byspot, func, "func_id", ROW_FUNC),
};

static const struct column byvia_columns[] = {
	COST,
	NAME_OPT(byvia, file, "file"),
	NUMBER_OPT(byvia, line, "line"),
	NUMBER_OPT(byvia, column, "column"),
	NAME_OPT(byvia, callee_name, "callee"),
	NAME_OPT(byvia, end_name, "end"),
	REF_OPT(byvia, callee, "callee_id", ROW_FUNC),
	REF_OPT(byvia, end, "end_id", ROW_FUNC),
	NUMBER_OPT(byvia, locked, "locked"),
	NUMBER_OPT(byvia, spinning, "spinning"),
};

#define CALL \
	COST, \
	NAME_OPT(bycall, file, "file"), \
	NUMBER_OPT(bycall, line, "line"), \
	NAME(bycall, caller_name, "caller"), \
	NAME(bycall, callee_name, "callee"), \
	WORD(bycall, how, "how", call_words), \
	REF(bycall, caller, "caller_id", ROW_FUNC), \
	REF(bycall, callee, "callee_id", ROW_FUNC)

static const struct column bycall_columns[] = {
	CALL,
	NAME_OPT(bycall, through, "through"),
};

static const struct column byaddr_columns[] = {
	COST,
	NAME(byaddr, dso_path, "dso"),
	HEX(byaddr, address, "address"),
	NAME(byaddr, function, "function"),
	REF(byaddr, addr, "addr_id", ROW_ADDR),
	REF(byaddr, func, "func_id", ROW_FUNC),
};

static const struct column thread_pool_columns[] = {
	ID,
	NAME(thread_pool, name, "name"),
	NUMBER(thread_pool, threads, "threads"),
	WORD(thread_pool, role, "role", pool_words),
	WORD(thread_pool, members, "members", members_words),
};

static const struct column bythread_columns[] = {
	COST,
	NAME_OPT(bythread, name, "name"),
	NUMBER_OPT(bythread, pid, "pid"),
	NUMBER_OPT(bythread, tid, "tid"),
	REF_OPT(bythread, thread, "thread_id", ROW_THREAD),
	REF_OPT(bythread, pool, "pool_id", ROW_POOL),
	NUMBER_OPT(bythread, waiting, "waiting"),
};

static const struct column bypool_columns[] = {
	COST,
	NAME_OPT(bypool, file, "file"),
	NUMBER_OPT(bypool, line, "line"),
	WORD(bypool, state, "state", state_words),
	NAME_OPT(bypool, end_name, "end"),
	REF(bypool, pool, "pool_id", ROW_POOL),
	REF_OPT(bypool, end, "end_id", ROW_FUNC),
};

static const struct column focus_columns[] = {
	COST,
	WORD(focus, role, "role", role_words),
	NAME(focus, function, "function"),
	NAME_OPT(focus, file, "file"),
	NUMBER_OPT(focus, line, "line"),
	REF(focus, func, "func_id", ROW_FUNC),
};

static const struct column inside_columns[] = {
	COST,
	NAME_OPT(inside, file, "file"),
	NUMBER_OPT(inside, line, "line"),
	REF_OPT(inside, func, "func_id", ROW_FUNC),
};

static const struct column edge_columns[] = {
	CALL,
	WORD(edge, role, "role", edge_words),
	NAME_OPT(edge, call.through, "through"),
};

static const struct column unframed_columns[] = {
	EVENT,
	NUMBER(unframed, amount.period, "period"),
	NUMBER(unframed, amount.count, "samples"),
	NAME(unframed, path, "dso"),
	REF(unframed, dso, "dso_id", ROW_DSO),
};

static const struct column gap_columns[] = {
	COST,
	WORD(gap, reason, "reason", reason_words),
	NAME(gap, subject, "subject"),
	NAME(gap, advice, "advice"),
	WORD(gap, stage, "stage", stage_words),
	REF_OPT(gap, dso, "dso_id", ROW_DSO),
};

static const struct column file_columns[] = {
	NAME(file, file, "file"),
	NAME_OPT(file, found, "found"),
	WORD(file, state, "state", file_state_words),
	NAME_OPT(file, relative, "relative"),
};

static const struct column extent_columns[] = {
	REF(extent, func, "func_id", ROW_FUNC),
	NAME(extent, file, "file"),
	NUMBER(extent, first, "first_line"),
	NUMBER(extent, last, "last_line"),
};

static const struct column src_columns[] = {
	COST,
	NAME(src, file, "file"),
	NUMBER(src, line, "line"),
	NAME_OPT(src, text, "text"),
};

static const struct column built_columns[] = {
	COST,
	NAME(built, path, "dso"),
	NAME_OPT(built, compiler, "compiler"),
	NAME_OPT(built, version, "version"),
	WORD(built, optimization, "optimization", optimization_words),
	NAME_OPT(built, instrumentation, "instrumentation"),
	REF(built, dso, "dso_id", ROW_DSO),
};

static const struct column site_columns[] = {
	ID,
	REF_OPT(site, outer, "outer_id", ROW_SITE),
	NAME(site, function, "function"),
	NAME_OPT(site, file, "file"),
	NUMBER_OPT(site, line, "line"),
};

static const struct column insn_columns[] = {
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
	WORD(insn, returns, "returns", returns_words),
};

static const struct column loop_columns[] = {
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
	WORD(loop, vectors, "vectors", vectors_words),
};

static const struct column loop_span_columns[] = {
	REF(loop_span, func, "func_id", ROW_FUNC),
	HEX(loop_span, header, "header"),
	HEX(loop_span, first, "first"),
	HEX(loop_span, last, "last"),
};

static const struct column hidden_columns[] = {
	NAME(hidden, function, "function"),
	HEX(hidden, vaddr, "address"),
	NAME_OPT(hidden, file, "file"),
	NUMBER_OPT(hidden, line, "line"),
	REF(hidden, func, "func_id", ROW_FUNC),
};

static const struct column remark_columns[] = {
	NAME(remark, file, "file"),
	NUMBER(remark, line, "line"),
	NUMBER_OPT(remark, column, "column"),
	WORD(remark, verdict, "verdict", remark_verdict_words),
	NAME_OPT(remark, pass, "pass"),
	NAME(remark, text, "text"),
	NAME_OPT(remark, function, "function"),
	WORD(remark, kind, "kind", remark_kind_words),
	WORD(remark, fit, "fit", fit_words),
};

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

static const struct column diffall_columns[] = {
	CHANGE,
	WORD(diffall, by, "by", basis_words),
	INTERVAL,
	WORD(diffall, outcome, "outcome", outcome_words),
	NUMBER_OPT(diffall, old_runs, "old_runs"),
	NUMBER_OPT(diffall, new_runs, "new_runs"),
	NUMBER_OPT(diffall, unseen_in_line, "unseen_in_line"),
	NUMBER_OPT(diffall, unseen_everywhere, "unseen_everywhere"),
	NUMBER_OPT(diffall, assumed_spread, "assumed_spread"),
	WORD(diffall, doubt, "doubt", doubt_words),
};

#define USAGE(side) \
	NUMBER_OPT(diffusage, side.elapsed, #side "_elapsed"), \
	NUMBER_OPT(diffusage, side.queued, #side "_queued"), \
	NUMBER_OPT(diffusage, side.user, #side "_user"), \
	NUMBER_OPT(diffusage, side.system, #side "_system"), \
	NUMBER_OPT(diffusage, side.peak, #side "_peak")

static const struct column diffusage_columns[] = {
	USAGE(old),
	USAGE(new),
	WORD(diffusage, verdict, "verdict", verdict_words),
	SIGNED_OPT(diffusage, adjusted, "adjusted"),
	NUMBER_OPT(diffusage, margin, "margin"),
};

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

static const struct column difffunc_columns[] = {
	DELTA,
	INTERVAL,
	NAME_OPT(delta, shown, "shown"),
};

static const struct column delta_columns[] = {
	DELTA,
	WORD(delta, pairing, "pairing", pairing_words),
	NAME_OPT(delta, text, "text"),
	NAME_OPT(delta, old_text, "old_text"),
	INTERVAL,
	NAME_OPT(delta, shown, "shown"),
};

static const struct column diffsrc_columns[] = {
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
	INTERVAL,
};

static const struct column diffcall_columns[] = {
	CHANGE,
	NAME_OPT(diffcall, file, "file"),
	NUMBER_OPT(diffcall, old_line, "old_line"),
	NUMBER_OPT(diffcall, new_line, "new_line"),
	NAME(diffcall, callee, "callee"),
	INTERVAL,
};

#define SHAPE(row, by, least) \
	STAGE_##by, row##_columns, COUNT_OF(row##_columns), least, sizeof(struct row)
/* A row that later stages rewrite keeps the columns that they do not know. */
#define REWRITTEN(row, by, least, identity) \
	{ #row, SHAPE(row, by, least), offsetof(struct row, extra), identity }
#define PLAIN(row, by, least) { #row, SHAPE(row, by, least), 0 }

const struct schema schemas[ROW_KINDS] = {
	[ROW_META] = REWRITTEN(meta, READER, 2, "key value"),
	[ROW_EVENT] = REWRITTEN(event, READER, 1, "name"),
	[ROW_THREAD] = REWRITTEN(thread, READER, 4, NULL),
	[ROW_LABEL] = REWRITTEN(label, READER, 3, NULL),
	[ROW_DSO] = REWRITTEN(dso, READER, 3, NULL),
	[ROW_SYM] = REWRITTEN(sym, READER, 4, "dso_id start depth name"),
	[ROW_BRANCH] = { "branch", SHAPE(taken_branch, READER, 5), offsetof(struct taken_branch, extra),
			 "dso_id from to until" },
	[ROW_ARC] = REWRITTEN(arc, READER, 9, NULL),
	[ROW_USAGE] = REWRITTEN(usage, READER, 6, NULL),
	[ROW_SAMPLE] = { "sample", STAGE_READER, sample_columns, COUNT_OF(sample_columns), 9, 0, 0 },
	[ROW_RUN] = { "run", SHAPE(repeat, ADDRCOLLECT, 2), offsetof(struct repeat, extra) },
	[ROW_ADDR] = REWRITTEN(addr, ADDRCOLLECT, 3, "dso_id address"),
	[ROW_STACK] = REWRITTEN(stack, ADDRCOLLECT, 2, NULL),
	[ROW_BIN] = REWRITTEN(bin, SYMBATCH, 4, NULL),
	[ROW_FUNC] = REWRITTEN(func, SYMBATCH, 3, NULL),
	[ROW_LOC] = REWRITTEN(loc, SYMBATCH, 7, NULL),
	[ROW_EMBED] = REWRITTEN(embed, SYMBATCH, 2, "file"),
	[ROW_SELECT] = PLAIN(select, PERIODAGG, 2),
	[ROW_MEMBER] = PLAIN(member, PERIODAGG, 3),
	[ROW_OWN] = PLAIN(own, PERIODAGG, 2),
	[ROW_GUESS] = PLAIN(guess, PERIODAGG, 2),
	[ROW_POOL] = { "pool", SHAPE(thread_pool, PERIODAGG, 4), 0 },
	[ROW_TOTAL] = PLAIN(total, PERIODAGG, 5),
	[ROW_BYDSO] = PLAIN(bydso, PERIODAGG, COST_COLUMNS + 2),
	[ROW_BYFILE] = PLAIN(byfile, PERIODAGG, COST_COLUMNS + 1),
	[ROW_BYFUNC] = PLAIN(byfunc, PERIODAGG, COST_COLUMNS + 5),
	[ROW_BYDEF] = { "bydef", SHAPE(byfunc, PERIODAGG, COST_COLUMNS + 5), 0 },
	[ROW_BYLINE] = PLAIN(byline, PERIODAGG, COST_COLUMNS + 2),
	[ROW_BYSPOT] = PLAIN(byspot, PERIODAGG, COST_COLUMNS + 5),
	[ROW_BYOWN] = { "byown", SHAPE(byline, PERIODAGG, COST_COLUMNS + 2), 0 },
	[ROW_BYVIA] = PLAIN(byvia, PERIODAGG, COST_COLUMNS + 7),
	[ROW_BYCALL] = PLAIN(bycall, PERIODAGG, COST_COLUMNS + 7),
	[ROW_BYADDR] = PLAIN(byaddr, PERIODAGG, COST_COLUMNS + 5),
	[ROW_BYTHREAD] = PLAIN(bythread, PERIODAGG, COST_COLUMNS + 4),
	[ROW_BYPOOL] = PLAIN(bypool, PERIODAGG, COST_COLUMNS + 6),
	[ROW_FOCUS] = PLAIN(focus, PERIODAGG, COST_COLUMNS + 5),
	[ROW_INSIDE] = PLAIN(inside, PERIODAGG, COST_COLUMNS + 3),
	[ROW_EDGE] = PLAIN(edge, PERIODAGG, COST_COLUMNS + 8),
	[ROW_UNFRAMED] = PLAIN(unframed, PERIODAGG, 5),
	[ROW_GAP] = PLAIN(gap, PERIODAGG, COST_COLUMNS + 4),
	[ROW_FILE] = PLAIN(file, SRCANNOT, 3),
	[ROW_EXTENT] = PLAIN(extent, SRCANNOT, 4),
	[ROW_SRC] = PLAIN(src, SRCANNOT, COST_COLUMNS + 3),
	[ROW_BUILT] = PLAIN(built, SRCANNOT, COST_COLUMNS + 6),
	[ROW_SITE] = PLAIN(site, ASMANNOT, 5),
	[ROW_INSN] = PLAIN(insn, ASMANNOT, COST_COLUMNS + 10),
	[ROW_LOOP] = PLAIN(loop, LOOPANNOT, COST_COLUMNS + 12),
	[ROW_SPAN] = { "span", SHAPE(loop_span, LOOPANNOT, 4), 0 },
	[ROW_HIDDEN] = PLAIN(hidden, LOOPANNOT, 5),
	[ROW_REMARK] = PLAIN(remark, OPTANNOT, 6),
	[ROW_DIFFALL] = PLAIN(diffall, PERIODDIFF, 8),
	[ROW_DIFFUSAGE] = PLAIN(diffusage, PERIODDIFF, 13),
	[ROW_DIFFFUNC] = { "difffunc", STAGE_PERIODDIFF, difffunc_columns, COUNT_OF(difffunc_columns), 15,
			   sizeof(struct delta), 0 },
	[ROW_DIFFLINE] = { "diffline", SHAPE(delta, PERIODDIFF, 18), 0 },
	[ROW_DIFFOWN] = { "diffown", SHAPE(delta, PERIODDIFF, 18), 0 },
	[ROW_DIFFCALL] = PLAIN(diffcall, PERIODDIFF, 11),
	[ROW_DIFFSRC] = PLAIN(diffsrc, PERIODDIFF, 16),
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
	static const char *const counts[] = {
		"lost_samples",   "lost_records", "throttled",         "unwound_stacks",
		"cut_stacks",     "elapsed",      "unpaired_switches", "switch_samples",
		"lost_processes", "lost_time",    "unselected_gaps"
	};

	for (size_t i = 0; i < COUNT_OF(counts); i++)
		if (strcmp(key, counts[i]) == 0)
			return true;
	return str_starts(str_of(key), "cut_stacks_");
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
			buf_printf(&text, " %s", bydso_columns[i].name);
		buf_char(&text, '\n');
	}
	return intern_buf(&text);
}

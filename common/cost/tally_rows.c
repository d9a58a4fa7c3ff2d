#include "common/cost/tally_rows.h"

#include "common/cost/shown.h"

static const char *const advice_by_reason[] = {
	[REASON_HELPER_FAILED] = "the symbolizer failed; run symbatch again with another "
				 "--symbolizer or a longer --timeout",
	[REASON_NO_LINE] = "no source line stands behind this code (merged branches, linker "
			   "stubs); see it with --asm",
	[REASON_NO_LINE_TABLE] = "this part of the binary has no line table; compile every object "
				 "and static library with -g",
	[REASON_NO_OFFSET] = "the text gives no symbol and offset that fit the binary; pass the "
			     "perf.data itself, or use perf script -F +symoff",
	[REASON_OTHER_BUILD] = "the binary at hand is not the recorded build; give that one's "
			       "folder with --sym-dir, or record again",
	[REASON_FOLDED] =
		"identical functions share this code, and one is shown for all; to part them, link "
		"with --icf=none (gcc: -fno-ipa-icf; rustc: -Z merge-functions=disabled)",
	[REASON_NO_DWO] = "inlined functions count as their callers here; put the .dwo files back "
			  "where they were built, or their package beside the binary as BINARY.dwp",
	[REASON_MINIFIED] = "line ticks have no column, so minified code has cost by function "
			    "only; profile a build that is not minified",
	[REASON_NO_STACK] = "nothing tells where these waits were: they began before the recording "
			    "or the thread did, or their records were lost; if that is so for all, "
			    "record with --sampler ptrace",
	[REASON_UNSAMPLED] = "the threads ran, but no sample covers this time, as when a process "
			     "starts or ends; a higher --freq places more of it",
	[REASON_KERNEL_TIME] = "this user may not sample the kernel; to put system calls on the "
			       "lines that make them, record with --sampler ptrace",
	[REASON_SHORT_THREADS] = "these threads were shorter than the time between two samples; "
				 "record with a higher --freq",
	[REASON_HIDDEN_PROGRAM] =
		"a setuid program is hidden from an ordinary user, and one that needs ptrace "
		"itself from ptrace; record as root with --sampler events",
	[REASON_LOST_SAMPLES] =
		"samples came faster than they could be saved; record with a lower --freq",
};

static const char *gap_advice(const struct dso *dso, enum reason reason)
{
	if (dso->bin && dso->bin->reason == reason && dso->bin->advice)
		return dso->bin->advice;
	if (reason == REASON_NO_LINE &&
	    (dso->addresses == ADDRESS_SCRIPT || text_is(dso->path, UNKNOWN_NAME)))
		return "the profile tells only the function here: it has no lines for this code";
	if (reason < COUNT_OF(advice_by_reason) && advice_by_reason[reason])
		return advice_by_reason[reason];
	return "run symbatch again where the binary is, or give its folder with --sym-dir";
}

static void put_other(struct row_sink sink, enum row_kind kind, struct cost cost)
{
	const char *other = intern_text(OTHER_NAME);

	if (kind == ROW_BYDSO)
		sink_put(sink, kind, &(struct bydso){ cost, other });
	else if (kind == ROW_BYFILE)
		sink_put(sink, kind, &(struct byfile){ cost, other });
	else if (kind == ROW_BYFUNC || kind == ROW_BYDEF)
		sink_put(sink, kind, &(struct byfunc){ cost, other, other, NULL, NONE });
	else if (kind == ROW_BYSPOT)
		sink_put(sink, kind, &(struct byspot){ cost, other, NONE, other, other });
	else
		sink_put(sink, kind,
			 &(struct byline){ cost, kind == ROW_BYOWN ? NULL : other, NONE });
}

static void put_subject(struct row_sink sink, const struct subject *subject, struct cost cost)
{
	const struct loc *loc = subject->loc;
	const struct dso *dso = loc->addr->dso;
	const struct func *func = loc->func;
	enum reason reason = loc->reason ? loc->reason : REASON_NO_LINE;

	switch (subject->kind) {
	case ROW_BYDSO:
		sink_put(sink, ROW_BYDSO, &(struct bydso){ cost, dso->path, dso });
		break;
	case ROW_BYFILE:
		sink_put(sink, ROW_BYFILE, &(struct byfile){ cost, loc->file });
		break;
	case ROW_BYFUNC:
		sink_put(sink, ROW_BYFUNC,
			 &(struct byfunc){ cost, func->name, dso->path, func->file, func->line,
					   func });
		break;
	case ROW_BYDEF:
		func = func->definition;
		sink_put(sink, ROW_BYDEF,
			 &(struct byfunc){ cost, definition_column(func), func->dso->path,
					   func->file, func->line, func });
		break;
	case ROW_BYSPOT:
		sink_put(sink, ROW_BYSPOT,
			 &(struct byspot){ cost, loc->file, loc->line, func->name, dso->path,
					   func });
		break;
	case ROW_BYCALL:
		sink_put(sink, ROW_BYCALL,
			 &(struct bycall){ cost, loc->file, loc->line, func->name,
					   subject->callee->func->name,
					   subject->inlined_call ? CALL_INLINED : CALL_CALLED, func,
					   subject->callee->func,
					   called_through(loc, subject->callee) });
		break;
	case ROW_BYADDR:
		sink_put(sink, ROW_BYADDR,
			 &(struct byaddr){ cost, dso->path,
					   loc->vaddr != NONE ? loc->vaddr : loc->addr->address,
					   func->name, loc->addr, func });
		break;
	case ROW_GAP:
		/* This frame is never the leaf: it stands above waits, which are no gap. */
		if (reason == REASON_NO_STACK)
			cost.self = cost.total;
		sink_put(sink, ROW_GAP,
			 &(struct gap){ cost, reason, dso->path,
					intern_text(gap_advice(dso, reason)), STAGE_PERIODAGG,
					dso });
		break;
	default:
		sink_put(sink, subject->kind, &(struct byline){ cost, loc->file, loc->line });
	}
}

/* In 32 bytes, which qsort still moves itself rather than through pointers. */
struct ranked {
	uint32_t subject, kind;
	uint64_t self, total, tie;
};

/* There is an element for each cost row, and vec_rank would take longer than the walk. */
static int by_kind_and_cost(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	if (a->kind != b->kind)
		return ORDER(a->kind, b->kind);
	if (a->self != b->self)
		return ORDER(b->self, a->self);
	if (a->total != b->total)
		return ORDER(b->total, a->total);
	return a->tie != b->tie ? ORDER(a->tie, b->tie) : ORDER(a->subject, b->subject);
}

/* Calls are numbered as stacks meet them, so their index would let the samples' order show. */
static uint64_t tie_breaker(const struct subject *subject, uint32_t index)
{
	if (subject->kind != ROW_BYCALL || subject->inlined_call)
		return index;
	return pair_key(subject->loc->addr->key.index + 1, subject->callee->func->key.index);
}

void tally_rows_put(const struct tally *tally, struct row_sink sink)
{
	VEC(struct ranked) order = { 0 };

	vec_each(index, &tally->costly) {
		uint32_t i = *index;
		const struct sum *sum = &tally->sums.at[i];

		if (amount_any(sum->total))
			vec_add(&order,
				(struct ranked){ i, tally->subjects.all.at[i].kind,
						 sum->self.period, sum->total.period,
						 tie_breaker(&tally->subjects.all.at[i], i) });
	}
	vec_sort(&order, by_kind_and_cost);
	vec_each(ranked, &order) {
		const struct subject *subject = &tally->subjects.all.at[ranked->subject];
		struct cost cost = sum_cost(&tally->sums.at[ranked->subject], tally->event);

		if (subject->loc)
			put_subject(sink, subject, cost);
		else
			put_other(sink, subject->kind, cost);
	}
	vec_release(&order);
}

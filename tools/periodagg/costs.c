/* The cost rows, from the sums. Declared in tally.h. */
#include "tally.h"

static const char *gap_advice(const struct dso *dso, enum reason reason)
{
	if (dso->bin && dso->bin->reason == reason && dso->bin->advice)
		return dso->bin->advice;
	switch (reason) {
	case REASON_HELPER_FAILED:
		return "the symbolizer failed; run symbatch again with another --symbolizer or a "
		       "longer --timeout";
	case REASON_NO_LINE:
		if (dso->addresses == ADDRESS_SCRIPT)
			return "the profile tells only the function here: it has no line ticks for "
			       "this code";
		return "no source line stands behind this code (merged branches, linker stubs); "
		       "see it with --asm";
	case REASON_NO_LINE_TABLE:
		return "this part of the binary has no line table; compile every object and static "
		       "library with -g";
	case REASON_NO_OFFSET:
		return "the text gives no symbol and offset that fit the binary; pass the "
		       "perf.data itself, or use perf script -F +symoff";
	case REASON_OTHER_BUILD:
		return "the binary at hand is not the recorded build; give that one's folder with "
		       "--sym-dir, or record again";
	case REASON_MINIFIED:
		return "line ticks have no column, so minified code has cost by function only; "
		       "profile a build that is not minified";
	default:
		return "run symbatch again where the binary is, or give its folder with --sym-dir";
	}
}

static void write_other(struct out *out, enum row_kind kind, struct cost cost)
{
	const char *other = intern_text(OTHER_NAME);

	if (kind == ROW_BYDSO)
		row_write(out, kind, &(struct bydso){ cost, other });
	else if (kind == ROW_BYFILE)
		row_write(out, kind, &(struct byfile){ cost, other });
	else if (kind == ROW_BYFUNC)
		row_write(out, kind, &(struct byfunc){ cost, other, other, NULL, NONE });
	else if (kind == ROW_BYSPOT)
		row_write(out, kind, &(struct byspot){ cost, other, NONE, other, other });
	else
		row_write(out, kind,
			  &(struct byline){ cost, kind == ROW_BYOWN ? NULL : other, NONE });
}

static void write_thing(struct out *out, const struct thing *thing, struct cost cost)
{
	const struct loc *loc = thing->loc;
	const struct dso *dso = loc->addr->dso;
	const struct func *func = loc->func;
	enum reason reason = loc->reason ? loc->reason : REASON_NO_LINE;

	switch (thing->kind) {
	case ROW_BYDSO:
		row_write(out, ROW_BYDSO, &(struct bydso){ cost, dso->path, dso });
		break;
	case ROW_BYFILE:
		row_write(out, ROW_BYFILE, &(struct byfile){ cost, loc->file });
		break;
	case ROW_BYFUNC:
		row_write(out, ROW_BYFUNC,
			  &(struct byfunc){ cost, func->name, dso->path, func->file, func->line,
					    func });
		break;
	case ROW_BYSPOT:
		row_write(out, ROW_BYSPOT,
			  &(struct byspot){ cost, loc->file, loc->line, func->name, dso->path,
					    func });
		break;
	case ROW_BYCALL:
		row_write(out, ROW_BYCALL,
			  &(struct bycall){ cost, loc->file, loc->line, func->name,
					    thing->callee->func->name,
					    thing->inlined_call ? CALL_INLINED : CALL_CALLED, func,
					    thing->callee->func });
		break;
	case ROW_BYADDR:
		row_write(out, ROW_BYADDR,
			  &(struct byaddr){ cost, dso->path,
					    loc->vaddr != NONE ? loc->vaddr : loc->addr->address,
					    func->name, loc->addr, func });
		break;
	case ROW_GAP:
		row_write(out, ROW_GAP,
			  &(struct gap){ cost, reason, dso->path,
					 intern_text(gap_advice(dso, reason)), STAGE_PERIODAGG,
					 dso });
		break;
	default:
		row_write(out, thing->kind, &(struct byline){ cost, loc->file, loc->line });
	}
}

struct ranked {
	uint64_t kind, self, total, tie;
	uint32_t thing;
};

static int by_kind_and_cost(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	if (a->kind != b->kind)
		return ORDER(a->kind, b->kind);
	if (a->self != b->self)
		return ORDER(b->self, a->self);
	return a->total != b->total ? ORDER(b->total, a->total) : ORDER(a->tie, b->tie);
}

/* Calls are numbered as stacks meet them, so their index would let the samples' order show. */
static uint64_t tie_breaker(const struct thing *thing, uint32_t index)
{
	if (thing->kind != ROW_BYCALL || thing->inlined_call)
		return index;
	return pair_key(thing->loc->addr->key.index + 1, thing->callee->func->key.index);
}

void tally_write(const struct tally *tally, const struct event *event, struct out *out)
{
	VEC(struct ranked) order = { 0 };

	for (uint32_t i = 0; i < tally->sums.len; i++) {
		const struct thing_sum *sum = &tally->sums.at[i];

		if (sum->stamp)
			vec_add(&order, (struct ranked){ tally->things.at[i].kind, sum->self.period,
							 sum->total.period,
							 tie_breaker(&tally->things.at[i], i), i });
	}
	vec_sort(&order, by_kind_and_cost);
	vec_each(ranked, &order) {
		const struct thing *thing = &tally->things.at[ranked->thing];
		const struct thing_sum *sum = &tally->sums.at[ranked->thing];
		struct cost cost = { event, sum->self, sum->inlined, sum->total };

		if (thing->loc)
			write_thing(out, thing, cost);
		else
			write_other(out, thing->kind, cost);
	}
	vec_release(&order);
}

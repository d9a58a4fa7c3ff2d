#include "common/report/loops.h"

#include "common/report/loop_reasons.h"
#include "common/report/units.h"

enum { LISTED_MAX = 10, HIDDEN_NAMED = 3 };
/* In percent of the event. */
#define LISTED_MIN 1.0
#define UNSEEN_MIN 5.0

/* A machine loop while its place in the nest is worked out. */
struct nested {
	struct machine_loop part;
	const struct nested *outer;
	uint64_t with_calls;
};

struct nest {
	struct nested *at;
	size_t len, cap;
};

static struct nest gather_nest(const struct profile *profile, const struct event *event)
{
	struct nest nest = { 0 };
	struct table headers = { 0 };

	vec_each_ptr(row, &profile->loops) {
		const uint64_t key[] = { pointer_key(row->func), row->header };

		if (row->cost.event == event && table_add(&headers, key, sizeof(key)))
			vec_add(&nest, (struct nested){ { row, row->cost.self.period },
							NULL,
							row->cost.total.period });
	}
	vec_each(inner, &nest) {
		const struct loop *row = inner->part.row;
		const uint64_t key[] = { pointer_key(row->func), row->outer };
		uint32_t index = table_find(&headers, key, sizeof(key));
		struct nested *outer = index < nest.len ? &nest.at[index] : NULL;

		if (!outer || outer->part.row->depth >= row->depth)
			continue;
		inner->outer = outer;
		outer->part.inner++;
		outer->part.body -= MIN(outer->part.body, row->cost.self.period);
		outer->with_calls -= MIN(outer->with_calls, row->cost.total.period);
	}
	table_release(&headers);
	return nest;
}

static void add_part(struct source_loop *loop, const struct nested *nested, uint64_t whole)
{
	const struct loop *row = nested->part.row;

	vec_add(&loop->parts, nested->part);
	loop->body += nested->part.body;
	loop->with_calls += MAX(nested->with_calls, nested->part.body);
	/* A part inside another is in that one's sums already. */
	for (const struct nested *outer = nested->outer; outer; outer = outer->outer)
		if (outer->part.row->group == row->group)
			return;
	loop->self += row->cost.self.period;
	loop->total = MIN(loop->total + row->cost.total.period, whole);
}

static int by_body(const void *left, const void *right)
{
	const struct machine_loop *a = left, *b = right;

	if (a->body != b->body)
		return ORDER(b->body, a->body);
	return a->row->cost.total.period != b->row->cost.total.period
		       ? ORDER(b->row->cost.total.period, a->row->cost.total.period)
		       : ORDER(a->row->header, b->row->header);
}

static int by_cost(const void *left, const void *right)
{
	const struct source_loop *a = left, *b = right;

	if (a->body != b->body)
		return ORDER(b->body, a->body);
	if (a->total != b->total)
		return ORDER(b->total, a->total);
	return a->row->func != b->row->func ? ORDER(a->row->func->key.id, b->row->func->key.id)
					    : ORDER(a->row->header, b->row->header);
}

/* Of the parts that never ran, only a vector body says something: it explains a hot remainder. */
static void drop_idle_parts(struct source_loop *loop)
{
	size_t kept = 1;

	for (size_t i = 1; i < loop->parts.len; i++) {
		const struct loop *row = loop->parts.at[i].row;

		if (amount_any(row->cost.total) ||
		    (row->part == PART_VECTOR && loop->row->part != PART_VECTOR))
			loop->parts.at[kept++] = loop->parts.at[i];
	}
	loop->parts.len = kept;
}

static void group_parts(struct source_loops *loops, const struct nest *nest, uint64_t whole)
{
	struct table groups = { 0 };

	vec_each(nested, nest) {
		const uint64_t key[] = { pointer_key(nested->part.row->func),
					 nested->part.row->group };
		uint32_t index = table_intern(&groups, key, sizeof(key));

		vec_extend(loops, (size_t)index + 1);
		add_part(&loops->at[index], nested, whole);
	}
	vec_each(loop, loops) {
		vec_sort(&loop->parts, by_body);
		loop->row = loop->parts.at[0].row;
		drop_idle_parts(loop);
	}
	vec_sort(loops, by_cost);
	table_release(&groups);
}

/* Moves the loops that matter to the front. A loop of the user's also matters for what it calls. */
static void choose_listed(struct source_loops *loops, uint64_t whole, uint64_t top)
{
	for (size_t i = 0; i < loops->len && loops->listed < (top ? top : LISTED_MAX); i++) {
		struct source_loop loop = loops->at[i];
		uint64_t period = loop.row->func->owner == OWNER_USER ? loop.with_calls : loop.body;

		if (!loop.total || (i && !top && percent(period, whole) < LISTED_MIN))
			continue;
		memmove(&loops->at[loops->listed + 1], &loops->at[loops->listed],
			(i - loops->listed) * sizeof(loop));
		loops->at[loops->listed++] = loop;
	}
}

static void add_caveats(struct source_loops *loops, const struct profile *profile,
			const struct total *total)
{
	uint64_t *held = allocate(profile->funcs.len, sizeof(*held)),
		 whole = total->selected.period, unseen = whole;

	vec_each_ptr(insn, &profile->insns) {
		if (insn->cost.event != total->event)
			continue;
		held[insn->func->key.index] += insn->cost.self.period;
		unseen -= MIN(unseen, insn->cost.self.period);
	}
	vec_each_ptr(jump, &profile->hiddens) {
		uint64_t *period = &held[jump->func->key.index];

		if (loops->caveats.len < HIDDEN_NAMED && percent(*period, whole) >= LISTED_MIN)
			vec_add(&loops->caveats, loops_hidden_in(profile, jump->func));
		*period = 0;
	}
	if (profile->insns.len && percent(unseen, whole) >= UNSEEN_MIN)
		vec_add(&loops->caveats,
			intern_printf(
				"Loops may be missing: %s is in code that was not disassembled.",
				units_share(unseen, whole)));
	dispose(held);
}

struct source_loops loops_gather(const struct profile *profile, const struct total *total,
				 uint64_t top)
{
	struct source_loops loops = { 0 };
	struct nest nest = gather_nest(profile, total->event);

	group_parts(&loops, &nest, total->selected.period);
	choose_listed(&loops, total->selected.period, top);
	loops_explain(&loops, profile, total->event);
	add_caveats(&loops, profile, total);
	vec_release(&nest);
	return loops;
}

void loops_release(struct source_loops *loops)
{
	vec_each(loop, loops) {
		vec_release(&loop->parts);
		vec_release(&loop->remarks);
	}
	vec_release(&loops->caveats);
	vec_release(loops);
}

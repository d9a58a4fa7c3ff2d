#include "common/cost/subjects.h"

#include "common/cost/decisions.h"
#include "common/stream/marks.h"

static uint32_t find_or_add(struct subjects *subjects, struct subject subject, uint64_t a,
			    uint64_t b, uint64_t c)
{
	const struct subject *found =
		group_like(&subjects->all, KEY(subject.kind, a, b, c), subject);

	return (uint32_t)(found - subjects->all.at);
}

/* Adds a subject to the list of the address at hand. */
static uint32_t list(struct subjects *subjects, enum row_kind kind, const struct loc *loc,
		     const void *key, uint64_t number)
{
	uint32_t index =
		find_or_add(subjects, (struct subject){ kind, loc }, pointer_key(key), number, 0);

	vec_add(&subjects->lists, index);
	return index;
}

static uint32_t spot_subject(struct subjects *subjects, const struct loc *loc)
{
	return find_or_add(subjects, (struct subject){ ROW_BYSPOT, loc }, pointer_key(loc->file),
			   loc->line, pointer_key(loc->func));
}

static uint32_t call_subject(struct subjects *subjects, uint32_t spot, const struct loc *callee,
			     bool inlined)
{
	const struct subject call = { ROW_BYCALL, subjects->all.at[spot].loc, callee, inlined };

	return find_or_add(subjects, call, spot, pointer_key(callee->func), inlined);
}

uint32_t subjects_call(struct subjects *subjects, uint32_t caller, uint32_t callee)
{
	struct address_subjects *from = &subjects->of_addr.at[caller];
	const struct address_subjects *to = &subjects->of_addr.at[callee];
	uint32_t index;

	if (!from->inner || !to->inner)
		return NO_INDEX;
	if (from->last_callee == to->holder)
		return from->last_call;
	index = numbering_intern(&subjects->call_keys, pair_key(from->spot, to->holder));
	if (index == subjects->calls.len)
		vec_add(&subjects->calls, call_subject(subjects, from->spot, to->outer, false));
	from->last_callee = to->holder;
	return from->last_call = subjects->calls.at[index];
}

/* One level of the inline chain, with the inlined call that led to it. */
static void list_level(struct subjects *subjects, struct address_subjects *of,
		       const struct loc *loc)
{
	list(subjects, ROW_BYFILE, loc, loc->file, 0);
	list(subjects, ROW_BYFUNC, loc, loc->func, 0);
	list(subjects, ROW_BYDEF, loc, loc->func->definition, 0);
	list(subjects, ROW_BYLINE, loc, loc->file, loc->line);
	vec_add(&subjects->lists, spot_subject(subjects, loc));
	if (loc->outer)
		vec_add(&subjects->lists,
			call_subject(subjects, spot_subject(subjects, loc->outer), loc, true));
	if (loc->own) {
		uint32_t line = list(subjects, ROW_BYOWN, loc, loc->file, loc->line);

		of->own_line = of->own_line == NO_INDEX ? line : of->own_line;
	}
}

static struct address_subjects list_address(struct subjects *subjects, const struct loc *inner)
{
	struct address_subjects of = { .first = (uint32_t)subjects->lists.len,
				       .own_line = NO_INDEX,
				       .spot = spot_subject(subjects, inner),
				       .holder = loc_outermost(inner)->func->key.index,
				       .last_callee = NO_INDEX,
				       .inner = inner,
				       .outer = loc_outermost(inner) };

	list(subjects, ROW_BYDSO, inner, inner->addr->dso, 0);
	list(subjects, ROW_BYADDR, of.outer, inner->addr, 0);
	if ((inner->line == NONE && inner->func->owner != OWNER_IDLE &&
	     inner->func->owner != OWNER_WAITING &&
	     !mark_is_system_call(inner->addr->dso, inner->function)) ||
	    reason_has_line(inner->reason))
		list(subjects, ROW_GAP, inner, inner->addr->dso, inner->reason);
	for (const struct loc *loc = inner; loc; loc = loc->outer) {
		list_level(subjects, &of, loc);
		if (loc == inner)
			of.self_count = (uint32_t)subjects->lists.len - of.first;
	}
	of.count = (uint32_t)subjects->lists.len - of.first;
	return of;
}

static void list_other(struct subjects *subjects)
{
	static const enum row_kind kinds[] = { ROW_BYDSO, ROW_BYFILE, ROW_BYFUNC,
					       ROW_BYDEF, ROW_BYLINE, ROW_BYSPOT };

	subjects->other = (struct address_subjects){ (uint32_t)subjects->lists.len, COUNT_OF(kinds),
						     COUNT_OF(kinds), NO_INDEX };
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		list(subjects, kinds[i], NULL, &subjects->other, 0);
	subjects->no_own_line = find_or_add(subjects, (struct subject){ ROW_BYOWN }, 0, NONE, NONE);
}

void subjects_list(struct subjects *subjects, const struct profile *profile)
{
	vec_each_ptr(addr, &profile->addrs)
		vec_add(&subjects->of_addr,
			addr->dso->left_out
				? (struct address_subjects){ .own_line = NO_INDEX }
				: list_address(subjects, profile_innermost(profile, addr)));
	list_other(subjects);
}

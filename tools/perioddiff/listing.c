#include "listing.h"

#include "common/cost/shown.h"

/* One side's costs from the focus inward: a recursive call is not charged for the way there. */
struct inside_costs {
	struct table keys;
	VEC(const struct cost *) costs;
};

struct lister {
	struct listing listing;
	struct inside_costs old, new;
	const struct focus *focus;
	struct numbering listed; /* definitions, of both sides */
};

static struct inside_costs inside_costs_of(const struct side *side)
{
	struct inside_costs inside = { 0 };

	vec_each_ptr(row, &side->profile.insides) {
		const uint64_t key[] = { pointer_key(row->file), row->line };

		if (row->cost.event == side->total->event &&
		    table_add(&inside.keys, key, sizeof(key)))
			vec_add(&inside.costs, &row->cost);
	}
	return inside;
}

static struct byspot spot_of(const struct lister *lister, const struct inside_costs *inside,
			     const struct line *line)
{
	const uint64_t key[] = { line ? pointer_key(line->file) : 0, line ? line->number : NONE };
	uint32_t index = table_find(&inside->keys, key, sizeof(key));
	struct byspot spot = line && line->spot ? *line->spot : (struct byspot){ 0 };

	/* Under a focus on a line, inside rows begin with its callees. */
	if (line && lister->focus->role != FOCUS_HOLDER)
		spot.cost =
			index < inside->costs.len ? *inside->costs.at[index] : (struct cost){ 0 };
	return spot;
}

static void list_line(struct lister *lister, const struct line *line, bool is_new)
{
	const struct line *old = is_new ? line->partner : line, *new = is_new ? line : NULL;
	const struct diffsrc row = {
		.function = shown_name(lister->focus->func),
		.file = line->file,
		.old_line = old ? old->number : NONE,
		.new_line = new ? new->number : NONE,
		.pairing = line->pairing,
		.text = line->source,
		.old_text = old && line->pairing == PAIRING_EDITED ? old->source : NULL,
	};

	vec_add(&lister->listing, (struct listed_line){ row, spot_of(lister, &lister->old, old),
							spot_of(lister, &lister->new, new) });
}

/* The old lines from this one on, as long as the new side lacks them. */
static void list_removed(struct lister *lister, const struct lines *old, const struct line *line)
{
	for (; line && line < old->at + old->len && !line->partner; line++)
		list_line(lister, line, false);
}

static void list_function(struct lister *lister, const struct function *old,
			  const struct function *new)
{
	if (old)
		list_removed(lister, &old->lines, old->lines.at);
	for (size_t i = 0; i < (new ? new->lines.len : 0); i++) {
		const struct line *line = &new->lines.at[i];

		list_line(lister, line, true);
		if (old && line->partner && line->partner->text)
			list_removed(lister, &old->lines, line->partner + 1);
	}
}

/* Instantiations share their text, so any will do that the other side has too. */
static const struct function *member_to_list(const struct side *side, const struct func *func)
{
	const struct function *found = NULL;

	vec_each(function, &side->functions)
		if (function->row->func && !function->part_of &&
		    function->row->func->definition == func->definition &&
		    (!found || (function->partner && !found->partner)))
			found = function;
	return found;
}

static bool is_first_listing(struct lister *lister, const struct function *function)
{
	uint32_t count = lister->listed.count;

	return numbering_intern(&lister->listed, pointer_key(function->row->func->definition)) ==
	       count;
}

static void list_foci(struct lister *lister, const struct side *side, bool is_new)
{
	vec_each_ptr(focus, &side->profile.foci) {
		const struct function *function =
			focus->cost.event == side->total->event && focus->role != FOCUS_CALLEE
				? member_to_list(side, focus->func)
				: NULL;
		const struct function *other = function ? function->partner : NULL;

		/* With text on one side only, there is no diff to show. */
		if (!function || !function->lines.len || (other && !other->lines.len) ||
		    !is_first_listing(lister, function))
			continue;
		if (other)
			is_first_listing(lister, other);
		lister->focus = focus;
		list_function(lister, is_new ? other : function, is_new ? function : other);
	}
}

static void inside_costs_release(struct inside_costs *inside)
{
	table_release(&inside->keys);
	vec_release(&inside->costs);
}

struct listing listing_gather(const struct diff *diff)
{
	struct lister lister = { .old = inside_costs_of(&diff->old),
				 .new = inside_costs_of(&diff->new) };

	/* Unless both sides are focused, one of them has no costs from the focus inward. */
	if (diff->old.profile.foci.len && diff->new.profile.foci.len) {
		list_foci(&lister, &diff->new, true);
		list_foci(&lister, &diff->old, false);
	}
	inside_costs_release(&lister.old);
	inside_costs_release(&lister.new);
	numbering_release(&lister.listed);
	return lister.listing;
}

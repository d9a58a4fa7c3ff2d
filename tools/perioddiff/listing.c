#include "listing.h"

#include "common/cost/shown.h"

struct lister {
	struct listing listing;
	const struct focus *focus;
	struct table listed; /* definitions, of both sides */
};

/*
 * The costs count from the focus inward, so that a recursive call is not charged for the way there.
 * Under a focus on a line, though, inside rows begin with its callees.
 */
static enum row_kind kind_of_costs(const struct lister *lister)
{
	return lister->focus->role == FOCUS_HOLDER ? ROW_BYSPOT : ROW_INSIDE;
}

/* A row that names the line, which may be NULL. */
static struct byspot spot_of(const struct line *line)
{
	if (!line)
		return (struct byspot){ 0 };
	return line->spot ? *line->spot
			  : (struct byspot){ .file = line->file, .line = line->number };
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

	vec_add(&lister->listing,
		(struct listed_line){ row, kind_of_costs(lister), spot_of(old), spot_of(new) });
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

static bool is_first_listing(struct lister *lister, const struct function *function)
{
	return table_add(&lister->listed, KEY(function->row->func->definition));
}

static void list_foci(struct lister *lister, const struct side *side, bool is_new)
{
	vec_each_ptr(focus, &side->rows->foci) {
		const struct function *function =
			focus->role != FOCUS_CALLEE ? side_function(side, focus->func) : NULL;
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

struct listing listing_gather(const struct diff *diff)
{
	struct lister lister = { 0 };

	/* Unless both sides are focused, one of them has no costs from the focus inward. */
	if (diff->old.profile.foci.len && diff->new.profile.foci.len) {
		list_foci(&lister, &diff->new, true);
		list_foci(&lister, &diff->old, false);
	}
	return lister.listing;
}

/*
 * Without --top or --function, a function is wanted as soon as one of its addresses is in a stack.
 * So objdump works on those while earlier stages add up the costs. Declared in listing.h.
 */
#include "listing.h"

void listing_work_early(void *context, int fd)
{
	struct listing *listing = context;

	/* symbatch names the functions once every address and binary has passed. */
	if (listing->profile.funcs.len && !listing->early.len && !listing->functions.len &&
	    !listing->top) {
		listing_choose_early(listing);
		dumps_start_excerpts(listing, &listing->early);
	}
	crew_serve_until_readable(&listing->crew, fd);
}

static uint64_t all_bytes(const struct units *units)
{
	uint64_t bytes = 0;

	vec_each(unit, units)
		bytes += unit_bytes(unit);
	return bytes;
}

static void take_code(struct unit *unit, const struct unit *early)
{
	unit->was_excerpted = early->was_excerpted;
	vec_each(piece, &unit->pieces) {
		const struct piece *same = unit_piece_at(early, piece->symbol.start);

		if (same && same->symbol.start == piece->symbol.start &&
		    same->symbol.size == piece->symbol.size)
			piece->code = same->code;
	}
}

void listing_take_early(struct listing *listing)
{
	/* Where a selection has left little, it is faster to begin again. */
	if (all_bytes(&listing->units) < all_bytes(&listing->early) / 2) {
		crew_release(&listing->crew);
		dumps_finish(listing);
		return;
	}
	dumps_finish(listing);
	for (size_t i = 0; i < listing->early.len; i++)
		take_code(&listing->units.at[i], &listing->early.at[i]);
}

#include "own_pairs.h"

#include "common/cost/shown.h"

/* What one side knows of a line of source. */
struct place {
	const char *file;
	uint64_t number;
	const struct byline *row;
	const struct function *holder;
	uint64_t held;           /* the holder's cost on the line */
	const struct line *line; /* in one of the functions that have it */
	struct place *moved;     /* the same text in another function of the other side */
	uint32_t pair;           /* index + 1 */
};

NAMED_GROUPS(places, struct place);

static struct place *place_find(const struct places *places, const char *file, uint64_t number)
{
	return group_find(places, KEY(file, number));
}

static void find_holders(struct places *places, const struct side *side)
{
	vec_each_ptr(spot, &side->rows->byspot) {
		struct place *place = place_find(places, spot->file, spot->line);
		const struct function *function = side_function(side, spot->func);

		if (place && place->file && function &&
		    (!place->holder || spot->cost.total.period > place->held)) {
			place->holder = function;
			place->held = spot->cost.total.period;
		}
	}
}

/* A lambda's lines are also those of the function around it, which may be the one that paired. */
static int trust_in(const struct line *line)
{
	return !line                           ? 0
	       : line->pairing == PAIRING_SAME ? 4
	       : line->partner                 ? 3
	       : line->pairing                 ? 2
					       : 1;
}

static void find_lines(struct places *places, const struct function *function,
		       const struct lines *lines)
{
	vec_each(line, lines) {
		struct place *place =
			line->file ? place_find(places, line->file, line->number) : NULL;

		if (place && trust_in(line) + (function == place->holder) > trust_in(place->line))
			place->line = line;
	}
}

static struct places places_of(const struct side *side)
{
	struct places places = { 0 };

	vec_each_ptr(row, &side->rows->byown)
		group_of(&places, KEY(row->file, row->line), row->file, row->line)->row = row;
	find_holders(&places, side);
	vec_each(function, &side->functions) {
		find_lines(&places, function, &function->lines);
		find_lines(&places, function, &function->bare);
	}
	return places;
}

struct sightings {
	struct place *place[2];
	size_t count[2];
};

/*
 * Finds the lines that moved: a text that one function lost and another gained. At least one of the
 * two lines must be known to be edited, added or removed.
 */
static void find_moved(struct places *const sides[2])
{
	GROUPS(struct sightings) texts = { 0 };

	for (size_t side = 0; side < 2; side++) {
		vec_each(place, sides[side]) {
			struct sightings *text;

			if (!place->line || !place->line->editable ||
			    place->line->pairing == PAIRING_SAME)
				continue;
			text = group_of(&texts, KEY(place->line->text), { 0 });
			text->place[side] = place;
			text->count[side]++;
		}
	}
	vec_each(text, &texts) {
		if (text->count[0] != 1 || text->count[1] != 1 ||
		    (!text->place[0]->line->pairing && !text->place[1]->line->pairing))
			continue;
		text->place[0]->moved = text->place[1];
		text->place[1]->moved = text->place[0];
	}
	groups_release(&texts);
}

/* What a line is on the other side. */
struct counterpart {
	const struct line *line;
	struct place *place; /* NULL if it has no cost there */
	enum pairing pairing;
};

static struct counterpart counterpart_of(const struct place *place, bool is_new,
					 const struct places *others)
{
	const struct line *partner = place->line ? place->line->partner : NULL;
	struct place *other = partner ? place_find(others, partner->file, partner->number) : NULL;
	enum pairing pairing = place->line ? place->line->pairing : PAIRING_NONE;

	if (!place->file)
		return (struct counterpart){ NULL, place_find(others, NULL, NONE) };
	if (place->moved)
		return (struct counterpart){ place->moved->line, place->moved, PAIRING_SAME };
	if (!other || (!other->pair && !other->moved))
		return (struct counterpart){ partner, other, pairing };
	/* Its partner in the function belongs to another line. */
	return (struct counterpart){ .pairing = pairing != PAIRING_EDITED ? PAIRING_NONE
						: is_new                  ? PAIRING_ADDED
									  : PAIRING_REMOVED };
}

static void add_pair(struct own_pairs *pairs, struct place *place, bool is_new,
		     const struct places *others)
{
	const struct counterpart other = counterpart_of(place, is_new, others);
	const struct line *old = is_new ? other.line : place->line,
			  *new = is_new ? place->line : other.line;
	const struct byline *other_row = other.place ? other.place->row : NULL;
	uint64_t other_number = other.line ? other.line->number : NONE;

	vec_add(pairs, (struct own_pair){
			       .old = is_new ? other_row : place->row,
			       .new = is_new ? place->row : other_row,
			       .pairing = other.pairing,
			       .file = new ? new->file : place->file,
			       .text = new   ? new->text
				       : old ? old->text
					     : NULL,
			       .old_text = old &&other.pairing == PAIRING_EDITED ? old->text : NULL,
			       .old_line = is_new ? other_number : place->number,
			       .new_line = is_new ? place->number : other_number,
			       .holder = !place->holder ? NULL
					 : !is_new &&new && place->holder->partner
						 ? place->holder->partner->row
						 : place->holder->row,
		       });
	place->pair = (uint32_t)pairs->len;
	if (other.place)
		other.place->pair = place->pair;
}

/* By own pair and callee: where the call is among those of the pair. */
NAMED_GROUPS(call_index, size_t);

static struct call_pair *call_of(struct call_index *index, struct own_pair *pair,
				 const char *callee)
{
	size_t place = *group_of(index, KEY(pair, callee), pair->calls.len);

	if (place == pair->calls.len)
		vec_add(&pair->calls, (struct call_pair){ callee });
	return &pair->calls.at[place];
}

static void add_calls(struct own_pairs *pairs, struct call_index *index, const struct side *side,
		      const struct places *places, bool is_new)
{
	vec_each_ptr(via, &side->rows->byvia) {
		const struct place *place = place_find(places, via->file, via->line);
		/* Samples with no own line go by where they end up, as in the report. */
		const struct func *callee = via->file ? via->callee : via->end;
		struct call_pair *call;

		if (!place || !callee)
			continue;
		call = call_of(index, &pairs->at[place->pair - 1], shown_name(callee));
		vec_add(is_new ? &call->new : &call->old, via);
	}
}

struct own_pairs own_pairs_gather(const struct diff *diff)
{
	struct places old = places_of(&diff->old), new = places_of(&diff->new);
	struct call_index index = { 0 };
	struct own_pairs pairs = { 0 };

	find_moved((struct places *const[]){ &old, &new });
	vec_each(place, &new)
		add_pair(&pairs, place, true, &old);
	vec_each(place, &old)
		if (!place->pair)
			add_pair(&pairs, place, false, &new);
	add_calls(&pairs, &index, &diff->new, &new, true);
	add_calls(&pairs, &index, &diff->old, &old, false);
	groups_release(&index);
	groups_release(&old);
	groups_release(&new);
	return pairs;
}

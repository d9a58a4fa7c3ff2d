#include "own_pairs.h"

#include "common/cost/shown.h"

/* What one side knows of a line of source. */
struct place {
	const char *file;
	uint64_t number;
	const struct byline *row;
	const struct function *holder;
	uint64_t held;           /* the holder's cost on the line */
	const struct line *line; /* its text, in the holder if that has any */
	uint32_t pair;           /* index + 1 */
};

struct places {
	struct table keys;
	VEC(struct place) all;
};

static struct place *place_find(const struct places *places, const char *file, uint64_t number)
{
	const uint64_t key[] = { pointer_key(file), number };
	uint32_t index = table_find(&places->keys, key, sizeof(key));

	return index == NO_INDEX ? NULL : &places->all.at[index];
}

static struct place *place_add(struct places *places, const char *file, uint64_t number)
{
	const uint64_t key[] = { pointer_key(file), number };
	uint32_t index = table_intern(&places->keys, key, sizeof(key));

	if (index == places->all.len)
		vec_add(&places->all, (struct place){ file, number });
	return &places->all.at[index];
}

static void find_holders(struct places *places, const struct side *side)
{
	vec_each_ptr(spot, &side->profile.byspot) {
		struct place *place = place_find(places, spot->file, spot->line);
		const struct function *function = side_function(side, spot->func);

		if (spot->cost.event == side->total->event && place && place->file && function &&
		    (!place->holder || spot->cost.total.period > place->held)) {
			place->holder = function;
			place->held = spot->cost.total.period;
		}
	}
}

/* A lambda's lines are also those of the function around it, which may be the one that paired. */
static void find_texts(struct places *places, const struct side *side)
{
	vec_each(function, &side->functions) {
		vec_each(line, &function->lines) {
			struct place *place = place_find(places, line->file, line->number);

			if (place && (!place->line || (line->partner && !place->line->partner) ||
				      (line->partner && function == place->holder)))
				place->line = line;
		}
	}
}

static struct places places_of(const struct side *side)
{
	struct places places = { 0 };

	vec_each_ptr(row, &side->profile.byown)
		if (row->cost.event == side->total->event)
			place_add(&places, row->file, row->line)->row = row;
	find_holders(&places, side);
	find_texts(&places, side);
	return places;
}

/* Where the other side has this line: by its text, or else as far into the same function. */
static bool counterpart(const struct place *place, const char **file, uint64_t *number)
{
	const struct function *other = place->holder ? place->holder->partner : NULL;

	*file = place->file;
	*number = place->number;
	if (place->line && place->line->partner) {
		*file = place->line->partner->file;
		*number = place->line->partner->number;
		return true;
	}
	if (!other)
		return !place->file;
	if (place->line && other->lines.len)
		return false;
	if (place->file == place->holder->row->file && other->row->file) {
		*file = other->row->file;
		if (place->number != NONE && place->number >= place->holder->row->line &&
		    other->row->line != NONE)
			*number = place->number - place->holder->row->line + other->row->line;
	}
	return true;
}

static enum pairing pairing_of(const struct place *place, bool is_new)
{
	const struct function *other = place->holder ? place->holder->partner : NULL;

	if (place->line && place->line->partner)
		return place->line->edited ? PAIRING_EDITED : PAIRING_SAME;
	if (!place->line || !other || !other->lines.len)
		return PAIRING_NONE;
	return is_new ? PAIRING_ADDED : PAIRING_REMOVED;
}

static void add_pair(struct own_pairs *pairs, struct place *place, bool is_new,
		     const struct places *others)
{
	const struct line *line = place->line, *partner = line ? line->partner : NULL;
	struct own_pair pair = { .pairing = pairing_of(place, is_new) };
	const char *file;
	uint64_t number;
	bool has_other = counterpart(place, &file, &number);
	struct place *other = has_other ? place_find(others, file, number) : NULL;

	/* Lines that pair by text go first, and a guess must not take what is theirs. */
	if (other && (other->pair || (!partner && other->line && other->line->partner))) {
		other = NULL;
		has_other = false;
	}
	pair.old = is_new ? (other ? other->row : NULL) : place->row;
	pair.new = is_new ? place->row : NULL;
	pair.old_line = !is_new ? place->number : has_other ? number : NONE;
	pair.new_line = is_new ? place->number : has_other ? number : NONE;
	pair.file = is_new || !has_other ? place->file : file;
	pair.text = !is_new && partner ? partner->text : line ? line->text : NULL;
	if (pair.pairing == PAIRING_EDITED)
		pair.old_text = is_new ? partner->text : line->text;
	pair.holder = place->holder ? place->holder->row : NULL;
	vec_add(pairs, pair);
	place->pair = (uint32_t)pairs->len;
	if (other)
		other->pair = place->pair;
}

struct call_index {
	struct table keys;
	VEC(size_t) places; /* by key: where the call is among those of its pair */
};

static struct call_pair *call_of(struct call_index *index, struct own_pair *pair,
				 const char *callee)
{
	const uint64_t key[] = { pointer_key(pair), pointer_key(callee) };
	uint32_t known = table_intern(&index->keys, key, sizeof(key));

	if (known == index->places.len) {
		vec_add(&index->places, pair->calls.len);
		vec_add(&pair->calls, (struct call_pair){ callee });
	}
	return &pair->calls.at[index->places.at[known]];
}

static void add_calls(struct own_pairs *pairs, struct call_index *index, const struct side *side,
		      const struct places *places, bool is_new)
{
	vec_each_ptr(via, &side->profile.byvia) {
		const struct place *place = place_find(places, via->file, via->line);
		/* Samples with no own line go by where they end up, as in the report. */
		const struct func *callee = via->file ? via->callee : via->end;
		struct call_pair *call;

		if (via->cost.event != side->total->event || !place || !callee)
			continue;
		call = call_of(index, &pairs->at[place->pair - 1], shown_name(callee));
		vec_add(is_new ? &call->new : &call->old, via);
	}
}

static void places_release(struct places *places)
{
	table_release(&places->keys);
	vec_release(&places->all);
}

struct own_pairs own_pairs_gather(const struct diff *diff)
{
	struct places old = places_of(&diff->old), new = places_of(&diff->new);
	struct call_index index = { 0 };
	struct own_pairs pairs = { 0 };

	vec_each(place, &new.all)
		add_pair(&pairs, place, true, &old);
	vec_each(place, &old.all)
		if (!place->pair)
			add_pair(&pairs, place, false, &new);
	add_calls(&pairs, &index, &diff->new, &new, true);
	add_calls(&pairs, &index, &diff->old, &old, false);
	table_release(&index.keys);
	vec_release(&index.places);
	places_release(&old);
	places_release(&new);
	return pairs;
}

void own_pairs_release(struct own_pairs *pairs)
{
	vec_each(pair, pairs) {
		vec_each(call, &pair->calls) {
			vec_release(&call->old);
			vec_release(&call->new);
		}
		vec_release(&pair->calls);
	}
	vec_release(pairs);
}

/* Pairs the lines of two versions of a function by their text. Declared in diff.h. */
#include "common/io/path.h"
#include "diff.h"

/* The exact method needs a table of this many cells at most; larger ranges are split first. */
enum { CELLS_MAX = 1 << 20, EDITS_COMPARED_MAX = 1 << 12 };

struct range {
	struct line *at;
	size_t len;
};

static void pair(struct line *old, struct line *new)
{
	old->partner = new;
	new->partner = old;
	old->pairing = new->pairing = !old->text || !new->text ? PAIRING_NONE
				      : old->text == new->text ? PAIRING_SAME
							       : PAIRING_EDITED;
}

/* The longest common subsequence. */
static void pair_exactly(struct range old, struct range new)
{
	size_t width = new.len + 1;
	uint16_t *longest = allocate((old.len + 1) * width, sizeof(*longest));

	for (size_t i = old.len; i--;)
		for (size_t j = new.len; j--;)
			longest[i * width + j] = old.at[i].text == new.at[j].text
							 ? longest[(i + 1) * width + j + 1] + 1
							 : MAX(longest[(i + 1) * width + j],
							       longest[i * width + j + 1]);
	for (size_t i = 0, j = 0; i < old.len && j < new.len;) {
		if (old.at[i].text == new.at[j].text)
			pair(&old.at[i++], &new.at[j++]);
		else if (longest[(i + 1) * width + j] >= longest[i * width + j + 1])
			i++;
		else
			j++;
	}
	dispose(longest);
}

struct sightings {
	struct line *line[2];
	size_t count[2];
};

NAMED_VEC(sighting_list, struct sightings);

/* The texts of the unpaired lines that occur once on each side, in the old side's order. */
static struct sighting_list unique_texts(struct range old, struct range new)
{
	const struct range sides[] = { old, new };
	GROUPS(struct sightings) texts = { 0 };
	struct sighting_list unique = { 0 };

	for (size_t side = 0; side < 2; side++) {
		vec_each(line, &sides[side]) {
			struct sightings *text;

			if (line->partner)
				continue;
			text = group_of(&texts, KEY(line->text), { 0 });
			text->line[side] = line;
			text->count[side]++;
		}
	}
	vec_each(text, &texts)
		if (text->count[0] == 1 && text->count[1] == 1)
			vec_add(&unique, *text);
	groups_release(&texts);
	return unique;
}

static void pair_same(struct range old, struct range new);

/* Splits at the middle one of the texts that occur once on each side. */
static void pair_around_anchor(struct range old, struct range new)
{
	struct sighting_list list = unique_texts(old, new);
	struct sightings anchor;

	if (!list.len)
		return;
	anchor = list.at[list.len / 2];
	vec_release(&list);
	pair_same((struct range){ old.at, (size_t)(anchor.line[0] - old.at) },
		  (struct range){ new.at, (size_t)(anchor.line[1] - new.at) });
	pair(anchor.line[0], anchor.line[1]);
	pair_same((struct range){ anchor.line[0] + 1,
				  (size_t)(old.at + old.len - anchor.line[0] - 1) },
		  (struct range){ anchor.line[1] + 1,
				  (size_t)(new.at + new.len - anchor.line[1] - 1) });
}

static void pair_same(struct range old, struct range new)
{
	for (; MIN(old.len, new.len) && old.at->text == new.at->text; old.len--, new.len--)
		pair(old.at++, new.at++);
	for (; MIN(old.len, new.len) && old.at[old.len - 1].text == new.at[new.len - 1].text;
	     old.len--, new.len--)
		pair(&old.at[old.len - 1], &new.at[new.len - 1]);
	if (old.len && new.len)
		(old.len * new.len <= CELLS_MAX ? pair_exactly : pair_around_anchor)(old, new);
}

/* From 0 to 1: how much of the two texts is a common start or end. */
static double likeness(struct str a, struct str b)
{
	size_t shorter = MIN(a.len, b.len), head = 0, tail = 0;

	while (head < shorter && a.at[head] == b.at[head])
		head++;
	while (head + tail < shorter && a.at[a.len - 1 - tail] == b.at[b.len - 1 - tail])
		tail++;
	return shorter ? (double)(head + tail) / (double)shorter : 0;
}

static bool is_open(const struct line *line)
{
	return !line->partner && line->editable;
}

static bool pair_most_alike(struct range old, struct range new)
{
	struct line *best[2] = { NULL, NULL };
	double most = 0.5;

	for (struct line *a = old.at; a < old.at + old.len; a++) {
		for (struct line *b = new.at; b < new.at + new.len &&is_open(a); b++) {
			double alike = !is_open(b)
					       ? 0
					       : likeness(text_bytes(a->text), text_bytes(b->text));

			if (alike > most) {
				most = alike;
				best[0] = a;
				best[1] = b;
			}
		}
	}
	if (best[0])
		pair(best[0], best[1]);
	return best[0];
}

static size_t unpaired(struct range range, bool costly, struct line **last)
{
	size_t count = 0;

	for (struct line *line = range.at; line < range.at + range.len; line++) {
		if (is_open(line) && (!costly || line->spot)) {
			*last = line;
			count++;
		}
	}
	return count;
}

/*
 * Pairs the edited lines between two unchanged ones. Lines with similar text pair first. The rest
 * pair in order if both sides have as many, or else only if each side has just one with a cost.
 */
static void pair_edited(struct range old, struct range new)
{
	struct line *a = NULL, *b = NULL;

	while (old.len * new.len <= EDITS_COMPARED_MAX && pair_most_alike(old, new))
		continue;
	if (unpaired(old, false, &a) == unpaired(new, false, &b))
		while (old.len * new.len <= EDITS_COMPARED_MAX && unpaired(old, false, &a) &&
		       unpaired(new, false, &b))
			pair(a, b);
	else if (unpaired(old, true, &a) == 1 && unpaired(new, true, &b) == 1)
		pair(a, b);
}

static void pair_by_text(struct lines *old, struct lines *new)
{
	const struct range all_old = { old->at, old->len }, all_new = { new->at, new->len };
	VEC(struct sightings) neighbours = { 0 };
	struct line *from[2] = { old->at, new->at };
	struct sighting_list moved;

	pair_same(all_old, all_new);
	vec_each(line, old)
		if (line->partner)
			vec_add(&neighbours, (struct sightings){ { line, line->partner } });
	vec_add(&neighbours, (struct sightings){ { old->at + old->len, new->at + new->len } });
	moved = unique_texts(all_old, all_new);
	vec_each(text, &moved)
		pair(text->line[0], text->line[1]);
	vec_each(next, &neighbours) {
		pair_edited((struct range){ from[0], (size_t)(next->line[0] - from[0]) },
			    (struct range){ from[1], (size_t)(next->line[1] - from[1]) });
		from[0] = next->line[0] + 1;
		from[1] = next->line[1] + 1;
	}
	vec_release(&moved);
	vec_release(&neighbours);
}

/* Where a line is, in a form that survives a move of its function or its file. */
struct place_key {
	const char *file; /* NULL for the function's own, where the number counts from its start */
	uint64_t number;
};

static struct place_key place_of(const struct function *function, const struct line *line)
{
	const struct byfunc *row = function->row;

	if (line->number != NONE && line->file == row->file && row->line != NONE)
		return (struct place_key){ NULL, line->number - row->line };
	return (struct place_key){ path_file_name(text_or(line->file, "")), line->number };
}

/* Where a side has no text to go by, lines pair that are as far into the function. */
static void pair_by_place(const struct function *old, const struct lines *old_lines,
			  const struct function *new, const struct lines *new_lines)
{
	GROUPS(struct line *) open = { 0 };

	if (!old_lines->len || !new_lines->len)
		return;
	vec_each(line, old_lines) {
		const struct place_key key = place_of(old, line);

		if (!line->partner)
			group_of(&open, KEY(key.file, key.number), line);
	}
	vec_each(line, new_lines) {
		const struct place_key key = place_of(new, line);
		struct line **other = group_find(&open, KEY(key.file, key.number));

		if (!line->partner && other && !(*other)->partner)
			pair(*other, line);
	}
	groups_release(&open);
}

/*
 * A line is only known to be gone, or new, where the other side's text reaches. How far that is can
 * depend on what was sampled.
 */
static void mark_unpaired(const struct lines *lines, const struct lines *others, enum pairing as)
{
	const struct line *first = NULL, *last = NULL;

	vec_each(other, others) {
		first = first || !other->editable ? first : other;
		last = other->editable ? other : last;
	}
	if (!first || !last)
		return;
	vec_each(line, lines)
		if (is_open(line) && !(first->pairing == PAIRING_SAME && line < first->partner) &&
		    !(last->pairing == PAIRING_SAME && line > last->partner))
			line->pairing = as;
}

void align_lines(struct function *old, struct function *new)
{
	if (old->lines.len && new->lines.len)
		pair_by_text(&old->lines, &new->lines);
	pair_by_place(old, &old->bare, new, &new->bare);
	pair_by_place(old, &old->bare, new, &new->lines);
	pair_by_place(old, &old->lines, new, &new->bare);
	mark_unpaired(&old->lines, &new->lines, PAIRING_REMOVED);
	mark_unpaired(&new->lines, &old->lines, PAIRING_ADDED);
}

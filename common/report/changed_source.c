#include "common/report/changed_source.h"

#include "common/report/units.h"

enum { SHORT_ROWS_MAX = 60, CONTEXT_ROWS = 3 };

static const struct change_words blank = { VERDICT_NOISE, "", "", "", "", "", "", "" };

static struct change_words words_of(const struct diffall *all, const struct change *change)
{
	struct change_words costs = change_in_words(all, change);
	struct change_words words = change->change ? costs : blank;

	words.before = amount_any(change->old) ? costs.before : "";
	words.after = amount_any(change->new) ? costs.after : "";
	return words;
}

static void add_rows(struct changed_source *source, const struct diffall *all,
		     const struct diffsrc *line)
{
	struct source_row row = { words_of(all, &line->change), " ", line->old_line, line->new_line,
				  line->text };

	if (line->pairing == PAIRING_EDITED) {
		struct source_row old = { blank, "-", line->old_line, NONE, line->old_text };

		old.change.before = row.change.before;
		vec_add(&source->rows, old);
		row.change.before = "";
		row.old_line = NONE;
	}
	if (line->pairing == PAIRING_EDITED || line->pairing == PAIRING_ADDED)
		row.mark = "+";
	else if (line->pairing == PAIRING_REMOVED)
		row.mark = "-";
	vec_add(&source->rows, row);
}

/* Overloads share a name. A removed line may name the old side's file, in another folder. */
static bool continues(const struct diffsrc *previous, const struct diffsrc *line)
{
	return line->function == previous->function &&
	       (line->new_line == NONE || previous->new_line == NONE ||
		(line->file == previous->file && line->new_line == previous->new_line + 1));
}

static bool is_quiet(const struct source_row *row)
{
	return *row->mark == ' ' && !*row->change.before && !*row->change.after;
}

static void fold(struct changed_source *source)
{
	struct changed_source kept = { source->function, source->file };
	const struct source_row *rows = source->rows.at;

	for (size_t at = 0, quiet_end = 0; at < source->rows.len; at++) {
		size_t start = at;

		vec_add(&kept.rows, rows[at]);
		if (at < quiet_end || !is_quiet(&rows[at]))
			continue;
		for (quiet_end = at; quiet_end < source->rows.len && is_quiet(&rows[quiet_end]);)
			quiet_end++;
		if (quiet_end - start <= 2 * CONTEXT_ROWS + 1)
			continue;
		while (++at < start + CONTEXT_ROWS)
			vec_add(&kept.rows, rows[at]);
		vec_add(&kept.rows, (struct source_row){
					    blank, " ", NONE, NONE, NULL,
					    intern_printf("%s without samples or edits",
							  units_count(quiet_end - CONTEXT_ROWS - at,
								      "line")) });
		at = quiet_end - CONTEXT_ROWS - 1;
	}
	vec_release(&source->rows);
	*source = kept;
}

struct changed_sources changed_sources_gather(const struct profile *profile,
					      const struct diffall *all, bool whole)
{
	struct changed_sources sources = { 0 };
	const struct diffsrc *previous = NULL; /* if it can be, a line of the new side */

	vec_each_ptr(line, &profile->diffsrc) {
		if (line->change.event != all->change.event)
			continue;
		if (!previous || !continues(previous, line))
			vec_add(&sources, (struct changed_source){ line->function, line->file });
		add_rows(vec_last(&sources), all, line);
		if (!previous || line->new_line != NONE || previous->function != line->function)
			previous = line;
	}
	vec_each(source, &sources)
		if (!whole && source->rows.len > SHORT_ROWS_MAX)
			fold(source);
	return sources;
}

void changed_sources_release(struct changed_sources *sources)
{
	vec_each(source, sources)
		vec_release(&source->rows);
	vec_release(sources);
}

/* --format report: an array of objects for each kind of row. */
#include <inttypes.h>

#include "common/report/verdict.h"
#include "formats.h"

enum { REPORT_VERSION = 1 };

static void write_frames(struct json *json, const struct profile *profile, const char *key,
			 uint32_t leaf)
{
	json_open(json, key, '[');
	stack_each(node, &profile->tree, leaf)
		json_number(json, NULL, profile->addrs.at[node->addr]->key.id);
	json_close(json, ']');
}

static void write_column(struct json *json, const struct profile *profile,
			 const struct column *column, const void *member)
{
	const uint64_t *number = member;
	const struct key *target;
	const char *word;

	switch (column->type) {
	case COLUMN_NAME:
		json_name(json, column->name, *(const char *const *)member);
		break;
	case COLUMN_NUMBER:
	case COLUMN_HEX:
	case COLUMN_ID:
		if (column->optional && *number == NONE)
			json_text(json, column->name, NULL);
		else
			(column->type == COLUMN_HEX ? json_hex : json_number)(json, column->name,
									      *number);
		break;
	case COLUMN_SIGNED:
		json_raw(json, column->name, "%" PRId64, *(const int64_t *)member);
		break;
	case COLUMN_WORD:
		word = word_text(column->words, *(const unsigned *)member);
		json_text(json, column->name, text_is(word, "-") ? NULL : word);
		break;
	case COLUMN_REF:
		memcpy(&target, member, sizeof(void *));
		json_optional(json, column->name, target ? target->id : NONE);
		break;
	case COLUMN_EVENT:
		json_name(json, column->name, (*(const struct event *const *)member)->name);
		break;
	case COLUMN_FRAMES:
		write_frames(json, profile, column->name, *(const uint32_t *)member);
		break;
	}
}

static void write_verdicts(struct json *json, const struct profile *profile)
{
	json_open(json, "verdict", '[');
	vec_each_ptr(all, &profile->diffall) {
		json_open(json, NULL, '{');
		json_name(json, "event", all->change.event->name);
		json_text(json, "sentence", verdict_sentence(profile, all));
		json_text(json, "caveat", verdict_caveat(all));
		json_close(json, '}');
	}
	json_close(json, ']');
}

void write_rows(struct json *json, const struct profile *profile)
{
	json_open(json, NULL, '{');
	json_number(json, "version", REPORT_VERSION);
	if (profile->diffall.len)
		write_verdicts(json, profile);
	write_coverage(json, profile);
	write_loops(json, profile);
	for (enum row_kind kind = 0; kind < ROW_KINDS; kind++) {
		const struct schema *schema = &schemas[kind];

		if (kind == ROW_SAMPLE)
			continue;
		json_break(json);
		json_open(json, schema->name, '[');
		vec_each(record, &profile->rows[kind]) {
			json_open_row(json);
			for (const struct column *column = schema->columns;
			     column < schema->columns + schema->count; column++)
				write_column(json, profile, column,
					     (const char *)*record + column->offset);
			json_close(json, '}');
		}
		json_close(json, ']');
	}
	json_close(json, '}');
}

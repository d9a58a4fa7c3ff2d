/* The rows of a diff. Declared in parts.h. */
#include <inttypes.h>

#include "common/report/changed_source.h"
#include "common/report/phrases.h"
#include "common/report/verdict.h"
#include "parts.h"

static void write_words(struct json *json, const struct change_words *change)
{
	json_text(json, "word", change->word);
	json_text(json, "share", change->share);
	json_text(json, "margin", change->margin);
	json_text(json, "amount", change->amount);
	json_text(json, "before", change->before);
	json_text(json, "after", change->after);
	json_text(json, "adjusted", change->adjusted);
}

static void write_row(struct json *json, const struct changed_row *row)
{
	write_words(json, &row->change);
	json_text(json, "label", row->label);
	json_text(json, "name", text_or(row->function, ""));
	json_text(json, "file", text_or(row->file, text_or(row->binary, "")));
	json_optional(json, "line", row->line);
	json_text(json, "remark", row->remark);
	json_name(json, "text", row->text);
	json_name(json, "oldText", row->old_text);
	json_text(json, "withCalls", row->with_calls);
	json_open(json, "calls", '[');
	vec_each(call, &row->calls) {
		json_open(json, NULL, '{');
		write_words(json, &call->change);
		json_text(json, "name", call->name);
		json_text(json, "remark", call->remark);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void write_table(struct json *json, const char *key, const struct change_table *table)
{
	json_open(json, key, '{');
	json_text(json, "title", table->title);
	json_open(json, "rows", '[');
	vec_each(row, &table->rows) {
		json_break(json);
		json_open(json, NULL, '{');
		write_row(json, row);
		json_close(json, '}');
	}
	json_close(json, ']');
	json_close(json, '}');
}

/* Every row of a kind, with the figures by which the page sorts. */
static void write_deltas(struct data *data, const char *key, const struct diffall *all,
			 enum row_kind kind)
{
	struct json *json = &data->json;

	json_open(json, key, '[');
	vec_each(record, &data->profile->rows[kind]) {
		const struct delta *delta = *record;
		struct changed_row row;

		if (delta->change.event != all->change.event)
			continue;
		row = changed_row_of(all, delta);
		json_break(json);
		json_open(json, NULL, '{');
		write_row(json, &row);
		json_raw(json, "change", "%" PRId64, delta->change.change);
		json_number(json, "old", delta->change.old.period);
		json_number(json, "new", delta->change.new.period);
		json_raw(json, "totalChange", "%" PRId64, delta->total_change);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void write_source_row(struct json *json, const struct source_row *row)
{
	json_break(json);
	json_open(json, NULL, '{');
	write_words(json, &row->change);
	json_text(json, "mark", row->mark);
	json_optional(json, "oldLine", row->old_line);
	json_optional(json, "newLine", row->new_line);
	json_bytes(json, "text", text_bytes(row->text));
	json_close(json, '}');
}

static void write_sources(struct json *json, const struct profile *profile,
			  const struct diffall *all)
{
	struct changed_sources sources = changed_sources_gather(profile, all, true);

	json_open(json, "sources", '[');
	vec_each(source, &sources) {
		json_open(json, NULL, '{');
		json_name(json, "name", source->function);
		json_name(json, "file", source->file);
		json_open(json, "rows", '[');
		vec_each(row, &source->rows)
			write_source_row(json, row);
		json_close(json, ']');
		json_close(json, '}');
	}
	json_close(json, ']');
	changed_sources_release(&sources);
}

static void write_event(struct data *data, const struct diffall *all)
{
	const struct profile *profile = data->profile;
	struct changes changes = changes_gather(profile, all, 0);
	struct json *json = &data->json;

	json_open(json, NULL, '{');
	json_name(json, "event", all->change.event->name);
	json_text(json, "verdict", verdict_sentence(profile, all));
	json_text(json, "caveat", verdict_caveat(profile, all));
	json_text(json, "basis", basis_phrase(all->by));
	json_text(json, "whole", changes_whole_name(profile, all));
	write_sources(json, profile, all);
	write_table(json, "lines", &changes.lines);
	write_table(json, "functions", &changes.functions);
	write_deltas(data, "ownLines", all, ROW_DIFFOWN);
	write_deltas(data, "allLines", all, ROW_DIFFLINE);
	write_deltas(data, "allFunctions", all, ROW_DIFFFUNC);
	json_close(json, '}');
	changes_release(&changes);
}

void diff_write(struct data *data)
{
	struct json *json = &data->json;

	json_open(json, "totals", '[');
	vec_each_ptr(all, &data->profile->diffall)
		write_event(data, all);
	json_close(json, ']');
	preamble_write(data);
}

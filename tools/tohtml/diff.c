/* A diff, as the views that the other reports show. Declared in parts.h. */
#include "common/report/verdict.h"
#include "common/view/changes.h"
#include "common/view/source.h"
#include "parts.h"

static void write_view(struct json *json, const struct view *view)
{
	json_open(json, NULL, '{');
	json_name(json, "title", view->title);
	json_name(json, "remark", view->remark);
	json_open(json, "columns", '[');
	for (const struct view_column *column = view->columns; column->type; column++) {
		json_open(json, NULL, '{');
		json_text(json, "title", column->title);
		json_number(json, "isFigure", is_figure(column->type));
		json_close(json, '}');
	}
	json_close(json, ']');
	json_open(json, "rows", '[');
	vec_each(row, &view->rows) {
		json_break(json);
		json_open(json, NULL, '{');
		json_number(json, "isEntry", row->role == ROLE_ENTRY);
		json_name(json, "file", row->topic.file);
		json_name(json, "words", view_phrase(view, row, intern_text, intern_text));
		json_open(json, "cells", '[');
		for (size_t i = 0; row->cells && view->columns[i].type; i++) {
			json_open(json, NULL, '[');
			json_name(json, NULL, cell_text(row, i));
			json_number(json, NULL, row->cells[i].tone);
			json_raw(json, NULL, "%.9g", row->cells[i].percent);
			json_close(json, ']');
		}
		json_close(json, ']');
		json_close(json, '}');
	}
	json_close(json, ']');
	json_close(json, '}');
}

static void write_document(struct json *json, const char *key, const struct document *document)
{
	json_open(json, key, '[');
	vec_each_ptr(view, &document->views)
		write_view(json, view);
	json_close(json, ']');
}

static void write_event(struct json *json, const struct report *report, const struct diffall *all)
{
	static const enum row_kind kinds[] = { ROW_DIFFOWN, ROW_DIFFFUNC, ROW_DIFFLINE };
	struct document chosen = { 0 }, every = { 0 };

	view_changed_source(&chosen, report, all);
	view_changes(&chosen, report, all, changed_lines_kind(report, all));
	view_changes(&chosen, report, all, ROW_DIFFFUNC);
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		view_every_change(&every, report, all, kinds[i]);
	json_open(json, NULL, '{');
	json_name(json, "event", all->change.event->name);
	json_text(json, "verdict", verdict_sentence(report->profile, all));
	json_text(json, "caveat", verdict_caveat(all));
	json_text(json, "basis", basis_phrase(all->by));
	write_document(json, "views", &chosen);
	write_document(json, "every", &every);
	json_close(json, '}');
}

void diff_write(struct data *data)
{
	struct report report = { data->profile, .whole = true };

	report_index(&report);
	json_open(&data->json, "totals", '[');
	vec_each_ptr(all, &data->profile->diffall)
		write_event(&data->json, &report, all);
	json_close(&data->json, ']');
	preamble_write(data);
}

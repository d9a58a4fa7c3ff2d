/* A diff, as the views that the other reports show. Declared in parts.h. */
#include "common/report/verdict.h"
#include "common/view/changes.h"
#include "common/view/source.h"
#include "parts.h"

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
	json_text(json, "basis", basis_phrase(all));
	document_write(json, "views", &chosen);
	document_write(json, "every", &every);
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

/* The summary: costs by DSO, file, function and line. Declared in files.h. */
#include <inttypes.h>

#include "common/base/group.h"
#include "common/report/notes.h"
#include "files.h"

/* A row of the summary. Rows sort by section, then by function, then by line. */
struct entry {
	uint64_t section_total, section_order, total, order, line;
	const char *section, *label;
	const struct cost *cost;
};

struct summary {
	const struct files *files;
	const struct total *total;
	struct buf *to;
	struct numbering file_order; /* as first seen */
	VEC(uint64_t) file_totals, function_totals;
	struct strings file_labels;
	VEC(struct entry) entries;
};

static void put_row(const struct summary *summary, const char *total, const char *self,
		    const char *label)
{
	int width = (int)MIN(summary->files->width, 1000);

	put_line(summary->to, intern_printf("%-*s %-*s %s", width, total, width, self, label));
}

static void put_entries(struct summary *summary, const char *heading)
{
	vec_rank(entry, &summary->entries, MOST(entry->section_total), entry->section_order,
		 MOST(entry->total), entry->order, entry->line);
	vec_each(entry, &summary->entries) {
		const struct cost *cost = entry->cost;

		if (entry == summary->entries.at ||
		    entry->section_order != entry[-1].section_order) {
			buf_char(summary->to, '\n');
			put_line(summary->to, intern_printf("=== %s ===", entry->section));
			put_row(summary, "Total", "Self", heading);
		}
		put_row(summary, figure(summary->files, summary->total, cost->total.period),
			figure(summary->files, summary->total,
			       cost->self.period + cost->inlined.period),
			entry->label);
	}
	summary->entries.len = 0;
}

static void put_dsos_and_files(struct summary *summary)
{
	const struct profile *profile = &summary->files->profile;

	vec_each_ptr(row, &profile->bydso)
		if (row->cost.event == summary->total->event)
			vec_add(&summary->entries,
				(struct entry){ 0, 0, row->cost.total.period,
						row->dso ? row->dso->key.index : NONE, 0,
						"DSO Summary", row->path, &row->cost });
	put_entries(summary, "DSO");
	vec_each_ptr(row, &profile->byfile) {
		uint32_t order = numbering_find(&summary->file_order, (uintptr_t)row->file);

		if (row->cost.event != summary->total->event || order == NO_INDEX)
			continue;
		summary->file_totals.at[order] = row->cost.total.period;
		vec_add(&summary->entries,
			(struct entry){ 0, 0, row->cost.total.period, order, 0, "File Summary",
					summary->file_labels.at[order], &row->cost });
	}
	put_entries(summary, "Source File");
}

/* A function without debug information is listed under its DSO, after the files. */
static void add_function_entry(struct summary *summary, const char *file, const struct func *func,
			       uint64_t line, const char *label, const struct cost *cost)
{
	uint32_t order = numbering_find(&summary->file_order, (uintptr_t)file);
	bool placed = order != NO_INDEX;
	const char *section =
		intern_printf("Function/Line Summary in %s",
			      placed ? summary->file_labels.at[order] : func->dso->path);

	vec_add(&summary->entries,
		(struct entry){ placed ? summary->file_totals.at[order] : 0,
				placed ? order : pair_key(1, func->dso->key.index),
				summary->function_totals.at[func->key.index], func->key.index, line,
				section, label, cost });
}

static void put_functions(struct summary *summary)
{
	const struct profile *profile = &summary->files->profile;
	const struct event *event = summary->total->event;

	vec_each_ptr(row, &profile->byfunc) {
		if (row->cost.event != event || !row->func)
			continue;
		summary->function_totals.at[row->func->key.index] = row->cost.total.period;
		if (row->file || !text_is(row->function, UNKNOWN_NAME))
			add_function_entry(summary, row->file, row->func, 0,
					   row->line == NONE
						   ? intern_printf(" %s", row->function)
						   : intern_printf(" %s(StartLine %" PRIu64 ")",
								   row->function, row->line),
					   &row->cost);
	}
	vec_each_ptr(row, &profile->byspot)
		if (row->cost.event == event && row->func && row->line != NONE)
			add_function_entry(
				summary, row->file, row->func, row->line,
				intern_printf(" %s line %" PRIu64, row->function, row->line),
				&row->cost);
	put_entries(summary, " Function/Line");
}

static void put_event(struct summary *summary)
{
	const struct files *files = summary->files;
	const struct total *total = summary->total;
	struct buf remarks = { 0 };

	buf_printf(summary->to, SUMMARY_MARK "%" PRIu64 "\n", total->selected.period);
	if (files->profile.totals.len > 1)
		put_line(summary->to, intern_printf("event: %s", total->event->name));
	if (total_is_partial(total))
		put_line(summary->to,
			 intern_printf("selected with%s: %.2f%% of the whole period %" PRIu64,
				       notes_selection(&files->profile),
				       percent(total->selected.period, total->all.period),
				       total->all.period));
	put_dsos_and_files(summary);
	put_functions(summary);
	put_gaps(files, total, "", &remarks);
	put_notes(files, "", &remarks);
	if (remarks.len) {
		buf_text(summary->to, "\n=== Gaps ===\n");
		put_line(summary->to, reached(files, total));
		buf_str(summary->to, buf_view(&remarks));
	}
	buf_char(summary->to, '\n');
}

void render_summary(const struct files *files, struct buf *to)
{
	const struct profile *profile = &files->profile;
	struct summary summary = { files, .to = to };

	vec_each_ptr(loc, &profile->locs)
		if (loc->file && numbering_intern(&summary.file_order, (uintptr_t)loc->file) ==
					 summary.file_labels.len)
			vec_add(&summary.file_labels, loc->file);
	vec_each_ptr(file, &profile->files) {
		uint32_t order = numbering_find(&summary.file_order, (uintptr_t)file->file);

		if (order != NO_INDEX && file->found)
			summary.file_labels.at[order] = file->found;
	}
	vec_extend(&summary.file_totals, summary.file_labels.len);
	vec_extend(&summary.function_totals, profile->funcs.len);
	vec_each_ptr(total, &profile->totals) {
		summary.total = total;
		put_event(&summary);
	}
}

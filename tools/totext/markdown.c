#include "markdown.h"

#include "common/cost/shown.h"
#include "common/io/path.h"
#include "common/report/changes.h"
#include "common/report/findings.h"
#include "common/report/gaps.h"
#include "common/report/notes.h"
#include "common/report/phrases.h"
#include "common/report/units.h"
#include "common/report/usage_lines.h"
#include "common/report/verdict.h"
#include "common/text/loop_marks.h"
#include "gfm.h"
#include "places.h"

enum { NAME_ROOM = 60, CALLS_ROOM = 120, GAPS_SHOWN = 3 };
/* In percent. */
#define GAP_SHOWN_MIN 1.0

struct page {
	const struct report *report;
	struct buf *to;
	struct links links;
	uint64_t whole; /* of the event being written */
};

static const char *share_cell(const struct page *page, uint64_t period)
{
	return period ? units_share(period, page->whole) : "";
}

static const char *place_cell(struct page *page, const char *file, uint64_t line)
{
	const char *link = gfm_link(gfm_code(str_of(report_place(page->report, file, line))),
				    links_url(&page->links, file, line));

	return report_doubt(page->report, file) ? intern_printf("%s (changed?)", link) : link;
}

static const char *source_cell(const struct page *page, const char *file, uint64_t number)
{
	const struct text_line *line = report_line(page->report, file, number);

	return gfm_code(text_bytes(line ? line->text : NULL));
}

static const char *calls_cell(const struct page *page, const struct own_line *line)
{
	return gfm_code(str_of(own_line_calls(line, page->whole, CALLS_ROOM)));
}

/* A cell holds several sentences, one to a line. */
static void add_sentence(struct buf *cell, const char *markdown)
{
	buf_printf(cell, "%s%s", cell->len ? "<br>" : "", markdown);
}

static const char *remarks_cell(const struct page *page, const struct own_line *line)
{
	struct remark_list remarks =
		remarks_between(&page->report->remarks, line->file, line->line, line->line);
	struct buf cell = { 0 };

	vec_each_ptr(remark, &remarks)
		if (!remarks_repeats(&remarks, remark))
			add_sentence(&cell,
				     gfm_prose(remark_at_line(page->report->profile, remark)));
	return intern_buf(&cell);
}

static const char *reasons_cell(const struct source_loop *loop)
{
	struct buf cell = { 0 };

	vec_each_ptr(remark, &loop->remarks)
		add_sentence(&cell, gfm_prose(loop_remark_words(loop, remark)));
	if (loop->last_word)
		add_sentence(&cell, intern_printf("**%s**", gfm_prose(loop->last_word)));
	return intern_buf(&cell);
}

static void add_loop(struct page *page, struct gfm_table *table, const struct source_loop *loop)
{
	const struct loop *row = loop->row;
	const char *url = *loop_lines(row) ? links_url(&page->links, row->file, row->first) : NULL;

	gfm_add_row(table, share_cell(page, loop->body), share_cell(page, loop->total),
		    gfm_link(gfm_code(str_of(loop_place(page->report, row))), url),
		    gfm_code(str_of(loop_function(page->report->profile, row, NAME_ROOM))),
		    loop->parts.len == 1 ? gfm_prose(loop_phrase(loop->parts.at)) : NULL,
		    reasons_cell(loop));
	for (size_t i = 0; i < loop->parts.len && loop->parts.len > 1; i++) {
		const struct machine_loop *part = &loop->parts.at[i];

		gfm_add_row(table, share_cell(page, part->body),
			    share_cell(page, part->row->cost.total.period),
			    intern_printf("↳ %s", loop_part_name(part->row)), NULL,
			    gfm_prose(loop_phrase(part)));
	}
}

static void write_note(struct page *page, const char *note)
{
	if (note)
		buf_printf(page->to, "\nNote: %s\n", gfm_prose(note));
}

static void write_loops(struct page *page, const struct total *total)
{
	const struct profile *profile = page->report->profile;
	struct source_loops loops = loops_gather(profile, total, page->report->top);
	struct gfm_table table = {
		intern_printf("Hottest loops (%s; " LOOP_FIGURES ")",
			      gfm_prose(report_whole_name(page->report, total->event->name))),
		2,
		{ "Body", "Total", "Loop", "Function", "Made of", "Why" }
	};

	page->whole = report_whole(page->report, total);
	for (size_t i = 0; i < loops.listed; i++)
		add_loop(page, &table, &loops.at[i]);
	gfm_finish_table(page->to, &table);
	write_note(page, loops.listed ? loops_advice(profile, &loops) : loops_absence(profile));
	vec_each(caveat, &loops.caveats)
		write_note(page, *caveat);
	loops_release(&loops);
}

static void write_own_lines(struct page *page, const struct findings *findings)
{
	struct gfm_table table = { "Your lines, with the library code that they call",
				   1,
				   { "Share", "Line", "Source", "Calls", "Compiler" } };

	vec_each(line, &findings->own)
		gfm_add_row(&table, share_cell(page, line->period),
			    place_cell(page, line->file, line->line),
			    source_cell(page, line->file, line->line), calls_cell(page, line),
			    remarks_cell(page, line));
	if (findings->unowned.period)
		gfm_add_row(&table, share_cell(page, findings->unowned.period),
			    "under none of your lines", NULL, calls_cell(page, &findings->unowned));
	gfm_finish_table(page->to, &table);
	if (!findings->own.len)
		write_note(page, NO_OWN_LINES);
}

static void write_functions(struct page *page, const struct cost_rows *functions)
{
	struct gfm_table table = { "Hottest functions",
				   2,
				   { "Self", "Total", "Function", "Where" } };

	vec_each_ptr(cost, functions) {
		const struct byfunc *row = (const struct byfunc *)cost;
		const char *name =
			shorten_name(shown_row_name(row->func, row->function), NAME_ROOM);

		gfm_add_row(&table, share_cell(page, cost->self.period),
			    share_cell(page, cost->total.period), gfm_code(str_of(name)),
			    row->file ? place_cell(page, row->file, row->line)
				      : gfm_code(str_of(text_or(shown_jit_place(row->function),
								path_base(row->dso_path)))));
	}
	gfm_finish_table(page->to, &table);
}

static void write_lines(struct page *page, const struct cost_rows *lines)
{
	struct gfm_table table = { "Hottest lines", 2, { "Self", "Total", "Line", "Source" } };

	vec_each_ptr(cost, lines) {
		const struct byline *row = (const struct byline *)cost;

		gfm_add_row(&table, share_cell(page, cost->self.period),
			    share_cell(page, cost->total.period),
			    place_cell(page, row->file, row->line),
			    source_cell(page, row->file, row->line));
	}
	gfm_finish_table(page->to, &table);
}

static void write_libraries(struct page *page, const struct cost_rows *libraries)
{
	struct gfm_table table = { "By library", 1, { "Self", "Library" } };

	vec_each_ptr(cost, libraries)
		gfm_add_row(&table, share_cell(page, cost->self.period),
			    gfm_code(str_of(path_base(((const struct bydso *)cost)->path))));
	gfm_finish_table(page->to, &table);
}

static void write_gap_table(struct page *page, const struct total *total)
{
	struct gfm_table table = { "Largest gaps", 1, { "Share", "Gap", "Cure" } };
	struct gap_groups groups = gaps_group(page->report->profile, total->event);

	vec_each(group, &groups) {
		const struct gap *gap = group->largest;

		if (table.rows.len < GAPS_SHOWN && group->is_in_the_way &&
		    percent(group->affected, total->selected.period) >= GAP_SHOWN_MIN)
			gfm_add_row(&table, share_cell(page, group->affected),
				    intern_printf("%s: %s%s", gfm_prose(reason_phrase(gap->reason)),
						  gfm_code(str_of(gap->subject)),
						  group->count > 1 ? intern_printf(" and %zu more",
										   group->count - 1)
								   : ""),
				    gfm_prose(gaps_cure(group, total)));
	}
	gfm_finish_table(page->to, &table);
	vec_release(&groups);
}

/* What the figures rest on stands above them. */
static void write_preamble(struct page *page)
{
	const struct profile *profile = page->report->profile;
	struct strings notes = notes_gather(profile), usage = usage_lines(profile);

	vec_each(line, &usage)
		buf_printf(page->to, "\n%s\n", gfm_prose(*line));
	vec_release(&usage);
	if (profile->selects.len)
		buf_printf(page->to, "\nSelected with %s\n", gfm_prose(notes_selection(profile)));
	vec_each(note, &notes)
		buf_printf(page->to, "\n> Note: %s\n", gfm_prose(*note));
	vec_release(&notes);
}

static void write_headline(struct page *page, const struct total *total)
{
	const struct profile *profile = page->report->profile;
	bool is_first = total == profile->totals.at[0];

	buf_printf(page->to, "%s### %s: %s\n", is_first ? "" : "\n",
		   gfm_code(str_of(findings_title(profile, total))),
		   gfm_prose(findings_headline(profile, total)));
	if (is_first)
		write_preamble(page);
}

static void write_findings(struct page *page, const struct total *total)
{
	struct findings findings = findings_gather(page->report->profile, total, page->report->top);
	bool is_part = total_is_partial(total) || page->report->profile->foci.len;

	page->whole = report_whole(page->report, total);
	if (is_part)
		buf_printf(page->to, "\nShares are in %s.\n",
			   gfm_prose(report_whole_name(page->report, total->event->name)));
	if (amount_any(total->selected))
		write_own_lines(page, &findings);
	if (page->report->profile->loops.len)
		write_loops(page, total);
	write_functions(page, &findings.functions);
	write_lines(page, &findings.lines);
	write_libraries(page, &findings.libraries);
	write_gap_table(page, total);
	findings_release(&findings);
}

static void write_callers(struct page *page, const struct callers_query *query,
			  const struct total *total)
{
	struct caller_list list = caller_list_make(page->report, query, total);
	struct gfm_table table = { intern_printf("%s %s (%s)", list.title,
						 gfm_code(str_of(query->words)),
						 gfm_prose(list.whole_name)),
				   1,
				   { "Share", "Line", "Source", "Reached" } };

	page->whole = list.whole;
	vec_each(row, &list.rows) {
		const struct loc *at = row->line;

		gfm_add_row(&table, share_cell(page, row->period),
			    at ? place_cell(page, at->file, at->line) : gfm_prose(row->instead),
			    at ? source_cell(page, at->file, at->line) : NULL,
			    caller_list_ways(&list, row, gfm_code));
	}
	if (list.more)
		gfm_add_row(&table, share_cell(page, list.more_period), gfm_prose(list.more));
	if (list.sum)
		gfm_add_row(&table, share_cell(page, list.total), list.sum);
	gfm_finish_table(page->to, &table);
	caller_list_release(&list);
}

static struct page open_page(struct report *report)
{
	return (struct page){ report, &report->screen.out.buf,
			      links_open(report->profile, report->link_prefix) };
}

void write_markdown(struct report *report)
{
	struct page page = open_page(report);

	vec_each_ptr(total, &report->profile->totals) {
		write_headline(&page, total);
		write_findings(&page, total);
	}
}

void write_markdown_loops(struct report *report)
{
	struct page page = open_page(report);

	vec_each_ptr(total, &report->profile->totals) {
		write_headline(&page, total);
		write_loops(&page, total);
	}
}

void write_markdown_callers(struct report *report, const struct callers_query *query)
{
	struct page page = open_page(report);

	vec_each_ptr(total, &report->profile->totals) {
		write_headline(&page, total);
		write_callers(&page, query, total);
	}
}

static const char *change_cell(const struct change_words *change)
{
	const char *cell = change->verdict == VERDICT_NOISE || !*change->share
				   ? change->share
				   : intern_printf("**%s**", change->share);

	if (*change->margin)
		cell = intern_printf("%s ±%s", cell, change->margin);
	return *change->adjusted ? intern_printf("%s (%s)", cell, change->adjusted) : cell;
}

static const char *changed_place_cell(struct page *page, const struct changed_row *row)
{
	if (!row->file)
		return gfm_code(str_of(row->binary));
	/* A link leads into the new source. */
	return intern_printf("%s%s%s",
			     row->is_old_line ? gfm_code(str_of(report_place(page->report,
									     row->file, row->line)))
					      : place_cell(page, row->file, row->line),
			     *row->remark ? " " : "", row->remark);
}

static const char *changed_source_cell(const struct changed_row *row)
{
	const char *cell = row->text ? gfm_code(text_bytes(row->text))
				     : intern_printf("in %s", gfm_code(str_of(row->function)));

	return row->old_text
		       ? intern_printf("%s, was %s", cell, gfm_code(text_bytes(row->old_text)))
		       : cell;
}

static void write_change_table(struct page *page, const struct diffall *all,
			       const struct change_table *changes, bool of_lines)
{
	struct gfm_table table = {
		intern_printf("%s (%s)", changes->title,
			      gfm_prose(changes_whole_name(page->report->profile, all))),
		3,
		{ "Change", "Amount", "Total", "Verdict", of_lines ? "Line" : "Function",
		  of_lines ? "Source" : "Where" }
	};

	vec_each(row, &changes->rows) {
		const char *first = row->label, *second = NULL;

		if (!row->label) {
			first = of_lines ? changed_place_cell(page, row)
					 : gfm_code(str_of(row->function));
			second =
				of_lines ? changed_source_cell(row) : changed_place_cell(page, row);
		}
		gfm_add_row(&table, change_cell(&row->change), row->change.amount, row->with_calls,
			    gfm_prose(row->change.word), first, second);
		vec_each(call, &row->calls)
			gfm_add_row(&table, NULL, call->change.amount, NULL, call->remark, NULL,
				    intern_printf("↳ %s", gfm_code(str_of(call->name))));
	}
	gfm_finish_table(page->to, &table);
}

void write_markdown_changes(struct report *report)
{
	const struct profile *profile = report->profile;
	struct page page = open_page(report);

	vec_each_ptr(all, &profile->diffall) {
		struct changes changes = changes_gather(profile, all, report->top);
		const char *caveat = verdict_caveat(profile, all);

		buf_printf(page.to, "### %s\n", gfm_prose(verdict_sentence(profile, all)));
		if (caveat)
			buf_printf(page.to, "\n%s\n", gfm_prose(caveat));
		if (all == profile->diffall.at[0])
			write_preamble(&page);
		write_change_table(&page, all, &changes.lines, true);
		write_change_table(&page, all, &changes.functions, false);
		buf_char(page.to, '\n');
		changes_release(&changes);
	}
	buf_printf(page.to, "%s\n", gfm_prose(basis_phrase(profile->diffall.at[0]->by)));
}

/* The source of a focused function as a diff. Declared in source.h. */
#include "common/view/changes.h"
#include "common/view/source.h"

/* A longer function keeps only the lines near a cost or an edit. */
enum { SHORT_FUNCTION = 60, CONTEXT_LINES = 3 };

static void add_row(struct view *view, const struct diffall *all, const struct diffsrc *line,
		    bool of_old, bool of_new, const char *text)
{
	const struct change *change = &line->change;
	const struct view_cell none = { 0 };
	struct view_cell share = change_cell(all, change->change, tone_of(change));
	const char *mark = of_old == of_new ? " " : of_old ? "-" : "+";

	if (share.tone == TONE_FAINT && *share.text)
		share.text = intern_printf("%s~", share.text);
	view_add(
		view, ROLE_ENTRY, { TOPIC_LINE, line->file, of_new ? line->new_line : NONE },
		CELLS(of_old && amount_any(change->old)
			      ? side_cell(all, change->old, all->change.old)
			      : none,
		      of_new && amount_any(change->new)
			      ? side_cell(all, change->new, all->change.new)
			      : none,
		      change->change && (of_new || line->pairing == PAIRING_REMOVED) ? share : none,
		      number_cell(of_old ? line->old_line : NONE),
		      number_cell(of_new ? line->new_line : NONE),
		      { intern_printf("%s %s", mark, text_or(text, "")), of_old == of_new
										 ? TONE_PLAIN
									 : of_old ? TONE_WORSE
										  : TONE_BETTER }));
}

/* An edited line is two rows: the old text with the old cost, then the new with the change. */
static void add_line(struct view *view, const struct diffall *all, const struct diffsrc *line)
{
	if (line->pairing == PAIRING_EDITED)
		add_row(view, all, line, true, false, line->old_text);
	add_row(view, all, line, line->pairing != PAIRING_EDITED && line->pairing != PAIRING_ADDED,
		line->pairing != PAIRING_REMOVED, line->text);
}

static bool is_quiet(const struct diffsrc *line)
{
	return line->pairing != PAIRING_EDITED && line->pairing != PAIRING_ADDED &&
	       line->pairing != PAIRING_REMOVED && !amount_any(line->change.old) &&
	       !amount_any(line->change.new);
}

static void add_function(struct document *document, const struct report *report,
			 const struct diffall *all, struct diffsrc *const *lines, size_t count)
{
	struct view *view = view_open(document, "changed-source",
				      intern_printf("%s in %s", lines[0]->function,
						    report_place(report, lines[0]->file, NONE)),
				      "lines with their calls; ~ is noise",
				      { all->change.event, all->change.old.period },
				      { { "before", AS_AMOUNT },
					{ "after", AS_AMOUNT },
					{ "change", AS_CHANGE },
					{ "old", AS_NUMBER },
					{ "new", AS_NUMBER },
					{ "source", AS_LISTED } },
				      lines[0]->function);

	for (size_t at = 0, start = 0, end = 0; at < count; at++) {
		/* From `start` to `end` lies the quiet stretch that the line is in. */
		for (start = at < end ? start : at, end = MAX(at, end);
		     end < count && is_quiet(lines[end]);)
			end++;
		if (report->whole || count <= SHORT_FUNCTION || at != start + CONTEXT_LINES ||
		    end - start <= 2 * CONTEXT_LINES + 1) {
			add_line(view, all, lines[at]);
			continue;
		}
		view_add(view,
			 .words = intern_printf("... %s without samples or edits",
						units_count(end - CONTEXT_LINES - at, "line")));
		at = end - CONTEXT_LINES - 1;
	}
}

/* Overloads share a name. A removed line may name the old side's file, in another folder. */
static bool continues(const struct diffsrc *previous, const struct diffsrc *line)
{
	return line->function == previous->function &&
	       (line->new_line == NONE || previous->new_line == NONE ||
		(line->file == previous->file && line->new_line == previous->new_line + 1));
}

void view_changed_source(struct document *document, const struct report *report,
			 const struct diffall *all)
{
	const struct event_rows *rows = profile_rows(report->profile, all->change.event);
	struct diffsrc *const *lines = rows->diffsrc.at;

	for (size_t first = 0, end; first < rows->diffsrc.len; first = end) {
		const struct diffsrc *previous =
			lines[first]; /* if it can be, a line of the new side */

		for (end = first + 1; end < rows->diffsrc.len && continues(previous, lines[end]);
		     end++)
			previous = lines[end]->new_line != NONE ? lines[end] : previous;
		add_function(document, report, all, lines + first, end - first);
	}
}

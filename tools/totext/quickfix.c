#include "quickfix.h"

#include <inttypes.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/cost/shown.h"
#include "common/report/changes.h"
#include "common/report/findings.h"
#include "common/report/gaps.h"
#include "common/report/notes.h"
#include "common/report/phrases.h"
#include "common/report/units.h"
#include "common/report/verdict.h"
#include "places.h"

enum { MESSAGE_ROOM = 160, REMARK_ROOM = 400, FUNCTION_ROOM = 60 };
/* In percent. */
#define GAP_WARNED_MIN 1.0

/* Vim first tries for a place of the form "file" 12: and would find one in x == "a" ? 1: 2. */
static void put_message(struct screen *screen, struct str message, size_t room)
{
	struct buf safe = { 0 };
	bool has_quote = false;

	for (size_t i = 0; i < message.len; i++) {
		if (has_quote && message.at[i] == ':' && is_digit(message.at[i - 1]))
			buf_char(&safe, ' ');
		has_quote |= message.at[i] == '"';
		buf_char(&safe, message.at[i]);
	}
	put_within(screen, PLAIN, buf_view(&safe), room);
	buf_release(&safe);
}

struct list {
	struct report *report;
	const struct total *total; /* NULL for a diff */
	uint64_t whole;
	const char *absent; /* the first path that does not open */
};

/* A list holds one event, since its order is that of cost. */
static struct list open_list(struct report *report)
{
	const struct total *total =
		profile_total(report->profile, export_event(report->profile, "quickfix"));

	return (struct list){ report, total, report_whole(report, total) };
}

static void put_place(struct list *list, const char *file, uint64_t line, uint64_t column)
{
	const char *path = place_path(list->report->profile, file);

	/* An editor would take the first for a home folder, and skip the second. */
	put_format(&list->report->screen, PLAIN, "%s%s:%" PRIu64 ":%" PRIu64 ": ",
		   *path == '~' || *path == ' ' ? "./" : "", path, line, column);
	if (!list->absent && access(path, R_OK) < 0)
		list->absent = path;
}

/* Without a column, the place is where the line's text starts; without a remark, that is shown. */
static void write_entry(struct list *list, const struct own_line *line, const char *remark)
{
	struct report *report = list->report;
	struct screen *screen = &report->screen;
	const struct text_line *source = report_line(report, line->file, line->line);
	struct str text = text_bytes(source ? source->text : NULL);
	uint64_t column = line->column && line->column != NONE
				  ? line->column
				  : text.len - str_trim_start(text).len + 1;

	put_place(list, line->file, line->line, column);
	put_format(screen, PLAIN, "%s ", units_share(line->period, list->whole));
	put_message(screen, *remark ? str_of(remark) : str_trim(text), MESSAGE_ROOM);
	if (report_doubt(report, line->file))
		put(screen, PLAIN, " (changed?)");
	end_line(screen);
}

/* A missing source file takes no line from the list, as missing debug information does. */
static void warn_of_gaps(const struct list *list)
{
	struct gap_groups groups = gaps_group(list->report->profile, list->total->event);

	vec_each(group, &groups) {
		const struct gap *gap = group->largest;

		if (group->is_in_the_way && gap->stage != STAGE_SRCANNOT && gap_hides_source(gap) &&
		    percent(group->affected, list->total->selected.period) >= GAP_WARNED_MIN)
			msg_warn("%s: %s, which hides %s; %s", gap->subject,
				 reason_phrase(gap->reason),
				 units_share(group->affected, list->whole),
				 gaps_cure(group, list->total));
	}
	vec_release(&groups);
}

/* The warnings follow the list, for an editor that reads both and goes to the first line. */
static void close_list(struct list *list)
{
	struct strings notes = notes_gather(list->report->profile);

	out_flush(&list->report->screen.out);
	if (list->absent)
		msg_warn("%s does not open from here; give srcannot its tree with --source-dir",
			 list->absent);
	if (list->total)
		warn_of_gaps(list);
	vec_each(note, &notes)
		msg_warn("%s", *note);
	vec_release(&notes);
}

/* Editors show a line that names no place as a remark in the list. */
static void write_remark(struct list *list, uint64_t period, const char *text)
{
	struct screen *screen = &list->report->screen;

	if (period)
		put_format(screen, PLAIN, "%s ", units_share(period, list->whole));
	put(screen, PLAIN, text);
	end_line(screen);
}

static void write_no_own_code(struct list *list, const struct findings *findings)
{
	write_remark(list, 0, NO_OWN_LINES);
	vec_each_ptr(cost, &findings->functions) {
		const struct byfunc *row = (const struct byfunc *)cost;

		write_remark(list, cost->self.period,
			     intern_printf("in %s", shown_row_name(row->func, row->function)));
	}
}

/* An entry without a share, which explains the one above. Editors know "note:" from compilers. */
static void write_note(struct list *list, const char *file, uint64_t line, uint64_t column,
		       const char *text)
{
	struct screen *screen = &list->report->screen;

	put_place(list, file, line, column && column != NONE ? column : 1);
	put(screen, PLAIN, "note: ");
	put_message(screen, str_of(text), REMARK_ROOM);
	end_line(screen);
}

static void write_line_remarks(struct list *list, const struct own_line *line)
{
	struct remark_list remarks =
		remarks_between(&list->report->remarks, line->file, line->line, line->line);

	vec_each_ptr(remark, &remarks)
		if (!remarks_repeats(&remarks, remark))
			write_note(list, line->file, line->line, remark->column,
				   remark_at_line(list->report->profile, remark));
}

static const char *loop_message(const struct list *list, const struct source_loop *loop)
{
	struct buf text = { 0 };

	buf_printf(&text, "loop of %s (total %s)",
		   loop_function(list->report->profile, loop->row, FUNCTION_ROOM),
		   units_share(loop->total, list->whole));
	if (loop->parts.len == 1)
		buf_printf(&text, ": %s", loop_phrase(loop->parts.at));
	return intern_buf(&text);
}

static const char *part_message(const struct list *list, const struct machine_loop *part)
{
	return intern_printf("%s %s: %s", units_share(part->body, list->whole),
			     loop_part_name(part->row), loop_phrase(part));
}

static void write_loop(struct list *list, const struct source_loop *loop)
{
	const struct loop *row = loop->row;

	/* An editor could not open a library's file that was not found. */
	if (!*loop_lines(row) ||
	    (row->func->owner != OWNER_USER && !report_line(list->report, row->file, row->first))) {
		write_remark(list, loop->body, loop_message(list, loop));
		return;
	}
	write_entry(list, &(struct own_line){ row->file, row->first, 0, loop->body },
		    loop_message(list, loop));
	for (size_t i = 0; i < loop->parts.len && loop->parts.len > 1; i++)
		write_note(list, row->file, row->first, 0, part_message(list, &loop->parts.at[i]));
	vec_each_ptr(remark, &loop->remarks)
		write_note(list, remark->file, remark->line, remark->column, remark_words(remark));
	if (loop->last_word)
		write_note(list, row->file, row->first, 0, loop->last_word);
}

void write_quickfix_loops(struct report *report)
{
	struct list list = open_list(report);
	struct source_loops loops = loops_gather(report->profile, list.total, report->top);
	const char *advice = loops_advice(report->profile, &loops);

	for (size_t i = 0; i < loops.listed; i++)
		write_loop(&list, &loops.at[i]);
	if (!loops.listed)
		write_remark(&list, 0, loops_absence(report->profile));
	close_list(&list);
	vec_each(caveat, &loops.caveats)
		msg_warn("%s", *caveat);
	if (advice)
		msg_warn("%s", advice);
	loops_release(&loops);
}

void write_quickfix(struct report *report)
{
	struct list list = open_list(report);
	struct findings findings = findings_gather(report->profile, list.total, report->top);

	vec_each(line, &findings.own) {
		write_entry(&list, line, own_line_calls(line, list.whole, MESSAGE_ROOM));
		write_line_remarks(&list, line);
	}
	if (!findings.own.len)
		write_no_own_code(&list, &findings);
	close_list(&list);
	if (findings.unowned.period)
		msg_warn("%s is not in the list: no line of yours leads to it; --format text says "
			 "more",
			 units_share(findings.unowned.period, list.whole));
	findings_release(&findings);
}

void write_quickfix_callers(struct report *report, const struct callers_query *query)
{
	struct list list = open_list(report);
	struct caller_list callers = caller_list_make(report, query, list.total);

	list.whole = callers.whole;
	vec_each(row, &callers.rows) {
		const struct loc *at = row->line;
		const char *ways = caller_list_ways(&callers, row, intern);

		if (at)
			write_entry(
				&list,
				&(struct own_line){ at->file, at->line, at->column, row->period },
				intern_printf("%s, %s", query->words, ways));
		else
			write_remark(&list, row->period,
				     intern_printf("%s %s", row->instead, ways));
	}
	if (callers.more)
		write_remark(&list, callers.more_period, intern_printf("in %s", callers.more));
	if (!callers.rows.len)
		write_remark(&list, 0, intern_printf("%s: %s", query->words, callers.sum));
	close_list(&list);
	caller_list_release(&callers);
}

static const char *change_message(const struct changed_row *row)
{
	const struct change_words *change = &row->change;
	struct buf message = { 0 };

	buf_printf(&message, "%s %s", change->word, change->share);
	if (*change->margin)
		buf_printf(&message, " +-%s", change->margin);
	buf_printf(&message, " (%s%s%s) ", change->amount, *change->adjusted ? "; " : "",
		   change->adjusted);
	if (row->label)
		buf_printf(&message, "%s ", row->label);
	if (row->calls.len)
		buf_text(&message, changed_calls_phrase(row, intern));
	else if (row->text)
		buf_str(&message, str_trim(text_bytes(row->text)));
	else if (row->function)
		buf_printf(&message, "in %s", row->function);
	return intern_buf(&message);
}

/* A line that only the old side has is a remark: its number would lead to another line. */
static void write_changed_row(struct list *list, const struct changed_row *row, bool is_line)
{
	struct screen *screen = &list->report->screen;

	if (row->file && row->is_old_line)
		put_format(screen, PLAIN, "old line %" PRIu64 " of %s ", row->line,
			   report_file(list->report, row->file));
	else if (is_line && row->file && row->line && row->line != NONE)
		put_place(list, row->file, row->line, 1);
	put_message(screen, str_trim(text_bytes(change_message(row))), MESSAGE_ROOM);
	end_line(screen);
}

void write_quickfix_changes(struct report *report)
{
	const struct profile *profile = report->profile;
	struct list list = { report };

	vec_each_ptr(all, &profile->diffall) {
		struct changes changes = changes_gather(profile, all, report->top);
		const char *caveat = verdict_caveat(profile, all);
		bool has_lines = changes.lines.rows.len;

		write_remark(&list, 0, verdict_sentence(profile, all));
		if (caveat)
			write_remark(&list, 0, caveat);
		vec_each(row, has_lines ? &changes.lines.rows : &changes.functions.rows)
			write_changed_row(&list, row, has_lines);
		changes_release(&changes);
	}
	close_list(&list);
}

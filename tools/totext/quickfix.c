#include "quickfix.h"

#include <inttypes.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/cost/identity.h"
#include "common/report/findings.h"
#include "common/report/gaps.h"
#include "common/report/notes.h"
#include "common/report/units.h"
#include "places.h"

enum { MESSAGE_ROOM = 160 };

/* Vim first tries for a place of the form "file" 12: and would find one in x == "a" ? 1: 2. */
static void put_message(struct screen *screen, struct str message)
{
	struct buf safe = { 0 };
	bool has_quote = false;

	for (size_t i = 0; i < message.len; i++) {
		if (has_quote && message.at[i] == ':' && is_digit(message.at[i - 1]))
			buf_char(&safe, ' ');
		has_quote |= message.at[i] == '"';
		buf_char(&safe, message.at[i]);
	}
	put_within(screen, PLAIN, buf_view(&safe), MESSAGE_ROOM);
	buf_release(&safe);
}

static struct str text_of(const struct report *report, const char *file, uint64_t number)
{
	const struct text_line *line = report_line(report, file, number);

	return interned_bytes(line ? line->text : NULL);
}

/* Without a column, the place is where the line's text starts. `remark` may be empty. */
static void write_entry(struct report *report, const struct own_line *line, uint64_t whole,
			const char *remark)
{
	struct screen *screen = &report->screen;
	const char *path = place_path(report->profile, line->file);
	struct str text = text_of(report, line->file, line->line);
	uint64_t column = line->column && line->column != NONE
				  ? line->column
				  : text.len - str_trim_start(text).len + 1;

	/* An editor would take the first for a home folder, and skip the second. */
	put_format(screen, PLAIN, "%s%s:%" PRIu64 ":%" PRIu64 ": %s ",
		   *path == '~' || *path == ' ' ? "./" : "", path, line->line, column,
		   units_share(line->period, whole));
	put_message(screen, *remark ? str_of(remark) : str_trim(text));
	if (report_doubt(report, line->file))
		put(screen, PLAIN, " (changed?)");
	end_line(screen);
}

static void warn_of_absent_file(const struct report *report, const struct own_lines *lines)
{
	vec_each(line, lines) {
		const char *path = place_path(report->profile, line->file);

		if (access(path, R_OK) < 0) {
			msg_warn("%s does not open from here; give srcannot its tree with "
				 "--source-dir",
				 path);
			return;
		}
	}
}

/* Editors show a line that names no place as a remark in the list. */
static void write_remark(struct report *report, const char *text)
{
	put(&report->screen, PLAIN, text);
	end_line(&report->screen);
}

static void write_no_own_code(struct report *report, const struct findings *findings)
{
	uint64_t whole = report_whole(report, findings->total);
	struct gap_groups gaps = gaps_group(report->profile, findings->total->event);

	write_remark(report, NO_OWN_LINES);
	vec_each_ptr(cost, &findings->functions) {
		const struct byfunc *row = (const struct byfunc *)cost;

		write_remark(report,
			     intern_printf("%s in %s", units_share(cost->self.period, whole),
					   shown_row_name(row->func, row->function)));
	}
	if (gaps.len)
		write_remark(report, intern_printf("%s has a gap in %s; %s",
						   units_share(gaps.at[0].affected, whole),
						   gaps.at[0].largest->subject,
						   gaps.at[0].largest->advice));
	vec_release(&gaps);
}

void write_quickfix(struct report *report)
{
	const struct profile *profile = report->profile;
	const struct total *total = profile_total(profile, export_event(profile, "quickfix"));
	struct findings findings = findings_gather(profile, total, report->top);
	struct strings notes = notes_gather(profile);
	uint64_t whole = report_whole(report, total);

	vec_each(line, &findings.own)
		write_entry(report, line, whole, own_line_calls(line, whole, MESSAGE_ROOM));
	if (!findings.own.len)
		write_no_own_code(report, &findings);
	/* The warnings follow the list, for an editor that reads both and goes to the first line.
	 */
	out_flush(&report->screen.out);
	if (findings.unowned.period)
		msg_warn("%s is not in the list: no line of yours leads to it; --format text says "
			 "more",
			 units_share(findings.unowned.period, whole));
	warn_of_absent_file(report, &findings.own);
	vec_each(note, &notes)
		msg_warn("%s", *note);
	vec_release(&notes);
	findings_release(&findings);
}

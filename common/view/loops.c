/* The hottest loops, what they are made of, and why. */
#include "common/report/loop_reasons.h"
#include "common/view/views.h"

enum { FUNCTION_ROOM = 40 };

static void add_reasons(struct view *view, const struct report *report,
			const struct source_loop *loop)
{
	size_t shown =
		report->whole ? loop->remarks.len : MIN(loop->remarks.len, LOOP_REMARKS_SHOWN);

	for (size_t i = 0; i < shown; i++) {
		const struct remark *remark = loop->remarks.at[i];

		view_add(view, ROLE_REMARK,
			 { .file = remark->file, remark->line, .column = remark->column },
			 .words = loop_remark_words(loop, remark));
	}
	if (shown < loop->remarks.len)
		view_add(view, ROLE_ASIDE,
			 .words = intern_printf(
				 "%s; --whole lists all",
				 units_count(loop->remarks.len - shown, "more remark")));
	if (loop->last_word)
		view_add(view, ROLE_FINDING, .words = loop->last_word);
}

static void add_loop(struct view *view, const struct report *report, const struct source_loop *loop)
{
	const struct loop *row = loop->row;

	view_add(view, ROLE_ENTRY,
		 { TOPIC_LOOP, row->file, row->first, loop->body, row->func, .vaddr = row->header },
		 CELLS(share_cell(view->scale, loop->body), share_cell(view->scale, loop->total),
		       { report_loop_place(report, row), TONE_FAINT },
		       { loop_function(report->profile, row, FUNCTION_ROOM), TONE_OWN },
		       { loop->parts.len == 1 ? loop_phrase(loop->parts.at) : NULL }));
	vec_each(part, &loop->parts)
		if (loop->parts.len > 1)
			view_add(view, ROLE_PART,
				 .cells = CELLS(
					 share_cell(view->scale, part->body),
					 share_cell(view->scale, part->row->cost.total.period)),
				 intern_printf("%s: %s", loop_part_name(part->row),
					       loop_phrase(part)));
	add_reasons(view, report, loop);
}

void view_loops(struct document *document, const struct report *report, const struct total *total)
{
	const struct scale scale = report_scale(report, total);
	struct source_loops loops = loops_explained(report->profile, total, report->top);
	struct view *view = view_open(document, "loops", "Hottest loops",
				      intern_printf("%s; body leaves out inner loops and calls",
						    report_scale_name(report, scale)),
				      scale,
				      { { "body", AS_SHARE },
					{ "total", AS_SHARE },
					{ "loop", AS_PLACE },
					{ "function", AS_FUNCTION },
					{ "made of", AS_PROSE } });

	for (size_t i = 0; i < loops.listed; i++)
		add_loop(view, report, &loops.at[i]);
	vec_each_ptr(caveat, &loops.caveats)
		view_say(view, SAY_FAINT, caveat);
	view_say(view, SAY_FAINT, loops.listed ? NULL : loops_absence(report->profile));
	view_say(view_open(document, "next"), SAY_FAINT, loops_advice(report->profile, &loops));
}

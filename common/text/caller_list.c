#include "common/text/caller_list.h"

#include "common/io/path.h"

enum { WAYS_SHOWN = 3, NAME_ROOM = 60 };

/* The marks are on compiled functions, and a way holds only their definition. */
static bool is_target(const struct report *report, const bool *funcs, const struct func *definition)
{
	vec_each_ptr(func, &report->profile->funcs)
		if (func->definition == definition && funcs[func->key.index])
			return true;
	return false;
}

static struct way way_of(const struct report *report, const bool *funcs, const struct caller *row,
			 const struct share *share)
{
	uint64_t period = row->ways.len > 1 ? share->amount.period : 0;

	if (!share->func)
		return (struct way){ "no caller was recorded", NULL, period };
	if (row->line && is_target(report, funcs, share->func))
		return (struct way){ "directly", NULL, period };
	return (struct way){ row->line ? "through " : "called by ", shown_name(share->func),
			     period };
}

static struct listed_caller placed(const struct caller *row)
{
	const struct func *func = row->line ? row->line->func : NULL;

	if (!func)
		return (struct listed_caller){ NULL, row->amount.period, "(no line of yours)" };
	if (row->line->file && row->line->line != NONE)
		return (struct listed_caller){ row->line, row->amount.period };
	return (struct listed_caller){
		NULL, row->amount.period,
		intern_printf("%s in %s", shorten_name(shown_name(func), NAME_ROOM),
			      path_base(text_or(func->file, func->dso->path)))
	};
}

static struct listed_caller list_row(const struct report *report, const bool *funcs,
				     const struct caller *row)
{
	struct listed_caller listed = placed(row);
	/* Where no code is the user's, the direct callers are the whole answer. */
	size_t most = row->line ? WAYS_SHOWN : report_top(report),
	       shown = report->whole || row->ways.len - 1 <= most ? row->ways.len : most;
	uint64_t rest = row->amount.period;

	for (size_t i = 0; i < shown; i++) {
		vec_add(&listed.ways, way_of(report, funcs, row, &row->ways.at[i]));
		rest -= row->ways.at[i].amount.period;
	}
	if (shown < row->ways.len)
		vec_add(&listed.ways,
			(struct way){ intern_printf("and %zu more", row->ways.len - shown), NULL,
				      rest });
	return listed;
}

/* What comes from no own line is shown however small; other rows beyond --top are summed. */
static void list_rows(struct caller_list *list, const struct report *report, const bool *funcs,
		      const struct callers *callers)
{
	size_t more = 0;

	for (size_t i = 0; i < callers->rows.len; i++) {
		const struct caller *row = &callers->rows.at[i];

		if (report->whole || i < report_top(report) || !row->line) {
			vec_add(&list->rows, list_row(report, funcs, row));
		} else {
			list->more_period += row->amount.period;
			more++;
		}
	}
	if (more)
		list->more = intern_printf("%s; --top lists more", units_count(more, "more line"));
}

struct caller_list caller_list_make(const struct report *report, const struct callers_query *query,
				    const struct total *total)
{
	struct callers callers = callers_find(query->zoom, total->event, query->funcs);
	struct caller_list list = { .title = report->profile->has_arcs ? "Lines that call"
								       : "Your lines that reach",
				    .total = callers.total.period,
				    .whole = report_whole(report, total),
				    .whole_name = report_whole_name(report, total->event->name) };

	if (report->percent == PERCENT_LOCAL) {
		list.whole = list.total;
		list.whole_name = intern_printf("%% of its %s", total->event->name);
	}
	list_rows(&list, report, query->funcs, &callers);
	if (callers.rows.len != 1)
		list.sum =
			callers.rows.len ? "in all" : "no sample of this event passes through it";
	callers_release(&callers);
	return list;
}

void caller_list_release(struct caller_list *list)
{
	vec_each(row, &list->rows)
		vec_release(&row->ways);
	vec_release(&list->rows);
}

const char *caller_list_ways(const struct caller_list *list, const struct listed_caller *row,
			     const char *(*spell)(struct str name))
{
	struct buf text = { 0 };

	vec_each(way, &row->ways) {
		buf_printf(&text, "%s%s", text.len ? "; " : "", way->words);
		if (way->name)
			buf_text(&text, spell(str_of(shorten_name(way->name, NAME_ROOM))));
		if (way->period)
			buf_printf(&text, " (%s)", units_share(way->period, list->whole));
	}
	return intern_buf(&text);
}

#include "hits.h"

#include "common/cost/decisions.h"
#include "common/cost/facts.h"
#include "common/cost/funcname.h"
#include "common/cost/own.h"
#include "common/io/path.h"

const char *hits_symbol(const struct func *func, bool with_parameters)
{
	const char *name = with_parameters ? func->name : funcname_without_parameters(func->name);

	return dso_is_executable(func->dso)
		       ? name
		       : intern_printf("%s:%s", name, path_file_name(func->dso->path));
}

/* Without a function, `shared_name` names a row that stands for several. */
static struct function_hits *row_for(struct event_hits *event, const struct func *func,
				     const char *shared_name)
{
	return group_of(&event->functions, KEY(func, func ? NULL : shared_name),
			func ? hits_symbol(func, false) : shared_name, func);
}

static void count_address(struct event_hits *event, const struct byaddr *cost,
			  const struct loc *loc)
{
	bool known = !text_is(cost->func->name, UNKNOWN_NAME);
	struct function_hits *row =
		row_for(event, known ? cost->func : NULL, intern_text("unknown"));
	uint64_t count = cost->cost.self.count;
	struct line_hits *line;

	row->count += count;
	if (!known || !loc->file || loc->line == NONE)
		return;
	line = group_of(&row->lines, KEY(loc->file, loc->line), loc->file, loc->line);
	line->hits += count;
	if (count > line->hottest_hits ||
	    (count == line->hottest_hits && cost->addr->address < line->hottest->address)) {
		line->hottest = cost->addr;
		line->hottest_hits = count;
	}
}

/* Overloads keep their parameters, since nothing else would tell their rows apart. */
static void separate_overloads(struct event_hits *event)
{
	struct function_hits *rows = event->functions.at;

	vec_rank(row, &event->functions, row->symbol);
	for (size_t first = 0, end = 0; first < event->functions.len; first = end) {
		while (end < event->functions.len && rows[end].symbol == rows[first].symbol)
			end++;
		for (size_t i = first; i < end && end - first > 1; i++)
			rows[i].symbol =
				rows[i].func ? hits_symbol(rows[i].func, true) : rows[i].symbol;
	}
}

static void count_event(const struct profile *profile, struct event_hits *event, uint64_t top)
{
	const struct event_rows *rows = profile_rows(profile, event->total->event);

	vec_each_ptr(cost, &rows->byaddr)
		if (cost->cost.self.count)
			count_address(event, cost, profile_innermost(profile, cost->addr));
	vec_each_ptr(cost, &rows->bydso)
		if (!cost->dso)
			row_for(event, NULL, cost->path)->count += cost->cost.self.count;
	separate_overloads(event);
	vec_rank(row, &event->functions, MOST(row->count), row->symbol,
		 row->func ? row->func->file : NULL, row->func ? row->func->entry : 0);
	vec_each(row, &event->functions) {
		table_release(&row->lines.keys);
		vec_rank(line, &row->lines, MOST(line->hits), line->file, line->line);
	}
	event->shown = (size_t)MIN(event->functions.len, top);
}

struct hits hits_count(const struct profile *profile, uint64_t top)
{
	/* perf reports one loss both ways, so the two counts are not added. */
	struct hits hits = { .top = top,
			     .dropped = MAX(profile_meta_count(profile, "lost_samples"),
					    profile_meta_count(profile, "lost_records")) };

	hits.generated = hits.dropped;
	vec_each_ptr(total, &profile->totals) {
		vec_add(&hits.events, (struct event_hits){ total });
		count_event(profile, vec_last(&hits.events), top);
		hits.generated += total->selected.count;
	}
	vec_rank(event, &hits.events, event->total->event->name);
	return hits;
}

void hits_write_counts(struct json *json, const struct hits *hits)
{
	json_number(json, "sample_display_row", hits->top);
	json_number(json, "samples_generated", hits->generated);
	json_number(json, "samples_dropped", hits->dropped);
}

static void write_lines(struct json *json, const struct function_hits *row,
			void (*more)(struct json *, const struct line_hits *, const void *),
			const void *context)
{
	json_open_row(json);
	json_name(json, "function_name", row->symbol);
	json_open(json, "source_code", '[');
	vec_each(line, &row->lines) {
		json_open_row(json);
		json_name(json, "filename", line->file);
		json_number(json, "line_number", line->line);
		json_number(json, "hits", line->hits);
		if (more)
			more(json, line, context);
		json_close(json, '}');
	}
	json_close(json, ']');
	json_close(json, '}');
}

void hits_write_event(struct json *json, const struct event_hits *event,
		      void (*more)(struct json *json, const struct line_hits *line,
				   const void *context),
		      const void *context)
{
	const struct total *total = event->total;
	uint64_t count = MAX(total->selected.count, 1);

	json_open(json, "samples", '[');
	for (size_t i = 0; i < event->shown; i++) {
		json_open_row(json);
		json_raw(json, "overhead", "%g",
			 100 * (double)event->functions.at[i].count / (double)count);
		json_number(json, "count", event->functions.at[i].count);
		json_name(json, "symbol", event->functions.at[i].symbol);
		json_close(json, '}');
	}
	json_close(json, ']');
	/* Sampling by frequency has no one interval: give the mean. */
	json_number(json, "interval",
		    total->event->interval != NONE ? total->event->interval
						   : total->selected.period / count);
	json_number(json, "printed_sample_num", event->shown);
	json_open(json, "annotate", '[');
	for (size_t i = 0; i < event->shown; i++)
		if (event->functions.at[i].lines.len)
			write_lines(json, &event->functions.at[i], more, context);
	json_close(json, ']');
}

#include "hits.h"

#include "common/cost/decisions.h"
#include "common/cost/facts.h"
#include "common/cost/funcname.h"
#include "common/cost/own.h"
#include "common/io/path.h"

struct counter {
	struct event_hits *event;
	struct numbering functions;
	struct table line_keys;
	VEC(uint32_t) line_places; /* each line's place in its function's list */
};

const char *hits_symbol(const struct func *func, bool with_parameters)
{
	const char *name = with_parameters ? func->name : funcname_without_parameters(func->name);

	return dso_is_executable(func->dso)
		       ? name
		       : intern_printf("%s:%s", name, path_file_name(func->dso->path));
}

static struct function_hits *row_for(struct counter *counter, const struct func *func,
				     const char *pool)
{
	uint32_t index =
		numbering_intern(&counter->functions, func ? (uintptr_t)func : (uintptr_t)pool);

	if (index == counter->event->functions.len)
		vec_add(&counter->event->functions,
			(struct function_hits){ func ? hits_symbol(func, false) : pool, func });
	return &counter->event->functions.at[index];
}

static void count_address(struct counter *counter, const struct byaddr *cost, const struct loc *loc)
{
	bool known = !text_is(cost->func->name, UNKNOWN_NAME);
	struct function_hits *row =
		row_for(counter, known ? cost->func : NULL, intern_text("unknown"));
	const uint64_t key[] = { (uintptr_t)cost->func, (uintptr_t)loc->file, loc->line };
	uint64_t count = cost->cost.self.count;
	struct line_hits *line;
	uint32_t index;

	row->count += count;
	if (!known || !loc->file || loc->line == NONE)
		return;
	index = table_intern(&counter->line_keys, key, sizeof(key));
	if (index == counter->line_places.len) {
		vec_add(&counter->line_places, (uint32_t)row->lines.len);
		vec_add(&row->lines, (struct line_hits){ loc->file, loc->line });
	}
	line = &row->lines.at[counter->line_places.at[index]];
	line->hits += count;
	if (count > line->hottest_hits ||
	    (count == line->hottest_hits && cost->addr->address < line->hottest->address)) {
		line->hottest = cost->addr;
		line->hottest_hits = count;
	}
}

static int by_most_hits(const void *left, const void *right)
{
	const struct line_hits *a = left, *b = right;

	if (a->hits != b->hits)
		return ORDER(b->hits, a->hits);
	return a->file != b->file ? strcmp(a->file, b->file) : ORDER(a->line, b->line);
}

static int by_symbol(const void *left, const void *right)
{
	const struct function_hits *a = left, *b = right;

	if (a->symbol != b->symbol || !a->func || !b->func)
		return strcmp(a->symbol, b->symbol);
	return a->func->file != b->func->file ? text_order(a->func->file, b->func->file)
					      : ORDER(a->func->entry, b->func->entry);
}

static int by_most_samples(const void *left, const void *right)
{
	const struct function_hits *a = left, *b = right;

	return a->count != b->count ? ORDER(b->count, a->count) : by_symbol(a, b);
}

/* Overloads keep their parameters, since nothing else would tell their rows apart. */
static void separate_overloads(struct event_hits *event)
{
	struct function_hits *rows = event->functions.at;

	vec_sort(&event->functions, by_symbol);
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
	struct counter counter = { event };

	vec_each_ptr(cost, &profile->byaddr)
		if (cost->cost.event == event->total->event && cost->cost.self.count)
			count_address(&counter, cost, profile_innermost(profile, cost->addr));
	vec_each_ptr(cost, &profile->bydso)
		if (cost->cost.event == event->total->event && !cost->dso)
			row_for(&counter, NULL, cost->path)->count += cost->cost.self.count;
	separate_overloads(event);
	vec_sort(&event->functions, by_most_samples);
	vec_each(row, &event->functions)
		vec_sort(&row->lines, by_most_hits);
	event->shown = (size_t)MIN(event->functions.len, top);
	numbering_release(&counter.functions);
	table_release(&counter.line_keys);
	vec_release(&counter.line_places);
}

static int by_event_name(const void *left, const void *right)
{
	return strcmp(((const struct event_hits *)left)->total->event->name,
		      ((const struct event_hits *)right)->total->event->name);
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
	vec_sort(&hits.events, by_event_name);
	return hits;
}

void hits_release(struct hits *hits)
{
	vec_each(event, &hits->events) {
		vec_each(row, &event->functions)
			vec_release(&row->lines);
		vec_release(&event->functions);
	}
	vec_release(&hits->events);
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
	json_break(json);
	json_open(json, NULL, '{');
	json_name(json, "function_name", row->symbol);
	json_open(json, "source_code", '[');
	vec_each(line, &row->lines) {
		json_break(json);
		json_open(json, NULL, '{');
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
		json_break(json);
		json_open(json, NULL, '{');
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

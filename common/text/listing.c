/* The source of the hot functions, each line once and in order. Declared in report.h. */
#include <inttypes.h>

#include "common/cost/facts.h"
#include "common/report/findings.h"
#include "common/text/calls.h"
#include "common/text/loop_marks.h"

/* In a function longer than this, only the lines that matter are shown, with some context. */
enum { SHORT_FUNCTION = 60, CONTEXT_LINES = 2, SKIPPED_MIN = 4 };
/* In percent of an event. */
#define LINE_SHOWN_MIN 0.25
#define FUNCTION_SHOWN_MIN 0.5

/* The instantiations of one definition share their lines, so they share a listing. */
struct definition {
	struct extent extent;
	double heat;
};

struct definitions {
	struct definition *at;
	size_t len, cap;
};

/* The largest share of an event that the function's own and inlined code takes. */
static void add_code_heats(const struct report *report, struct definitions *by_func)
{
	vec_each(record, &report->profile->rows[findings_function_rows(report->profile)]) {
		const struct byfunc *row = *record;
		const struct total *total = profile_total(report->profile, row->cost.event);
		double *heat =
			row->func ? &by_func->at[row->func->definition->key.index].heat : NULL;

		if (heat && total)
			*heat = MAX(*heat, percent(row->cost.self.period + row->cost.inlined.period,
						   total->selected.period));
	}
}

/* The share of the first event that the user's lines in the extent take, with their libraries. */
static double own_heat(const struct profile *profile, const struct extent *extent)
{
	const struct total *total = profile->totals.at[0];
	/* A lambda's first and last lines count for the function around it. */
	uint64_t period = 0, shared = is_lambda(extent->func);

	vec_each_ptr(row, &profile->byown) {
		if (row->cost.event == total->event && row->file == extent->file &&
		    row->line >= extent->first + shared && row->line + shared <= extent->last)
			period += row->cost.self.period;
	}
	return percent(period, total->selected.period);
}

static int by_heat(const void *left, const void *right)
{
	const struct definition *a = left, *b = right;

	if (a->heat != b->heat)
		return ORDER(b->heat, a->heat);
	return a->extent.file != b->extent.file ? strcmp(a->extent.file, b->extent.file)
						: ORDER(a->extent.first, b->extent.first);
}

static struct definitions gather_definitions(const struct report *report)
{
	const struct profile *profile = report->profile;
	struct definitions by_func = { 0 }, listed = { 0 };

	vec_extend(&by_func, profile->funcs.len);
	add_code_heats(report, &by_func);
	vec_each_ptr(extent, &profile->extents)
		extent_join(&by_func.at[extent->func->definition->key.index].extent, extent);
	vec_each(definition, &by_func) {
		if (!definition->extent.func)
			continue;
		if (definition->extent.func->owner == OWNER_USER)
			definition->heat =
				MAX(definition->heat, own_heat(profile, &definition->extent));
		vec_add(&listed, *definition);
	}
	vec_release(&by_func);
	vec_sort(&listed, by_heat);
	return listed;
}

static bool matters(const struct report *report, const struct text_line *line)
{
	for (size_t i = 0; line && i < report->columns; i++)
		if (line->costs[i] &&
		    percent(line->costs[i]->total.period, report->wholes[i]) >= LINE_SHOWN_MIN)
			return true;
	return false;
}

static bool is_shown(const struct report *report, const struct text_line *lines, size_t count,
		     size_t at)
{
	for (size_t i = at - MIN(at, CONTEXT_LINES); i < count && i <= at + CONTEXT_LINES; i++)
		if (matters(report, &lines[i]))
			return true;
	return !at || at == count - 1;
}

static struct topic topic_of(const struct text_line *line)
{
	return (struct topic){ TOPIC_LINE, line->file, line->number,
			       line->costs[0] ? line->costs[0]->total.period : 0 };
}

static bool has_cost(const struct report *report, const struct text_line *line)
{
	for (size_t i = 0; i < report->columns; i++)
		if (line->costs[i] && amount_any(line->costs[i]->total))
			return true;
	return false;
}

static void write_line(struct report *report, const struct text_line *line, int digits)
{
	size_t text_column = 2 * report->columns * SHARE_WIDTH + (size_t)digits + 4;

	report->screen.topic = topic_of(line);
	put_costs(report, line->costs);
	put_format(&report->screen, DIM, "  %*" PRIu64 "  ", digits, line->number);
	if (line->text)
		put_within(&report->screen, PLAIN, text_bytes(line->text), SIZE_MAX);
	else
		put(&report->screen, WARNING, "(past the end of the file)");
	end_line(&report->screen);
	write_line_marks(report, line, text_column);
	if (report->calls && has_cost(report, line))
		write_callees(report, line, NULL, text_column);
}

static void write_skipped(struct report *report, const struct text_line *lines, size_t count,
			  int digits)
{
	for (size_t column = 0; column < report->columns; column++) {
		uint64_t self = 0;

		for (size_t i = 0; i < count; i++)
			self += lines[i].costs[column] ? lines[i].costs[column]->self.period : 0;
		put_share(&report->screen, self, report->wholes[column]);
		put_share(&report->screen, 0, 0);
	}
	put_format(&report->screen, DIM, "  %*s  ... %zu lines", digits, "", count);
	end_line(&report->screen);
}

struct text_lines {
	struct text_line *at;
	size_t len, cap;
};

static bool is_outside(const struct extent *extent, const struct byspot *spot)
{
	return spot->line == NONE || spot->file != extent->file || spot->line < extent->first ||
	       spot->line > extent->last;
}

/* NULL if the place has no cost inside the focus. */
static const struct cost *cost_inside(const struct profile *profile, const struct byspot *spot)
{
	vec_each_ptr(row, &profile->insides)
		if (row->cost.event == spot->cost.event && row->file == spot->file &&
		    row->line == spot->line && (!row->func || row->func == spot->func->definition))
			return &row->cost;
	return NULL;
}

/* The function's places outside its text, the costliest first. */
static struct text_lines gather_outside(const struct report *report, const struct extent *extent)
{
	struct text_lines lines = { 0 };
	struct table keys = { 0 };

	vec_each_ptr(spot, &report->profile->byspot) {
		const uint64_t key[] = { pointer_key(spot->file), spot->line,
					 report->inward ? 0 : pointer_key(spot->func) };
		size_t column = report_column(report, spot->cost.event);
		uint32_t index;

		if (!spot->func || spot->func->definition != extent->func->definition ||
		    !is_outside(extent, spot) || column == EVENT_COLUMNS_MAX)
			continue;
		index = table_intern(&keys, key, sizeof(key));
		if (index == lines.len)
			vec_add(&lines, (struct text_line){ spot->file, .number = spot->line });
		lines.at[index].costs[column] =
			report->inward ? cost_inside(report->profile, spot) : &spot->cost;
	}
	table_release(&keys);
	return lines;
}

/* Code that was included from another file; and JavaScript callers, which have no lines. */
static void write_outside(struct report *report, const struct extent *extent, int digits)
{
	struct text_lines lines = gather_outside(report, extent);

	vec_each(line, &lines) {
		const struct text_line *source = report_line(report, line->file, line->number);

		if (report->top == ALL_ROWS
			    ? !has_cost(report, line)
			    : line->number != NONE &&
				      (!matters(report, line) || extent->first == extent->last))
			continue;
		report->screen.topic = topic_of(line);
		put_costs(report, line->costs);
		put_format(&report->screen, DIM, "  %*s  (%s)  ", digits, "-",
			   line->number == NONE ? "on no line"
						: report_place(report, line->file, line->number));
		put_within(&report->screen, PLAIN,
			   str_trim(text_bytes(source ? source->text : NULL)), SIZE_MAX);
		end_line(&report->screen);
		if (report->calls)
			write_callees(report, line, extent->func,
				      2 * report->columns * SHARE_WIDTH + (size_t)digits + 4);
	}
	vec_release(&lines);
}

void write_extent(struct report *report, const struct extent *extent, bool whole)
{
	/* An extent can claim far more lines than the stream has. */
	size_t first = report_lines_before(report, extent->file, extent->first);
	size_t count =
		MAX(report_lines_before(report, extent->file, extent->last + 1), first) - first;
	const struct text_line *lines = count ? report->lines.at + first : NULL;
	int digits = (int)strlen(intern_printf("%" PRIu64, extent->last));

	whole |= count <= SHORT_FUNCTION;
	put_cost_titles(report);
	end_line(&report->screen);
	for (size_t i = 0; i < count;) {
		size_t hidden = 0;

		while (!whole && !is_shown(report, lines, count, i + hidden))
			hidden++;
		if (hidden >= SKIPPED_MIN) {
			write_skipped(report, lines + i, hidden, digits);
			i += hidden;
			hidden = 0;
		}
		for (size_t end = i + hidden; i <= end; i++)
			write_line(report, &lines[i], digits);
	}
	if (extent->first <= extent->func->line || extent->first < extent->last)
		write_outside(report, extent, digits);
}

void write_stretch(struct report *report, const struct extent *lines, uint64_t next)
{
	size_t skipped = report_lines_before(report, lines->file, next),
	       first = report_lines_before(report, lines->file, MAX(lines->first, next)),
	       end = report_lines_before(report, lines->file, lines->last + 1);
	int digits = (int)strlen(intern_printf("%" PRIu64, lines->last));

	if (first - skipped >= SKIPPED_MIN)
		write_skipped(report, report->lines.at + skipped, first - skipped, digits);
	else
		first = skipped;
	for (size_t at = first; at < end; at++)
		write_line(report, &report->lines.at[at], digits);
}

/* Makes percentages those of the function's own total, unless other functions share its lines. */
static bool use_local_shares(struct report *report, const struct definition *definition)
{
	const struct extent *extent = &definition->extent;
	uint64_t wholes[EVENT_COLUMNS_MAX + 1] = { 0 };
	size_t end = report_lines_before(report, extent->file, extent->last + 1);

	vec_each(record, &report->profile->rows[findings_function_rows(report->profile)]) {
		const struct byfunc *row = *record;

		if (row->func == extent->func)
			wholes[report_column(report, row->cost.event)] = row->cost.total.period;
	}
	for (size_t at = report_lines_before(report, extent->file, extent->first); at < end; at++)
		for (size_t i = 0; i < report->columns; i++)
			if (report->lines.at[at].costs[i] &&
			    report->lines.at[at].costs[i]->total.period > wholes[i])
				return false;
	memcpy(report->wholes, wholes, sizeof(report->wholes));
	return true;
}

/* A line's costs while it is listed as part of a lambda. */
struct borrowed_line {
	struct text_line *line, before;
	struct cost costs[EVENT_COLUMNS_MAX];
};

/* Leaves on the line only what the definition itself costs there, until give_back. */
static void borrow(struct report *report, const struct extent *extent, uint64_t number,
		   struct borrowed_line *borrowed)
{
	const struct text_line *line = report_line(report, extent->file, number);

	if (!line)
		return;
	*borrowed = (struct borrowed_line){ &report->lines.at[line - report->lines.at], *line };
	memset(borrowed->line->costs, 0, sizeof(line->costs));
	vec_each_ptr(spot, &report->profile->byspot) {
		size_t column = report_column(report, spot->cost.event);
		struct cost *sum;

		if (!spot->func || spot->func->definition != extent->func ||
		    spot->file != line->file || spot->line != number ||
		    column == EVENT_COLUMNS_MAX || !borrowed->before.costs[column])
			continue;
		sum = &borrowed->costs[column];
		amount_add(&sum->self, spot->cost.self);
		amount_add(&sum->total, spot->cost.total);
		/* Instantiations that call each other have samples in common. */
		sum->total.period =
			MIN(sum->total.period, borrowed->before.costs[column]->total.period);
		borrowed->line->costs[column] = sum;
	}
}

static void give_back(const struct borrowed_line *borrowed)
{
	if (borrowed->line)
		*borrowed->line = borrowed->before;
}

static void write_definition(struct report *report, const struct definition *definition)
{
	const char *remark = NULL;
	const struct extent *extent = &definition->extent;
	struct borrowed_line first = { 0 }, last = { 0 };
	uint64_t wholes[EVENT_COLUMNS_MAX];

	/* The function around a lambda has cost on its first and last lines too. */
	if (is_lambda(extent->func)) {
		borrow(report, extent, extent->first, &first);
		borrow(report, extent, extent->last, &last);
	}
	memcpy(wholes, report->wholes, sizeof(wholes));
	if (report->percent == PERCENT_LOCAL && !use_local_shares(report, definition))
		remark = intern_printf("other functions share these lines, so this is in %s",
				       report_shares(report));
	put_function_heading(report, extent->func, remark);
	write_extent(report, extent, report->whole);
	give_back(&last);
	give_back(&first);
	memcpy(report->wholes, wholes, sizeof(wholes));
}

void write_listings(struct report *report)
{
	struct definitions definitions = gather_definitions(report);

	for (size_t i = 0; i < MIN(definitions.len, report_top(report)) &&
			   (!i || definitions.at[i].heat >= FUNCTION_SHOWN_MIN);
	     i++) {
		if (!i)
			put_heading(report, "Source of the hottest functions",
				    report->percent == PERCENT_LOCAL ? "% of each function's total"
								     : report_shares(report));
		write_definition(report, &definitions.at[i]);
	}
	vec_release(&definitions);
}

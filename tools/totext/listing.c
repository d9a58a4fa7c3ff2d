/* The source of the hot functions, each line once and in order. Declared in report.h. */
#include <inttypes.h>

#include "report.h"

/* In a function longer than this, only the lines that matter are shown, with some context. */
enum { SHORT_FUNCTION = 60, CONTEXT_LINES = 2, SKIPPED_MIN = 4 };
/* In percent of an event. */
#define LINE_SHOWN_MIN 0.25
#define FUNCTION_SHOWN_MIN 0.5

/* The instantiations of one definition share their lines, so they share a listing. */
struct definition {
	struct extent extent;
	double best, heat; /* of its dearest function, and of all of them */
	size_t functions;
};

struct definitions {
	struct definition *at;
	size_t len, cap;
};

static void add_own_heats(const struct profile *profile, double *heats)
{
	double *own = xcalloc(profile->funcs.len, sizeof(*own));
	struct table keys = { 0 };
	VEC(double) shares = { 0 };

	vec_each_ptr(row, &profile->byown) {
		const uint64_t key[] = { (uintptr_t)row->file, row->line };
		const struct total *total = profile->totals.at[0];

		if (row->cost.event == total->event && table_add(&keys, key, sizeof(key)))
			vec_add(&shares, percent(row->cost.self.period, total->selected.period));
	}
	vec_each_ptr(extent, &profile->extents) {
		for (uint64_t line = extent->first;
		     line <= extent->last && line - extent->first < profile->srcs.len; line++) {
			uint32_t index = table_find(
				&keys, (const uint64_t[]){ (uintptr_t)extent->file, line },
				2 * sizeof(uint64_t));

			own[extent->func->key.index] += index == NO_INDEX ? 0 : shares.at[index];
		}
	}
	for (size_t i = 0; i < profile->funcs.len; i++)
		heats[i] = MAX(heats[i], own[i]);
	free(own);
	table_release(&keys);
	vec_release(&shares);
}

/* For each function, the largest share of an event that its own and inlined code takes or, if it
 * is the user's, its lines with the libraries that they call. */
static double *function_heats(const struct profile *profile)
{
	double *heats = xcalloc(profile->funcs.len, sizeof(*heats));

	vec_each_ptr(row, &profile->byfunc) {
		const struct total *total = profile_total(profile, row->cost.event);

		if (row->func && total)
			heats[row->func->key.index] =
				MAX(heats[row->func->key.index],
				    percent(row->cost.self.period + row->cost.inlined.period,
					    total->selected.period));
	}
	add_own_heats(profile, heats);
	return heats;
}

static int by_heat(const void *left, const void *right)
{
	const struct definition *a = left, *b = right;

	if (a->heat != b->heat)
		return ORDER(b->heat, a->heat);
	return a->extent.file != b->extent.file ? strcmp(a->extent.file, b->extent.file)
						: ORDER(a->extent.first, b->extent.first);
}

static struct definitions gather_definitions(const struct profile *profile)
{
	double *heats = function_heats(profile);
	struct definitions definitions = { 0 };
	struct table keys = { 0 };

	vec_each_ptr(extent, &profile->extents) {
		const uint64_t key[] = { (uintptr_t)extent->file, extent->first };
		uint32_t index = table_intern(&keys, key, sizeof(key));
		double heat = heats[extent->func->key.index];
		struct definition *definition;

		if (index == definitions.len)
			vec_add(&definitions, (struct definition){ *extent, heat });
		definition = &definitions.at[index];
		if (heat > definition->best ||
		    (heat == definition->best &&
		     strcmp(extent->func->name, definition->extent.func->name) < 0))
			definition->extent.func = extent->func;
		definition->extent.last = MAX(definition->extent.last, extent->last);
		definition->best = MAX(definition->best, heat);
		definition->heat += heat;
		definition->functions++;
	}
	table_release(&keys);
	free(heats);
	vec_sort(&definitions, by_heat);
	return definitions;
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

static void write_line(struct report *report, const struct text_line *line, int digits)
{
	put_costs(report, line->costs);
	put_format(&report->screen, DIM, "  %*" PRIu64 "  ", digits, line->number);
	if (line->text)
		put_within(&report->screen, PLAIN, interned_bytes(line->text), SIZE_MAX);
	else
		put(&report->screen, WARNING, "(past the end of the file)");
	end_line(&report->screen);
	if (report->calls)
		write_callees(report, line, NULL,
			      2 * report->columns * SHARE_WIDTH + (size_t)digits + 4);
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

/* The function's places outside its text, the dearest first. */
static struct text_lines gather_outside(const struct report *report, const struct extent *extent)
{
	struct text_lines lines = { 0 };
	struct table keys = { 0 };

	vec_each_ptr(spot, &report->profile->byspot) {
		const uint64_t key[] = { (uintptr_t)spot->file, spot->line };
		size_t column = report_column(report, spot->cost.event);
		uint32_t index;

		if (spot->func != extent->func || !is_outside(extent, spot) ||
		    column == EVENT_COLUMNS_MAX)
			continue;
		index = table_intern(&keys, key, sizeof(key));
		if (index == lines.len)
			vec_add(&lines, (struct text_line){ spot->file, .number = spot->line });
		lines.at[index].costs[column] = &spot->cost;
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

		if (line->number != NONE &&
		    (!matters(report, line) || extent->first == extent->last))
			continue;
		put_costs(report, line->costs);
		put_format(&report->screen, DIM, "  %*s  (%s)  ", digits, "-",
			   line->number == NONE ? "on no line"
						: report_place(report, line->file, line->number));
		put_within(&report->screen, PLAIN,
			   str_trim(interned_bytes(source ? source->text : NULL)), SIZE_MAX);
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

/* Makes percentages those of the function's own total, unless other functions share its lines. */
static bool use_local_shares(struct report *report, const struct definition *definition)
{
	const struct extent *extent = &definition->extent;
	uint64_t wholes[EVENT_COLUMNS_MAX + 1] = { 0 };
	size_t end = report_lines_before(report, extent->file, extent->last + 1);

	vec_each_ptr(row, &report->profile->byfunc)
		if (row->func == extent->func)
			wholes[report_column(report, row->cost.event)] = row->cost.total.period;
	for (size_t at = report_lines_before(report, extent->file, extent->first); at < end; at++)
		for (size_t i = 0; i < report->columns; i++)
			if (report->lines.at[at].costs[i] &&
			    report->lines.at[at].costs[i]->total.period > wholes[i])
				return false;
	if (definition->functions == 1)
		memcpy(report->wholes, wholes, sizeof(report->wholes));
	return definition->functions == 1;
}

static void write_definition(struct report *report, const struct definition *definition)
{
	const char *remark = definition->functions > 1
				     ? intern_printf("with %zu more that share these lines",
						     definition->functions - 1)
				     : NULL;
	uint64_t wholes[EVENT_COLUMNS_MAX];

	memcpy(wholes, report->wholes, sizeof(wholes));
	if (report->percent == PERCENT_LOCAL && !use_local_shares(report, definition))
		remark = intern_printf("other functions share these lines, so this is in %s",
				       report_shares(report));
	put_function_heading(report, definition->extent.func, remark);
	write_extent(report, &definition->extent, report->whole);
	memcpy(report->wholes, wholes, sizeof(wholes));
}

void write_listings(struct report *report)
{
	struct definitions definitions = gather_definitions(report->profile);

	for (size_t i = 0; i < MIN(definitions.len, report->top) &&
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

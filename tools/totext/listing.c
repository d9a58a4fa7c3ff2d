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

/* For each function, the largest share of an event that its own and inlined code takes. */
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

/* The stream's lines within the extent, which can claim far more lines than there are. */
static size_t first_line_from(const struct report *report, const char *file, uint64_t number)
{
	size_t low = 0, high = report->ordered.len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		const struct text_line *line = report->ordered.at[middle];

		if (line->file != file ? line->file < file : line->number < number)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool is_shown(const struct report *report, const struct text_line *const *lines,
		     size_t count, size_t at)
{
	for (size_t i = at - MIN(at, CONTEXT_LINES); i < count && i <= at + CONTEXT_LINES; i++)
		if (matters(report, lines[i]))
			return true;
	return !at || at == count - 1;
}

static void write_line(struct report *report, const struct text_line *line, int digits)
{
	put_costs(report, line->costs);
	put_format(&report->screen, DIM, "  %*" PRIu64 "  ", digits, line->number);
	if (line->text)
		put_within(&report->screen, PLAIN, name_bytes(line->text), SIZE_MAX);
	else
		put(&report->screen, WARNING, "(past the end of the file)");
	end_line(&report->screen);
}

static void write_skipped(struct report *report, const struct text_line *const *lines, size_t count,
			  int digits)
{
	for (size_t column = 0; column < report->columns; column++) {
		uint64_t self = 0;

		for (size_t i = 0; i < count; i++)
			self += lines[i]->costs[column] ? lines[i]->costs[column]->self.period : 0;
		put_share(&report->screen, self, report->wholes[column]);
		put_share(&report->screen, 0, 0);
	}
	put_format(&report->screen, DIM, "  %*s  ... %zu lines", digits, "", count);
	end_line(&report->screen);
}

void write_extent(struct report *report, const struct extent *extent, bool whole)
{
	size_t first = first_line_from(report, extent->file, extent->first);
	size_t count = MAX(first_line_from(report, extent->file, extent->last + 1), first) - first;
	const struct text_line *const *lines = count ? report->ordered.at + first : NULL;
	int digits = (int)strlen(name_printf("%" PRIu64, extent->last));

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
			write_line(report, lines[i], digits);
	}
}

void write_listings(struct report *report)
{
	struct definitions definitions = gather_definitions(report->profile);

	for (size_t i = 0; i < MIN(definitions.len, report->top); i++) {
		const struct definition *definition = &definitions.at[i];

		if (i && definition->heat < FUNCTION_SHOWN_MIN)
			break;
		if (!i)
			put_heading(report, "Source of the hottest functions",
				    report_shares(report));
		put_function_heading(report, definition->extent.func,
				     definition->functions > 1
					     ? name_printf("with %zu more that share these lines",
							   definition->functions - 1)
					     : NULL);
		write_extent(report, &definition->extent, report->whole);
	}
	vec_release(&definitions);
}

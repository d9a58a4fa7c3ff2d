#include "excerpts.h"

#include "common/cost/naming.h"
#include "common/io/quote.h"
#include "common/report/findings.h"
#include "common/report/pool_lines.h"

enum { CONTEXT_LINES = 2, LINES_OPENED = 3 };
/* In percent of the event. */
#define OPENED_MIN 5.0

/* Consecutive lines of one function. */
struct excerpt {
	struct extent lines;
	size_t rank; /* of the function's hottest line */
};

struct excerpts {
	struct excerpt *at;
	size_t len, cap;
};

/* The code of a Python or Ruby file that is in no function. It runs around all of them. */
static bool is_top_level(const struct func *func)
{
	return text_is(func->name, "<module>") || text_is(func->name, "<main>") ||
	       text_is(func->name, "<top (required)>");
}

/* The widest, so that a lambda's line is shown in the function that it is written in. */
static const struct extent *extent_around(const struct profile *profile, const char *file,
					  uint64_t line)
{
	const struct extent *widest = NULL, *top_level = NULL;

	vec_each_ptr(extent, &profile->extents) {
		if (extent->file != file || line < extent->first || extent->last < line)
			continue;
		if (is_top_level(extent->func))
			top_level = extent;
		else if (!widest || extent->last - extent->first > widest->last - widest->first ||
			 (is_lambda(widest->func) && !is_lambda(extent->func)))
			widest = extent;
	}
	return widest ? widest : top_level;
}

static void add_excerpt(const struct report *report, struct excerpts *excerpts, const char *file,
			uint64_t line)
{
	const struct extent *extent = extent_around(report->profile, file, line);
	struct excerpt excerpt = { .rank = excerpts->len };

	if (!extent)
		return;
	excerpt.lines = (struct extent){ extent->func->definition, file,
					 MAX(extent->first, line - MIN(line, CONTEXT_LINES)),
					 MIN(extent->last, line + CONTEXT_LINES) };
	vec_each(other, excerpts)
		if (other->lines.func == excerpt.lines.func)
			excerpt.rank = other->rank;
	vec_add(excerpts, excerpt);
}

static bool is_opened(const struct report *report, const struct findings *findings, size_t index,
		      uint64_t period)
{
	return report->top || !index ||
	       (index < LINES_OPENED &&
		percent(period, findings->total->selected.period) >= OPENED_MIN);
}

static int by_function_and_line(const void *left, const void *right)
{
	const struct excerpt *a = left, *b = right;

	return a->rank != b->rank ? ORDER(a->rank, b->rank) : ORDER(a->lines.first, b->lines.first);
}

static struct excerpts gather_excerpts(const struct report *report, const struct findings *findings)
{
	struct excerpts excerpts = { 0 };

	for (size_t i = 0;
	     i < findings->own.len && is_opened(report, findings, i, findings->own.at[i].period);
	     i++)
		add_excerpt(report, &excerpts, findings->own.at[i].file, findings->own.at[i].line);
	for (size_t i = 0; i < findings->lines.len; i++) {
		const struct byline *row = (const struct byline *)findings->lines.at[i];

		if (is_opened(report, findings, i, row->cost.self.period))
			add_excerpt(report, &excerpts, row->file, row->line);
	}
	vec_sort(&excerpts, by_function_and_line);
	return excerpts;
}

static void write_gathered(struct report *report, const struct excerpts *excerpts)
{
	uint64_t next = 0;

	put_heading(report, "Source around the hottest lines", report_shares(report));
	vec_each(excerpt, excerpts) {
		struct extent lines = excerpt->lines;

		if (excerpt == excerpts->at || excerpt->rank != excerpt[-1].rank) {
			put_function_heading(report, lines.func, NULL);
			put_cost_titles(report);
			end_line(&report->screen);
			next = lines.first;
		}
		write_stretch(report, &lines, next);
		next = MAX(next, lines.last + 1);
	}
}

/* Without stacks --tree refuses, and --focus leaves out the calls. */
static const char *next_options(const struct profile *profile, const char *place)
{
	if (profile_can_have_stacks(profile))
		return intern_printf("--focus %s, --callers FUNCTION, --tree or --asm",
				     shell_quoted(place));
	return profile->has_arcs ? "--callers FUNCTION or --asm"
				 : intern_printf("--focus %s or --asm", shell_quoted(place));
}

static void write_next_steps(struct report *report, const struct findings *findings)
{
	const struct own_line *line = findings->own.len ? findings->own.at : NULL;
	const struct byfunc *function =
		findings->functions.len ? (const struct byfunc *)findings->functions.at[0] : NULL;
	const char *place = line ? report_place(report, line->file, line->line)
			    : function && function->func
				    ? shortest_words(report->profile, function->func)
				    : NULL;

	if (!place)
		return;
	end_line(&report->screen);
	put_wrapped(&report->screen, DIM,
		    intern_printf("Next: %s", next_options(report->profile, place)));
	end_line(&report->screen);
}

void write_excerpts(struct report *report)
{
	struct findings findings =
		findings_gather(report->profile, report->profile->totals.at[0], report->top);
	struct excerpts excerpts = gather_excerpts(report, &findings);

	/* Where cost has no lines, as in minified code, the functions are all there is to show. */
	if (excerpts.len && !report->whole && report->percent != PERCENT_LOCAL)
		write_gathered(report, &excerpts);
	else
		write_listings(report);
	write_next_steps(report, &findings);
	vec_release(&excerpts);
	findings_release(&findings);
}

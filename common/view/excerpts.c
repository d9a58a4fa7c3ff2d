/* The source around the hottest lines, or of the hottest functions. Declared in source.h. */
#include "common/cost/decisions.h"
#include "common/cost/memory.h"
#include "common/cost/naming.h"
#include "common/cost/shown.h"
#include "common/io/quote.h"
#include "common/view/source.h"
#include "common/view/views.h"

enum { CONTEXT_LINES = 2, LINES_OPENED = 3 };
/* In percent of the event. */
#define OPENED_MIN 5.0
#define FUNCTION_SHOWN_MIN 0.5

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

static struct excerpts gather_excerpts(const struct report *report, const struct view *lines)
{
	struct excerpts excerpts = { 0 };
	size_t index = 0;

	vec_each(row, &lines->rows)
		if (row->topic.kind == TOPIC_LINE &&
		    report_lists(report, (struct bounds){ 1, LINES_OPENED, OPENED_MIN }, index++,
				 row->cells->percent))
			add_excerpt(report, &excerpts, row->topic.file, row->topic.line);
	vec_rank(excerpt, &excerpts, excerpt->rank, excerpt->lines.first);
	return excerpts;
}

static void add_excerpts(struct document *document, const struct listing *listing,
			 const struct excerpts *excerpts)
{
	struct view *view = NULL;
	uint64_t next = 0;

	view_heading(document, "Source around the hottest lines", listing_scale_name(listing));
	vec_each(excerpt, excerpts) {
		if (!view || excerpt->rank != excerpt[-1].rank) {
			view = listing_view(document, listing, excerpt->lines.func);
			next = excerpt->lines.first;
		}
		listing_add_stretch(view, listing, &excerpt->lines, next);
		next = MAX(next, excerpt->lines.last + 1);
	}
}

/* The instantiations of one definition share their lines, so they share a listing. */
struct definition {
	struct extent extent;
	double heat; /* the largest share of an event that its own and inlined code takes */
};

struct definitions {
	GROUPS(struct definition) all;
};

/* A function of the user's is also as hot as its lines are with the libraries that they call. */
static void add_own_heat(struct definitions *definitions, const struct profile *profile)
{
	const struct total *total = profile->totals.at[0];
	VEC(const struct byline *) lines = { 0 };

	vec_each_ptr(row, &profile_rows(profile, total->event)->byown)
		vec_add(&lines, row);
	vec_rank_ptr(row, &lines, pointer_key(row->file), row->line);
	vec_each(definition, &definitions->all) {
		const struct extent *extent = &definition->extent;
		/* A lambda's first and last lines count for the function around it. */
		uint64_t period = 0,
			 shared = extent->func->owner == OWNER_USER && is_lambda(extent->func);
		size_t at = vec_count_leading(row, &lines,
					      (*row)->file != extent->file
						      ? (*row)->file < extent->file
						      : (*row)->line < extent->first + shared);

		for (; at < lines.len && lines.at[at]->file == extent->file &&
		       lines.at[at]->line + shared <= extent->last;
		     at++)
			period += lines.at[at]->cost.self.period;
		if (extent->func->owner == OWNER_USER)
			definition->heat =
				MAX(definition->heat, percent(period, total->selected.period));
	}
}

static struct definitions gather_definitions(const struct profile *profile)
{
	struct definitions definitions = { 0 };

	vec_each_ptr(extent, &profile->extents)
		extent_join(&group_of(&definitions.all, KEY(extent->func->definition), 0)->extent,
			    extent);
	vec_each_ptr(total, &profile->totals) {
		vec_each_ptr(row, &profile_rows(profile, total->event)->bydef) {
			struct definition *found = group_find(
				&definitions.all, KEY(row->func ? row->func->definition : NULL));

			if (found)
				found->heat =
					MAX(found->heat, percent(row->cost.self.period +
									 row->cost.inlined.period,
								 total->selected.period));
		}
	}
	add_own_heat(&definitions, profile);
	vec_rank(next, &definitions.all, MOST(next->heat), next->extent.file, next->extent.first);
	return definitions;
}

/* Makes the shares those of the function's own total, unless other functions share its lines. */
static bool use_local_shares(struct listing *listing, const struct extent *extent)
{
	const struct report *report = listing->report;
	size_t end = report_lines_before(report, extent->file, extent->last + 1);
	uint64_t wholes[EVENT_COLUMNS_MAX] = { 0 };

	for (size_t i = 0; i < listing->columns; i++) {
		vec_each_ptr(row, &listing->rows[i]->bydef)
			wholes[i] = row->func == extent->func ? row->cost.total.period : wholes[i];
		for (size_t at = report_lines_before(report, extent->file, extent->first); at < end;
		     at++) {
			const struct text_line *line = &report->lines.at[at];

			if (line->costs[i] && line->costs[i]->total.period > wholes[i] &&
			    !group_find(&listing->line_costs, KEY(line->file, line->number, 0)))
				return false;
		}
	}
	for (size_t i = 0; i < listing->columns; i++)
		listing->scales[i] =
			(struct scale){ listing->scales[i].event, wholes[i], .is_fine = true };
	return true;
}

/* Gives a line that a lambda shares with the function around it only what the lambda costs there.
 */
static void share_line(struct listing *listing, const struct extent *extent, uint64_t number)
{
	const struct text_line *line = report_line(listing->report, extent->file, number);
	struct event_costs *costs = group_of(&listing->line_costs, KEY(extent->file, number, 0), 0);

	for (size_t i = 0; line && i < listing->columns; i++) {
		struct cost *sum = allocate(1, sizeof(*sum));

		vec_each_ptr(spot, &listing->rows[i]->byspot) {
			if (!spot->func || spot->func->definition != extent->func ||
			    spot->file != line->file || spot->line != number)
				continue;
			amount_add(&sum->self, spot->cost.self);
			amount_add(&sum->total, spot->cost.total);
		}
		/* Instantiations that call each other have samples in common. */
		sum->total.period =
			MIN(sum->total.period, line->costs[i] ? line->costs[i]->total.period : 0);
		costs->at[i] = line->costs[i] ? sum : NULL;
	}
}

/* It changes only its copy of the listing. */
static void add_definition(struct document *document, struct listing listing,
			   const struct extent *extent)
{
	struct view *view = listing_view(document, &listing, extent->func);

	if (is_lambda(extent->func)) {
		share_line(&listing, extent, extent->first);
		share_line(&listing, extent, extent->last);
	}
	if (listing.report->percent == PERCENT_LOCAL && !use_local_shares(&listing, extent))
		view_say(view, SAY_FAINT,
			 intern_printf("other functions share these lines, so this is in %s",
				       listing_scale_name(&listing)));
	listing_add_extent(view, &listing, extent);
}

static void add_definitions(struct document *document, const struct listing *listing)
{
	const struct report *report = listing->report;
	struct definitions definitions = gather_definitions(report->profile);
	const struct definition *all = definitions.all.at;

	if (definitions.all.len)
		view_heading(document, "Source of the hottest functions",
			     report->percent == PERCENT_LOCAL ? "% of each function's total"
							      : listing_scale_name(listing));
	for (size_t i = 0; i < MIN(definitions.all.len, report_top(report)) &&
			   (!i || all[i].heat >= FUNCTION_SHOWN_MIN);
	     i++)
		add_definition(document, *listing, &all[i].extent);
}

/* Without stacks --tree refuses, and --focus leaves out the calls. */
static const char *next_options(const struct report *report, struct topic hottest)
{
	const char *place =
		shell_quoted(hottest.func ? shortest_words(report->profile, hottest.func)
					  : report_place(report, hottest.file, hottest.line));

	if (profile_is_heap(report->profile))
		return intern_printf("--focus %s, --callers FUNCTION, --tree%s", place,
				     profile_selects(report->profile, "event")
					     ? " or --hot-path"
					     : ", --timeline or --event allocated");
	if (profile_can_have_stacks(report->profile))
		return intern_printf("--focus %s, --hot-path, --callers FUNCTION, --tree or --asm",
				     place);
	return report->profile->has_arcs ? "--callers FUNCTION or --asm"
					 : intern_printf("--focus %s or --asm", place);
}

void view_next(struct document *document, const struct report *report, const struct view *leading)
{
	if (leading->rows.len &&
	    (leading->rows.at->topic.kind == TOPIC_LINE || leading->rows.at->topic.func))
		view_say(view_open(document, "next"), SAY_FAINT,
			 intern_printf("Next: %s", next_options(report, leading->rows.at->topic)));
}

void view_excerpts(struct document *document, const struct listing *listing)
{
	const struct report *report = listing->report;
	const struct total *total = report->profile->totals.at[0];
	bool is_own = has_own_lines(report, total);
	struct document ranked = { 0 };
	struct excerpts excerpts;

	(is_own ? view_own_lines : view_hot_lines)(&ranked, report, total);
	excerpts = gather_excerpts(report, ranked.views.at[0]);
	/* Where cost has no lines, as in minified code, the functions are all there is to show. */
	if (excerpts.len && !report->whole && report->percent != PERCENT_LOCAL)
		add_excerpts(document, listing, &excerpts);
	else
		add_definitions(document, listing);
	if (!is_own)
		view_functions(&ranked, report, total);
	view_next(document, report, *vec_last(&ranked.views));
}

#include "contents.h"

#include "common/base/msg.h"
#include "common/cost/target.h"
#include "common/report/heap_words.h"
#include "common/report/loop_reasons.h"
#include "common/report/notes.h"
#include "common/report/pool_lines.h"
#include "common/view/changes.h"
#include "common/view/source.h"
#include "common/view/views.h"
#include "instructions.h"

/* Beside source, events get columns as long as this much room is left for the text. */
enum { TEXT_ROOM_MIN = 40 };

struct contents {
	struct output *output;
	const struct format *format;
	const struct wanted *wanted;
	const struct report *report;
	const struct profile *profile;
	VEC(const struct total *) totals;
	struct document document;
	bool has_notes;
};

/* The notes stand once, as early as the first table lets them. */
static void add_notes(struct contents *contents)
{
	if (!contents->has_notes)
		view_notes(&contents->document, contents->report);
	contents->has_notes = true;
}

/* Returns the first view that it adds, or an empty one. */
static const struct view *add(struct contents *contents, view_maker *make,
			      const struct total *total)
{
	static const struct view none;
	size_t first = contents->document.views.len;

	make(&contents->document, contents->report, total);
	return first < contents->document.views.len ? contents->document.views.at[first] : &none;
}

/* True if the functions are only the own lines over again, one line each. */
static bool repeats(const struct view *functions, const struct view *lines)
{
	for (size_t i = 0; i < functions->rows.len; i++)
		if (i == lines->rows.len ||
		    lines->rows.at[i].topic.period != functions->rows.at[i].topic.period ||
		    (i + 1 < lines->rows.len && lines->rows.at[i + 1].role == ROLE_CALL))
			return false;
	return true;
}

static void add_rankings(struct contents *contents, const struct total *total)
{
	bool is_own = has_own_lines(contents->report, total),
	     is_part = is_within_wall(contents->profile, total);
	const struct view *leading =
		add(contents, is_own && !is_part ? view_own_lines : view_functions, total);

	add_notes(contents);
	if (!is_part)
		add(contents, view_pools, total);
	if (is_own && !is_part && repeats(add(contents, view_functions, total), leading) &&
	    !contents->format->for_programs)
		contents->document.views.len--;
	if (!is_own)
		add(contents, view_hot_lines, total);
	add(contents, view_libraries, total);
}

static void add_event(struct contents *contents, const struct total *total)
{
	const struct format *format = contents->format;
	bool is_wall = total == wall_total(contents->profile);

	if (format->is_one_list || (is_wall && format->for_programs))
		add(contents,
		    has_own_lines(contents->report, total) ? view_own_lines : view_functions,
		    total);
	if (is_wall && !format->is_one_list)
		add(contents, view_pools, total);
	else if (!format->is_one_list)
		add_rankings(contents, total);
	add_notes(contents);
	if (contents->profile->loops.len && !format->is_one_list &&
	    (!format->lists_source || format->for_programs))
		add(contents, view_loops, total);
	if (format->for_programs)
		add(contents, view_threads, total);
	if (!is_within_wall(contents->profile, total))
		add(contents, view_gaps, total);
	add(contents, view_unknown_causes, total);
}

static struct listing open_listing(const struct contents *contents)
{
	const struct profile *profile = contents->profile;
	size_t width = contents->output->screen.width,
	       fitting = width ? (width - MIN(width, TEXT_ROOM_MIN)) / (2 * (size_t)SHARE_WIDTH)
			       : SIZE_MAX;
	struct listing listing =
		listing_open(contents->report, 0, MIN(profile->totals.len, MAX(fitting, 1)));

	if (profile->loops.len)
		listing_show_loops(
			&listing,
			loops_explained(profile, profile->totals.at[0], contents->report->top),
			true);
	return listing;
}

static void add_focus(struct contents *contents)
{
	struct listing listing = open_listing(contents);

	add_notes(contents);
	view_focus(&contents->document, &listing);
}

/* Instructions are drawn, and are no view, so what comes before them is written first. */
static void add_instructions(struct contents *contents)
{
	const struct listing listing = open_listing(contents);

	if (contents->format->for_programs || (contents->wanted->loops && !listing.loops.listed))
		return;
	contents->format->write(contents->output, &contents->document);
	contents->document.views.len = 0;
	write_instructions(&contents->output->screen, &listing, contents->wanted->loops,
			   contents->wanted->interleave);
}

/* The gaps of the first event stand for all. */
static void add_heap(struct contents *contents)
{
	const struct total *first = contents->profile->totals.at[0];
	const struct view *leading = add(contents, view_heap, first);

	add_notes(contents);
	add(contents, view_gaps, first);
	/* The aside on a library without lines: the user's lines have all of its amounts. */
	if (has_own_lines(contents->report, first))
		contents->document.views.len--;
	if (contents->format->lists_source && !contents->profile->foci.len)
		view_next(&contents->document, contents->report, leading);
}

/* Under a focus the source comes first: the user has already chosen where to look. */
static void add_profile(struct contents *contents)
{
	bool lists_source = contents->format->lists_source,
	     is_focused = lists_source && contents->profile->foci.len,
	     has_code = lists_source && contents->profile->insns.len;

	if (is_focused)
		add_focus(contents);
	if (has_code && (is_focused || profile_is_heap(contents->profile)))
		add_instructions(contents);
	if (profile_is_heap(contents->profile)) {
		add_heap(contents);
		return;
	}
	/* They were asked for, so they come first, and a list for an editor is of them alone. */
	if (profile_wall(contents->profile) &&
	    add(contents, view_stalls, profile_wall(contents->profile))->rows.len &&
	    contents->format->is_one_list)
		return;
	vec_each_ptr(total, &contents->totals)
		add_event(contents, total);
	if (!is_focused && has_code) {
		add_instructions(contents);
	} else if (!is_focused && lists_source) {
		const struct listing listing = open_listing(contents);

		view_excerpts(&contents->document, &listing);
	}
}

static void add_loops(struct contents *contents)
{
	bool any = false;

	vec_each_ptr(total, &contents->totals)
		any |= add(contents, view_loops, total)->rows.len > 0;
	add_notes(contents);
	if (!contents->format->lists_source)
		return;
	if (contents->profile->foci.len)
		add_focus(contents);
	if (contents->wanted->with_asm)
		add_instructions(contents);
	else if (any)
		view_say(view_open(&contents->document, "next"), SAY_FAINT,
			 "Next: add --asm for their instructions");
}

const char *wanted_stacks(const struct wanted *wanted)
{
	return wanted->tree       ? "tree"
	       : wanted->hot_path ? "hot-path"
	       : wanted->callers  ? "callers"
				  : NULL;
}

static int check_stacks(const struct profile *profile, const struct wanted *wanted)
{
	bool arcs_would_do = !wanted->tree && !wanted->hot_path;

	if (profile_can_have_stacks(profile) || (arcs_would_do && profile->has_arcs))
		return 0;
	return msg_error(
		"--%s needs call stacks%s, and a callgrind or cachegrind profile has no stacks; "
		"record it again without --count: hotlines -- COMMAND",
		wanted_stacks(wanted),
		arcs_would_do ? " or trusted costs of calls for the whole run" : "");
}

static int add_paths(struct contents *contents)
{
	const struct wanted *wanted = contents->wanted;
	struct zoom *zoom = allocate(1, sizeof(*zoom)); /* rows may point at its [other] */
	struct target target = { 0 };

	if (check_stacks(contents->profile, wanted) < 0 ||
	    target_reopen(zoom, contents->profile, wanted_stacks(wanted)) < 0 ||
	    (wanted->callers && target_of_callers(zoom, wanted->callers, &target) < 0))
		return -1;
	vec_each_ptr(total, &contents->totals) {
		if (!heap_shows(contents->profile, total->event))
			continue;
		if (wanted->callers)
			view_callers(&contents->document, contents->report, total, zoom,
				     wanted->callers, target.funcs);
		if (wanted->hot_path && !is_within_wall(contents->profile, total))
			view_hot_path(&contents->document, contents->report, total, zoom);
		if (wanted->tree)
			view_tree(&contents->document, contents->report, total, zoom);
	}
	return 0;
}

static void add_changes(struct contents *contents, const struct diffall *all)
{
	struct document *document = &contents->document;

	if (contents->format->lists_source)
		view_changed_source(document, contents->report, all);
	view_changes(document, contents->report, all, changed_lines_kind(contents->report, all));
	if (contents->format->is_one_list && (*vec_last(&document->views))->rows.len)
		return;
	add_notes(contents);
	view_changes(document, contents->report, all, ROW_DIFFFUNC);
}

static bool any_beyond_noise(const struct view *changes)
{
	return vec_any(row, &changes->rows,
		       row->cells && row->role == ROLE_ENTRY && row->cells[0].tone >= TONE_WORSE);
}

/* An event of a heap gets one table, and none if all of it is noise. */
static void add_heap_changes(struct contents *contents, const struct diffall *all)
{
	struct document *document = &contents->document;
	enum row_kind kind = changed_lines_kind(contents->report, all);

	if (!heap_shows(contents->profile, all->change.event))
		return;
	if (contents->format->lists_source)
		view_changed_source(document, contents->report, all);
	view_changes(document, contents->report, all, kind == ROW_DIFFOWN ? kind : ROW_DIFFFUNC);
	(*vec_last(&document->views))->title = heap_title(contents->profile, all->change.event);
	if (!contents->report->top && all->outcome == OUTCOME_UNCHANGED &&
	    !any_beyond_noise(*vec_last(&document->views)))
		document->views.len--;
}

/* A heap's bytes can change while its peak and its count of allocations do not. */
static bool has_verdict(const struct contents *contents, const struct diffall *all)
{
	return contents->format->for_programs || heap_shows(contents->profile, all->change.event) ||
	       (heap_part_of(all->change.event) == HEAP_ALLOCATED &&
		all->outcome != OUTCOME_UNCHANGED);
}

static void add_diff(struct contents *contents)
{
	const struct diffall *first = contents->profile->diffall.at[0];

	if (contents->wanted->loops)
		msg_warn("--loops is ignored: a diff has no loops; ask it of each side");
	vec_each_ptr(all, &contents->profile->diffall)
		if (has_verdict(contents, all))
			view_verdict(&contents->document, contents->report, all,
				     contents->format->for_programs);
	if (!contents->format->is_one_list)
		view_overview(&contents->document, contents->report);
	/* A note has the particulars of these doubts. */
	if (first->doubt == DOUBT_LOST || first->doubt == DOUBT_SYMBOLS)
		add_notes(contents);
	vec_each_ptr(all, &contents->profile->diffall)
		(profile_is_heap(contents->profile) ? add_heap_changes : add_changes)(contents,
										      all);
	if (!contents->format->is_one_list)
		view_say(view_open(&contents->document, "basis"), SAY_FAINT, basis_phrase(first));
}

static void add_opening(struct contents *contents)
{
	const struct profile *profile = contents->profile;

	if (contents->format->is_one_list) {
		vec_add(&contents->totals,
			profile_total(profile, export_event(profile, contents->format->name)));
		return;
	}
	view_overview(&contents->document, contents->report);
	vec_each_ptr(total, &profile->totals) {
		vec_add(&contents->totals, total);
		if (contents->format->for_programs)
			add(contents, view_totals, total);
	}
}

int write_report(struct output *output, const struct format *format, const struct wanted *wanted)
{
	const struct profile *profile = output->report->profile;
	struct contents contents = { output, format, wanted, output->report, profile };

	if (!profile->diffall.len)
		add_opening(&contents);
	if (heap_is_nothing(profile)) {
		format->write(output, &contents.document);
		return 0;
	}
	if (wanted_stacks(wanted) && add_paths(&contents) < 0)
		return -1;
	if (profile->diffall.len)
		add_diff(&contents);
	else if (wanted->loops)
		add_loops(&contents);
	else if (!wanted_stacks(wanted))
		add_profile(&contents);
	add_notes(&contents);
	format->write(output, &contents.document);
	return 0;
}

#include "command.h"

#include "common/cost/decisions.h"
#include "common/cost/naming.h"
#include "common/io/quote.h"

static void add_option(struct buf *to, const char *option, const char *value)
{
	buf_printf(to, " --%s%s%s", option, value ? " " : "", value ? shell_quoted(value) : "");
}

static bool is_path_step(const struct select *select)
{
	return text_is(select->option, "focus") || text_is(select->option, "callee");
}

static void add_given_path(struct buf *to, const struct profile *profile)
{
	vec_each_ptr(select, &profile->selects)
		if (is_path_step(select))
			add_option(to, select->option, select->value);
}

/* hotlines says what it was given, but for the path and the event. Without it, the stream does. */
static void add_given_options(struct buf *to, const struct profile *profile)
{
	const char *told = getenv("HOTLINES_OPTIONS");

	buf_text(to, text_or(told, ""));
	vec_each_ptr(select, &profile->selects)
		if (!told && !is_path_step(select) && !text_is(select->option, "event") &&
		    !text_is(select->option, "exclude"))
			add_option(to, select->option, select->value);
}

static void add_inputs(struct buf *to, struct strings paths)
{
	const char *told = getenv("HOTLINES_INPUTS");

	buf_text(to, text_or(told, paths.len ? "" : " -"));
	for (size_t i = 0; !told && i < paths.len; i++)
		buf_printf(to, " %s", shell_quoted(paths.at[i]));
}

static void add_route(struct buf *to, const struct browser *browser, const struct place *place)
{
	for (size_t i = 0; i <= place->depth; i++) {
		const struct step *step = &place->route.at[i];

		if (step->line != NONE)
			add_option(to, "focus",
				   report_place(&browser->report, step->file, step->line));
		add_option(to, i ? "callee" : "focus",
			   shortest_words(&browser->profile, step->func));
	}
	if (place->of_whole)
		add_option(to, "percent", "global");
	if (place->mode == MODE_ASSEMBLY && browser->code.body.code.len)
		add_option(to, "function",
			   shortest_words(&browser->profile, browser->code.body.func));
}

static void add_view(struct buf *to, const struct browser *browser, const struct place *place)
{
	if (place->mode == MODE_CALLERS)
		add_option(to, "callers", shortest_words(&browser->profile, place_function(place)));
	else if (place->mode != MODE_TABLE)
		add_route(to, browser, place);
	else if (place->tab == TAB_TREE || place->tab == TAB_LOOPS)
		add_option(to, place->tab == TAB_TREE ? "tree" : "loops", NULL);
	if (place->mode == MODE_TABLE && place->tab == TAB_TREE && place->shows_small)
		add_option(to, "whole", NULL);
}

static void add_event(struct buf *to, const struct browser *browser, const struct place *place)
{
	if (browser_event_count(browser) > 1 || profile_selects(&browser->profile, "event"))
		add_option(to, "event", browser_event(browser, place->event)->name);
}

void command_write(struct buf *to, const struct browser *browser, struct strings paths)
{
	const struct profile *profile = &browser->profile;
	const struct place *place = &browser->place;
	struct buf text = { 0 };
	bool has_two_paths;

	for (size_t i = browser->history.len; place->mode == MODE_KEYS && i--;)
		place = &browser->history.at[i];
	/* A route starts anywhere among the samples that the given path has kept, and not below its
	 * end. */
	has_two_paths = place->mode != MODE_TABLE && profile_selects(profile, "focus");
	buf_text(&text, "hotlines");
	add_given_options(&text, profile);
	add_given_path(&text, profile);
	if (has_two_paths) {
		add_option(&text, "format", "tsv");
		add_inputs(&text, paths);
		buf_text(&text, " | hotlines");
		add_given_options(&text, profile);
	}
	add_event(&text, browser, place);
	add_view(&text, browser, place);
	if (has_two_paths)
		buf_text(&text, " -");
	else
		add_inputs(&text, paths);
	buf_printable(to, buf_view(&text));
	buf_char(to, '\n');
	buf_release(&text);
}

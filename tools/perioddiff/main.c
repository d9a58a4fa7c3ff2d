/* perioddiff: the change between two annotated streams, by function and by line. */
#include <signal.h>

#include "common/cost/load.h"
#include "common/cost/own.h"
#include "common/io/cli.h"
#include "common/io/path.h"
#include "common/report/notes.h"
#include "common/report/words.h"
#include "diff.h"

static const struct total *total_named(const struct side *side, const char *event)
{
	return vec_find_ptr(total, &side->profile.totals, total->event->name == event);
}

/* The side's first event that measures the same, and has no namesake on the other side. */
static const struct total *first_like(const struct side *side, const struct side *other,
				      const struct event *event)
{
	return vec_find_ptr(total, &side->profile.totals,
			    event_is_like(total->event, event) &&
				    !total_named(other, total->event->name));
}

/* What a total of `side` is compared with, or NULL. */
static const struct total *partner_of(const struct total *total, const struct side *side,
				      const struct side *other)
{
	const struct total *namesake = total_named(other, total->event->name);

	if (namesake || first_like(side, other, total->event) != total)
		return namesake;
	return first_like(other, side, total->event);
}

static const char *events_of(const struct side *side)
{
	const char *list = NULL;

	vec_each_ptr(total, &side->profile.totals)
		list = list ? intern_printf("%s, %s", list, total->event->name)
			    : total->event->name;
	return list;
}

static void warn(struct diff *diff, const char *text)
{
	msg_warn("%s", text);
	meta_write(&diff->out, "warning", text);
}

static void review(struct diff *diff, const struct side *side, const char *label,
		   const struct side *other)
{
	struct strings notes = notes_on_recording(&side->profile);

	vec_each(note, &notes)
		meta_write(&diff->out, "warning", intern_printf("%s: %s", label, *note));
	if (side->profile.selects.len)
		meta_write(&diff->out, "warning",
			   intern_printf("%s: selected with%s", label,
					 notes_selection(&side->profile)));
	vec_each_ptr(total, &side->profile.totals)
		if (!partner_of(total, side, other))
			warn(diff,
			     intern_printf("only the %s side has %s, so that event is left out",
					   label, total->event->name));
	vec_each_ptr(file, &side->profile.files)
		if (file_doubt(file->state) && file_is_own(&side->profile, file->file))
			warn(diff, intern_printf("%s: %s may have changed since that recording, so "
						 "its lines pair by their place in their function, "
						 "which an edit "
						 "there upsets; save a stream before editing "
						 "(hotlines --format tsv)",
						 label, file->found));
	if (!side->profile.srcs.len && side->profile.owns.len)
		warn(diff, intern_printf("%s: the stream has no source text, so lines pair by "
					 "their place in their function; give --source-dir, or "
					 "save it after srcannot",
					 label));
}

/* The text of the line that a value such as "a.c:5" names, or NULL. */
static const char *text_named(const struct side *side, const char *value)
{
	const char *file;
	struct str path;
	uint64_t line;

	if (!path_split_line(value, &path, &line))
		return NULL;
	file = path_base(intern(path));
	vec_each_ptr(src, &side->profile.srcs)
		if (src->line == line && src->text && text_is(path_base(src->file), file))
			return intern(str_trim(text_bytes(src->text)));
	return NULL;
}

/* Each side was selected by the line's number, which an edit above it changes. */
static void review_lines_named(struct diff *diff)
{
	vec_each_ptr(old, &diff->old.profile.selects) {
		vec_each_ptr(new, &diff->new.profile.selects) {
			bool same = old->option == new->option && old->value &&
				    old->value == new->value;
			const char *before = same ? text_named(&diff->old, old->value) : NULL,
				   *after = before ? text_named(&diff->new, old->value) : NULL;

			if (after && before != after)
				warn(diff, intern_printf("--%s %s was '%s' and is now '%s'; if the "
							 "line has moved, this compares different "
							 "code, so name a function instead",
							 old->option, old->value, before, after));
		}
	}
}

static int load_side(struct side *side)
{
	const struct load load = { STAGE_ASMANNOT,
				   .unused = KIND(ROW_BYADDR) | KIND(ROW_BYCALL) | KIND(ROW_BYLINE),
				   .on_sample = runs_take, .context = &side->runs };

	if (profile_load(&side->profile, (struct strings){ &side->path, 1 }, &load) < 0)
		return -1;
	side_index_texts(side);
	return runs_check(&side->runs, &side->profile);
}

static void review_symbols(struct diff *diff)
{
	const char *said = diff->unequal;

	diff->unequal = unequal_sides(&diff->old, &diff->new);
	if (!diff->unequal || diff->unequal == said)
		return;
	warn(diff, diff->unequal);
	meta_write(&diff->out, "unequal", diff->unequal);
}

/* Checks that the sides can be compared at all, and tells the gate what there is to judge. */
static int survey_events(struct diff *diff)
{
	const struct side *old = &diff->old, *new = &diff->new;
	bool shared = false;

	vec_each_ptr(total, &old->profile.totals) {
		const struct total *other = partner_of(total, old, new);

		if (!other)
			continue;
		if (event_mismatch(total->event, other->event))
			return msg_error("each side has another event called %s: %s; record or "
					 "convert both alike",
					 total->event->name,
					 event_mismatch(total->event, other->event));
		if (!shared && total->event->measure == MEASURE_MEMORY)
			diff->gate.heap = total->event;
		shared = true;
		diff->gate.has_waits |= event_has_waits(total->event);
		diff->gate.has_speed |= event_tells_speed(total->event);
	}
	if (!shared)
		return msg_error("no event in common: the old stream has %s, the new one %s; "
				 "record both with the same -e",
				 events_of(old), events_of(new));
	if (diff->is_paired && old->runs.count != new->runs.count)
		return msg_error("--paired: the old side has %zu runs and the new one %zu; give "
				 "each as many",
				 old->runs.count, new->runs.count);
	return 0;
}

/* Against a side that saw user code only, user code is compared. */
static int gather_alike(struct diff *diff, const struct total *old, const struct total *new)
{
	bool old_lacks = profile_lacks_kernel(&diff->old.profile, old->event),
	     new_lacks = profile_lacks_kernel(&diff->new.profile, new->event);

	if (side_gather(&diff->old, old, new_lacks && !old_lacks) < 0 ||
	    side_gather(&diff->new, new, old_lacks && !new_lacks) < 0)
		return -1;
	if (old_lacks != new_lacks)
		warn(diff,
		     intern_printf("the %s side's %s saw user code only, so only user code is "
				   "compared: the %s side's time in the kernel, and what no "
				   "sample covers, are left out",
				   old_lacks ? "old" : "new", (old_lacks ? old : new)->event->name,
				   old_lacks ? "new" : "old"));
	return 0;
}

static void ask_for_more_runs(struct diff *diff)
{
	meta_write(&diff->out, "unsettled", "more runs may change the result");
	warn(diff,
	     intern_printf(
		     "the runs ended before %s was clear; give --compare more time with --for",
		     diff->gate.slower_limit < 0 && diff->gate.larger_limit < 0
			     ? "the change"
			     : "the side of the limit"));
}

static int compare_streams(struct diff *diff)
{
	struct side *old = &diff->old, *new = &diff->new;

	if (load_side(old) < 0 || load_side(new) < 0 || survey_events(diff) < 0)
		return -1;
	stream_begin(&diff->out);
	review(diff, old, "old", new);
	review(diff, new, "new", old);
	review_lines_named(diff);
	vec_each_ptr(total, &old->profile.totals) {
		const struct total *other = partner_of(total, old, new);

		if (!other)
			continue;
		if (gather_alike(diff, total, other) < 0)
			return -1;
		review_symbols(diff);
		compare_event(diff);
	}
	compare_usage(diff);
	/* Reports list the largest changes of self, which need not include this one. */
	if (diff->gate.over)
		meta_write(&diff->out, "warning",
			   intern_printf("past --fail-over: %s", diff->gate.over));
	if (diff->is_sequential && diff->gate.is_open)
		ask_for_more_runs(diff);
	return stream_finish(&diff->out);
}

int main(int argc, char **argv)
{
	struct diff diff = { 0 };
	const char *over = NULL, *slower = NULL, *larger = NULL;
	unsigned by = NO_INDEX;
	const struct option_spec options[] = {
		{ "by", "period|share",
		  "compare periods (equal work; the default) or shares (equal time)", OPTION_CHOICE,
		  &by },
		{ "paired", NULL, "the sides' runs were made in turn: compare them in pairs",
		  OPTION_FLAG, &diff.is_paired },
		{ "sequential", NULL, "runs are added until it is clear: allow for repeated looks",
		  OPTION_FLAG, &diff.is_sequential },
		{ "fail-over", "PERCENT",
		  "exit 1 if the total or a function grew by more of the old total", OPTION_TEXT,
		  &over },
		{ "fail-slower", "PERCENT", "exit 3 if the whole got slower by more, beyond noise",
		  OPTION_TEXT, &slower },
		{ "fail-larger", "PERCENT", "exit 3 if peak memory grew by more, beyond noise",
		  OPTION_TEXT, &larger },
		{ 0 },
	};
	const struct tool tool = {
		"perioddiff",
		"OLD NEW",
		"Give the change between two saved streams, by function and by line.",
		"perioddiff --fail-slower 5 before.tsv after.tsv | totext",
		schema_describe(STAGE_PERIODDIFF),
		options
	};
	struct strings paths = cli_parse(&tool, argc, argv);

	if (paths.len != 2)
		cli_usage_error("give two streams, the old and the new");
	diff.by = by == BASIS_SHARE ? BASIS_SHARE : BASIS_PERIOD;
	diff.assumes_equal_work = by == BASIS_PERIOD;
	diff.old.path = paths.at[0];
	diff.new.path = paths.at[1];
	diff.gate = (struct gate){ gate_parse_limit("fail-over", over),
				   gate_parse_limit("fail-slower", slower),
				   gate_parse_limit("fail-larger", larger) };
	if ((slower || larger) && diff.by == BASIS_SHARE)
		cli_usage_error("--fail-%s needs --by period, since shares cannot show the "
				"whole to grow; with --by share, use --fail-over",
				slower ? "slower" : "larger");
	/* A gate gives its verdict even if nobody reads the diff to its end. */
	if (over || slower || larger)
		signal(SIGPIPE, SIG_IGN);
	diff.out = out_to_stdout();
	return compare_streams(&diff) < 0 ? cli_status(-1) : gate_finish(&diff.gate);
}

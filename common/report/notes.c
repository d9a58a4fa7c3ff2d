#include "common/report/notes.h"

#include <inttypes.h>

#include "common/io/path.h"

static void note_losses(const struct profile *profile, struct strings *notes)
{
	uint64_t samples = profile_meta_count(profile, "lost_samples"),
		 records = profile_meta_count(profile, "lost_records");
	uint64_t throttled = profile_meta_count(profile, "throttled");

	if (samples)
		vec_add(notes,
			intern_printf("%" PRIu64 " samples were lost while recording and are in no "
				      "figure; sample less often, or use a larger buffer (-m)",
				      samples));
	if (records && records != samples)
		vec_add(notes,
			intern_printf("%" PRIu64
				      " records were lost while recording (samples, perhaps "
				      "mappings); sample less often, or use a larger buffer (-m)",
				      records));
	if (throttled)
		vec_add(notes, intern_printf("the kernel throttled sampling %" PRIu64
					     " times, so busy stretches are undercounted; sample "
					     "less often (-F)",
					     throttled));
}

static void note_cut_stacks(const struct profile *profile, struct strings *notes)
{
	static const char *const causes[][2] = {
		{ "cut_stacks_size", "were deeper than their copy (use perf record --call-graph "
				     "dwarf,65528, the most there is)" },
		{ "cut_stacks_limit",
		  "were deeper than any copy (compile with -fno-omit-frame-pointer, or for Rust "
		  "-Cforce-frame-pointers=yes, and use perf record -g)" },
		{ "cut_stacks_binary",
		  "reached a missing binary (give it to the reader with --sym-dir or --symfs)" },
		{ "cut_stacks_rules", "had no rule to go on (as during an exec, or in code "
				      "compiled without -fasynchronous-unwind-tables)" },
	};
	uint64_t cut = profile_meta_count(profile, "cut_stacks"),
		 all = profile_meta_count(profile, "unwound_stacks");
	struct buf text = { 0 };

	if (!cut)
		return;
	buf_printf(&text,
		   "%" PRIu64 " of %" PRIu64
		   " stacks (%.2f%%) were cut short, so outer callers' totals are too low",
		   cut, all, percent(cut, all));
	for (size_t i = 0; i < COUNT_OF(causes); i++)
		if (profile_meta_count(profile, causes[i][0]))
			buf_printf(&text, "; %" PRIu64 " %s",
				   profile_meta_count(profile, causes[i][0]), causes[i][1]);
	vec_add(notes, intern_buf(&text));
}

static void note_unframed(const struct profile *profile, const struct total *total,
			  struct strings *notes)
{
	const struct unframed *largest = NULL;
	uint64_t count = 0;

	vec_each_ptr(row, &profile->unframed) {
		if (row->event != total->event)
			continue;
		count += row->amount.count;
		if (!largest || row->amount.count > largest->amount.count)
			largest = row;
	}
	if (largest)
		vec_add(notes,
			intern_printf("%.2f%% of the %s samples may have lost callers in code "
				      "without frame pointers (most in %s), so totals may be "
				      "too low; record with --call-graph dwarf",
				      percent(count, total->selected.count), total->event->name,
				      path_base(largest->path)));
}

const char *notes_selection(const struct profile *profile)
{
	const char *text = "";

	vec_each_ptr(select, &profile->selects)
		text = intern_printf("%s --%s%s%s", text, select->option, select->value ? " " : "",
				     text_or(select->value, ""));
	return text;
}

struct strings notes_gather(const struct profile *profile)
{
	struct strings notes = { 0 };

	vec_each_ptr(meta, &profile->metas) {
		if (text_is(meta->key, "warning") && meta->value)
			vec_add(&notes, meta->value);
		else if (text_is(meta->key, "sliced_by") && meta->value)
			vec_add(&notes, intern_printf("this stream was saved after %s, and holds "
						      "only those samples",
						      meta->value));
		else if (text_is(meta->key, "stacks") && text_is(meta->value, "none"))
			vec_add(&notes,
				intern_text("the recording has no call stacks, so total leaves "
					    "out calls; record with --call-graph dwarf"));
	}
	note_losses(profile, &notes);
	note_cut_stacks(profile, &notes);
	vec_each_ptr(total, &profile->totals)
		note_unframed(profile, total, &notes);
	return notes;
}

uint64_t notes_reached(const struct profile *profile, const struct total *total)
{
	uint64_t reached = total->selected.period;

	vec_each_ptr(gap, &profile->gaps)
		if (gap->cost.event == total->event && gap_hides_source(gap))
			reached -= MIN(reached, gap->cost.self.period);
	vec_each_ptr(cost, &profile->bydso)
		if (cost->cost.event == total->event && !cost->dso)
			reached -= MIN(reached, cost->cost.self.period);
	return reached;
}

static bool is_larger(const struct gap *a, const struct gap *b)
{
	return a->cost.self.period != b->cost.self.period
		       ? a->cost.self.period > b->cost.self.period
		       : strcmp(a->subject, b->subject) < 0;
}

static int by_dearest_group(const void *left, const void *right)
{
	const struct gap_group *a = left, *b = right;

	return a->period != b->period ? ORDER(b->period, a->period)
				      : strcmp(a->largest->subject, b->largest->subject);
}

struct gap_groups notes_group_gaps(const struct profile *profile, const struct event *event)
{
	struct gap_groups groups = { 0 };
	struct numbering cures = { 0 };

	vec_each_ptr(gap, &profile->gaps) {
		struct gap_group *group;
		uint32_t index;

		if (gap->cost.event != event || !amount_any(gap->cost.self))
			continue;
		index = numbering_intern(&cures, (uintptr_t)gap->advice);
		vec_extend(&groups, index + 1);
		group = &groups.at[index];
		if (!group->count++ || is_larger(gap, group->largest))
			group->largest = gap;
		group->period += gap->cost.self.period;
	}
	numbering_release(&cures);
	vec_sort(&groups, by_dearest_group);
	return groups;
}

const char *notes_basis(enum basis by)
{
	if (by == BASIS_SHARE)
		return "Comparing shares: the new periods are scaled to the old total.";
	return "Comparing periods assumes that both runs did equal work; for a service recorded "
	       "for a fixed time, use --by share.";
}

const char *file_doubt(enum file_state state)
{
	switch (state) {
	case FILE_NEWER:
		return "it is newer than the binary and may have changed";
	case FILE_REBUILT:
		return "its binary is now another build, and it may have changed";
	case FILE_SHIFTED:
		return "it has changed: a blank line or a comment stands where code was";
	case FILE_EDITED:
		return "its script is newer than the profile and may have changed";
	case FILE_SHORT:
		return "it is too short for its lines and has changed";
	case FILE_DIFFERS:
		return "it has changed: its checksum is not the one compiled";
	default:
		return NULL;
	}
}

const char *reason_phrase(enum reason reason)
{
	static const char *const phrases[] = {
		[REASON_NONE] = "no reason given",
		[REASON_NO_MAPPING] = "no mapping",
		[REASON_NO_BINARY] = "no binary",
		[REASON_OTHER_BUILD] = "another build",
		[REASON_TOO_LARGE] = "too large",
		[REASON_NO_LINE_TABLE] = "no line table",
		[REASON_HELPER_FAILED] = "helper failed",
		[REASON_NO_LINE] = "no line",
		[REASON_NO_OFFSET] = "no offset",
		[REASON_NO_SOURCE_MAP] = "no source map",
		[REASON_MINIFIED] = "minified",
		[REASON_NO_SOURCE] = "no source",
		[REASON_AMBIGUOUS_SOURCE] = "ambiguous source",
		[REASON_PAST_END] = "source too short",
		[REASON_NO_CODE] = "no disassembly",
	};

	return phrases[reason];
}

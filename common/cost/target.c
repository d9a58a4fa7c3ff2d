#include "common/cost/target.h"

#include <inttypes.h>

#include "common/cost/facts.h"
#include "common/cost/funcname.h"
#include "common/cost/memory.h"
#include "common/cost/naming.h"
#include "common/cost/shown.h"
#include "common/io/path.h"

enum { LISTED_MAX = 8, COMPARED_MAX = 64 };
/* In percent of the unwound stacks. */
#define CUT_MENTIONED_MIN 1.0

/* What the samples that are still kept pass through: the places that the next step can name. */
struct survey {
	const struct profile *profile;
	bool has_path, if_sampled;
	bool *funcs; /* by index */
	GROUPS(const struct loc *) lines;
};

struct choice {
	uint64_t distance;
	const char *text;
};

NAMED_VEC(choices, struct choice);

/* Reports the fault with the choices, nearest first. Returns -1. */
static int fail(const struct select *option, const char *fault, const char *lead,
		struct choices *choices)
{
	struct buf list = { 0 };
	size_t listed = 0;

	vec_rank(choice, choices, choice->distance, choice->text);
	vec_each(choice, choices)
		if ((choice == choices->at || choice->text != choice[-1].text) &&
		    listed++ <= LISTED_MAX)
			buf_printf(&list, "%s%s", list.len ? ", " : "",
				   listed > LISTED_MAX ? "..." : choice->text);
	msg_print("--%s %s: %s; %s%s", option->option, option->value, fault,
		  list.len ? lead : "nothing lies deeper, so drop this option", buf_cstr(&list));
	return -1;
}

static uint64_t edit_distance(struct str a, struct str b)
{
	unsigned row[COMPARED_MAX + 1];

	a = str_first(a, COMPARED_MAX);
	b = str_first(b, COMPARED_MAX);
	for (unsigned j = 0; j <= b.len; j++)
		row[j] = j;
	for (size_t i = 0; i < a.len; i++) {
		unsigned diagonal = row[0]++;

		for (size_t j = 0; j < b.len; j++) {
			unsigned changed = diagonal + ((a.at[i] | 0x20) != (b.at[j] | 0x20));

			diagonal = row[j + 1];
			row[j + 1] = MIN(changed, MIN(row[j], row[j + 1]) + 1);
		}
	}
	return row[b.len];
}

/* In percent of the longer name, or short names would be near to everything. */
static uint64_t name_distance(const char *name, const char *wanted)
{
	size_t longer = MIN(MAX(strlen(name), strlen(wanted)), COMPARED_MAX);

	if (!longer || strcasestr(name, wanted))
		return 0;
	return 100 * edit_distance(str_of(name), str_of(wanted)) / longer;
}

/* A place may lie among the callers that were lost. */
static const char *no_sample(const struct survey *survey, const char *fault)
{
	uint64_t cut = profile_meta_count(survey->profile, "cut_stacks"),
		 all = profile_meta_count(survey->profile, "unwound_stacks");

	return percent(cut, all) < CUT_MENTIONED_MIN
		       ? fault
		       : intern_printf("%s, though %.0f%% of the stacks were cut short (the report "
				       "without this option gives the cure)",
				       fault, percent(cut, all));
}

static int no_such_function(const struct survey *survey, const struct select *option)
{
	const char *wanted = funcname_last(option->value);
	struct choices near = { 0 };

	vec_each_ptr(func, &survey->profile->funcs) {
		const char *last =
			survey->funcs[func->key.index] ? funcname_last(shown_name(func)) : NULL;

		if (last)
			vec_add(&near,
				(struct choice){ name_distance(last, wanted), shown_name(func) });
	}
	return fail(option,
		    no_sample(survey, survey->has_path
					      ? "no sample kept so far goes on to such a function"
					      : "no sample passes through such a function"),
		    "the nearest are ", &near);
}

/* Under --if-sampled an exclusion may name nothing. True, after a warning, if this one may. */
static bool excuse(const struct survey *survey, const struct select *option)
{
	if (!survey->if_sampled || !text_is(option->option, "exclude"))
		return false;
	msg_warn("--exclude %s: no sample passes through it, so none is dropped", option->value);
	return true;
}

static int resolve_line(const struct survey *survey, const struct select *option, const char *file,
			struct target *target)
{
	const char *real = path_real(file);
	struct choices matches = { 0 }, near = { 0 };
	bool several = false;

	vec_each_ptr(loc, &survey->lines) {
		bool in_file = file_is_named(loc->file, file) || loc->file == real;
		uint64_t distance = loc->line > target->line ? loc->line - target->line
							     : target->line - loc->line;

		if (in_file && !distance) {
			several |= target->file && target->file != loc->file;
			target->file = loc->file;
			vec_add(&matches,
				(struct choice){
					0, intern_printf("%s:%" PRIu64, loc->file, loc->line) });
		} else if (in_file) {
			vec_add(&near, (struct choice){ distance, intern_printf("%s:%" PRIu64, file,
										loc->line) });
		}
	}
	if (several)
		return fail(option, "several files match", "give more of the path: ", &matches);
	if (target->file || excuse(survey, option))
		return 0;
	if (near.len)
		return fail(option, no_sample(survey, "no sample passes through that line"),
			    "the nearest are ", &near);
	vec_each_ptr(loc, &survey->lines)
		vec_add(&near, (struct choice){ edit_distance(str_of(path_base(loc->file)),
							      str_of(path_base(file))),
						intern_text(path_base(loc->file)) });
	return fail(option, no_sample(survey, "no sample passes through that file"),
		    "the nearest are ", &near);
}

/* The target stays zeroed if it is excused. Returns 0, or -1 after a message. */
static int resolve(const struct survey *survey, const struct select *option, struct target *target)
{
	bool *marks = allocate(survey->profile->funcs.len, sizeof(*marks));
	struct funcs named = funcs_named(survey->profile, option->value, survey->funcs, marks);
	struct choices matches = { 0 };
	struct str file;

	*target = (struct target){ .funcs = named.len == 1 ? marks : NULL };
	/* The loader has wrappers of these names, whose few bytes would pass for all. */
	if (profile_is_heap(survey->profile) && heap_is_c_function(str_of(option->value)) &&
	    !text_is(option->option, "exclude"))
		return msg_error("--%s %s: each stack of a memory profile ends where it calls the "
				 "allocator, so the whole report is of its callers; drop this "
				 "option, or see them with --tree",
				 option->option, option->value);
	for (size_t i = 0; !target->funcs && i < named.len; i++)
		vec_add(&matches, (struct choice){ 0, exact_words(named.at[i]) });
	if (target->funcs)
		return 0;
	if (matches.len)
		return fail(option, "several functions match", "name one of ", &matches);
	if (!text_is(option->option, "callee") && !text_is(option->option, "callers") &&
	    path_split_line(option->value, &file, &target->line))
		return resolve_line(survey, option, path_normalize(file), target);
	return excuse(survey, option) ? 0 : no_such_function(survey, option);
}

static void note_choice(void *context, const struct loc *frame, bool only_line)
{
	struct survey *survey = context;

	survey->funcs[frame->func->key.index] |= !only_line;
	if (frame->file && frame->line != NONE)
		(void)group_of(&survey->lines, KEY(frame->file, frame->line), frame);
}

static struct survey survey_choices(struct zoom *zoom, enum step_kind kind, bool if_sampled)
{
	struct survey survey = { zoom->profile, zoom_has_path(zoom), if_sampled,
				 allocate(zoom->profile->funcs.len, sizeof(bool)) };

	zoom_each_choice(zoom, kind, note_choice, &survey);
	return survey;
}

static int take_step(struct zoom *zoom, enum step_kind kind, const struct survey *survey,
		     const struct select *option)
{
	struct target target;

	if (resolve(survey, option, &target) < 0)
		return -1;
	if (target.funcs || target.file)
		zoom_step(zoom, kind, target);
	return 0;
}

static int follow_path(struct zoom *zoom)
{
	vec_each_ptr(select, &zoom->profile->selects) {
		enum step_kind kind = text_is(select->option, "callee") ? STEP_CALLEE : STEP_FOCUS;
		struct survey survey;

		if (kind == STEP_FOCUS && !text_is(select->option, "focus"))
			continue;
		survey = survey_choices(zoom, kind, false);
		if (take_step(zoom, kind, &survey, select) < 0)
			return -1;
	}
	return 0;
}

/* All go by one survey: excluding one function must not make the next one's name an error. */
static int follow_exclusions(struct zoom *zoom, bool if_sampled)
{
	struct survey survey = survey_choices(zoom, STEP_EXCLUDE, if_sampled);

	vec_each_ptr(select, &zoom->profile->selects)
		if (text_is(select->option, "exclude") &&
		    take_step(zoom, STEP_EXCLUDE, &survey, select) < 0)
			return -1;
	return 0;
}

bool target_is_given(const struct profile *profile)
{
	return profile_selects(profile, "focus") || profile_selects(profile, "exclude");
}

int target_follow_given(struct zoom *zoom, bool if_sampled)
{
	if (follow_path(zoom) < 0)
		return -1;
	return profile_selects(zoom->profile, "exclude") ? follow_exclusions(zoom, if_sampled) : 0;
}

static bool has_callers(const struct profile *profile)
{
	return vec_any(node, &profile->tree.nodes, node->parent != NO_INDEX);
}

int target_reopen(struct zoom *zoom, const struct profile *profile, const char *option)
{
	zoom_open(zoom, profile);
	if (profile->diffall.len)
		return msg_error("--%s: a diff holds no call stacks; ask for each side apart",
				 option);
	if (!profile->any_sample)
		return msg_error("--%s: %s holds costs but no samples; give it the recording, or a "
				 "stream that has its sample rows",
				 option, profile->name);
	if (!has_callers(profile) && !profile->has_arcs)
		return msg_error("--%s: the samples have no call stacks; record with --call-graph "
				 "dwarf",
				 option);
	/* What was excluded has left the stream already. */
	return follow_path(zoom);
}

int target_open_focus(struct zoom *zoom, const struct profile *profile)
{
	if (profile_selects(profile, "focus") && has_callers(profile))
		return target_reopen(zoom, profile, "focus");
	zoom_open(zoom, profile);
	return 0;
}

static bool any_is_seen(const struct profile *profile, const bool *funcs)
{
	return vec_any_ptr(func, &profile->funcs, funcs[func->key.index] && !func->dso->left_out);
}

int target_of_callers(struct zoom *zoom, const char *words, struct target *target)
{
	struct survey survey = survey_choices(zoom, STEP_EXCLUDE, false);
	int rc;

	survey.has_path = false;
	rc = resolve(&survey, &(struct select){ "callers", words }, target);
	if (rc == 0 && !any_is_seen(zoom->profile, target->funcs))
		return msg_error(
			"--callers %s: --dso leaves that function out; add a --dso for its "
			"binary, or give none",
			words);
	return rc;
}

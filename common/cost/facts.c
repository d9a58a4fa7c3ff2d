#include "common/cost/facts.h"

#include "common/stream/eventname.h"

struct strings profile_metas(const struct profile *profile, const char *key)
{
	const struct strings *values = group_find(&profile->meta_values, KEY(intern_text(key)));

	return values ? *values : (struct strings){ 0 };
}

const char *profile_meta(const struct profile *profile, const char *key)
{
	const struct strings values = profile_metas(profile, key);

	return values.len ? values.at[0] : NULL;
}

uint64_t profile_meta_count(const struct profile *profile, const char *key)
{
	const struct strings values = profile_metas(profile, key);
	uint64_t sum = 0, count;

	vec_each(value, &values)
		if (str_to_dec(text_bytes(*value), &count))
			sum += count;
	return sum;
}

const struct event_rows *profile_rows(const struct profile *profile, const struct event *event)
{
	static const struct event_rows none;

	return event && event->key.index < profile->of_event.len
		       ? &profile->of_event.at[event->key.index]
		       : &none;
}

const struct total *profile_total(const struct profile *profile, const struct event *event)
{
	const struct event_rows *rows = profile_rows(profile, event);

	return rows->totals.len ? rows->totals.at[0] : NULL;
}

const struct file *profile_file(const struct profile *profile, const char *file)
{
	const struct file **row = group_find(&profile->files_by_name, KEY(file));

	return row ? *row : NULL;
}

const struct total *profile_wall(const struct profile *profile)
{
	return vec_find_ptr(total, &profile->totals, event_has_waits(total->event));
}

const char *profile_embedded(const struct profile *profile, const char *file)
{
	const char **text = group_find(&profile->embedded_texts, KEY(file));

	return text ? *text : NULL;
}

bool profile_has_meta(const struct profile *profile, const char *key, const char *value)
{
	return table_find(&profile->meta_pairs, KEY(intern_text(key), value)) != NO_INDEX;
}

bool profile_can_have_stacks(const struct profile *profile)
{
	return !profile_has_meta(profile, "stacks", intern_text("arcs"));
}

bool dso_was_edited(const struct profile *profile, const struct dso *dso)
{
	return profile_has_meta(profile, "edited", dso->path);
}

const struct event *profile_clock(const struct profile *profile)
{
	return vec_find_ptr(event, &profile->events, event_is_cpu_time(event));
}

bool profile_is_accounted(const struct profile *profile)
{
	return profile_meta(profile, "sampler") != NULL;
}

bool profile_lacks_kernel(const struct profile *profile, const struct event *event)
{
	const struct strings names = profile_metas(profile, "user_only");

	return !profile_is_accounted(profile) &&
	       (profile_has_meta(profile, "user_only", event->name) ||
		vec_any(name, &names, *name && event->name == eventname_on_all_cores(*name)));
}

bool stack_is_unsampled(const struct profile *profile, const struct stack *stack)
{
	return text_is(stack_leaf(profile, stack)->dso->path, UNRECORDED_NAME);
}

void extent_join(struct extent *whole, const struct extent *member)
{
	if (!whole->func)
		*whole = (struct extent){ member->func->definition, member->file, member->first,
					  member->last };
	if (whole->file != member->file)
		return;
	whole->first = MIN(whole->first, member->first);
	whole->last = MAX(whole->last, member->last);
}

static void add_usage(struct usage *sum, const struct usage *more)
{
	sum->thread = more->thread;
	add_short_of_none(&sum->elapsed, more->elapsed);
	add_short_of_none(&sum->queued, MIN(more->queued, more->elapsed));
	add_short_of_none(&sum->user, more->user);
	add_short_of_none(&sum->system, more->system);
	sum->peak = MAX(sum->peak, more->peak);
}

struct usages usage_by_run(const struct profile *profile)
{
	struct usages runs = { 0 };
	/* Merged with a recording of a running program, the rows tell of only a part. */
	bool is_whole = !profile_meta(profile, "attached");

	vec_extend(&runs, MAX(profile->runs.len, 1));
	vec_each_ptr(usage, &profile->usages)
		add_usage(&runs.at[usage->thread->run ? usage->thread->run->key.index : 0], usage);
	if (!is_whole || vec_any(run, &runs, !run->thread))
		vec_release(&runs);
	return runs;
}

struct usage usage_mean(const struct profile *profile)
{
	struct usages runs = usage_by_run(profile);
	struct usage sum = { 0 };
	uint64_t count = runs.len, peaks = 0;

	vec_each(run, &runs) {
		add_usage(&sum, run);
		add_short_of_none(&peaks, run->peak);
	}
	vec_release(&runs);
	if (!count)
		return (struct usage){ NULL, NONE, NONE, NONE, NONE, NONE };
	return (struct usage){ NULL,
			       sum.elapsed / count,
			       sum.queued / count,
			       sum.user / count,
			       sum.system / count,
			       peaks / count };
}

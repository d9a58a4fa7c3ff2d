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
	vec_each_ptr(total, &profile->totals)
		if (event_has_waits(total->event))
			return total;
	return NULL;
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
	vec_each_ptr(event, &profile->events)
		if (event_is_cpu_time(event))
			return event;
	return NULL;
}

bool profile_is_accounted(const struct profile *profile)
{
	return profile_meta(profile, "sampler") != NULL;
}

bool profile_lacks_kernel(const struct profile *profile, const struct event *event)
{
	const struct strings names = profile_metas(profile, "user_only");

	if (profile_is_accounted(profile))
		return false;
	if (profile_has_meta(profile, "user_only", event->name))
		return true;
	vec_each(name, &names)
		if (*name && event->name == eventname_on_all_cores(*name))
			return true;
	return false;
}

bool stack_is_unsampled(const struct profile *profile, const struct stack *stack)
{
	return text_is(profile->addrs.at[profile->tree.nodes.at[stack->leaf].addr]->dso->path,
		       UNRECORDED_NAME);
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

/* It stops short of NONE. */
static void add_time(uint64_t *sum, uint64_t more)
{
	*sum += MIN(more, NONE - 1 - *sum);
}

static void add_usage(struct usage *sum, const struct usage *more)
{
	sum->thread = more->thread;
	add_time(&sum->elapsed, more->elapsed);
	add_time(&sum->queued, MIN(more->queued, more->elapsed));
	add_time(&sum->user, more->user);
	add_time(&sum->system, more->system);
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
	vec_each(run, &runs)
		is_whole &= run->thread != NULL;
	if (!is_whole)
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
		add_time(&peaks, run->peak);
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

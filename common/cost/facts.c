#include "common/cost/facts.h"

#include "common/stream/eventname.h"

const char *profile_meta(const struct profile *profile, const char *key)
{
	vec_each_ptr(meta, &profile->metas)
		if (text_is(meta->key, key))
			return meta->value;
	return NULL;
}

uint64_t profile_meta_count(const struct profile *profile, const char *key)
{
	uint64_t sum = 0, count;

	vec_each_ptr(meta, &profile->metas)
		if (text_is(meta->key, key) && str_to_dec(text_bytes(meta->value), &count))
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
	vec_each_ptr(embed, &profile->embeds)
		if (embed->file == file)
			return embed->text;
	return NULL;
}

bool profile_has_meta(const struct profile *profile, const char *key, const char *value)
{
	vec_each_ptr(meta, &profile->metas)
		if (meta->value == value && text_is(meta->key, key))
			return true;
	return false;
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
	vec_each_ptr(meta, &profile->metas)
		if (text_is(meta->key, "user_only") && meta->value &&
		    (event->name == meta->value ||
		     event->name == eventname_on_all_cores(meta->value)))
			return !profile_is_accounted(profile);
	return false;
}

bool stack_is_unsampled(const struct profile *profile, const struct stack *stack)
{
	return text_is(profile->addrs.at[profile->tree.nodes.at[stack->leaf].addr]->dso->path,
		       UNRECORDED_NAME);
}

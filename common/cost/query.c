/* Small questions about a loaded profile. Declared in profile.h. */
#include "common/cost/own.h"
#include "common/cost/profile.h"
#include "common/io/path.h"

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
		if (text_is(meta->key, key) && str_to_dec(interned_bytes(meta->value), &count))
			sum += count;
	return sum;
}

bool profile_selects(const struct profile *profile, const char *option)
{
	vec_each_ptr(select, &profile->selects)
		if (text_is(select->option, option))
			return true;
	return false;
}

const struct total *profile_total(const struct profile *profile, const struct event *event)
{
	vec_each_ptr(total, &profile->totals)
		if (total->event == event)
			return total;
	return NULL;
}

bool dso_is_named(const struct dso *dso, const char *name)
{
	return text_is(name, dso->path) || text_is(name, path_base(dso->path)) ||
	       text_is(name, path_file_name(dso->path));
}

bool profile_breaks_down(const struct profile *profile, const struct dso *dso)
{
	bool any = false;

	vec_each_ptr(select, &profile->selects) {
		if (!text_is(select->option, "dso"))
			continue;
		if (dso_is_named(dso, select->value))
			return true;
		any = true;
	}
	return !any;
}

const struct loc *profile_innermost(const struct addr *addr, bool no_inline)
{
	return no_inline ? loc_outermost(addr->loc) : addr->loc;
}

int loc_quality(const struct loc *innermost)
{
	if (!innermost)
		return 0;
	if (!innermost->reason || innermost->reason == REASON_NO_LINE)
		return LOC_FINAL;
	return text_is(innermost->function, UNKNOWN_NAME) ? 1 : 2;
}

bool select_as_meta(const struct select *select, struct meta *meta)
{
	*meta = (struct meta){ intern_text("sliced_by"),
			       intern_printf("--%s %s", select->option,
					     text_or(select->value, "")) };
	return !text_is(select->option, "no-inline") && !text_is(select->option, "own");
}

const char *profile_embedded(const struct profile *profile, const char *file)
{
	vec_each_ptr(embed, &profile->embeds)
		if (embed->file == file)
			return embed->text;
	return NULL;
}

const struct dso *main_executable(const struct profile *profile)
{
	const struct bydso *best = NULL;

	vec_each_ptr(row, &profile->bydso)
		if (row->dso && dso_is_executable(row->dso) && !dso_is_system(row->dso) &&
		    (!best || row->cost.total.count > best->cost.total.count))
			best = row;
	return best ? best->dso : NULL;
}

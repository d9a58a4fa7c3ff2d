#include "common/cost/callpath.h"

void callpath_open(struct callpath *path, const struct profile *profile)
{
	const char *other = intern_text(OTHER_NAME);

	*path = (struct callpath){ profile, .no_inline = profile_selects(profile, "no-inline") };
	vec_each_ptr(dso, &profile->dsos)
		vec_add(&path->broken_down, profile_breaks_down(profile, dso));
	path->other.dso = (struct dso){ { 0, (uint32_t)profile->dsos.len }, other };
	path->other.addr = (struct addr){ { 0, (uint32_t)profile->addrs.len },
					  &path->other.dso,
					  .loc = &path->other.loc };
	path->other.func = (struct func){
		{ 0, (uint32_t)profile->funcs.len }, &path->other.dso, other, NULL, NONE, NONE, NONE
	};
	path->other.loc = (struct loc){ &path->other.addr, 0,   other, NULL, NONE, NONE,
					&path->other.func, NONE };
}

const struct addr *callpath_addr(const struct callpath *path, const struct stack *stack,
				 uint32_t depth)
{
	const struct addr *addr = stack_addr(path->profile, stack, depth);

	return path->broken_down.at[addr->dso->key.index] ? addr : depth ? NULL : &path->other.addr;
}

void callpath_expand(struct callpath *path, const struct stack *stack)
{
	path->frames.len = 0;
	for (uint32_t depth = 0; depth < stack->frames.count; depth++) {
		const struct addr *addr = callpath_addr(path, stack, depth);

		for (const struct loc *loc = addr ? profile_innermost(addr, path->no_inline) : NULL;
		     loc; loc = loc->outer)
			vec_add(&path->frames, loc);
	}
	for (size_t low = 0, high = path->frames.len; low + 1 < high; low++) {
		const struct loc *outer = path->frames.at[--high];

		path->frames.at[high] = path->frames.at[low];
		path->frames.at[low] = outer;
	}
}

void callpath_release(struct callpath *path)
{
	vec_release(&path->frames);
	vec_release(&path->broken_down);
}

const struct event *export_event(const struct profile *profile, const char *format)
{
	const struct total *largest = profile->totals.at[0];

	/* Periods of different events cannot be compared; counts can. */
	vec_each_ptr(total, &profile->totals)
		if (total->selected.count > largest->selected.count)
			largest = total;
	if (profile->totals.len > 1)
		msg_warn("%s holds one event, so this is %s, the largest of %zu; pick another with "
			 "--event (periodagg)",
			 format, largest->event->name, profile->totals.len);
	return largest->event;
}

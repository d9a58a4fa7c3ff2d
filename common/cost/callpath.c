#include "common/cost/callpath.h"

void callpath_open(struct callpath *path, const struct profile *profile)
{
	const char *other = intern_text(OTHER_NAME);

	*path = (struct callpath){ profile };
	path->other.dso = (struct dso){ { 0, (uint32_t)profile->dsos.len }, other };
	path->other.addr = (struct addr){ { 0, (uint32_t)profile->addrs.len },
					  &path->other.dso,
					  .loc = &path->other.loc };
	path->other.func = (struct func){
		{ 0, (uint32_t)profile->funcs.len }, &path->other.dso, other, NULL, NONE, NONE, NONE
	};
	path->other.func.definition = &path->other.func;
	path->other.loc = (struct loc){ &path->other.addr, 0,   other, NULL, NONE, NONE,
					&path->other.func, NONE };
}

void callpath_follow(struct callpath *path, const struct stack *stack)
{
	const struct addr *other = &path->other.addr;

	path->addrs.len = 0;
	stack_each(node, &path->profile->tree, stack->leaf) {
		const struct addr *addr = path->profile->addrs.at[node->addr];

		if (path->every_dso || !addr->dso->left_out)
			vec_add(&path->addrs, addr);
		else if (!path->addrs.len || *vec_last(&path->addrs) != other)
			vec_add(&path->addrs, other);
	}
	/* The outermost callers stand between no two frames. */
	if (path->addrs.len > 1 && *vec_last(&path->addrs) == other)
		path->addrs.len--;
}

void callpath_expand(struct callpath *path, const struct stack *stack)
{
	callpath_follow(path, stack);
	path->frames.len = path->leaf_levels = 0;
	vec_each_ptr(addr, &path->addrs) {
		for (const struct loc *loc = profile_innermost(path->profile, addr); loc;
		     loc = loc->outer)
			vec_add(&path->frames, loc);
		if (!path->leaf_levels)
			path->leaf_levels = path->frames.len;
	}
	for (size_t low = 0, high = path->frames.len; low + 1 < high; low++) {
		const struct loc *outer = path->frames.at[--high];

		path->frames.at[high] = path->frames.at[low];
		path->frames.at[low] = outer;
	}
}

void callpath_release(struct callpath *path)
{
	vec_release(&path->addrs);
	vec_release(&path->frames);
}

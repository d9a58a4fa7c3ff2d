#include "common/cost/callpath.h"

#include "common/binary/demangle.h"
#include "common/binary/kallsyms.h"
#include "common/cost/funcname.h"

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

/* Drops the nodes that the stack does not share, and lists those that it adds, leaf first. */
static void find_missing(struct callpath *path, uint32_t node)
{
	path->missing.len = 0;
	for (; node != NO_INDEX; node = path->profile->tree.nodes.at[node].parent) {
		/* Along a stack, the nodes' indexes only rise. */
		while (path->nodes.len && vec_last(&path->nodes)->node > node)
			path->nodes.len--;
		if (path->nodes.len && vec_last(&path->nodes)->node == node)
			return;
		vec_add(&path->missing, node);
	}
	path->nodes.len = 0;
}

static void add_frames(struct callpath *path, const struct addr *addr)
{
	size_t low = path->frames.len;

	if (path->every_dso || !addr->dso->left_out)
		for (const struct loc *loc = profile_innermost(path->profile, addr); loc;
		     loc = loc->outer)
			vec_add(&path->frames, loc);
	else if (low && *vec_last(&path->frames) != &path->other.loc)
		vec_add(&path->frames, &path->other.loc);
	for (size_t high = path->frames.len; low + 1 < high; low++) {
		const struct loc *outer = path->frames.at[--high];

		path->frames.at[high] = path->frames.at[low];
		path->frames.at[low] = outer;
	}
}

void callpath_expand(struct callpath *path, const struct stack *stack)
{
	const struct profile *profile = path->profile;
	size_t callers;

	find_missing(path, stack->leaf);
	path->frames.len = path->nodes.len ? vec_last(&path->nodes)->frames_end : 0;
	while (path->missing.len) {
		uint32_t node = path->missing.at[--path->missing.len];

		add_frames(path, profile->addrs.at[profile->tree.nodes.at[node].addr]);
		vec_add(&path->nodes, (struct expanded_node){ node, (uint32_t)path->frames.len });
	}
	if (path->nodes.len && !path->frames.len)
		vec_add(&path->frames, &path->other.loc);
	callers = path->nodes.len > 1 ? path->nodes.at[path->nodes.len - 2].frames_end : 0;
	path->leaf_levels = MAX(path->frames.len - callers, 1);
}

const char *called_through(const struct loc *site, const struct loc *callee)
{
	struct str rest;

	if (!site->calls || callee->outer || site->calls == callee->function ||
	    text_is(callee->function, UNKNOWN_NAME))
		return NULL;
	/* The call's target was named without its file, which Go's "main.cold" needs. */
	if (str_is(symbol_origin(str_of(callee->function)), site->calls))
		return NULL;
	/* An interrupt may come at a call, and then the kernel's frames follow it. */
	if (dso_is_kernel(callee->addr->dso) && !dso_is_kernel(site->addr->dso))
		return NULL;
	/* The body of an async fn has its function's name, but is called as a closure of it. */
	rest = str_of(funcname_plain(site->calls));
	if (str_skip(&rest, funcname_plain(callee->function)) &&
	    (!rest.len || str_starts(rest, "::{")))
		return NULL;
	return site->calls;
}

#include "unframed.h"

enum judgement { HARMLESS, ROOT, LOSES_CALLER };

/* What lies outside these is start-up code, whose callers nobody misses. */
static bool is_root(const char *function)
{
	static const char *const roots[] = {
		"main",         "__libc_start_call_main",        "__libc_start_main",
		"start_thread", "execute_native_thread_routine", "clone",
		"clone3"
	};

	for (size_t i = 0; i < COUNT_OF(roots); i++)
		if (text_is(function, roots[i]))
			return true;
	return false;
}

static enum judgement judge(const struct addr *addr)
{
	if (is_root(loc_outermost(addr->loc)->function))
		return ROOT;
	return addr->loc->framing == FRAMING_OMITTED ? LOSES_CALLER : HARMLESS;
}

/* NULL if the stack is whole as far as we can tell. */
static const struct dso *culprit(const struct profile *profile, uint32_t node,
				 const uint32_t *verdicts, const uint32_t *run_ends)
{
	const struct stack_node *nodes = profile->tree.nodes.at;

	if (verdicts[nodes[node].addr] == HARMLESS)
		node = nodes[run_ends[node]].parent;
	return node != NO_INDEX && verdicts[nodes[node].addr] == LOSES_CALLER
		       ? profile->addrs.at[nodes[node].addr]->dso
		       : NULL;
}

void unframed_write(const struct zoom *zoom, const struct event *event, struct out *out)
{
	const struct profile *profile = zoom->profile;
	struct amount *sums = allocate(profile->dsos.len, sizeof(*sums));
	uint32_t *verdicts = allocate(profile->addrs.len, sizeof(*verdicts)), *run_ends;

	vec_each_ptr(addr, &profile->addrs)
		verdicts[addr->key.index] = judge(addr);
	run_ends = stack_tree_run_ends(&profile->tree, verdicts);
	vec_each(weight, &profile->weights) {
		const struct dso *dso =
			zoom_counts(zoom, weight, event)
				? culprit(profile, weight->stack->leaf, verdicts, run_ends)
				: NULL;

		if (dso)
			amount_add(&sums[dso->key.index], weight->amount);
	}
	vec_each_ptr(dso, &profile->dsos)
		if (sums[dso->key.index].count)
			row_write(
				out, ROW_UNFRAMED,
				&(struct unframed){ event, sums[dso->key.index], dso->path, dso });
	dispose(sums);
	dispose(verdicts);
	dispose(run_ends);
}

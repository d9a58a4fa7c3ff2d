#include "unframed.h"

enum judgement { HARMLESS, ROOT, LOSES_CALLER };

/* What lies outside these is start-up code, whose callers nobody misses. */
static bool is_root(const char *function)
{
	return str_any(str_is, str_of(function),
		       LIST("main", "__libc_start_call_main", "__libc_start_main", "start_thread",
			    "execute_native_thread_routine", "clone", "clone3"));
}

static enum judgement judge(const struct addr *addr)
{
	if (is_root(loc_outermost(addr->loc)->function))
		return ROOT;
	return addr->loc->framing == FRAMING_OMITTED ? LOSES_CALLER : HARMLESS;
}

const struct dso **unframed_culprits(const struct profile *profile)
{
	const struct dso **culprits = allocate(profile->tree.nodes.len, sizeof(*culprits));
	enum judgement *verdicts = allocate(profile->addrs.len, sizeof(*verdicts));

	vec_each_ptr(addr, &profile->addrs)
		verdicts[addr->key.index] = judge(addr);
	for (size_t i = 0; i < profile->tree.nodes.len; i++) {
		const struct stack_node *node = &profile->tree.nodes.at[i];

		/* No NULL is written, so that the pages without a culprit take no memory. */
		if (verdicts[node->addr] == LOSES_CALLER)
			culprits[i] = profile->addrs.at[node->addr]->dso;
		else if (verdicts[node->addr] == HARMLESS && node->parent != NO_INDEX &&
			 culprits[node->parent])
			culprits[i] = culprits[node->parent];
	}
	return culprits;
}

void unframed_write(const struct dso **culprits, const struct zoom *zoom, const struct event *event,
		    struct out *out)
{
	GROUPS(struct unframed) rows = { 0 };

	weight_each(weight, zoom->profile, event) {
		const struct dso *dso = culprits[weight->stack->leaf];

		if (dso && zoom_counts(zoom, weight, event))
			amount_add(&group_of(&rows, KEY(dso), event, { 0 }, dso->path, dso)->amount,
				   weight->amount);
	}
	vec_rank(row, &rows, row->dso->key.index);
	vec_each(row, &rows)
		if (row->amount.count)
			row_write(out, ROW_UNFRAMED, row);
	groups_release(&rows);
}

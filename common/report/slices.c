#include "common/report/slices.h"

static int close_beyond(struct slices *slices, struct open_slices *open, size_t kept, uint64_t time)
{
	while (open->stack.len > kept)
		if (slices->end(slices->context, &open->stack.at[--open->stack.len], time) < 0)
			return -1;
	return 0;
}

int slices_step(struct slices *slices, const struct moment *moment)
{
	struct callpath *path = slices->path;
	struct open_slices *open;
	size_t common = 0, lasting = 0;
	uint64_t end;

	vec_extend(&slices->tracks, moment->track->index + 1);
	open = &slices->tracks.at[moment->track->index];
	callpath_expand(path, moment->stack);
	if (path->frames.len == 1 && text_is(path->frames.at[0]->function, IDLE_NAME))
		path->frames.len = 0;
	end = open->stack.len ? timeline_end(slices->timeline, &open->last, moment->time)
			      : moment->time;
	/* Each wait has a slice of its own. */
	if (open->stack.len && timeline_joins(slices->timeline, &open->last, moment))
		lasting = open->stack.len - open->last.is_wait;
	while (common < MIN(lasting, path->frames.len) &&
	       open->stack.at[common].func == path->frames.at[common]->func)
		common++;
	if (close_beyond(slices, open, common, end) < 0)
		return -1;
	for (; common < path->frames.len; common++) {
		vec_add(&open->stack, (struct slice){ path->frames.at[common]->func, moment->track,
						      moment->time, slices->begun++ });
		if (slices->begin && slices->begin(slices->context, vec_last(&open->stack)) < 0)
			return -1;
	}
	open->last = *moment;
	return 0;
}

int slices_finish(struct slices *slices)
{
	vec_each(open, &slices->tracks)
		if (open->stack.len &&
		    close_beyond(slices, open, 0,
				 timeline_end(slices->timeline, &open->last, NONE)) < 0)
			return -1;
	return 0;
}

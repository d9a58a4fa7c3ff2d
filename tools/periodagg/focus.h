/*
 * --focus and --exclude: the samples whose stacks pass through given places, inlined or called.
 *
 *   target.c      what a user's words name
 *   focus.c       follows the stacks
 *   focus_rows.c  the rows
 */
#pragma once

#include "common/cost/profile.h"

/* A line, or else some functions; zeroed, nothing. */
struct target {
	const char *file;
	uint64_t line;
	bool *funcs; /* by index; NULL for a line */
};

/* How far a stack has come along the path. Its frames count from the outermost. */
struct advance {
	uint32_t matched;   /* the frame of the last focus */
	uint32_t next_line; /* the first frame that a line may match next */
	uint32_t next_function;
	bool dropped;
};

struct zoom {
	struct profile *profile;
	bool no_inline;
	bool lax; /* an exclusion may name nothing */
	uint32_t *definitions;
	VEC(struct advance) stacks;     /* by index */
	VEC(const struct loc *) frames; /* of the stack last expanded */
	bool has_focus, ends_in_line, surveyed_whole;
	/* What the kept samples pass through below the last focus: the choices for the next. */
	bool *seen_funcs;
	VEC(const struct loc *) seen_lines;
};

bool zoom_is_wanted(const struct profile *profile);
/* Empties the weights of the stacks that are not kept. Returns 0, or -1 after a message. */
int zoom_apply(struct zoom *zoom, struct profile *profile);
/* Writes the focus rows of one event. */
void zoom_write(struct zoom *zoom, const struct event *event, struct out *out);
void zoom_release(struct zoom *zoom);

/* Returns 0, or -1 after listing the near or the matching names. The caller frees target->funcs. */
int target_resolve(const struct zoom *zoom, const struct select *option, struct target *target);

/* Fills zoom->frames with the stack, through its inlined calls. */
void zoom_expand(struct zoom *zoom, const struct stack *stack);

/* Frame 0 is the outermost. NULL past the innermost. */
static inline const struct loc *zoom_frame(const struct zoom *zoom, size_t index)
{
	return index < zoom->frames.len ? zoom->frames.at[zoom->frames.len - 1 - index] : NULL;
}

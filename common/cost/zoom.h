/*
 * A zoom is a selection of stacks by the code that they pass through, as with --focus. Its path is
 * the functions or lines chosen so far, each below the one before. It keeps the stacks that follow
 * the path, and remembers at which frame each reaches the path's end. The profile is not changed,
 * so any number of zooms can look at one.
 */
#pragma once

#include "common/cost/callpath.h"

/* What one step of the path looks for: a line, or a set of functions. Zeroed, it is nothing. */
struct target {
	const char *file;
	uint64_t line;
	bool *funcs; /* by index; NULL for a line */
};

enum step_kind {
	STEP_FOCUS,  /* the target lies anywhere below the step before */
	STEP_CALLEE, /* the step before calls it directly */
	STEP_EXCLUDE,
};

/* How far a stack has come along the path. Its frames count from the outermost. */
struct advance {
	uint32_t matched; /* the frame of the last step */
	bool dropped;
};

/* It must not move once opened. */
struct zoom {
	const struct profile *profile;
	VEC(struct advance) stacks; /* by index; empty until the first step */
	struct target last;         /* of the path; zeroed if there is no path */
	struct callpath path;       /* every frame of the stack last expanded */
};

/* At first it keeps every stack. */
void zoom_open(struct zoom *zoom, const struct profile *profile);
/* Opens a zoom that has come as far as another. */
void zoom_copy(struct zoom *zoom, const struct zoom *from);
/* The target for a function, with all its instantiations and copies. */
struct target zoom_target(const struct profile *profile, const struct func *func);
/* Drops the stacks that miss the target or, to exclude, that meet it. It frees target.funcs. */
void zoom_step(struct zoom *zoom, enum step_kind kind, struct target target);
/* Calls `visit` for each frame that such a step could match, of every stack that is kept. */
void zoom_each_choice(struct zoom *zoom, enum step_kind kind,
		      void (*visit)(void *context, const struct loc *frame, bool only_line),
		      void *context);
/* The sum of the event's samples that are kept. */
struct amount zoom_amount(const struct zoom *zoom, const struct event *event);

static inline bool zoom_has_path(const struct zoom *zoom)
{
	return zoom->last.file || zoom->last.funcs;
}

static inline bool zoom_keeps(const struct zoom *zoom, const struct stack *stack)
{
	return !zoom->stacks.len || !zoom->stacks.at[stack->key.index].dropped;
}

/* True if the weight is part of the event's figures. */
static inline bool zoom_counts(const struct zoom *zoom, const struct weight *weight,
			       const struct event *event)
{
	return weight->event == event && amount_any(weight->amount) &&
	       zoom_keeps(zoom, weight->stack);
}

/* The frame, from the outermost, at which the stack matched the path's end; 0 without a path. */
static inline size_t zoom_matched(const struct zoom *zoom, const struct stack *stack)
{
	return zoom->stacks.len ? zoom->stacks.at[stack->key.index].matched : 0;
}

/* A frame of the stack last expanded, or "[other]" if --dso leaves it out. */
static inline const struct loc *zoom_frame(const struct zoom *zoom, size_t at)
{
	const struct loc *frame = zoom->path.frames.at[at];

	return frame->addr->dso->left_out ? &zoom->path.other.loc : frame;
}

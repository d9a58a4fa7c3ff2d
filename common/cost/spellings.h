/*
 * Parses the text of stacks, whose frames are listed leaf first, into a stack tree. Many stacks
 * share their outer callers, so the text of those is remembered and parsed only once.
 */
#pragma once

#include "common/cost/stack_tree.h"
#include "common/stream/stream.h"

enum { MEMO_MAX_BYTES = 16 << 20 };
/* Stacks differ most near their leaves. The callers beyond this many are looked up as one. */
enum { LEAF_FRAMES = 5 };

/* A number for each text. When it is full it forgets them all. Zeroed, it is empty. */
struct memo {
	struct table texts;
	VEC(uint32_t) numbers;
};

/* The text's number, which is 0 until it is set. Valid until the next call. */
uint32_t *memo_of(struct memo *memo, struct str text);
void memo_release(struct memo *memo);

/* Zeroed, it is empty. It holds for one tree and one way to spell a frame. */
struct spellings {
	struct memo callers;  /* the node + 1 */
	VEC(uint32_t) frames; /* scratch */
};

/* Takes a frame and its separator off the text. Returns its addr index, or NO_INDEX after a
 * message. */
typedef uint32_t frame_reader(void *context, const struct row *row, struct str *text);

/* Adds the stack to the tree. Returns its leaf's node, or NO_INDEX after a message. */
uint32_t spellings_parse(struct spellings *spellings, struct stack_tree *tree,
			 const struct row *row, struct str text, frame_reader *take, void *context);
void spellings_release(struct spellings *spellings);

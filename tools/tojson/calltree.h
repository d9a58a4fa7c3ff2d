/* One thread's samples as a .cpuprofile has them: a tree of call paths, and a list of leaves. */
#pragma once

#include "common/cost/call_tree.h"
#include "common/report/timeline.h"

struct tick {
	uint64_t line, count;
};

/* Node 0 is the root. A node's id in the file is its index + 1. */
struct node {
	const char *name, *file;
	uint64_t line, column; /* from 1; 0 if not known */
	uint64_t hits;
	VEC(struct tick) ticks;
};

struct leaf {
	uint64_t microseconds;
	uint32_t node;
};

struct calltree {
	struct call_tree links;
	VEC(struct node) nodes; /* what the file says of each of its nodes */
	VEC(struct leaf) samples;

	const struct timeline *timeline;
	const struct track *track;
	struct callpath path;
	VEC(uint32_t) stack_nodes; /* by stack index; 0 until known */
	struct moment last;
};

/* Takes the largest event and thread, and says so. Returns 0, or -1 after a message. */
int calltree_build(struct calltree *tree, const struct profile *profile, struct timeline *timeline);

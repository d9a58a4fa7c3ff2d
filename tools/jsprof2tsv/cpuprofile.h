/* V8's .cpuprofile: a flat list of nodes, or the legacy nested tree. */
#pragma once

#include "common/base/group.h"
#include "tree.h"

/* A mention of a node's id, which may come before the node. */
struct link {
	uint32_t node, id; /* `id` indexes the reader's `named` */
	bool is_child;
};

struct named_node {
	double id;
	uint32_t node; /* or NO_INDEX */
};

/* Zeroed but for `tree`, it is ready. */
struct cpuprofile {
	struct tree *tree;
	struct numbering ids;
	VEC(struct named_node) named;
	VEC(struct link) links;
	VEC(uint32_t) lines; /* by sample, as far as a trace gives them; 0 if not known */
	GROUPS(struct copy { uint32_t node; }) copies; /* of nodes, one for each such line */
	size_t samples, deltas, stamps;                /* how many of each were read */
};

/* The long lists come an item at a time, in any order. It returns what json_input's `take` does. */
int cpuprofile_take(void *reader, const char *list, size_t index, const struct json_value *item);
/* Reads what was not taken. Returns 0, or -1 after a message. */
int cpuprofile_finish(struct cpuprofile *reader, const struct json_value *root);
/* The same for a flat profile whose lists were all taken, and which starts at that time. */
int cpuprofile_finish_chunks(struct cpuprofile *reader, int64_t start);

/* A JavaScript profile, whatever its layout: a tree of call paths, and time or memory on them. */
#pragma once

#include "common/io/json_input.h"
#include "common/stream/profile_file.h"
#include "common/stream/stream.h"

/* V8 keeps 255 frames. JSON nests to 2048, and each level of a nested layout takes two. */
enum { DEPTH_MAX = 4096 };

struct tick {
	uint64_t line, count;
};

struct node {
	const char *name, *url;
	uint64_t line, column; /* from 1; NONE if not known */
	uint32_t parent;       /* NO_INDEX at the top */
	bool is_root;          /* the root is no frame */
	VEC(struct tick) ticks;
};

#define NOTHING_RAN (NO_INDEX - 1)

/* It lasts until the next one starts. The node of the last is NOTHING_RAN. */
struct stretch {
	uint64_t start; /* in microseconds */
	uint32_t node;  /* NO_INDEX for idle */
	uint32_t order; /* keeps a sort stable */
};

/* The memory that a call path allocated and that is still in use. */
struct holding {
	struct amount amount; /* bytes, and samples */
	uint32_t node;
};

struct tree {
	const char *name; /* of the input */
	const char *format, *thread;
	uint64_t pid, tid; /* or NONE */
	VEC(struct node) nodes;
	VEC(struct stretch) stretches; /* in order of time */
	VEC(struct holding) holdings;  /* a heap profile has these instead */
};

/* A trace has one for each thread that was profiled. */
NAMED_VEC(trees, struct tree *);

#define tree_error(tree, place, ...)                                                               \
	msg_error("%s: %s: %s; the profile is damaged, so save it again", (tree)->name, place,     \
		  intern_printf(__VA_ARGS__))

struct tree *tree_new(const char *name);
/* Adds the node for an object with functionName, url and so on. Lines count from `first`. */
uint32_t tree_add(struct tree *tree, const struct json_value *frame, uint32_t parent, int first);
/* A number, or a string that holds one, times `scale` and rounded. False if it is neither. */
bool read_scaled(const struct json_value *value, double scale, int64_t *result);

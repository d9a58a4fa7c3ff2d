/* The text of callgrind and cachegrind, read into own costs and the costs of calls. */
#pragma once

#include "common/base/intern.h"
#include "common/io/input.h"

enum { CALLGRIND_MAX_EVENTS = 256 };

/* What is not known is NULL or NONE. */
struct callgrind_place {
	const char *object, *function, *function_file, *file;
	uint64_t line, address;
	uint64_t first_line; /* of the function; 0 if not known */
};

struct callgrind_cost {
	struct callgrind_place place;
	uint32_t event;
	bool is_inner; /* the function was called while another call of it was open */
	uint64_t amount;
	uint64_t caller, callee; /* keys of functions; `callee` is NONE for the place's own cost */
	uint64_t target;         /* the address called, or NONE */
};

/* Where a call went. */
struct callgrind_call {
	const char *object, *function;
	uint64_t address;
};

struct callgrind_event {
	const char *name;
	bool is_exact; /* valgrind counted it; other programs write samples or times */
	uint64_t sum;
};

/* All the parts of a file. Zeroed, it is empty. */
struct callgrind {
	const char *command;
	uint64_t lost_processes;
	/* As valgrind's are. pprof's are those of the process, and its calls go to any sampled one.
	 */
	bool has_file_addresses;
	const char *times_functions; /* a program that wrote it and knows no lines, or NULL */
	VEC(struct callgrind_event) events;
	VEC(struct callgrind_cost) costs;
	VEC(struct callgrind_call) calls; /* those with an address */
};

/* Returns 0, or -1 after a message. */
int callgrind_parse(struct callgrind *profile, struct input *in);

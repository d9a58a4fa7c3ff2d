/*
 * A thread's user frames, from its registers and its stack. It follows the binaries' rules, and
 * frame pointers where those are missing or the copy of the stack ends.
 */
#pragma once

#include "common/binary/expression.h"
#include "common/binary/image.h"
#include "common/binary/space.h"

struct thread_capture {
	unsigned machine; /* EM_X86_64 or EM_AARCH64 */
	uint64_t mask;    /* which registers `regs` holds, in perf's numbering */
	struct str regs;
	struct str stack; /* a copy from the stack pointer up */
	bool is_full;     /* the stack was larger than the copy */
	struct str chain; /* the return addresses that the kernel found by frame pointer, if any */
	/* As in struct frame_state. */
	bool (*fetch)(void *context, uint64_t address, uint64_t *value);
	void *context;
};

/* What is needed to unwind through one module. */
struct unwind_files {
	struct image image; /* with symbols only once one is asked for */
	struct cfi cfi;
	bool is_go, has_symbols;
};

/* How a walk ended. All but the first lose outer callers. */
enum unwind_end {
	UNWIND_WHOLE,
	UNWIND_CUT_BY_SIZE,
	UNWIND_CUT_BY_LIMIT, /* no copy can be larger */
	UNWIND_CUT_BY_BINARY,
	UNWIND_CUT_BY_RULES,
	UNWIND_CUT_BY_SWITCH, /* of stacks, in Go's runtime */
	UNWIND_ENDS
};

/* The meta key under which each kind of cut is counted. */
extern const char *const unwind_cut_keys[UNWIND_ENDS];

/* Zeroed but for the first two, it is ready. */
struct unwinder {
	/* Returns NULL for a module that holds no code. */
	struct unwind_files *(*files_of)(void *context, struct module *module);
	void *context;
	/* Of the last walk, leaf first: run-time addresses, each caller's inside its call. */
	VEC(uint64_t) frames;
	bool left_maps; /* it came to an address in no map */
};

void unwind_files_open(struct unwind_files *files, const struct dso *dso, struct found found);
void unwind_files_release(struct unwind_files *files);
/* `space` may be NULL. */
enum unwind_end unwind(struct unwinder *unwinder, const struct space *space,
		       const struct thread_capture *capture);

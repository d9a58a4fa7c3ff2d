/* From a thread's registers and stack to its call chain. Neither goes any further. */
#pragma once

#include "tasks.h"

/* In perf's numbering of registers. */
#if defined(__x86_64__)
#define OWN_MACHINE EM_X86_64
#define ALL_REGISTERS UINT64_C(0xff01ff)
#define SP_AND_PC (UINT64_C(3) << 7)
#elif defined(__aarch64__)
#define OWN_MACHINE EM_AARCH64
#define ALL_REGISTERS ((UINT64_C(1) << 33) - 1)
#define SP_AND_PC (UINT64_C(3) << 31)
#else /* Only the kernel's own call chains are to be had. */
#define OWN_MACHINE EM_NONE
#define ALL_REGISTERS UINT64_C(0)
#define SP_AND_PC UINT64_C(0)
#endif

enum { WINDOW_BYTES = 8 << 10 };

/* Zeroed but for `tasks`, it is ready. */
struct stacks {
	struct tasks *tasks;
	struct unwinder unwinder;
	struct chain chain;
	uint64_t ends[UNWIND_ENDS]; /* how often each has been counted */
	/* The piece of a thread's memory that was read last. */
	struct {
		uint32_t tid;
		uint64_t start, len;
		char bytes[WINDOW_BYTES];
	} window;
};

/* Reads from another process. Returns how many of the bytes it got. */
size_t read_memory(uint32_t tid, uint64_t address, void *to, size_t len);

/* Starts the chain anew: with a mark as its leaf, or for MARK_COUNT empty. */
void stacks_begin(struct stacks *stacks, enum mark leaf);
/* These add the user's frames to it, from a copy, or from the memory of a thread that stands still.
 */
enum unwind_end stacks_add_copied(struct stacks *stacks, const struct task *task,
				  const struct thread_capture *capture);
enum unwind_end stacks_add_live(struct stacks *stacks, const struct task *task, uint64_t time,
				uint64_t mask, const uint64_t *regs);
/* The same from the two registers that /proc has. Frames that need another are cut. */
enum unwind_end stacks_add_standing(struct stacks *stacks, const struct task *task, uint64_t time,
				    struct standstill where);
/* Puts the counts in `ends` in the file. */
void stacks_finish(const struct stacks *stacks);

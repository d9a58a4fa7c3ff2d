/* What the program would have called without us. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sampler.h"

/* Sets a member of the file's own struct `next`. */
#define FIND(name) (next.name = dlsym(RTLD_NEXT, #name))
#define EXPORTED __attribute__((visibility("default")))
/* Callers that share a wrapper, such as operator new, mostly differ in the depth of the stack. */
#define PLACE                                                                                      \
	((uintptr_t)__builtin_return_address(0) << 16 ^                                            \
	 (uint16_t)(uintptr_t)__builtin_frame_address(0))

/* Whether the function lies in the library of the next malloc. */
bool is_allocators(void *function);
/* Looks up the functions that follow ours, unless that is done or under way. */
void start(void);
void exec_start(void);
void jemalloc_start(void);
void operators_start(void);
/* As malloc does, or memalign if `alignment` is not 0. */
void *allocate_for(uintptr_t place, size_t size, size_t alignment);

/* A block that is off the books, since it is about to be freed or resized. */
struct leaving {
	size_t held;
	struct block dropped;
};

/* These two take NULL for no block. */
void note_made(void *block, size_t size, uintptr_t place);
struct leaving note_leaving(void *block);
/* Puts it back, if it could not be resized. */
void note_staying(struct leaving leaving);

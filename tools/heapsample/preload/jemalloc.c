/*
 * jemalloc's own functions, whose blocks may also come from malloc or go to free. A program that
 * looks for them finds ours even without jemalloc, and so does a library that brings it along
 * later; for those, all of them are made of malloc and free.
 */
#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "next.h"

/* In the flags. The others choose an arena or a cache. */
enum { ALIGNMENT_BITS = 0x3f, ZEROED = 0x40 };

EXPORTED void *mallocx(size_t size, int flags);
EXPORTED void *rallocx(void *block, size_t size, int flags);
EXPORTED size_t xallocx(void *block, size_t size, size_t extra, int flags);
EXPORTED size_t sallocx(const void *block, int flags);
EXPORTED size_t nallocx(size_t size, int flags);
EXPORTED void dallocx(void *block, int flags);
EXPORTED void sdallocx(void *block, size_t size, int flags);

static struct {
	__typeof__(mallocx) *mallocx;
	__typeof__(rallocx) *rallocx;
	__typeof__(xallocx) *xallocx;
	__typeof__(sallocx) *sallocx;
	__typeof__(nallocx) *nallocx;
	__typeof__(dallocx) *dallocx;
	__typeof__(sdallocx) *sdallocx;
} next;

/* A jemalloc that does not serve malloc has a heap of its own, whose blocks we cannot measure. */
static bool is_apart;

void jemalloc_start(void)
{
	FIND(mallocx);
	FIND(rallocx);
	FIND(xallocx);
	FIND(sallocx);
	FIND(nallocx);
	FIND(dallocx);
	FIND(sdallocx);
	is_apart = next.mallocx && !is_allocators((void *)next.mallocx);
}

#define HAS(name) (next.name || (start(), next.name))
/* The block, or NULL if it is not for our books. */
#define OURS(block) (is_apart ? NULL : (block))

static void *imitate(size_t size, int flags, uintptr_t place)
{
	int bits = flags & ALIGNMENT_BITS;
	void *block = allocate_for(place, size, bits ? (size_t)1 << bits : 0);

	return block && (flags & ZEROED) ? memset(block, 0, malloc_usable_size(block)) : block;
}

void *mallocx(size_t size, int flags)
{
	void *block;

	if (!HAS(mallocx))
		return imitate(size, flags, PLACE);
	block = next.mallocx(size, flags);
	note_made(OURS(block), size, PLACE);
	return block;
}

void *rallocx(void *block, size_t size, int flags)
{
	struct leaving leaving;
	void *moved;

	if (!HAS(rallocx)) {
		size_t held = malloc_usable_size(block);

		if ((moved = imitate(size, flags, PLACE))) {
			memcpy(moved, block, held < size ? held : size);
			free(block);
		}
		return moved;
	}
	leaving = note_leaving(OURS(block));
	if ((moved = next.rallocx(block, size, flags)))
		note_made(OURS(moved), size, PLACE);
	else
		note_staying(leaving);
	return moved;
}

/* It resizes in place, if it can, and returns the size that the block then has. */
size_t xallocx(void *block, size_t size, size_t extra, int flags)
{
	struct leaving leaving;
	size_t held;

	if (!HAS(xallocx))
		return malloc_usable_size(block);
	leaving = note_leaving(OURS(block));
	if ((held = next.xallocx(block, size, extra, flags)) != leaving.held)
		note_made(OURS(block), held < size + extra ? held : size + extra, PLACE);
	else
		note_staying(leaving);
	return held;
}

size_t sallocx(const void *block, int flags)
{
	return HAS(sallocx) ? next.sallocx(block, flags) : malloc_usable_size((void *)block);
}

size_t nallocx(size_t size, int flags)
{
	return HAS(nallocx) ? next.nallocx(size, flags) : size;
}

void dallocx(void *block, int flags)
{
	if (HAS(dallocx)) {
		note_leaving(OURS(block));
		next.dallocx(block, flags);
	} else {
		free(block);
	}
}

void sdallocx(void *block, size_t size, int flags)
{
	if (HAS(sdallocx)) {
		note_leaving(OURS(block));
		next.sdallocx(block, size, flags);
	} else {
		free(block);
	}
}

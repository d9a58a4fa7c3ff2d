#include "common/base/alloc.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/msg.h"

struct arena_block {
	struct arena_block *previous;
};

/* Stands before each allocation. */
struct block {
	_Alignas(max_align_t) struct block *next;
	struct block **link; /* the pointer that leads here */
};

enum { ARENA_FIRST_BLOCK = 1 << 8, ARENA_LARGEST_BLOCK = 1 << 18 };

static struct region process, *current = &process;

void prefer_huge_pages(void)
{
#ifdef __GLIBC__
	enum { HUGE_PAGE = 2 << 20, RESERVE = 12 * HUGE_PAGE };
	char *start = sbrk(0), *end;
	void *volatile grower;

	/* Only address space is reserved. Past it, large arrays are mapped and grow in place. */
	mallopt(M_TRIM_THRESHOLD, 2 * RESERVE);
	mallopt(M_MMAP_THRESHOLD, HUGE_PAGE);
	mallopt(M_TOP_PAD, RESERVE);
	grower = malloc(HUGE_PAGE / 2);
	free(grower);
	mallopt(M_TOP_PAD, HUGE_PAGE / 8);
	end = sbrk(0);
	start += -(uintptr_t)start % HUGE_PAGE;
	if (start < end)
		madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
#endif
}

void *exit_unless_allocated(void *memory)
{
	if (!memory) {
		msg_print("out of memory; select fewer samples, or use addrcollect --fold");
		exit(EXIT_FAILURE);
	}
	return memory;
}

struct region *region_enter(struct region *region)
{
	struct region *left = current;

	current = region ? region : &process;
	return left;
}

void region_release(struct region *region)
{
	for (struct block *block; (block = region->blocks); free(block))
		region->blocks = block->next;
}

void scratch_end(struct scratch *scratch)
{
	region_enter(scratch->outer);
	region_release(&scratch->own);
}

static size_t block_size(size_t count, size_t size)
{
	if (size && count > (PTRDIFF_MAX - sizeof(struct block)) / size)
		exit_unless_allocated(NULL);
	return sizeof(struct block) + count * size;
}

/* Makes the neighbours of a new or moved block point to it. Returns the memory after it. */
static void *link_block(struct block *block)
{
	*block->link = block;
	if (block->next)
		block->next->link = &block->next;
	return block + 1;
}

static void *adopt(struct block *block)
{
	*block = (struct block){ current->blocks, &current->blocks };
	return link_block(block);
}

void *allocate(size_t count, size_t size)
{
	return adopt(exit_unless_allocated(calloc(1, block_size(count, size))));
}

void dispose(void *memory)
{
	struct block *block = memory ? (struct block *)memory - 1 : NULL;

	if (block && (*block->link = block->next))
		block->next->link = block->link;
	free(block);
}

void *reallocate(void *old, size_t count, size_t size)
{
	struct block *block = old ? (struct block *)old - 1 : NULL;

	block = exit_unless_allocated(realloc(block, block_size(count, size)));
	return old ? link_block(block) : adopt(block);
}

void *vec_grow(void *at, size_t *cap, size_t wanted, size_t size)
{
	*cap = MAX(wanted, *cap + *cap / 2 + 4);
	return reallocate(at, *cap, size);
}

void *vec_extend_zeroed(void *at, size_t *len, size_t *cap, size_t wanted, size_t size)
{
	if (wanted <= *len)
		return at;
	if (wanted > *cap)
		at = vec_grow(at, cap, wanted, size);
	memset((char *)at + *len * size, 0, (wanted - *len) * size);
	*len = wanted;
	return at;
}

void sort(void *at, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	const char *bytes = at;
	size_t in_order = 1;

	/* Much of what is sorted here, such as addresses and lines, already is. */
	while (in_order < count &&
	       compare(bytes + (in_order - 1) * size, bytes + in_order * size) <= 0)
		in_order++;
	if (in_order < count)
		qsort(at, count, size, compare);
}

int by_leading_number(const void *left, const void *right)
{
	return ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

void *arena_alloc(struct arena *arena, size_t size)
{
	size = (MAX(size, 1) + 7) & ~(size_t)7;
	if (size > arena->left) {
		size_t room = MAX(size, MIN(arena->used + ARENA_FIRST_BLOCK, ARENA_LARGEST_BLOCK));
		struct arena_block *block = allocate(1, sizeof(*block) + room);

		block->previous = arena->blocks;
		arena->blocks = block;
		arena->next = (char *)(block + 1);
		arena->left = room;
	}
	arena->next += size;
	arena->left -= size;
	arena->used += size;
	return arena->next - size;
}

void *arena_copy(struct arena *arena, const void *from, size_t size)
{
	void *copy = arena_alloc(arena, size);

	return size ? memcpy(copy, from, size) : copy;
}

void arena_release(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->previous;
		dispose(block);
	}
	*arena = (struct arena){ 0 };
}

/* Memory: allocation that cannot fail, regions, growable arrays, and arenas. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* Each argument is evaluated once. The counter keeps the names of nested uses apart. */
#define MIN(a, b) PICK(a, <, b, __COUNTER__)
#define MAX(a, b) PICK(a, >, b, __COUNTER__)
#define PICK(a, order, b, id) PICK_AS(a, order, b, id)
#define PICK_AS(a, order, b, id)                                                                   \
	__extension__({                                                                            \
		const __typeof__((a) + (b)) first_##id = (a), second_##id = (b);                   \
		first_##id order second_##id ? first_##id : second_##id;                           \
	})
/* -1, 0 or 1, as qsort wants it. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Call it once, first. Faulting the heap in by small pages took a fifth of the time. */
void prefer_huge_pages(void);

/*
 * Every allocation belongs to a region, which frees all that it still has at once. At first that is
 * the process, so a filter frees only what it would otherwise pile up while it runs. A region must
 * not move while it has memory. Zeroed, it is empty.
 */
struct region {
	struct block *blocks;
};

/*
 * New memory now belongs to this region, or to the process if it is NULL; memory that grows stays
 * in its own. Returns the region that was left, to be entered again.
 */
struct region *region_enter(struct region *region);
void region_release(struct region *region);

struct scratch {
	struct region own, *outer;
};

/*
 * New memory is freed when the block ends. So nothing that outlives the block may get its first
 * memory in it, except while `scratch.outer` is entered.
 */
#define USE_SCRATCH_MEMORY()                                                                       \
	struct scratch scratch ENDS_WITH_BLOCK = { .outer = region_enter(&scratch.own) }
#define ENDS_WITH_BLOCK __attribute__((cleanup(scratch_end)))
void scratch_end(struct scratch *scratch);

/* Returns its argument, or exits with a message if that is NULL. */
void *exit_unless_allocated(void *memory) __attribute__((returns_nonnull));
/* Zeroed memory. Only `dispose` may free it singly. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
/* `old` may be NULL. What is added is not zeroed. */
void *reallocate(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
void dispose(void *memory);

/* A growable array of a type. Zeroed, it is empty. Growing moves the elements. */
#define VEC(...) NAMED_VEC(, __VA_ARGS__)
/* The same as `struct name`, so that it can be passed around. */
#define NAMED_VEC(name, ...)                                                                       \
	struct name {                                                                              \
		__VA_ARGS__ *at;                                                                   \
		size_t len, cap;                                                                   \
	}

void *vec_grow(void *at, size_t *cap, size_t wanted, size_t size) __attribute__((returns_nonnull));
void *vec_extend_zeroed(void *at, size_t *len, size_t *cap, size_t wanted, size_t size);
void sort(void *at, size_t count, size_t size, int (*compare)(const void *, const void *));
/* For `sort`: compares uint64_t, or structs that start with one. */
int by_leading_number(const void *left, const void *right);

#define vec_reserve(v, wanted)                                                                     \
	((void)((v)->cap < (wanted) &&                                                             \
		((v)->at = vec_grow((v)->at, &(v)->cap, (wanted), sizeof(*(v)->at)))))
#define vec_add(v, ...)                                                                            \
	(vec_reserve(v, (v)->len + 1), (v)->at[(v)->len] = (__VA_ARGS__), (void)(v)->len++)
/* Lengthens the array to at least `wanted` elements; the new ones are zeroed. */
#define vec_extend(v, wanted)                                                                      \
	((v)->at = vec_extend_zeroed((v)->at, &(v)->len, &(v)->cap, (wanted), sizeof(*(v)->at)))
#define vec_last(v) (&(v)->at[(v)->len - 1])
#define vec_sort(v, compare) sort((v)->at, (v)->len, sizeof(*(v)->at), compare)
#define vec_release(v) (dispose((v)->at), (v)->at = NULL, (void)((v)->len = (v)->cap = 0))
/* Loops with `item` pointing at each element. The array must not grow meanwhile. */
#define vec_each(item, v)                                                                          \
	for (__typeof__(&*(v)->at) item = (v)->at; item && item < (v)->at + (v)->len; item++)
/* The same for an array of pointers, none of them NULL: `item` is each pointer. */
#define vec_each_ptr(item, v)                                                                      \
	for (__typeof__(**(v)->at) *item, *const *item##_at = (v)->at;                             \
	     item##_at && item##_at < (v)->at + (v)->len && (item = *item##_at); item##_at++)
/* The first `item` of those loops that passes a test, or NULL; and whether there is one. */
#define vec_find(item, v, ...) VEC_FIND(vec_each(item, v), item, &*(v)->at, __VA_ARGS__)
#define vec_find_ptr(item, v, ...) VEC_FIND(vec_each_ptr(item, v), item, &**(v)->at, __VA_ARGS__)
#define vec_any(item, v, ...) (vec_find(item, v, __VA_ARGS__) != NULL)
#define vec_any_ptr(item, v, ...) (vec_find_ptr(item, v, __VA_ARGS__) != NULL)
#define VEC_FIND(loop, item, like, ...)                                                            \
	__extension__({                                                                            \
		__typeof__(like) item##_found = NULL;                                              \
		loop if ((item##_found = (__VA_ARGS__) ? item : NULL)) break;                      \
		item##_found;                                                                      \
	})
/* Counts, by binary search, the elements that pass a test of `item`. They must all come first. */
#define vec_count_leading(item, v, test)                                                           \
	__extension__({                                                                            \
		size_t item##_low = 0, item##_high = (v)->len;                                     \
		while (item##_low < item##_high) {                                                 \
			size_t item##_middle = item##_low + (item##_high - item##_low) / 2;        \
			__typeof__(&*(v)->at) item = &(v)->at[item##_middle];                      \
			if (test)                                                                  \
				item##_low = item##_middle + 1;                                    \
			else                                                                       \
				item##_high = item##_middle;                                       \
		}                                                                                  \
		item##_low;                                                                        \
	})

NAMED_VEC(strings, const char *);

/* Many small objects that never move and are released together. Zeroed, it is empty. */
struct arena {
	struct arena_block *blocks;
	char *next;
	size_t left, used;
};

/* Returns zeroed memory, aligned for 64-bit values. */
void *arena_alloc(struct arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(struct arena *arena, const void *from, size_t size)
	__attribute__((returns_nonnull));
void arena_release(struct arena *arena);

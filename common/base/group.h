/*
 * Grouping by a key, and ranking: the two steps of nearly every table.
 *
 *	GROUPS(struct line) lines = { 0 };
 *
 *	vec_each(row, &rows)
 *		group_of(&lines, KEY(row->line), row->line)->cost += row->cost;
 *	vec_rank(line, &lines, MOST(line->cost), line->number);
 */
#pragma once

#include "common/base/intern.h"

/* Applies a macro to each of up to six arguments. */
#define EACH(f, ...)                                                                               \
	SEVENTH(__VA_ARGS__, EACH6, EACH5, EACH4, EACH3, EACH2, EACH1, 0)(f, __VA_ARGS__)
#define SEVENTH(a, b, c, d, e, f, g, ...) g
#define EACH1(f, a) f(a)
#define EACH2(f, a, ...) f(a), EACH1(f, __VA_ARGS__)
#define EACH3(f, a, ...) f(a), EACH2(f, __VA_ARGS__)
#define EACH4(f, a, ...) f(a), EACH3(f, __VA_ARGS__)
#define EACH5(f, a, ...) f(a), EACH4(f, __VA_ARGS__)
#define EACH6(f, a, ...) f(a), EACH5(f, __VA_ARGS__)

/* A key of numbers and pointers, as the last two arguments of table_intern and its like. */
#define KEY(...)                                                                                   \
	(const uint64_t[]){ EACH(KEY_WORD, __VA_ARGS__) },                                         \
		sizeof((const uint64_t[]){ EACH(KEY_WORD, __VA_ARGS__) })
#define KEY_WORD(x)                                                                                \
	(uint64_t) __builtin_choose_expr(                                                          \
		__builtin_classify_type(x) == __builtin_classify_type(""), (uintptr_t)(x), (x))

/* A growable array with one element for each key, in order of arrival. Zeroed, it is empty. */
#define GROUPS(...) NAMED_GROUPS(, __VA_ARGS__)
#define NAMED_GROUPS(name, ...)                                                                    \
	struct name {                                                                              \
		__VA_ARGS__ *at;                                                                   \
		size_t len, cap;                                                                   \
		struct table keys;                                                                 \
	}

/* Points to the key's element, until the next is added. A new one gets the values that follow. */
#define group_of(groups, key, ...)                                                                 \
	GROUP_OF(groups, ((__typeof__(*(groups)->at)){ __VA_ARGS__ }), key)
/* The same, with a new element given whole. */
#define group_like(groups, key, fresh) GROUP_OF(groups, fresh, key)
#define GROUP_OF(groups, fresh, ...)                                                               \
	__extension__({                                                                            \
		const uint32_t group_index = table_intern(&(groups)->keys, __VA_ARGS__);           \
		if (group_index == (groups)->len)                                                  \
			vec_add(groups, fresh);                                                    \
		&(groups)->at[group_index];                                                        \
	})
/* Points to the key's element, or is NULL. */
#define group_find(groups, key)                                                                    \
	__extension__({                                                                            \
		const uint32_t found_index = table_find(&(groups)->keys, key);                     \
		found_index < (groups)->len ? &(groups)->at[found_index] : NULL;                   \
	})
#define groups_release(groups) (vec_release(groups), table_release(&(groups)->keys))

/*
 * Sorts an array by expressions of `item`, which points to an element. Each is an unsigned number,
 * the least first, or MOST of a number, or a string, which may be NULL. Ties keep their order.
 * Groups can no longer be found by their keys afterwards.
 */
#define vec_rank(item, v, ...) RANK(vec_each(item, v), v, __VA_ARGS__)
/* The same for an array of pointers: `item` is each pointer. */
#define vec_rank_ptr(item, v, ...) RANK(vec_each_ptr(item, v), v, __VA_ARGS__)
#define MOST(x) (~_Generic((x), double : bits_of_share, default : rank_itself)(x))

#define RANK(loop, v, ...)                                                                         \
	do {                                                                                       \
		struct ranking ranking = { 0 };                                                    \
		loop ranking_add(&ranking,                                                         \
				 (const struct rank_key[]){ EACH(RANK_KEY, __VA_ARGS__) },         \
				 SEVENTH(__VA_ARGS__, 6, 5, 4, 3, 2, 1, 0));                       \
		ranking_apply(&ranking, (v)->at, (v)->len, sizeof(*(v)->at));                      \
	} while (0)
#define RANK_KEY(x) _Generic((x), const char * : rank_by_text, default : rank_by_number)(x)

struct rank_key {
	uint64_t number;
	const char *text;
};

struct ranking {
	VEC(struct rank_key) keys;
	size_t width; /* the keys of one element */
};

void ranking_add(struct ranking *ranking, const struct rank_key *keys, size_t count);
void ranking_apply(struct ranking *ranking, void *at, size_t count, size_t size);

static inline struct rank_key rank_by_text(const char *text)
{
	return (struct rank_key){ .text = text };
}

static inline struct rank_key rank_by_number(uint64_t number)
{
	return (struct rank_key){ number };
}

static inline uint64_t rank_itself(uint64_t number)
{
	return number;
}

/* The bits of doubles that are not negative are in the same order as their values. */
static inline uint64_t bits_of_share(double share)
{
	uint64_t bits;

	memcpy(&bits, &share, sizeof(bits));
	return bits;
}

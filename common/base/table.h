/* Hash tables that number their keys 0, 1, 2... in order of arrival. Zeroed, they are empty. */
#pragma once

#include "common/base/alloc.h"
#include "common/base/str.h"

#define NO_INDEX UINT32_MAX

uint64_t hash_bytes(const void *bytes, size_t len);

/* Keys are strings of bytes. The table keeps a copy of each, NUL-terminated, that never moves. */
struct table {
	struct table_slot *slots;
	size_t mask;
	struct strings keys;
	struct arena arena;
};

/* The key's index. A new key gets the next one: the table's count before the call. */
uint32_t table_intern(struct table *table, const void *key, size_t len);
/* The key's index, or NO_INDEX. */
uint32_t table_find(const struct table *table, const void *key, size_t len);
/* True if the key is new. */
bool table_add(struct table *table, const void *key, size_t len);
void table_release(struct table *table);

static inline uint32_t table_count(const struct table *table)
{
	return (uint32_t)table->keys.len;
}

struct str table_key(const struct table *table, uint32_t index);

/* The same for 64-bit keys, which it does not list. */
struct numbering {
	struct numbering_slot *slots;
	size_t mask;
	uint32_t count;
};

uint32_t numbering_intern(struct numbering *numbering, uint64_t key);
uint32_t numbering_find(const struct numbering *numbering, uint64_t key);
void numbering_release(struct numbering *numbering);

static inline uint64_t pointer_key(const void *pointer)
{
	return (uintptr_t)pointer;
}

static inline uint64_t pair_key(uint32_t high, uint32_t low)
{
	return high * (UINT64_C(1) << 32) | low;
}

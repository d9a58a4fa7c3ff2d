#include "common/base/table.h"

/* Both tables probe linearly and stay at most half full. `number` is the index + 1; 0 is free. */
struct table_slot {
	uint32_t hash, number;
	const char *key; /* also in `keys`, but that would be one more cache miss */
};

struct numbering_slot {
	uint64_t key;
	uint32_t number;
};

enum { FIRST_SLOTS = 16 };

static inline uint64_t stir(uint64_t state, uint64_t word)
{
	state = (state ^ word) * 0x9e3779b97f4a7c15;
	return state ^ state >> 29;
}

static inline uint64_t load_word(const char *at)
{
	uint64_t word;

	memcpy(&word, at, sizeof(word));
	return word;
}

/* Four independent lanes, since the keys that matter are whole stacks of a hundred bytes. */
uint64_t hash_bytes(const void *bytes, size_t len)
{
	const char *at = bytes, *end = at + len;
	uint64_t a = stir(0x243f6a8885a308d3, len), b = 0x13198a2e03707344, c = 0xa4093822299f31d0,
		 d = 0x082efa98ec4e6c89;

	if (len < 8) {
		for (b = 0; at < end; at++)
			b = b << 8 | (unsigned char)*at;
		return stir(stir(a, b), 0);
	}
	if (len > 32) {
		for (; end - at > 32; at += 32) {
			a = stir(a, load_word(at));
			b = stir(b, load_word(at + 8));
			c = stir(c, load_word(at + 16));
			d = stir(d, load_word(at + 24));
		}
		a = stir(stir(a, 1) + b, stir(c, 2) - stir(d, 3));
	}
	for (; end - at > 8; at += 8)
		a = stir(a, load_word(at));
	return stir(stir(a, load_word(end - 8)), 0);
}

/* A key's length is kept before it. */
static struct str table_key_bytes(const char *key)
{
	uint32_t len;

	memcpy(&len, key - sizeof(len), sizeof(len));
	return (struct str){ key, len };
}

struct str table_key(const struct table *table, uint32_t index)
{
	return table_key_bytes(table->keys.at[index]);
}

static struct table_slot *table_probe(const struct table *table, struct str key, uint32_t hash)
{
	for (size_t i = hash;; i++) {
		struct table_slot *slot = &table->slots[i & table->mask];

		if (!slot->number ||
		    (slot->hash == hash && str_equal(table_key_bytes(slot->key), key)))
			return slot;
	}
}

static void table_grow(struct table *table)
{
	size_t old_count = table->slots ? table->mask + 1 : 0;
	struct table_slot *old = table->slots;

	table->mask = MAX(old_count * 2, FIRST_SLOTS) - 1;
	table->slots = allocate(table->mask + 1, sizeof(*old));
	for (size_t i = 0; i < old_count; i++) {
		size_t to = old[i].hash;

		if (!old[i].number)
			continue;
		while (table->slots[to & table->mask].number)
			to++;
		table->slots[to & table->mask] = old[i];
	}
	dispose(old);
}

static const char *keep_key(struct arena *arena, const void *key, uint32_t len)
{
	char *copy = arena_alloc(arena, sizeof(len) + len + 1);

	memcpy(copy, &len, sizeof(len));
	if (len)
		memcpy(copy + sizeof(len), key, len);
	return copy + sizeof(len);
}

uint32_t table_intern(struct table *table, const void *key, size_t len)
{
	uint32_t hash = (uint32_t)hash_bytes(len ? key : "", len);
	struct table_slot *slot;

	if (table->keys.len * 2 >= table->mask)
		table_grow(table);
	slot = table_probe(table, (struct str){ key, len }, hash);
	if (!slot->number) {
		vec_add(&table->keys, keep_key(&table->arena, key, (uint32_t)len));
		*slot = (struct table_slot){ hash, table_count(table), *vec_last(&table->keys) };
	}
	return slot->number - 1;
}

uint32_t table_find(const struct table *table, const void *key, size_t len)
{
	uint32_t hash = (uint32_t)hash_bytes(len ? key : "", len);

	return table->slots ? table_probe(table, (struct str){ key, len }, hash)->number - 1
			    : NO_INDEX;
}

bool table_add(struct table *table, const void *key, size_t len)
{
	uint32_t next = table_count(table);

	return table_intern(table, key, len) == next;
}

void table_release(struct table *table)
{
	dispose(table->slots);
	vec_release(&table->keys);
	arena_release(&table->arena);
	*table = (struct table){ 0 };
}

static struct numbering_slot *numbering_probe(const struct numbering *numbering, uint64_t key)
{
	for (size_t i = (size_t)stir(stir(key, 0), 0);; i++) {
		struct numbering_slot *slot = &numbering->slots[i & numbering->mask];

		if (!slot->number || slot->key == key)
			return slot;
	}
}

static void numbering_grow(struct numbering *numbering)
{
	size_t old_count = numbering->slots ? numbering->mask + 1 : 0;
	struct numbering_slot *old = numbering->slots;

	numbering->mask = MAX(old_count * 2, FIRST_SLOTS) - 1;
	numbering->slots = allocate(numbering->mask + 1, sizeof(*old));
	for (size_t i = 0; i < old_count; i++)
		if (old[i].number)
			*numbering_probe(numbering, old[i].key) = old[i];
	dispose(old);
}

uint32_t numbering_intern(struct numbering *numbering, uint64_t key)
{
	struct numbering_slot *slot;

	if ((size_t)numbering->count * 2 >= numbering->mask)
		numbering_grow(numbering);
	slot = numbering_probe(numbering, key);
	if (!slot->number)
		*slot = (struct numbering_slot){ key, ++numbering->count };
	return slot->number - 1;
}

uint32_t numbering_find(const struct numbering *numbering, uint64_t key)
{
	return numbering->slots ? numbering_probe(numbering, key)->number - 1 : NO_INDEX;
}

void numbering_release(struct numbering *numbering)
{
	dispose(numbering->slots);
	*numbering = (struct numbering){ 0 };
}

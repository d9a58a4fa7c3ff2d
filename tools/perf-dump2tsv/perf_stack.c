/* A sample's frames, from its IP and call chain. Declared in perf.h. */
#include "perf.h"

#define FIRST_MARKER ((uint64_t)-4095)
#define KERNEL_MARKER ((uint64_t)-128)
#define USER_MARKER ((uint64_t)-512)

enum { CACHE_BYTES = 12 << 20 };

struct walk {
	struct perf *perf;
	const struct space *space;
	enum cpu_mode mode;
	bool arm;
};

static void add_frame(const struct walk *walk, uint64_t address)
{
	struct perf *perf = walk->perf;
	const struct map *map = machine_find(&perf->machine, walk->space, walk->mode, address);

	recording_frame(perf->recording, &perf->stacks.frames,
			map ? map->module : recording_unknown(perf->recording),
			map ? address + map->bias : address);
}

static void add_chain(struct walk *walk, const struct perf_sample *sample, struct str chain)
{
	bool first = true;
	bool interrupted = sample->ip == NONE; /* the next entry is no return address */

	for (size_t i = 0; i < chain.len / 8; i++) {
		uint64_t address = word_at(chain, i);

		if (address >= FIRST_MARKER) {
			enum cpu_mode mode = address == KERNEL_MARKER ? MODE_KERNEL
					     : address == USER_MARKER ? MODE_USER
								      : MODE_OTHER;

			interrupted |= mode != walk->mode;
			walk->mode = mode;
			continue;
		}
		/* The chain starts with the IP again or, for a precise event, with where it skidded
		 * to. */
		if (address > 1 &&
		    !(first && (address == sample->ip || (sample->attr->precise && !interrupted))))
			add_frame(walk, interrupted ? address : step_back(address, walk->arm));
		first = interrupted = false;
	}
}

static void spell(struct perf *perf, const struct perf_sample *sample, const struct space *space)
{
	struct walk walk = { perf, space, sample->mode, recording_is_arm(perf->recording) };

	perf->stacks.frames.len = 0;
	if (sample->ip != NONE)
		add_frame(&walk, sample->ip);
	add_chain(&walk, sample, sample->chain);
	if (!perf->stacks.frames.len)
		recording_frame(perf->recording, &perf->stacks.frames,
				recording_unknown(perf->recording), 0);
}

static void forget(struct stack_cache *cache)
{
	table_release(&cache->keys);
	vec_release(&cache->spellings);
	arena_release(&cache->arena);
}

struct str perf_stack(struct perf *perf, const struct perf_sample *sample)
{
	const struct space *space = machine_space(&perf->machine, sample->pid);
	const uint64_t context[] = { space ? space->generation : 0,
				     perf->machine.kernel_generation << 3 | sample->mode << 1 |
					     sample->attr->precise,
				     sample->ip };
	struct stack_cache *cache = &perf->stacks;
	uint32_t index;

	if (cache->arena.used + cache->keys.arena.used > CACHE_BYTES)
		forget(cache);
	cache->key.len = 0;
	buf_add(&cache->key, context, sizeof(context));
	buf_str(&cache->key, sample->chain);
	index = table_intern(&cache->keys, cache->key.at, cache->key.len);
	if (index == cache->spellings.len) {
		spell(perf, sample, space);
		vec_add(&cache->spellings, (struct str){ arena_copy(&cache->arena, cache->frames.at,
								    cache->frames.len),
							 cache->frames.len });
	}
	return cache->spellings.at[index];
}

void stack_cache_release(struct stack_cache *cache)
{
	forget(cache);
	buf_release(&cache->key);
	buf_release(&cache->frames);
}

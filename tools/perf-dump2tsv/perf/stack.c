/* A sample's frames: its IP, its call chain, and a copied or LBR stack. Declared in perf.h. */
#include "perf.h"

enum { CACHE_BYTES = 12 << 20 };

struct walk {
	struct perf *perf;
	const struct perf_sample *sample;
	const struct space *space;
	enum cpu_mode mode;
	bool arm;
	size_t markers, user_frames;
};

static void add_frame(struct walk *walk, uint64_t address)
{
	struct perf *perf = walk->perf;
	const struct map *map = machine_find(&perf->machine, walk->space, walk->mode, address);

	if (perf_mark_at(perf, address) != MARK_COUNT)
		perf_add_mark(perf, &perf->stacks.frames, perf_mark_at(perf, address));
	else
		recording_frame(perf->recording, &perf->stacks.frames,
				map ? map->module : recording_unknown(perf->recording),
				map ? address + map->bias : address);
	walk->user_frames += walk->mode == MODE_USER;
}

/* An address inside the call, whatever the recorder has already done to the return address. */
static uint64_t call_address(const struct walk *walk, uint64_t address)
{
	const struct perf *perf = walk->perf;
	bool stepped = perf->callers_stepped;

	if (perf->recording->recorder == RECORDER_HIPERF) {
		/* Old releases subtracted 1 when unwinding; in Thumb code that cleared bit 0. */
		bool old_thumb =
			perf->old_hiperf && walk->arm && address <= UINT32_MAX && !(address & 1);
		bool unwound =
			walk->mode == MODE_USER && (walk->sample->attr->fields & HAS_USER_STACK);

		stepped = recording_is_hongmeng(perf->recording) || (unwound && !old_thumb);
	}
	return stepped ? address : step_back(address, walk->arm);
}

/* Returns true if the context changes, so that the next entry is no return address. */
static bool enter_context(struct walk *walk, uint64_t marker)
{
	enum cpu_mode mode = marker == KERNEL_MARKER ? MODE_KERNEL
			     : marker == USER_MARKER ? MODE_USER
						     : MODE_OTHER;
	struct str servers = walk->sample->server_pids;
	bool changes = mode != walk->mode;

	/* On HongMeng each context of a chain can be another process's. */
	if (walk->markers < servers.len / 8) {
		walk->space = machine_space(&walk->perf->machine, word_at(servers, walk->markers));
		changes |= walk->markers > 0;
	}
	walk->markers++;
	walk->mode = mode;
	return changes;
}

static bool has_lbr_stack(const struct perf_sample *sample)
{
	return (sample->attr->branch_type & BRANCH_CALL_STACK) && sample->branches.len;
}

static void add_chain(struct walk *walk, struct str chain)
{
	const struct perf_sample *sample = walk->sample;
	bool first = true, interrupted = sample->ip == NONE;

	for (size_t i = 0; i < MIN(chain.len / 8, CHAIN_MAX_ENTRIES); i++) {
		uint64_t address = word_at(chain, i);

		if (address >= FIRST_MARKER) {
			interrupted |= enter_context(walk, address);
			continue;
		}
		if (has_lbr_stack(sample) && walk->user_frames)
			break;
		/* The chain starts with the IP again, or where a precise event skidded to. */
		if (address > 1 &&
		    !(first && (address == sample->ip || (sample->attr->precise && !interrupted))))
			add_frame(walk, interrupted ? address : call_address(walk, address));
		first = interrupted = false;
	}
}

/* Each entry is a call that has not returned: the call instruction, and where it went. */
static void add_lbr_stack(struct walk *walk, struct str branches)
{
	walk->mode = MODE_USER;
	if (!walk->user_frames)
		add_frame(walk, word_at(branches, 1));
	for (; branches.len; branches = str_from(branches, BRANCH_BYTES))
		if (word_at(branches, 0))
			add_frame(walk, word_at(branches, 0));
}

static void spell(struct perf *perf, const struct perf_sample *sample, const struct space *space)
{
	struct walk walk = { perf, sample, space, sample->mode, recording_is_arm(perf->recording) };
	struct buf *frames = &perf->stacks.frames;

	frames->len = 0;
	if (sample->server_pids.len)
		walk.space = machine_space(&perf->machine, word_at(sample->server_pids, 0));
	if (sample->ip != NONE)
		add_frame(&walk, sample->ip);
	add_chain(&walk, sample->stack_id ? hiperf_expand_stack(perf, sample->pid, sample->stack_id)
					  : sample->chain);
	if (has_lbr_stack(sample))
		add_lbr_stack(&walk, sample->branches);
	else if (sample->regs.len && (sample->attr->fields & HAS_USER_STACK) &&
		 walk.user_frames <= 1)
		copied_unwind(&perf->copied, space, sample->regs_abi,
			      (struct thread_capture){ EM_NONE, sample->attr->user_regs,
						       sample->regs, sample->stack,
						       sample->stack.len == sample->stack_size },
			      walk.user_frames, frames);
	if (!frames->len)
		recording_frame(perf->recording, frames, recording_unknown(perf->recording), 0);
}

static void forget(struct stack_cache *cache)
{
	table_release(&cache->keys);
	vec_release(&cache->known);
	arena_release(&cache->arena);
}

void perf_write_repeats(struct perf *perf, struct known_stack *stack)
{
	if (amount_any(stack->repeats))
		recording_sample(perf->recording,
				 &(struct sample){ stack->attr->spelling, stack->repeats,
						   stack->pid, stack->tid, NONE, NONE,
						   stack->spelling, .thread = stack->thread });
	stack->repeats = (struct amount){ 0 };
}

struct known_stack *perf_stack(struct perf *perf, const struct perf_sample *sample)
{
	const struct space *space = machine_space(&perf->machine, sample->pid);
	const uint64_t context[] = {
		space ? space->generation : 0,
		perf->machine.kernel_generation << 3 | sample->mode << 1 | sample->attr->precise,
		sample->ip,
		perf->recording->options->fold ? sample->tid << 32 ^ (uintptr_t)sample->attr : 0
	};
	struct stack_cache *cache = &perf->stacks;
	uint32_t index;

	/* The cache knows a stack only by its IP and its chain. */
	if (sample->regs.len || sample->stack_id || sample->server_pids.len ||
	    has_lbr_stack(sample)) {
		spell(perf, sample, space);
		cache->uncached = (struct known_stack){ buf_view(&cache->frames) };
		return &cache->uncached;
	}
	if (cache->arena.used + cache->keys.arena.used > CACHE_BYTES) {
		vec_each(stack, &cache->known)
			perf_write_repeats(perf, stack);
		forget(cache);
	}
	cache->key.len = 0;
	buf_add(&cache->key, context, sizeof(context));
	buf_str(&cache->key, sample->chain);
	index = table_intern(&cache->keys, cache->key.at, cache->key.len);
	if (index == cache->known.len) {
		spell(perf, sample, space);
		vec_add(&cache->known,
			(struct known_stack){
				{ arena_copy(&cache->arena, cache->frames.at, cache->frames.len),
				  cache->frames.len } });
	}
	return &cache->known.at[index];
}

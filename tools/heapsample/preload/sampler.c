#include "sampler.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "common/base/clock.h"

enum {
	EXACT_CALLS = 1 << 15, /* so many are all recorded */
	/* Later, the samples for each time that a total grows by a factor of e. */
	SAMPLES_OF_TOTAL = 12288,
	SAMPLES_OF_LIVE = 16384,
	COARSEST =
		1024, /* no sample stands for more calls, or for more than that part of the peak */
	FINEST_BYTES = 64 << 10,
	PEAK_SLACK_ONE_IN = 64,
	SEALED_MARK = UINT8_MAX, /* a mark that has overflowed stays so */
};

struct sampler *sampler;
_Thread_local struct thread_state self;
static pthread_key_t at_thread_end;
static char folder[PATH_MAX]; /* a copy, since a program may clear its environment and fork */

static double larger(double a, double b)
{
	return a > b ? a : b;
}

/*
 * The chance that a stratum needs: the highest of what the calls, the bytes and the live bytes
 * each ask for. So blocks that stay are sampled densely, however many others come and go.
 */
static double chance_for(uint32_t index)
{
	const struct stratum *stratum = &sampler->strata[index];
	double size = 1.5 * (double)(UINT64_C(1) << (index >> STRATUM_BITS)),
	       staying = (stratum->live + 1) / (stratum->made + 1),
	       by_calls = larger(SAMPLES_OF_TOTAL / sampler->calls, 1.0 / COARSEST),
	       by_bytes = larger(SAMPLES_OF_TOTAL / (sampler->bytes + 1),
				 1 / larger(FINEST_BYTES, (double)sampler->most_held / COARSEST)),
	       by_live = staying * SAMPLES_OF_LIVE / larger((double)sampler->held, FINEST_BYTES);

	return sampler->calls < EXACT_CALLS ? 1
					    : larger(by_calls, size * larger(by_bytes, by_live));
}

/* A negative `size` takes the sample away again. */
static void figure_add(struct figure *figure, double size, double weight)
{
	figure->sum += size * weight;
	figure->variance += size * larger(size, -size) * weight * (weight - 1);
}

/* `sign` is 1 or -1. */
static void count_live(const struct block *block, double sign)
{
	const struct ledger *ledger = sampler->book.ledger;

	block->site->at_peak = site_at_peak(ledger, block->site);
	block->site->peak_number = ledger->peak_number;
	figure_add(&block->site->live, sign * block->size, block->weight);
	sampler->live += sign * block->size * block->weight;
	sampler->strata[block->stratum].live += sign * block->weight;
}

/* The link that leads to the block at that address, or the 0 that ends its chain. */
static uint32_t *link_to(const void *address)
{
	uint32_t *link = &sampler->buckets[((uintptr_t)address * MIXER >> 32) % BLOCKS_MAX];

	while (*link && sampler->blocks[*link].address != address)
		link = &sampler->blocks[*link].next;
	return link;
}

static void count_mark(const void *address, int change)
{
	uint8_t *mark = &sampler->marks[mark_of(address)];

	if (*mark != SEALED_MARK)
		__atomic_store_n(mark, (uint8_t)(*mark + change), __ATOMIC_RELAXED);
}

static struct block remove_block(const void *address)
{
	uint32_t *link = link_to(address), index = *link;
	struct block block = sampler->blocks[index];

	if (!index)
		return block;
	*link = block.next;
	sampler->blocks[index] = (struct block){ .next = sampler->spare };
	sampler->spare = index;
	sampler->blocks_live--;
	count_mark(address, -1);
	count_live(&block, -1);
	return block;
}

/* Leaves about SAMPLES_OF_LIVE blocks: a light one either goes, or stands for those that do. */
static void thin_blocks(void)
{
	double least = larger(sampler->live / SAMPLES_OF_LIVE, 1);

	sampler->book.ledger->is_sampled = 1;
	for (struct block *block = sampler->blocks + 1; block < sampler->blocks + BLOCKS_MAX;
	     block++) {
		double chance = block->size * block->weight / least;

		self.random = self.random * 6364136223846793005 + 1;
		if ((double)(self.random >> 11) * 0x1p-53 >= chance) {
			remove_block(block->address);
		} else if (chance < 1) {
			count_live(block, -1);
			block->weight /= chance;
			count_live(block, 1);
		}
	}
}

static void add_block(struct block block)
{
	uint32_t *link, index;

	/* One may be left from a block that was freed by a way that we do not see. */
	remove_block(block.address);
	if (sampler->blocks_live == BLOCKS_MAX - 1)
		thin_blocks();
	index = sampler->spare ? sampler->spare : ++sampler->blocks_made;
	sampler->spare = sampler->blocks[index].next;
	sampler->blocks_live++;
	link = link_to(block.address);
	block.next = 0;
	sampler->blocks[ *link = index] = block;
	count_mark(block.address, 1);
	count_live(&block, 1);
}

/* Takes the lock. False, without it, if there is no ledger to write to. */
static bool enter(void)
{
	uint64_t now;

	pthread_mutex_lock(&sampler->lock);
	now = clock_ns();
	if (book_open(&sampler->book, folder, now)) {
		ledger_advance(sampler->book.ledger, now);
		return true;
	}
	pthread_mutex_unlock(&sampler->lock);
	return false;
}

static void leave(void)
{
	struct ledger *ledger = sampler->book.ledger;
	int64_t held = __atomic_load_n(&sampler->held, __ATOMIC_RELAXED) + self.drift;

	ledger->last_held = held > 0 ? (uint64_t)held : 0;
	if (ledger->last_held > ledger->curve[ledger->last_step])
		ledger->curve[ledger->last_step] = ledger->last_held;
	__atomic_store_n(&sampler->due, ledger->started + (ledger->last_step + 1) * ledger->step,
			 __ATOMIC_RELAXED);
	pthread_mutex_unlock(&sampler->lock);
}

/* Adds this thread's drift to the sum of all, and returns that. */
static int64_t add_drift(void)
{
	int64_t held = __atomic_add_fetch(&sampler->held, self.drift, __ATOMIC_RELAXED);

	if (!self.grain && !self.has_ended) {
		self.random ^= (clock_ns() ^ (uintptr_t)&self) * MIXER;
		pthread_setspecific(at_thread_end, &self);
	}
	self.drift = 0;
	self.grain = self.has_ended
			     ? 0
			     : LEAST_GRAIN + __atomic_load_n(&sampler->grain, __ATOMIC_RELAXED);
	return held;
}

/*
 * The largest of many estimates would be too large. So once there is sampling, the moment of the
 * peak goes by the bytes held, which are all counted.
 */
static void note_peak(int64_t held, bool is_highest)
{
	struct ledger *ledger = sampler->book.ledger;
	/* Another thread may have freed much while this one waited for the lock, or unwound. */
	bool still_is =
		is_highest && __atomic_load_n(&sampler->held, __ATOMIC_RELAXED) >=
				      sampler->most_held - sampler->most_held / PEAK_SLACK_ONE_IN;

	if (ledger->is_sampled ? still_is : sampler->live > sampler->peak) {
		sampler->peak = sampler->live;
		ledger->peak_number++;
	}
	if (held > sampler->most_held) {
		__atomic_store_n(&sampler->most_held, held, __ATOMIC_RELAXED);
		__atomic_store_n(&sampler->grain, held / GRAIN_ONE_IN, __ATOMIC_RELAXED);
		ledger->most_held = (uint64_t)held;
	}
}

static void record(struct block block)
{
	double chance;

	figure_add(&block.site->calls, 1, block.weight);
	figure_add(&block.site->bytes, block.size, block.weight);
	sampler->calls += block.weight;
	sampler->bytes += block.size * block.weight;
	sampler->strata[block.stratum].made += block.weight;
	add_block(block);
	chance = chance_for(block.stratum);
	sampler->book.ledger->is_sampled |= chance < 1;
	__atomic_store_n(&sampler->skip[block.stratum],
			 chance < 1 ? (uint32_t)((1 - chance) * 0x1p32) : 0, __ATOMIC_RELAXED);
}

/* Call it with the lock, which it lets go of while it unwinds. */
static struct site_entry *find_site(uint32_t stratum, const char *base)
{
	struct recalled *recalled =
		&sampler->recalled[(stratum ^ (uintptr_t)base) * MIXER >> (64 - RECALLED_BITS)];
	struct trace trace;

	if (trace_recurs(recalled, base))
		return recalled->site;
	pthread_mutex_unlock(&sampler->lock);
	trace_take(&trace, base);
	pthread_mutex_lock(&sampler->lock);
	trace.recalled.site = book_site(&sampler->book, trace.addresses, trace.depth);
	if (trace.recalled.base)
		*recalled = trace.recalled;
	return trace.recalled.site;
}

/* Keeps the curve and the checkpoints up with a heap of which nothing is being sampled. */
static void advance_if_due(void)
{
	if (clock_ns() >= __atomic_load_n(&sampler->due, __ATOMIC_RELAXED) &&
	    sampler->book.ledger && enter())
		leave();
}

/* The allocation that makes a new peak is taken for certain, since it may be most of that peak. */
void sampler_take(void *address, size_t size, uint32_t stratum, bool is_drawn, uint32_t skip)
{
	bool is_told = self.drift > self.grain, is_highest;
	int error = errno;
	int64_t held;

	if (self.is_busy)
		return;
	self.is_busy = true;
	held = is_told ? add_drift() : 0;
	is_highest = held > __atomic_load_n(&sampler->most_held, __ATOMIC_RELAXED);
	if (!is_drawn && !is_highest) {
		advance_if_due();
	} else if (enter()) {
		record((struct block){ address, find_site(stratum, __builtin_frame_address(0)),
				       (double)size, is_highest ? 1 : 0x1p32 / (0x1p32 - skip), 0,
				       stratum });
		note_peak(held, is_highest);
		leave();
	}
	self.last = address;
	self.is_busy = false;
	errno = error;
}

/* Runs `work` under the lock, and leaves no trace in errno. */
static void with_lock(void (*work)(struct block *block), struct block *block)
{
	int error = errno;

	if (self.is_busy || !sampler->book.ledger)
		return;
	self.is_busy = true;
	if (enter()) {
		work(block);
		leave();
	}
	self.is_busy = false;
	errno = error;
}

static void settle(void)
{
	int error = errno;

	if (self.is_busy)
		return;
	self.is_busy = true;
	add_drift();
	advance_if_due();
	self.is_busy = false;
	errno = error;
}

static void drop(struct block *block)
{
	*block = remove_block(block->address);
	if (block->site && block->address == self.last)
		figure_add(&block->site->temporary, 1, block->weight);
}

struct block sampler_drop(void *address)
{
	struct block block = { address };

	if (self.drift < -self.grain)
		settle();
	if (__atomic_load_n(&sampler->marks[mark_of(address)], __ATOMIC_RELAXED))
		with_lock(drop, &block);
	return block;
}

static void restore(struct block *block)
{
	add_block(*block);
	if (block->address == self.last)
		figure_add(&block->site->temporary, -1, block->weight);
}

void sampler_restore(struct block block)
{
	if (block.site)
		with_lock(restore, &block);
}

static void forget_code(struct block *unused)
{
	(void)unused;
	sampler->book.range_count = 0;
	for (size_t i = 0; i < 1U << RECALLED_BITS; i++)
		if (sampler->recalled[i].base)
			sampler->recalled[i].base = NULL;
}

void sampler_forget_code(void)
{
	with_lock(forget_code, NULL);
}

static void end_thread(void *unused)
{
	(void)unused;
	self.has_ended = true;
	settle();
}

void sampler_start(void)
{
	const char *named = getenv(LEDGER_FOLDER);
	void *map = named ? mmap(NULL, sizeof(*sampler), PROT_READ | PROT_WRITE,
				 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
			  : MAP_FAILED;

	if (map == MAP_FAILED || madvise(map, sizeof(*sampler), MADV_WIPEONFORK) < 0 ||
	    pthread_key_create(&at_thread_end, end_thread))
		return;
	snprintf(folder, sizeof(folder), "%s", named);
	/* Most of it is never touched. */
	madvise(map, sizeof(*sampler), MADV_NOHUGEPAGE);
	sampler = map;
}

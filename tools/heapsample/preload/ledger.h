/*
 * The ledger: a file in which one process keeps its heap's figures by call stack. The process maps
 * it, so it is whole at every moment, and heapsample can read it even after a SIGKILL.
 */
#pragma once

#include <stdint.h>

/* The variable that names the folder of the ledgers. */
#define LEDGER_FOLDER "HEAPSAMPLE_FOLDER"

enum {
	LEDGER_MAX_BYTES = 64 << 20,
	LEDGER_FRAMES_MAX = 128,
	CURVE_STEPS = 64,
	CHECKPOINTS = 5,
	FIRST_CHECKPOINT_NS = 50000000,
	/* A thread tells of the bytes that it holds in steps of this, and that part of the peak. */
	LEAST_GRAIN = 16 << 10,
	GRAIN_ONE_IN = 1024,
	/* A frame is the place of its module's record, and below that an offset in its file. */
	FRAME_OFFSET_BITS = 38,
};

/* An estimate from samples. Its variance is 0 if none was left to chance. */
struct figure {
	double sum, variance;
};

enum entry_kind { ENTRY_MODULE = 1, ENTRY_SITE };

/* Starts each record. They follow the ledger's head, end to end. */
struct entry {
	uint32_t kind, size;
	uint32_t next;  /* the place of another of its kind, for the process's own look-ups */
	uint32_t depth; /* of a site's stack */
};

struct module_entry {
	struct entry entry;
	uint64_t inode;
	char path[];
};

/* One call stack. */
struct site_entry {
	struct entry entry;
	struct figure calls, bytes, temporary, live;
	/* What was live at the peak with that number. Copied only once `live` changes. */
	struct figure at_peak;
	uint64_t peak_number;
	struct figure earlier[CHECKPOINTS]; /* live at the checkpoints, the oldest first */
	uint64_t frames[];                  /* leaf first */
};

/* Times are those of clock_ns. */
struct ledger {
	uint64_t used; /* bytes of the file; it grows only once a record is whole */
	uint64_t pid, started;
	uint64_t peak_number;              /* counts the times that the heap was larger than ever */
	uint64_t most_held;                /* the peak, with what the allocator rounds up */
	uint64_t is_sampled;               /* some allocation was not recorded */
	uint64_t was_full;                 /* some stack or allocation could not be written */
	uint64_t is_replaced;              /* by an exec */
	uint64_t checkpoints[CHECKPOINTS]; /* their times since `started` */
	uint64_t step, curve[CURVE_STEPS]; /* the most held in each step of time */
	uint64_t last_step, last_held;     /* of the latest change */
	char name[32];
};

/* Loops over the records. Their sizes must have been checked. */
#define ledger_each(item, ledger)                                                                  \
	for (struct entry *item = (struct entry *)((ledger) + 1);                                  \
	     (char *)item < (char *)(ledger) + (ledger)->used;                                     \
	     item = (struct entry *)((char *)item + item->size))

static inline struct figure site_at_peak(const struct ledger *ledger, const struct site_entry *site)
{
	return site->peak_number == ledger->peak_number ? site->at_peak : site->live;
}

/* Each is a quarter later than the last, so the time doubles within those that are kept. */
static inline uint64_t ledger_next_checkpoint(const struct ledger *ledger)
{
	uint64_t last = ledger->checkpoints[CHECKPOINTS - 1];

	return last ? last + last / 4 : FIRST_CHECKPOINT_NS;
}

static inline void ledger_take_checkpoint(struct ledger *ledger)
{
	uint64_t time = ledger_next_checkpoint(ledger);

	for (int i = 0; i < CHECKPOINTS; i++)
		ledger->checkpoints[i] = i + 1 < CHECKPOINTS ? ledger->checkpoints[i + 1] : time;
	ledger_each(entry, ledger) {
		struct site_entry *site = (struct site_entry *)entry;

		for (int i = 0; i < CHECKPOINTS && entry->kind == ENTRY_SITE; i++)
			site->earlier[i] = i + 1 < CHECKPOINTS ? site->earlier[i + 1] : site->live;
	}
}

static inline void ledger_double_step(struct ledger *ledger)
{
	for (int i = 0; i < CURVE_STEPS; i++) {
		const uint64_t *two = &ledger->curve[2 * i % CURVE_STEPS];

		ledger->curve[i] = 2 * i >= CURVE_STEPS ? 0 : two[0] > two[1] ? two[0] : two[1];
	}
	ledger->step *= 2;
	ledger->last_step /= 2;
}

/* Brings the checkpoints and the curve up to that time. Nothing has changed since the last call. */
static inline void ledger_advance(struct ledger *ledger, uint64_t now)
{
	uint64_t age = now > ledger->started ? now - ledger->started : 0;

	while (ledger_next_checkpoint(ledger) <= age)
		ledger_take_checkpoint(ledger);
	while (age / ledger->step >= CURVE_STEPS)
		ledger_double_step(ledger);
	while (ledger->last_step < age / ledger->step)
		ledger->curve[++ledger->last_step] = ledger->last_held;
}

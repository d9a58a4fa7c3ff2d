/* The heaps of a command's processes, from their ledgers to a stream. */
#pragma once

#include <time.h>

#include "common/base/group.h"
#include "common/io/out.h"
#include "common/stream/rows.h"
#include "preload/ledger.h"

struct process {
	struct ledger *ledger;
	double peak;
	uint64_t ended;    /* it was alive until then, if not a little longer */
	bool was_replaced; /* by an exec, which frees everything */
	bool is_in_peak;   /* it was alive when the peaks of those alive summed to the most */
};

struct processes {
	VEC(struct process) all; /* in the order of their starts */
	const struct process *largest;
	const char *damage; /* a message, if a ledger is not sound */
};

/* How the command went. Times are those of clock_ns. */
struct outcome {
	const char *command, *path;
	const char *folder;         /* of the ledgers */
	struct processes processes; /* as they were at `stopped` */
	uint64_t started;
	uint64_t stopped; /* when it was told to stop, or else when it ended */
	int stop_signal;  /* by which it was stopped or killed, or 0 */
	struct usage usage;
	struct strings warnings;
};

/* The heap of all processes changes by so many bytes at that time. */
struct heap_changes {
	struct heap_change {
		uint64_t time;
		double bytes;
	} * at;
	size_t len, cap;
};

/* ledgers.c: notes which processes are alive. Returns how long until it should again. */
struct timespec ledgers_watch(const char *folder);
/* The ledgers in the folder, as they are now. */
struct processes ledgers_read(const char *folder);
/* unseen.c: what finds memory that malloc does not hand out in that program. */
const char *unseen_advice(const char *program);
/* The same: adds warnings on what the figures lack. */
void unseen_warn(struct outcome *outcome);
/* rows.c */
void rows_write(struct out *out, const struct outcome *outcome);

/* Loops over the sites of a ledger. */
#define site_each(site, ledger)                                                                    \
	ledger_each(entry_of_##site, ledger)                                                       \
		for (const struct site_entry *site = entry_of_##site->kind == ENTRY_SITE           \
							     ? (const void *)entry_of_##site       \
							     : NULL;                               \
		     site; site = NULL)

/* Reads a whole stream into a profile, for the stages after periodagg and for the writers. */
#pragma once

#include "common/cost/decisions.h"
#include "common/cost/facts.h"

#define KIND(kind) (UINT64_C(1) << (kind))
_Static_assert(ROW_OTHER < 64, "KIND() has a bit for each kind of row");
/* For `unused`: the kinds that a tool can leave unread if it needs only the costs. */
#define STACKS                                                                                     \
	(KIND(ROW_STACK) | KIND(ROW_ADDR) | KIND(ROW_LOC) | KIND(ROW_BYADDR) | KIND(ROW_ARC) |     \
	 KIND(ROW_CAUSE))
/* The cost rows that come by the thousand. */
#define BREAKDOWNS                                                                                 \
	(KIND(ROW_BYFILE) | KIND(ROW_BYFUNC) | KIND(ROW_BYLINE) | KIND(ROW_BYSPOT) |               \
	 KIND(ROW_BYDEF) | KIND(ROW_BYOWN) | KIND(ROW_BYVIA) | KIND(ROW_BYPOOL) |                  \
	 KIND(ROW_INSIDE) | KIND(ROW_EDGE) | KIND(ROW_BYCALL) | KIND(ROW_BYADDR) | KIND(ROW_ARC))

struct load {
	enum stage stage;     /* rows of this stage and of later ones are dropped */
	struct out *pass;     /* if set, the rows that are kept are copied here */
	uint64_t unused;      /* KIND() of each kind of row that need not be parsed */
	const char *activity; /* for the progress line after the load; NULL for "writing" */
	bool needs_samples, takes_diff;
	bool for_people; /* the events of a heap are arranged as reports show them */
	/* If set, it sees each sample. It returns 0, or -1 after a message. */
	int (*on_sample)(void *context, const struct row *row, const struct sample *sample,
			 const struct sample_refs *refs);
	/* If set, it is called before each wait for input, once the rows so far are passed on. */
	void (*before_read)(void *context, int fd);
	void *context;
};

/*
 * Loads the files named, or standard input, checks that periodagg has run and that its costs are
 * those of the samples, and takes over its decisions. The first total, or diffall, is then that of
 * the event that leads reports. Returns 0, or -1 after a message.
 */
int profile_load(struct profile *profile, struct strings paths, const struct load *load);

/* These return 0, or -1 after naming what is missing and the `stages` that would add it. */
int profile_require_samples(const struct profile *profile);
int profile_require_locs(const struct profile *profile, const char *stages);

/* Calls `visit` for each sample row of a spool. Stops and returns -1 if that does. */
int profile_replay(struct profile *profile, struct out *spool,
		   int (*visit)(void *context, const struct row *row, const struct sample *sample,
				const struct sample_refs *refs),
		   void *context);

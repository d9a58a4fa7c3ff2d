/* Writing the ledger. Nothing here allocates or calls the loader, so a lock may be held. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "ledger.h"

enum { SITE_BUCKETS = 1 << 15, RANGES_MAX = 4096 };

/* Mapped code. */
struct range {
	uintptr_t start, end;
	uint64_t frame; /* that of `start` */
};

/* Zeroed, it has no ledger yet. */
struct book {
	struct ledger *ledger;
	bool has_failed, is_late; /* the latter if it had to wait for a free descriptor */
	uint64_t room;            /* bytes that the disk has promised */
	uint32_t modules;         /* the place of the last */
	size_t range_count;
	char path[4096];
	struct range ranges[RANGES_MAX]; /* in order */
	char maps[2 * 4096];             /* for reading their list; a thread's stack may be small */
	uint32_t sites[SITE_BUCKETS];
};

/* Makes the ledger, unless it is there. False if it cannot. */
bool book_open(struct book *book, const char *folder, uint64_t now);
/* The record for these return addresses, which it turns into frames. */
struct site_entry *book_site(struct book *book, uint64_t *addresses, size_t depth);

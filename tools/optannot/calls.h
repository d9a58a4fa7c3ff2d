/* Which calls that were not inlined have cost. */
#pragma once

#include "message.h"
#include "sampled.h"

/* Zeroed, it is empty. */
struct calls {
	struct table seen;        /* of a file, a line and a callee's key */
	struct table running;     /* keys of the functions that ran without being inlined */
	struct table with_caller; /* keys of those whose caller's line is known */
};

void calls_index(struct calls *calls, const struct profile *profile);
/* Sets `name` to a short name of the message's callee. True if that call has cost. */
bool call_is_hot(const struct calls *calls, const struct source *source,
		 const struct message *message, struct buf *name);

/*
 * A stream in memory. Each row becomes a struct of rows.h, with pointers in place of ids. Samples
 * are not kept one by one, but summed by event and stack.
 */
#pragma once

#include "common/base/group.h"
#include "common/cost/spellings.h"
#include "common/stream/event.h"
#include "common/stream/sample.h"

/* The sum of an event's samples that have one stack. */
struct weight {
	const struct event *event;
	const struct stack *stack;
	struct amount amount;
};

NAMED_VEC(weights, struct weight);

NAMED_VEC(row_list, void *);

/* The rows of each kind in order of arrival, by name or by enum row_kind. */
#define ROW_LISTS                                                                                  \
	union {                                                                                    \
		struct {                                                                           \
			EACH_ROW_KIND(LIST_OF_KIND)                                                \
		};                                                                                 \
		struct row_list rows[ROW_KINDS];                                                   \
	}
#define LIST_OF_KIND(kind, row, list) VEC(struct row *) list;

/* Of the rows that periodagg and later stages write, those of one event. */
struct event_rows {
	ROW_LISTS;
};

/* Zeroed, it is empty. */
struct profile {
	ROW_LISTS;
	struct weights weights;     /* in order of their events, once it is sealed */
	VEC(struct amount) sampled; /* by event index: the sum of the weights */
	bool any_sample, has_waits;
	bool has_arcs;      /* even if they were left unread: the cost rows then include calls */
	const char *name;   /* of the input, for messages */
	const char *format; /* of the profile that it was read from, or NULL */
	struct stack_tree tree;
	struct strings source_dirs; /* given to periodagg, as evidence of whose code is whose */

	/* Filled as rows arrive; facts.h reads them. */
	GROUPS(struct strings) meta_values;  /* by key */
	struct table meta_pairs;             /* each key with each of its values */
	GROUPS(const char *) embedded_texts; /* by file */
	/* Set by profile_load; facts.h reads them. */
	VEC(struct event_rows) of_event;
	GROUPS(const struct file *) files_by_name;
	/* Set by profile_decide. */
	bool no_inline;
	struct prefixes *prefixes;
	struct strings found_homes; /* the folders of the project that only the disk showed */
	struct numbering own_files;
	/*
	 * Lets a walk towards the root skip a library's inner frames. For each node without an own
	 * line, the outermost of its consecutive callers that are in its DSO and have none either.
	 */
	uint32_t *library_entries;

	struct numbering ids[ROW_KINDS], weight_keys;
	VEC(uint32_t) first_weights, other_weights;  /* index + 1, by stack and by weight key */
	GROUPS(const struct thread *) first_threads; /* of the rows that differ only in labels */
	struct table event_spellings;
	VEC(struct event *) spelled_events;
	uint32_t last_spelling;
	const char *recent_names[24]; /* by column */
	struct spellings spellings;   /* of stack rows */
	struct wake wake;             /* the latest: they come by the million, so none is kept */
	struct arena arena;
};

/* What a sample's ids point at. */
struct sample_refs {
	const struct event *event;
	const struct stack *stack;
	uint32_t stack_index;          /* spares a look at its row */
	const struct thread *thread;   /* or NULL; the same whatever the sample's labels */
	const struct thread *labelled; /* or NULL; the row that the sample names, with its labels */
	const struct cause *cause;     /* or NULL */
};

/*
 * Parses a row that is no sample, and keeps it; a wake only until the next. Returns its struct, or
 * NULL after a message.
 */
void *profile_add(struct profile *profile, const struct row *row);
/* Keeps a copy of a row that this process made. If its kind has ids, it gets the next one. */
void *profile_put(struct profile *profile, enum row_kind kind, const void *record);
/* The row of that kind with that id, or NULL after a message about `row`. */
void *profile_lookup(const struct profile *profile, const struct row *row, enum row_kind kind,
		     uint64_t id);
/* Its index instead, or NO_INDEX, which spares a look at the row. */
uint32_t profile_index(const struct profile *profile, const struct row *row, enum row_kind kind,
		       uint64_t id);
/* The event whose name is spelled so in the stream. One without an event row is made up. */
struct event *profile_event(struct profile *profile, struct str spelling);
/* Parses a sample that has been through addrcollect. Returns 0, or -1 after a message. */
int profile_sample(struct profile *profile, const struct row *row, struct sample *sample,
		   struct sample_refs *refs);
/* Adds a sample to the sums, and to its stack's weight. Returns 0, or -1 after a message. */
int profile_weigh(struct profile *profile, const struct row *row, const struct sample_refs *refs,
		  struct amount amount);
/* Frees what only reading needs, and orders the weights by event. No sample may follow. */
void profile_seal(struct profile *profile);
/* The part of `weights` that is one event's. The profile must be sealed. */
struct weights profile_weights(const struct profile *profile, const struct event *event);
/* Adds to a sum. Returns 0, or -1 after reporting that it has outgrown 64 bits at `row`. */
int amount_add_checked(struct amount *sum, struct amount more, const struct row *row);
void profile_release(struct profile *profile);

/* The address at which a stack's samples were taken. */
static inline const struct addr *stack_leaf(const struct profile *profile,
					    const struct stack *stack)
{
	return profile->addrs.at[profile->tree.nodes.at[stack->leaf].addr];
}

/* Loops with `weight` pointing at each of the event's weights. */
#define weight_each(weight, profile, event)                                                        \
	for (struct weights weight##_left = profile_weights(profile, event); weight##_left.len;    \
	     weight##_left.len = 0)                                                                \
		vec_each(weight, &weight##_left)

/* A stream in memory: every row but the samples, which are summed by event and stack. */
#pragma once

#include "common/stream/sample.h"

struct weight {
	const struct event *event;
	const struct stack *stack;
	struct amount amount;
};

struct row_list {
	void **at;
	size_t len, cap;
};

/* Zeroed, it is empty. */
struct profile {
	/* The rows of each kind in order of arrival, by name or by enum row_kind. */
	union {
		struct {
			VEC(struct meta *) metas;
			VEC(struct event *) events;
			VEC(struct thread *) threads;
			VEC(struct dso *) dsos;
			VEC(struct sym *) syms;
			struct row_list no_samples;
			VEC(struct addr *) addrs;
			VEC(struct stack *) stacks;
			VEC(struct bin *) bins;
			VEC(struct func *) funcs;
			VEC(struct loc *) locs;
			VEC(struct embed *) embeds;
			VEC(struct select *) selects;
			VEC(struct total *) totals;
			VEC(struct bydso *) bydso;
			VEC(struct byfile *) byfile;
			VEC(struct byfunc *) byfunc;
			VEC(struct byline *) byline;
			VEC(struct byspot *) byspot;
			VEC(struct byline *) byown;
			VEC(struct bycall *) bycall;
			VEC(struct byaddr *) byaddr;
			VEC(struct focus *) foci;
			VEC(struct unframed *) unframed;
			VEC(struct gap *) gaps;
			VEC(struct file *) files;
			VEC(struct extent *) extents;
			VEC(struct src *) srcs;
			VEC(struct site *) sites;
			VEC(struct insn *) insns;
			VEC(struct diffall *) diffall;
			VEC(struct delta *) difffunc;
			VEC(struct delta *) diffline;
		};
		struct row_list rows[ROW_KINDS];
	};
	VEC(struct weight) weights;
	VEC(struct amount) sampled; /* by event index: the sum of the weights */
	bool any_sample;
	const char *name; /* of the input, for messages */

	struct numbering ids[ROW_KINDS], weight_keys;
	VEC(uint32_t) first_weights, other_weights; /* index + 1, by stack and by weight key */
	struct table event_spellings;
	VEC(struct event *) spelled_events;
	uint32_t last_spelling;
	const char *recent_names[24]; /* by column */
	struct arena arena;
};

/* What a sample's ids point at. */
struct sample_refs {
	const struct event *event;
	const struct stack *stack;
	const struct thread *thread; /* or NULL */
};

/* Parses a row that is no sample, and keeps it. Returns its struct, or NULL after a message. */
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
/* Adds to a sum. Returns 0, or -1 after reporting that it has outgrown 64 bits at `row`. */
int amount_add_checked(struct amount *sum, struct amount more, const struct row *row);
void profile_release(struct profile *profile);

/* The value of the first meta row with that key, or NULL. */
const char *profile_meta(const struct profile *profile, const char *key);
/* The sum of the meta rows with that key. */
uint64_t profile_meta_count(const struct profile *profile, const char *key);
/* True if periodagg was given the option, which is named without its dashes. */
bool profile_selects(const struct profile *profile, const char *option);
/* The event's total row, or NULL. */
const struct total *profile_total(const struct profile *profile, const struct event *event);
/* True if --dso leaves the DSO's frames to be broken down. */
bool profile_breaks_down(const struct profile *profile, const struct dso *dso);
/* True if a --dso value names the DSO, by path or by base name. */
bool dso_is_named(const struct dso *dso, const char *name);
/* Under --no-inline an address has only its outermost loc. */
const struct loc *profile_innermost(const struct addr *addr, bool no_inline);

static inline const struct addr *stack_addr(const struct profile *profile,
					    const struct stack *stack, uint32_t depth)
{
	return profile->addrs.at[stack->frames.addr[depth]];
}

/* How much an address's answer says: 0 for none, up to LOC_FINAL when asking again cannot help. */
enum { LOC_FINAL = 3 };
int loc_quality(const struct loc *innermost);
/* The meta row that outlives a select row. False if that selection dropped no samples. */
bool select_as_meta(const struct select *select, struct meta *meta);
/* The text that the stream itself carries for a source file, or NULL. */
const char *profile_embedded(const struct profile *profile, const char *file);
/* The executable on the most stacks, or NULL. */
const struct dso *main_executable(const struct profile *profile);

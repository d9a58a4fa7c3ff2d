/*
 * What a selection by time keeps: where "+2s" counts from, and how a wait is cut to fit.
 *
 * The origin is the time of the recording's earliest sample, of any event and thread. +FROM,+TO
 * holds FROM and stops short of TO, so ranges that meet share nothing. A wait lies from its time to
 * its time plus its period, and a range keeps the overlap; its count stays with the piece that
 * holds its start. Any other sample is kept or dropped whole, by its time.
 */
#pragma once

#include "common/cost/profile.h"

/* The meta row in which a slice remembers the origin of the recording that it was cut from. */
#define ORIGIN_KEY "time_origin"

/* In nanoseconds: it holds `from`, and stops short of `to`. */
struct time_range {
	uint64_t from, to;
};

/* An end of a range as the user wrote it. */
struct time_mark {
	uint64_t time;
	bool relative; /* to the origin */
};

struct time_option {
	struct time_mark from, to;
};

/* What the samples cover, waits to their ends. Zeroed, it has seen none. */
struct time_extent {
	struct time_range range;
	bool any;
};

/* Reads the FROM,TO of --time. False if it makes no sense. */
bool time_option_parse(const char *text, struct time_option *option);
struct time_range time_option_resolve(struct time_option option, uint64_t origin);
/* "+1.25s", exactly; interned. */
const char *time_offset_text(uint64_t offset);

/* This needs no loc rows, so it can be asked while the samples are read. */
bool stack_is_wait(const struct profile *profile, const struct stack *stack);
/* The time that a sample, which must have one, takes up: a wait's length, or else 1 ns. */
struct time_range sample_extent(const struct profile *profile, const struct sample *sample,
				const struct stack *stack);
/* Cuts a sample's time and amount down to what the range keeps. False if that is nothing. */
bool time_range_clip(struct time_range range, struct time_range extent, uint64_t *time,
		     struct amount *amount);

void time_extent_add(struct time_extent *extent, struct time_range more);
/* The origin of a stream whose samples cover `extent`. Call it when every row has been read. */
uint64_t time_origin(const struct profile *profile, const struct time_extent *extent);

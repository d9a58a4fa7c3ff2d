/* Sample rows: the only ones that come by the million, so they have their own fast code. */
#pragma once

#include "common/stream/stream.h"

struct sample {
	struct str event; /* as written, escapes and all */
	struct amount amount;
	uint64_t pid, tid, time, cpu; /* each may be NONE */
	struct str frames;            /* "dso:address;...", or empty once addrcollect has run */
	uint64_t stack;               /* the id that replaces the frames */
	uint64_t thread;              /* an id, or NONE */
	uint64_t cause;               /* an id, or 0 */
	struct str extra;             /* unknown columns, each after its tab */
};

/* The sample borrows from the row. Returns 0, or -1 after a message. */
int sample_parse(const struct row *row, struct sample *sample);
/* The same, for the stages that need addrcollect to have run. */
int sample_parse_collected(const struct row *row, struct sample *sample);
void sample_write(struct out *out, const struct sample *sample);
/* Writes the row that `sample` was parsed from, with these ids and without its cause. */
void sample_rewrite(struct out *out, const struct row *row, const struct sample *sample,
		    uint64_t stack, uint64_t thread);

/* Appends one frame to a spelled-out stack. */
static inline void frames_add(struct buf *frames, uint64_t dso_id, uint64_t address)
{
	if (frames->len)
		buf_char(frames, ';');
	buf_dec(frames, dso_id);
	buf_char(frames, ':');
	buf_hex(frames, address);
}

/* Takes one frame off a spelled-out stack. Returns 0, or -1 after a message. */
int frames_take(const struct row *row, struct str *frames, uint64_t *dso_id, uint64_t *address);

/* What the reader of a dump knows at one line of it. */
#pragma once

#include "tools/perf-dump2tsv/attr.h"
#include "tools/perf-dump2tsv/machine.h"

/* A frame line, spelled as the stream wants it. */
struct dump_frame {
	struct module *module;
	uint64_t ip, address;
	bool has_address, old_shape;
	struct str spellings[2]; /* as it stands, and stepped back; each made when first needed */
};

struct dump_sample {
	uint64_t id, fields, ip, pid, tid, time, cpu, period;
	uint64_t frames_due, frames_seen;
	uint64_t kernel_frames; /* in the raw chain */
	bool in_user_chain;
};

struct dump {
	struct recording *recording;
	struct input *in;
	struct attrs attrs;
	struct machine machine;
	struct numbering named_ids;
	struct strings id_names;    /* by named id */
	struct strings event_names; /* by position */
	bool has_attrs, arm, hongmeng;

	enum { IN_HEADER, IN_SAMPLE, IN_MMAP, IN_COMM, IN_FORK, IN_EXIT, IN_LOST, IN_OTHER } state;
	uint64_t misc, record_line;
	struct dump_sample sample;
	struct mmap_event mmap;
	struct buf frames, scratch;

	struct table frame_lines;
	VEC(struct dump_frame) known_frames;
	struct arena spellings;
};

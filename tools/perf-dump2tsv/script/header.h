/*
 * The line that opens a sample in perf script's text:
 *
 *   COMM PID/TID [CPU] TIME: PERIOD EVENT: FRAME
 *
 * -F can drop any field, and COMM may hold blanks or look like any other field. So we find a word
 * that is unmistakable (the time, else the event, else the address) and work outwards from it.
 */
#pragma once

#include "frame.h"

/* A missing field is empty or NONE. */
struct script_header {
	struct str comm, event;
	uint64_t pid, tid, cpu, time, period;
	bool is_record; /* a PERF_RECORD_ line, which is no sample */
	bool has_frame;
	struct script_frame frame; /* of a sample without a stack */
};

/* True if the line has a time or an event. Without them the header is only a guess. */
bool script_parse_header(struct str line, struct script_header *header);

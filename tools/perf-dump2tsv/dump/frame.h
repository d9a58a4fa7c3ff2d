/* Frame lines. Names can hold any punctuation, so they are parsed from the right. */
#pragma once

#include "state.h"

/* Adds the frame that follows "NN:" to the current sample. Returns -1, silently, if it is none. */
int dump_frame(struct dump *dump, struct str text);
/* Adds a frame for a run-time address that has no frame line. */
void dump_frame_at(struct dump *dump, enum cpu_mode mode, uint64_t ip);
void dump_forget_frames(struct dump *dump);

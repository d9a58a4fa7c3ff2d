/*
 * One fault gives one message, however many stages follow the one that failed. A stage that fails
 * ends its stream with a comment row that names its process group. A later stage of the same
 * pipeline, which is in the same group, then fails too but prints nothing.
 */
#pragma once

#include "common/base/str.h"

#define FAILURE_ROW "# failed in process group "

/* True in a program whose standard output is a stream. A report must not get the row. */
extern bool failure_ends_stream;

/* Writes the row, if standard output is a stream in a pipe. Call it after the message. */
void failure_mark(void);
/* True if the row, read from `fd`, came through a pipe from a stage in our own process group. */
bool failure_was_reported(int fd, struct str row);

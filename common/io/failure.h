/* One fault gives one message, however many stages follow the one that failed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Counts bytes that were written to standard output. */
void failure_count_output(uint64_t bytes);
/* Tells the next stage, if it reads our pipe, that the cause of the failure has been printed. */
void failure_mark(void);
/* True if the input ended, after this many bytes, just where a stage failed and said why. */
bool failure_was_reported(int fd, uint64_t bytes_read);

/*
 * Gets each address's answer: from the cache, or else from a helper, mended by our own reading of
 * the debug information. New answers take the same way as old ones, through the job's notebook.
 */
#pragma once

#include "batch.h"

/* For a job whose files have lines. Returns 0, or -1 after a message. */
int lookup_open(struct batch *batch, struct job *job);
void lookup_ask(struct batch *batch, struct job *job, uint64_t vaddr);
/* There will be no more questions: starts the helpers that have waited for room. */
void lookup_close(struct batch *batch);
/* Waits for the helpers, and fills in each job's answers. After a failure their chains are empty.
 */
void lookup_finish(struct batch *batch);

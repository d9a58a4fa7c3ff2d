/* Answers that have a line and may still mislead. Their cost is counted as a gap, with a cure. */
#pragma once

#include "job.h"

/*
 * Call it once the helper has finished. It notes the doubtful addresses in the job, with the words
 * of a warning, and makes a folded function's name agree with its lines.
 */
void doubts_find(struct job *job);
/* REASON_FOLDED, REASON_NO_DWO or REASON_NONE. */
enum reason doubts_at(const struct job *job, uint64_t vaddr);

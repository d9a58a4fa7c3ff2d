/* Answers that have a line and may still mislead. Their cost is counted as a gap, with a cure. */
#pragma once

#include "job.h"

/* Once the helper has finished. Makes a folded function's name agree with its lines, and warns. */
void doubts_find(struct job *job);
/* REASON_FOLDED, REASON_NO_DWO or REASON_NONE. */
enum reason doubts_at(const struct job *job, uint64_t vaddr);

/* Answers that have a line and may still mislead. Their cost is counted as a gap, with a cure. */
#pragma once

#include "job.h"

/* Once the helper has answered: fills in a doubt for each of its questions. */
void doubts_find(struct job *job, struct doubt *doubts);
/* Once the job has its answers: makes each folded function's name agree with its lines. */
void doubts_rename(struct job *job);
/* REASON_FOLDED, REASON_NO_DWO or REASON_NONE. */
enum reason doubts_at(const struct job *job, uint64_t vaddr);
/* The words of a warning, with one example; NULL if no answer has that doubt. */
const char *doubts_warning(const struct job *job, enum reason reason);

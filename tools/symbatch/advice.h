/* Why a DSO has no lines, and what would cure it. */
#pragma once

#include "batch.h"

/* Fills in the reason and the advice of the job's bin row. */
void advice_judge(const struct batch *batch, struct job *job);
/* Once all samples are read: if the DSO is costly and has a debug package, writes a new bin row. */
void advice_name_package(struct batch *batch, struct job *job);
/* Prints what the user should know about the job, once it is done. */
void advice_warn(struct batch *batch, const struct job *job);
void advice_finish(const struct batch *batch);

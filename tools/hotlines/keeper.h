/* Running the recorder so that, if we are ended, all that the recorded command started ends too. */
#pragma once

#include "plan.h"

/*
 * Returns the recorder's status. Its output goes to standard error. Sets `heard_signal` to 0, to
 * SIGINT, which ends only the recording, or to another that has ended everything and is to end us.
 * In that case signals stay blocked, so that a second one, which timeout(1) always sends, cannot
 * end us before the recording is kept.
 * With `leaves_nothing`, what the command left in the background is ended.
 */
int keeper_run(const struct stage *recorder, bool leaves_nothing, int *heard_signal);

/* Running the recorder so that, if we are ended, all that the recorded command started ends too. */
#pragma once

#include "plan.h"

/*
 * Returns the recorder's status. Its output goes to standard error. Ctrl-C ends only the recording,
 * and sets `interrupted`. With `leaves_nothing`, what the command left in the background is ended.
 */
int keeper_run(const struct stage *recorder, bool leaves_nothing, bool *interrupted);

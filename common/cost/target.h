/*
 * Finds the functions or lines that --focus, --callee, --exclude and --callers name, and narrows a
 * zoom to them. If a value names none or several, the message lists what it could name.
 */
#pragma once

#include "common/cost/zoom.h"

/* True if the profile's select rows hold any of these options. */
bool target_is_given(const struct profile *profile);
/*
 * Takes the steps that they name. With `if_sampled`, an exclusion may name nothing. Returns 0, or
 * -1 after listing the near or the matching names.
 */
int target_follow_given(struct zoom *zoom, bool if_sampled);
/*
 * Opens a zoom on a stream that has been through periodagg, at the end of its path, for an
 * `option` that needs the stacks. Returns 0, or -1 after a message.
 */
int target_reopen(struct zoom *zoom, const struct profile *profile, const char *option);
/* The same under a --focus with stacks, whose callers do not count; otherwise a plain zoom. */
int target_open_focus(struct zoom *zoom, const struct profile *profile);
/* The function that the value of --callers names. Returns 0, or -1 after a message. */
int target_of_callers(struct zoom *zoom, const char *words, struct target *target);

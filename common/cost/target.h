/* From the values of --focus, --callee and --exclude to the steps of a zoom. */
#pragma once

#include "common/cost/zoom.h"

/* True if the profile's select rows hold any of these options. */
bool target_is_given(const struct profile *profile);
/*
 * Takes the steps that they name. With `if_sampled`, an exclusion may name nothing. Returns 0, or
 * -1 after listing the near or the matching names.
 */
int target_follow_given(struct zoom *zoom, bool if_sampled);

/* What the recorded command took in each run, from the usage rows. */
#pragma once

#include "common/cost/profile.h"

struct usages {
	struct usage *at;
	size_t len, cap;
};

/* One for each run, or none unless every run has some. The caller releases the list. */
struct usages usage_by_run(const struct profile *profile);
/* The mean of the runs. Every figure is NONE if usage_by_run gives none. */
struct usage usage_mean(const struct profile *profile);

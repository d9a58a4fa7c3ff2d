/* The state of symbatch: its options, what it has read, and a job for each DSO. */
#pragma once

#include "common/cost/func_table.h"
#include "common/cost/profile.h"
#include "weights.h"

struct batch {
	struct finder finder;
	struct crew crew;
	const char *symbolizer; /* the user's choice, or NULL */
	uint64_t max_size;      /* 0 for no limit */
	const char *kallsyms_path;
	struct strings source_maps;
	bool only_given_text, no_cache;

	struct out out;
	struct profile profile;
	VEC(struct job *) jobs; /* by DSO index; NULL before the DSO's first address */
	struct func_table functions;
	VEC(struct loc) locs;
	struct dso_weights weights;
	size_t warnings;
	bool any_sample;
	struct table embedded;    /* the files whose embed rows are written */
	struct kallsyms kallsyms; /* the user's, or the running kernel's */
	bool read_running_kernel;
};

/* JavaScript: source maps are to a script what DWARF is to a binary. */
#pragma once

#include "batch.h"
#include "sourcemap.h"

struct script {
	const struct dso *dso;
	const char *path, *map_path; /* on this machine; each may be NULL */
	const char *missing_map;     /* a map that should be there, and why it is not */
	struct sourcemap map;
	bool map_given, looks_minified;
};

/* The script that a --source-map applies to, or NULL. */
const struct dso *mapfinder_script_for(const struct profile *profile, const char *map);
/* Returns 0, even without a map, or -1 after reporting a damaged one. */
int mapfinder_load(struct batch *batch, struct script *script);

/* Writes each script's bin and embed rows and gives its addresses their locs. Returns 0 or -1. */
int scripts_answer(struct batch *batch);

/* Finds a script's source map, among local files only. */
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

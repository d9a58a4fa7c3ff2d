/* Finds a script's source map, among local files only. */
#pragma once

#include "batch.h"
#include "sourcemap.h"

struct script {
	const struct dso *dso;
	const char *path, *map_path; /* on this machine; each may be NULL */
	const char *advice;          /* set if it needs a map and has none: why, and the cure */
	struct buf text;             /* empty if it was not read */
	struct sourcemap map;
	bool map_given, looks_minified, damaged_map;
	bool other_text; /* the file is not the text that ran */
};

/* The script that a --source-map applies to, or NULL. */
const struct dso *mapfinder_script_for(const struct profile *profile, const char *map);
/* Fills in the paths, the text, and the map or the advice. */
void mapfinder_load(struct batch *batch, struct script *script);

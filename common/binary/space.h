/* What one process has mapped. Copies share every map that neither of them has changed. */
#pragma once

#include "common/base/table.h"

/* A mapped file or region, as the tool that keeps the space defines it. */
struct module;

/* Whose code a map holds, if it is a file's. */
enum map_role { ROLE_NONE, ROLE_PROGRAM, ROLE_LIBRARY };

struct map {
	uint64_t start, last;
	uint64_t bias; /* added to a run-time address, it gives the module's */
	struct module *module;
	enum map_role role;
	uint32_t execs; /* its space's count when it was mapped */
};

/* Maps that do not overlap. Zeroed, it is empty. */
struct space {
	struct map_node *root;
	const char *program; /* the path of the first code mapped since the exec */
	uint64_t generation; /* unique to these contents */
	uint32_t execs;
};

/* The map replaces what it overlaps. No space may have had this `generation` before. */
void space_map(struct space *space, struct map map, uint64_t generation);
/* NULL if the address is in no map. Valid until the space changes. */
const struct map *space_find(const struct space *space, uint64_t address);
/* Takes constant time and no memory. */
struct space space_copy(const struct space *space);
void space_release(struct space *space);

/* The old maps stay, as in perf, since samples inside the exec still run on them. */
void space_exec(struct space *space);
/* True if the map, which may be NULL, holds a file's code and was made since the last exec. */
bool space_runs_file(const struct space *space, const struct map *map);

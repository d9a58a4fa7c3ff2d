/* The files that recorded processes map. Each is opened once, while it is sure to be there. */
#pragma once

#include "common/binary/unwind.h"
#include "datafile.h"

struct module {
	struct mapped mapped; /* where it was first seen */
	struct dso dso;
	struct binary *binary; /* NULL for memory, and for a file that we could not open */
	struct unwind_files files;
	bool has_frames;
};

/* Zeroed, it is empty. */
struct modules {
	struct table keys;
	VEC(struct module *) all;
};

/* Call it once. A file that is cut while we have it mapped then reads as zeros, and does no harm.
 */
void modules_survive_truncation(void);
struct module *modules_find(struct modules *modules, const struct mapped *mapped);
/* A struct unwinder's `files_of`. */
struct unwind_files *modules_unwind_files(void *unused, struct module *module);
/* Writes where the kernel and its modules lie, if it tells us. */
void modules_write_kernel(struct datafile *file);
/* Keeps a copy of each that has frames, so that a report after a rebuild still has its lines. */
void modules_keep(const struct modules *modules);
void modules_release(struct modules *modules);

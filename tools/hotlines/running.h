/* The files that the processes of perf record -p run, held open in case a deploy replaces them. */
#pragma once

#include "common/binary/kept.h"

struct running_file {
	struct mapped mapped;
	struct binary *binary;
};

struct running {
	VEC(struct running_file) files;
};

/* `pids` is a list with commas, or NULL. Files that we may not read are left out. */
void running_open(struct running *running, const char *pids);
/* Keeps a copy of each file that is no longer at its path, and closes them all. */
void running_keep(struct running *running);

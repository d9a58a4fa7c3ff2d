/* The code that a running process has mapped, and the way to the very files that it runs. */
#pragma once

#include <sys/stat.h>

#include "common/base/intern.h"

struct mapped {
	uint64_t pid, start, end, offset;
	uint64_t device, inode, generation; /* each is 0 if it is unknown, or there is no file */
	const char *path; /* interned, as the process has it; "//anon" for plain memory */
};

/* A way through /proc closes when its process ends, at any moment; the descriptor stays good. */
struct held_file {
	int fd; /* -1 if there is no way to the file; the rest is then zero */
	const char *path;
	struct stat info;
};

/* Calls `visit` for each executable mapping. False if the list cannot be read. */
bool mapped_each(uint64_t pid, void (*visit)(void *context, const struct mapped *mapped),
		 void *context);
/* Opens the mapped file, even if it has been replaced or is in a container. */
struct held_file mapped_hold(const struct mapped *mapped);
void mapped_let_go(struct held_file file);
/*
 * For a mapping made at `time`, by clock_ns(), and heard of later. If its file has changed since,
 * it marks the path as the kernel does a deleted one's: the inode may hold another program by now.
 */
void mapped_mark_if_changed(struct mapped *mapped, uint64_t time);
/* Whether the mapping's own path, here, still leads to the file of which `info` tells. */
bool mapped_is_in_place(const struct mapped *mapped, const struct stat *info);
/* That path without the kernel's mark for a deleted file. */
const char *mapped_plain_path(const struct mapped *mapped);

/* Copies of files that a process ran after their paths had come to hold other builds. */
#pragma once

#include "common/binary/binary.h"

/* One mapping of a running process. Inode numbers are used again, so the file alone will not do. */
struct kept_key {
	uint64_t pid, start, inode;
};

/* Copies the binary, under `name`, into perf's cache. Returns 0, or -1 with errno set. */
int kept_store(struct kept_key key, const struct binary *binary, const char *name);
/* The path of the copy, or NULL. */
const char *kept_find(struct kept_key key);

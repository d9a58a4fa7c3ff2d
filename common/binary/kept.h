/* Copies of the binaries that were recorded, in perf's cache, for when their paths hold other
 * builds. */
#pragma once

#include "common/binary/binary.h"
#include "common/binary/mapped.h"

/* One mapping of a running process. Inode numbers are used again, so the file alone will not do. */
struct kept_key {
	uint64_t pid, start, inode;
};

/* Keeps a copy that the finder reaches by its build id, unless there is one. Failure is silent. */
void kept_store_build(const struct binary *binary);
/* Keeps a copy for kept_find, if the mapped file is no longer at its path. Failure gets a warning.
 */
void kept_store_replaced(const struct mapped *mapped, const struct binary *binary);
/* The path of the copy, or NULL. */
const char *kept_find(struct kept_key key);
/* False if neither HOME nor PERF_BUILDID_DIR says where the cache is. */
bool kept_has_place(void);

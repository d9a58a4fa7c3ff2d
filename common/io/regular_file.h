/* The careful opening of files that a stranger's recording points at. */
#pragma once

#include <sys/stat.h>

#include "common/base/buf.h"

/* True for a regular file, or a link to one. `path` may be NULL. */
bool path_is_file(const char *path);
bool is_same_inode(const struct stat *a, const struct stat *b);
/* Whether the path leads to the very file of which `info` tells. */
bool path_leads_to(const char *path, const struct stat *info);
/* Opens a regular file, never a device or a FIFO. Returns a descriptor, or -1 silently. */
int open_regular(const char *path, struct stat *info);
/* Appends a regular file of at most `limit` bytes. Returns 0, or -1 silently with errno set. */
int read_regular(const char *path, size_t limit, struct buf *to);
/* False for 0, and for the other fixed dates that stand in for a file's real one. */
bool time_is_known(struct timespec time);
/* Compares the times of two files. False if the earlier one is not known. */
bool is_later_by(double seconds, struct timespec later, struct timespec earlier);

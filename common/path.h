/* File names, and the careful opening of files that a stranger's recording points at. */
#pragma once

#include <sys/stat.h>

#include "buf.h"
#include "name.h"

/* What follows the last slash. */
const char *path_base(const char *path);
/* The name to look for on disk: the base name without " (deleted)" or a package before "!". */
const char *path_file_name(const char *path);
/* These return names (name.h). */
const char *path_folder(const char *path);
const char *path_join(const char *folder, const char *rest);
/* Without "." and needless "..", and with the backslashes of a Windows path turned. */
const char *path_normalize(struct str path);
/* The same, turning the backslashes of any path. */
const char *path_with_slashes(struct str path);
/* With symbolic links resolved; NULL if there is no such file. */
const char *path_real(const char *path);
/* A spelling that no program takes for an option or a file of arguments. */
const char *path_as_argument(const char *path);
/* True if `path` is `folder` or lies below it. */
bool path_is_under(const char *path, const char *folder);

void buf_percent_decoded(struct buf *to, struct str text);
/* The path that a file: URL or a plain absolute path names; NULL for anything else. */
const char *path_of_url(const char *url);
/* An absolute path as a file: URL; anything else as it is. */
const char *path_to_url(const char *path);

/* True for a regular file, or a link to one. `path` may be NULL. */
bool path_is_file(const char *path);
/* Opens a regular file, never a device or a FIFO. Returns a descriptor, or -1 silently. */
int open_regular(const char *path, struct stat *info);
/* Appends a regular file of at most `limit` bytes. Returns 0, or -1 silently with errno set. */
int read_regular(const char *path, size_t limit, struct buf *to);

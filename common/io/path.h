/* File names. */
#pragma once

#include "common/base/intern.h"

/* The kernel adds this to the path of a mapped file that is no longer there. */
#define DELETED_MARK " (deleted)"

/* What follows the last slash. */
const char *path_base(const char *path);
/* The name to look for on disk: the base name without " (deleted)" or a package before "!". */
const char *path_file_name(const char *path);
/* These return interned strings. */
const char *path_folder(const char *path);
const char *path_join(const char *folder, const char *rest);
/* Without "." and needless "..", and with the backslashes of a Windows path turned. */
const char *path_normalize(struct str path);
/* The same, turning the backslashes of any path. */
const char *path_with_slashes(struct str path);
/* Splits a user's "FILE:LINE". False if the text is not of that form. */
bool path_split_line(const char *text, struct str *file, uint64_t *line);
/* With symbolic links resolved; NULL if there is no such file. */
const char *path_real(const char *path);
/* A spelling that no program takes for an option or a file of arguments. */
const char *path_as_argument(const char *path);
/* True if `path` is `folder` or lies below it. */
bool path_is_under(const char *path, const char *folder);
/* By the extension of a source file, which may be NULL. */
bool path_is_cxx(const char *path);
/* `extensions` are separated by spaces. */
bool path_has_extension(const char *path, const char *extensions);

/* Between paths and the URLs that JavaScript knows its files by. Results are interned. */
#pragma once

#include "common/base/intern.h"

void buf_percent_decoded(struct buf *to, struct str text);
/* Encodes spaces, control characters, what is not ASCII, and the characters of `reserved`. */
void buf_percent_encoded(struct buf *to, const char *text, const char *reserved);
/* The path that a file: URL or a plain absolute path names; NULL for anything else. */
const char *path_of_url(const char *url);
/* An absolute path as a file: URL; anything else as it is. */
const char *path_to_url(const char *path);

/*
 * The user's cache: files that only save time, so that nothing here ever fails or prints. It is
 * XDG_CACHE_HOME/hotlines, and is used only while no other user can write to it.
 */
#pragma once

#include <sys/stat.h>

#include "common/base/buf.h"

/* The option that turns it off, for a table of struct option_spec. */
/* clang-format off */
#define CACHE_OPTION(is_off) \
	{ "no-cache", NULL, "neither read nor write the cache of debug information", OPTION_FLAG, &(is_off) }
/* clang-format on */

/* A part of a key that changes whenever the file is written or replaced; interned. */
const char *cache_stamp(const struct stat *info);
/* The same for the file at a path, which need not exist. */
const char *cache_stamp_at(const char *path);

/* What was stored under the key, within `room`. Empty if there is nothing, or it is damaged. */
struct str cache_load(const char *key, struct buf *room);
/* Replaces what the key had, in one step. Files that were used least recently make room. */
void cache_store(const char *key, struct str bytes);

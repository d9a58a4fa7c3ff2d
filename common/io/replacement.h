/* A file that takes the place of another only once it is whole. */
#pragma once

#include <sys/types.h>

#include "common/base/intern.h"

struct replacement {
	int fd;           /* for the writer; it closes on exec */
	const char *name; /* as the user gave it */
	/* Past any symbolic links; NULL for a device, a pipe or a descriptor, written directly. */
	const char *path;
};

/*
 * Until replacement_keep the file has no name, so that even SIGKILL leaves nothing behind. These
 * two return 0, or -1 after a message.
 */
int replacement_open(struct replacement *file, const char *name);
/*
 * The file gets the permissions of the one that it replaces, or else `mode` less the umask. That
 * one is renamed to `previous`, unless this is NULL. Afterwards `fd` is open on the file in place.
 */
int replacement_keep(const struct replacement *file, mode_t mode, const char *previous);
/* The first bytes of the regular file at that path, interned; NULL if it is empty or absent. */
const char *replacement_head(const char *path);

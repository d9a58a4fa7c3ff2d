/*
 * Whether the binary at an object's path is the one that ran. The format has no build ids, and
 * another build would turn its addresses into wrong lines.
 */
#pragma once

#include "callgrind_parse.h"
#include "common/stream/profile_file.h"

enum build_fit { BUILD_UNKNOWN, BUILD_OTHER, BUILD_FITS };

struct build {
	enum build_fit fit;
	const char *id; /* of the binary at hand, or NULL */
};

struct build callgrind_build(const struct callgrind *profile, const struct profile_file *file,
			     const char *object);

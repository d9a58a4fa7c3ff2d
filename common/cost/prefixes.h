/* What --own and --library say of a path. */
#pragma once

#include "common/cost/profile.h"

struct prefix {
	const struct select *given;
	struct strings spellings; /* how a path that it names starts */
	const char *inner;        /* "/" and a relative prefix, if that matched no path's start */
	bool is_used;
};

struct prefixes {
	struct prefix *at;
	size_t len, cap;
	bool any_own;
};

enum claim { CLAIM_NONE, CLAIM_OWN, CLAIM_LIBRARY };

/* Reads the select rows. A relative prefix is taken from the current folder. */
struct prefixes *prefixes_read(const struct profile *profile);
/* The prefix that covers the most of the path decides. */
enum claim prefixes_claim(struct prefixes *prefixes, const char *path);
/* How much of a binary's path is left after the longest --library that fits, or NOT_FOUND. */
size_t prefixes_after_library(struct prefixes *prefixes, const char *binary);
/* Lets each relative prefix that has matched nothing start at any folder of a path. */
void prefixes_widen(struct prefixes *prefixes);
/* Warns of each that has matched nothing. `example` is a path of the profile, or NULL. */
void prefixes_warn(const struct prefixes *prefixes, const char *example);

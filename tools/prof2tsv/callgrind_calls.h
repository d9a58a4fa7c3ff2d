/* Whether the costs that a file gives for calls can be trusted. */
#pragma once

#include "callgrind_parse.h"

enum call_trust {
	CALLS_UNUSABLE, /* there are none, or they are not valgrind's counts */
	CALLS_MISLED,   /* callgrind lost track of which calls were open */
	CALLS_SOUND,
};

enum call_trust callgrind_call_trust(const struct callgrind *profile);

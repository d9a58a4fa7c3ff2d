/* What profilers write in one frame of a folded stack besides the function's name. */
#pragma once

#include "common/base/str.h"

struct folded_frame {
	struct str name;
	struct str file, object; /* each may be empty */
	uint64_t line;           /* the one that was running, or NONE */
	bool is_kernel;
};

/* The result borrows from the text. Text in no known form is all name. */
struct folded_frame folded_frame_parse(struct str text);
/* True if the frame belongs to the one before it, as an inlined call or the class allocated there.
 */
bool folded_frame_is_inlined(struct str text);

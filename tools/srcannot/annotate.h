/* The rows for one source file: file, extent, src and gap. */
#pragma once

#include "sources.h"

struct annotator {
	const struct profile *profile;
	struct out *out;
	bool whole;
};

/* Sets the file's state, and writes its rows. */
void annotate_file(const struct annotator *annotator, struct source_file *file);

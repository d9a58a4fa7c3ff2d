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

/* The cure for a file with no text. If it was found, errno must still say why it is unreadable. */
const char *advice_for_missing(const struct source_file *file);
/* Names on standard error the files that are missing or in doubt. */
void advice_print(const struct sources *sources);

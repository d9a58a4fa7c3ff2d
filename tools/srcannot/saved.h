/* The source text in an earlier stream, for files that have since gone or changed. */
#pragma once

#include "sources.h"

/*
 * Gives each file the lines that the --saved stream holds of it, if the stream trusted them and
 * they include every costly one. Returns 0, or -1 after a message.
 */
int saved_load(struct sources *sources);
/* True if the file has saved lines, and `text` has not the same ones. */
bool saved_differs(const struct source_file *file, const struct text *text);
/* Replaces the text with the saved lines. Those between them are empty. */
void saved_restore(const struct source_file *file, struct text *text);
bool saved_holds(const struct source_file *file, uint64_t line);

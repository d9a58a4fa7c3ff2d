/* Finding another program, and giving it our libraries. */
#pragma once

/* The path of a program, interned, or NULL. One without a slash is looked for on PATH. */
const char *program_find(const char *program);
/* The same, but NULL comes after a message. */
const char *program_require(const char *program);
/* The path of one of our own tools: it lies beside this one, whatever is on PATH. */
const char *program_beside_us(const char *program);
/* Like program_find, also accepting the highest "PROGRAM-N", as Debian names LLVM's tools. */
const char *program_find_versioned(const char *program);
/* The highest PROGRAM-N, or NULL. */
const char *program_find_newest(const char *program);

/* The path of a file in our lib folder, or NULL after a message. */
const char *program_library(const char *name);
/* Puts words before those that a variable of the environment has. */
void environment_prepend(const char *name, const char *words, char separator);
/* Has our children load that library first, if need be by a link in `folder`. -1 after a message.
 */
int program_preload(const char *name, const char *folder);

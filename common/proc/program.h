/* Finding another program. */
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

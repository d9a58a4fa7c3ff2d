/*
 * Finds the functions, DSOs and files that a user means by the value of an option, and the shortest
 * words with which a user can name a function.
 */
#pragma once

#include "common/cost/profile.h"

/*
 * Marks, by index, the funcs that `words` names: NAME or NAME@PLACE, where the name is a shown one
 * or the compiler's, and may lack its namespace, template arguments or parameters. An exact name
 * wins over partial ones. A whole definition is marked, unless template arguments pick among its
 * members. `among`, if set, marks the only funcs to consider. Returns one func for each choice, so
 * more than one if the words are ambiguous; the caller releases the list. A function's variants,
 * overloads, inline wrappers and stubs are one choice.
 */
struct funcs funcs_named(const struct profile *profile, const char *words, const bool *among,
			 bool *marks);
/* The shortest words that name this definition and no other of the profile. */
const char *shortest_words(const struct profile *profile, const struct func *func);
/* Words that name this definition alone in any profile. */
const char *exact_words(const struct func *func);

/* True if the words name the DSO, by path or by base name. */
bool dso_is_named(const struct dso *dso, const char *words);
/* True if `end` is the file's path, or its last parts. `file` may be NULL. */
bool file_is_named(const char *file, const char *end);

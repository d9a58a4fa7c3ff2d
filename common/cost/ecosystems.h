/*
 * What each language, package manager and build system does with code that is not the user's. A
 * new one is a row of ecosystems.c; origin.h asks the questions.
 */
#pragma once

#include "common/base/str.h"

/* The folder that stands for the jars of a JVM, whose sources are not the user's. */
#define CLASSPATH_NAME "<classpath>"

/* Patterns are those of fnmatch. A relative path is matched with "./" before it. */
struct ecosystem {
	text_list endings; /* of the files that the row is about; NULL for all files */

	text_list installed; /* patterns: the compiler's and the system's files */
	text_list fetched;   /* patterns: where its package manager keeps packages */
	text_list modules;   /* of the standard library, as they start a relative path */

	/*
	 * Folders for copies of outside code, and those whose names users also give to their own. A
	 * row with `endings` and `vendored` has the only such folders for its files.
	 */
	text_list vendored, maybe_vendored;

	/* A function named so, in such a folder, shows where the toolchain's own sources are. */
	text_list landmark_names, landmark_folders;

	text_list mains;     /* patterns: the function at which a compiled program starts */
	text_list harnesses; /* patterns: files that supply it for other people's programs */
	text_list routines;  /* how the names of the runtime's functions start, in any file */
	text_list runtime;   /* the same, for those that show that it is linked into a binary */
};

extern const struct ecosystem ecosystems[];
extern const size_t ecosystem_count;
/* The standard modules that two rules need besides. */
extern const char *const go_packages[], *const ocaml_modules[];

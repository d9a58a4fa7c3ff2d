/*
 * What each language, package manager and build system does with code that is not the user's. A
 * new one is a row of ecosystems.c; origin.h asks the questions.
 */
#pragma once

#include <stddef.h>

/* The folder that stands for the jars of a JVM, whose sources are not the user's. */
#define CLASSPATH_NAME "<classpath>"

/* It ends in NULL. A list that a row has no use for is itself NULL. */
typedef const char *const *text_list;

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Patterns are those of fnmatch. A relative path is matched with "./" before it. */
struct ecosystem {
	text_list endings; /* of the files that the row is about; NULL for all files */

	text_list installed; /* patterns: the compiler's and the system's files */
	text_list fetched;   /* patterns: where its package manager keeps packages */
	text_list vendored;  /* folders for copies of outside code. A user's may be named so too. */
	text_list modules;   /* of the standard library, as they start a relative path */

	/* A function named so, in such a folder, shows where the toolchain's own sources are. */
	text_list landmark_names, landmark_folders;

	text_list mains;     /* patterns: the function at which a compiled program starts */
	text_list harnesses; /* patterns: files that supply it for other people's programs */
	text_list routines;  /* how the names of the runtime's functions start, in any file */
};

extern const struct ecosystem ecosystems[];
extern const size_t ecosystem_count;
/* The standard modules that two rules need besides. */
extern const char *const go_packages[], *const ocaml_modules[];

/* The source files that a profile names: where each one is now, and whether to trust it. */
#pragma once

#include <sys/stat.h>

#include "common/cost/profile.h"
#include "text.h"

/* A file on this machine that may be the one that was compiled. */
struct candidate {
	const char *path; /* NULL for none */
	struct stat info;
	size_t matched;       /* how many trailing parts of the compiled path it shares */
	const char *prefix;   /* the rest of the compiled path, which the root stands for */
	const char *relative; /* to its root */
	size_t root;
};

struct line_span {
	uint64_t first, last;
};

/* Whether the binary now at the recorded one's path is that build. The worst case comes last. */
enum build_check {
	BUILD_SAME,
	BUILD_UNKNOWN,
	BUILD_OTHER,
	BUILD_EDITED /* a script, since it ran */
};

struct source_file {
	const char *name;     /* as compiled */
	const char *embedded; /* its text, if the stream carries it */
	struct candidate found;
	const char *rival; /* if set, why no file is used though some match */
	enum file_state state;
	const char *advice;   /* when it is missing */
	const char *checksum; /* MD5 in hex, if the compiler stored one */
	bool own;
	const char *binary;    /* one that holds its code, if any is at hand */
	struct timespec built; /* the oldest binary that holds its code; 0 if none is at hand */
	enum build_check build;
	uint64_t self; /* samples, over all events */

	VEC(const struct byfile *) wholes;
	VEC(const struct byline *) costs;
	VEC(const struct byspot *) spots;
	const char *unreadable;        /* why the file that was found gives no text */
	VEC(const struct src *) saved; /* its lines in the --saved stream, in order */
	bool restored;                 /* those stand in for the file */
};

struct sources {
	struct strings roots, path_maps;
	bool only_roots, as_built, no_cache;
	const char *saved; /* the path of an earlier stream, or NULL */

	GROUPS(struct source_file) files; /* by name */
};

/* Gathers the files that have a costly line, in order of name. */
void sources_collect(struct sources *sources, const struct profile *profile);
/* Looks for each of them (search.c). */
void sources_search(struct sources *sources, const struct profile *profile);
/* Reads checksums, and appends the unsampled namesakes of the files found (compiled.c). */
void sources_survey(struct sources *sources, const struct profile *profile);
/* The file that was compiled under that name, or NULL. */
struct source_file *sources_named(const struct sources *sources, const char *name);
/* Sets the state of each file that has a checksum. */
void sources_verify(struct sources *sources);
/* Whether to trust a file that was found (doubt.c). */
bool source_is_newer(const struct source_file *file);
enum file_state source_judge(const struct source_file *file, const struct text *text);

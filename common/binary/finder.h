/* Finds the files of a DSO. Unwinding and symbolizing both use it, so they see the same build. */
#pragma once

#include "common/binary/binary.h"
#include "common/binary/filetree.h"
#include "common/stream/rows.h"

struct finder {
	struct strings sym_dirs;
	const char *symfs;
	bool debuginfod, only_sym_dirs;
	const char *arch;           /* of the recording, if known */
	const char *kernel_release; /* likewise */

	struct filetree tree;
	VEC(struct binary *) kept;
};

/* The options that fill in a finder, for a table of struct option_spec. */
/* clang-format off */
#define FINDER_OPTIONS(finder) \
	{ "sym-dir", "DIR", "look for binaries anywhere below DIR; may be repeated", OPTION_FOLDERS, &(finder).sym_dirs }, \
	{ "only-sym-dirs", NULL, "look for binaries nowhere else", OPTION_FLAG, &(finder).only_sym_dirs }, \
	{ "symfs", "DIR", "DIR is the root of the recorded machine's files", OPTION_TEXT, &(finder).symfs }, \
	{ "debuginfod", NULL, "download what is missing from DEBUGINFOD_URLS", OPTION_FLAG, &(finder).debuginfod }
/* clang-format on */

/* The binaries stay open until the finder is released. */
struct found {
	const struct binary *code;  /* holds the instructions */
	const struct binary *debug; /* holds line tables, or at least more symbols; may be `code` */
	const char *other_build;    /* a namesake that was passed over */
};

/* True if a file could hold the DSO's code: not for JIT code, scripts or unmapped addresses. */
bool dso_has_file(const struct dso *dso);
/* `build_id`, if set, must match. Otherwise the first file of the right name is taken. */
struct found finder_find(struct finder *finder, const struct dso *dso, const char *build_id);
/* The folder of perf's cache, or NULL. */
const char *finder_cache(void);
/* Where perf's cache would keep a file, such as "/elf", of that build; or NULL. */
const char *finder_cached(const char *build_id, const char *suffix);
void finder_release(struct finder *finder);

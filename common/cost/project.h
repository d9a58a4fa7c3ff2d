/*
 * Guesses which source files are the user's, from evidence of where the project is: the folder of
 * main, the checkouts on this machine, --source-dir, and where the toolchains' sources are.
 */
#pragma once

#include "common/cost/profile.h"

/* The key of the meta rows that keep what the disk showed, for a periodagg on another machine. */
#define PROJECT_KEY "project"

struct project {
	struct strings files;        /* those that no table rules out; sorted */
	struct strings mains, trees; /* the files of main; the tops of the toolchains' sources */
	struct strings lookalikes;   /* relative paths that a table takes for a toolchain's */
	struct strings programs;     /* the executables that have sources */
	struct strings homes;        /* folders, and lookalikes, that are known to be the user's */
	struct strings guessed;      /* what stands in for the home of a main that has none */
	bool *has_main;              /* by DSO index; only a main with an absolute path counts */
	bool any_has_main;
};

struct verdict_on_file {
	bool is_own;
	const char *doubt; /* if the evidence is weak, the folder that was taken for the user's */
};

static inline bool verdicts_agree(struct verdict_on_file a, struct verdict_on_file b)
{
	return a.is_own == b.is_own && a.doubt == b.doubt;
}

/* From the stream alone, by those of its source files and functions that may be the user's. */
struct project project_from_stream(const struct profile *profile, const struct strings *files,
				   const struct funcs *funcs);
/* The same, with the homes that only the disk and --source-dir show added after the others. */
struct project project_with_disk(const struct project *known, const struct strings *source_dirs);
struct verdict_on_file project_judge(const struct project *project, const struct own *place);
/* True if the path, which may be a binary's, is in a folder of outside code such as vendor. */
bool project_vendors(const struct project *project, const char *path);

/*
 * A profile as files, in the layout of OpenHarmony's hiperf_annotate.py. Self here is that
 * script's: our self plus inlined.
 *
 *   plan.c      the name of every file
 *   summary.c   the summary
 *   log.c       binary_cache.txt and run.log
 *   source.c    annotated copies of the sources
 *   assembly.c  the .asm files
 *   wording.c   what those four share
 *   folder.c    the only code that writes or deletes
 */
#pragma once

#include "common/cost/profile.h"

/* How our files and the script's begin, which is how earlier output is recognized. */
#define SUMMARY_MARK "total period: "
#define SOURCE_MARK "/* [file] Total "
#define ASSEMBLY_MARK "/* Function: "
#define LOG_MARK "INFO: "

enum output_kind { OUTPUT_SUMMARY, OUTPUT_BINARIES, OUTPUT_LOG, OUTPUT_SOURCE, OUTPUT_ASSEMBLY };

struct output {
	enum output_kind kind;
	const char *folder, *name; /* the name is relative, and has no ".." */
	const struct total *total;
	const struct file *file;
	VEC(const struct insn *) code;
};

struct files {
	const char *folder, *asm_folder;
	struct strings source_dirs, sym_dirs;
	bool raw_period, log;
	uint64_t width;

	struct profile profile;
	VEC(struct output) outputs;
};

void files_plan(struct files *files);
/* Returns 0, or -1 after a message. Nothing is touched unless everything may be written. */
int files_write(const struct files *files);

/* "12.50%", or "12.50% (1000)". */
const char *figure(const struct files *files, const struct total *total, uint64_t period);
/* "Total 12.50%, Self 2.00%". */
const char *figures(const struct files *files, const struct total *total, const struct cost *cost);
/* "98.00% of cycles reached a source line". */
const char *reached(const struct files *files, const struct total *total);
void put_line(struct buf *to, const char *text);
/* Lines, each after `lead`, on what an event's figures leave out, and on the whole profile. */
void put_gaps(const struct files *files, const struct total *total, const char *lead,
	      struct buf *to);
void put_notes(const struct files *files, const char *lead, struct buf *to);

void render_summary(const struct files *files, struct buf *to);
void render_binaries(const struct files *files, struct buf *to);
void render_log(const struct files *files, struct buf *to);
/* Returns 0, or -1 after a message. */
int render_source(const struct files *files, const struct output *output, struct out *out);
void render_assembly(const struct files *files, const struct output *output, struct buf *to);

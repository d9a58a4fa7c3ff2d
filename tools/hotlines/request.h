/* What the command line asks for. */
#pragma once

#include "options.h"

enum { OLD, NEW, SIDES };

struct given {
	const struct option_row *row;
	const char *value; /* NULL for a flag */
	bool is_replaced;  /* by a later option */
	bool is_used;
};

struct request {
	VEC(struct given) options;
	struct strings inputs;       /* never empty: the recording to be made counts */
	struct strings command;      /* to record */
	const char *compared[SIDES]; /* the shell commands of --compare, or NULL */
	uint64_t runs;               /* to record, or among the inputs; 0 if they are no repeats */
	const struct format *format;
	unsigned traits;
	const char *page, *old, *data; /* of --html, --diff and --data; the first two may be NULL */
	const char *recording; /* the path by which the recorder and the reader open `data` */
	const char *runtime;   /* whose own sampler makes the recording, or NULL */
	bool records, is_diff, is_dry, may_page;
};

/* Exits for --help, --version and wrong usage. The request borrows from argv. */
void request_parse(struct request *request, int argc, char **argv);
/* The value of an option, "" for a flag, or NULL. The option then counts as used. */
const char *request_take(struct request *request, const char *name);
/* Adds an option for the recording, as if the user had given it. */
void request_imply(struct request *request, const char *name, const char *value);
/* Adds the options that the table gives to a program. They then count as used. */
void request_pass_on(struct request *request, enum program program, struct strings *argv);
/* Once the pipeline is planned: exits for a wrong value, and warns of each option without effect.
 */
void request_review(const struct request *request);

static inline bool request_records_series(const struct request *request)
{
	return request->records && request->runs;
}
/* Adds waitchain to the pipeline, if the output has a place for the causes of waits. */
void request_want_causes(struct request *request);

static inline bool request_records_stream(const struct request *request)
{
	return request->runtime || (request->traits & SAMPLES_HEAP);
}

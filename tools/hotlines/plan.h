/* The stages that a request needs, as argument vectors: to be run, or to be printed. */
#pragma once

#include "common/io/replacement.h"
#include "request.h"

struct stage {
	enum program program;
	struct strings args; /* without the program's name */
};

struct stages {
	struct stage *at;
	size_t len, cap;
};

/* The readers take turns to write into the first filter, and each filter into the next. */
struct pipeline {
	struct stages readers, filters;
	const char *stream; /* or, for a side of a diff, a saved stream that needs no stage */
};

/* A command that is recorded several times. */
struct subject {
	struct stage recorder;
	const char *label; /* what follows "run 1 of 5" */
	int streams;       /* the file that its runs' streams are added to */
};

/* Runs that go on until a diff is clear end here, however short they are. */
enum { RUNS_MAX = 320 };
/* The start of the row by which perioddiff --sequential asks for more runs. */
#define UNSETTLED_ROW "meta\tunsettled\t"

/* See series.h. */
struct series {
	struct subject subjects[SIDES];
	size_t count;     /* 0 if nothing is repeated */
	uint64_t runs;    /* of each subject; the least, if `seconds` is set */
	uint64_t seconds; /* for which more runs are made while the diff is unclear; or 0 */
	int recording;    /* the file that every run is recorded to */
	struct stage reader;
};

struct plan {
	struct stage recorder;   /* of a single run */
	struct replacement data; /* and its file */
	struct series series;
	/* In a diff, these are the last two operands of the main pipeline's first filter. */
	struct pipeline sides[SIDES];
	struct pipeline main;
	bool is_diff;
};

/* Looks into the inputs to choose their readers. Returns 0, or -1 after a message. */
int plan_make(struct plan *plan, struct request *request);

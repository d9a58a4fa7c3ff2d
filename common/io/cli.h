/* Command lines: each tool lists its options once, for parsing and for --help. */
#pragma once

#include "common/base/intern.h"

enum { EXIT_USAGE = 2, EXIT_SLOWER = 3, CLI_HELP_COLUMN = 26 };
/* perioddiff --sequential allows for a look at this many runs a side, at twice as many, and so on.
 */
enum { FIRST_LOOK_RUNS = 5 };

enum option_type {
	OPTION_FLAG,    /* bool */
	OPTION_TEXT,    /* const char * */
	OPTION_LIST,    /* struct strings: the option may be repeated */
	OPTION_FOLDERS, /* the same, with a warning for each that is not a folder */
	OPTION_COUNT,   /* uint64_t, at least 1 */
	OPTION_SECONDS, /* uint64_t, in milliseconds */
	OPTION_SIZE,    /* uint64_t, in bytes; K, M and G are powers of 1024 */
	OPTION_CHOICE,  /* unsigned: the index of a word in the `value` "a|b|c" */
	OPTION_ORDERED, /* struct given_options, which several options share to keep their order */
};

struct option_spec {
	const char *name;
	const char *value; /* as --help shows it; NULL if the option takes none */
	const char *help;
	enum option_type type;
	void *target;
	char letter;
};

struct given_option {
	const char *option, *value; /* interned */
};

NAMED_VEC(given_options, struct given_option);

struct tool {
	const char *name, *operands, *purpose, *example;
	const char *rows; /* the rows that it adds, for --help; NULL for a writer */
	const struct option_spec *options; /* ends with a zeroed one */
};

/*
 * Fills in the options' targets and returns the operands, which borrow from argv. Exits for
 * --help, --version and wrong usage.
 */
struct strings cli_parse(const struct tool *tool, int argc, char **argv);
_Noreturn void cli_usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The exit status for a result of 0 or -1. */
int cli_status(int rc);

/* The parts of cli_parse, for a command that passes its options on instead of storing them. */
void cli_begin(const char *name);
/* Returns NULL, or what the value should have been. */
const char *cli_check_value(const struct option_spec *spec, const char *value);
/* Appends the option's lines of --help. */
void cli_describe_option(struct buf *text, const struct option_spec *spec);
_Noreturn void cli_print_version(void);

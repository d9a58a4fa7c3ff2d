/* Where each row's columns are. Reading, writing, --help and the JSON report all follow it. */
#pragma once

#include "common/stream/rows.h"

enum { COST_COLUMNS = 7 };
/* The figures of most src and insn rows, which reading and writing take in one step. */
#define NO_COST "\t0\t0\t0\t0\t0\t0"

enum column_type {
	COLUMN_NAME,   /* const char * */
	COLUMN_NUMBER, /* uint64_t */
	COLUMN_SIGNED, /* int64_t */
	COLUMN_HEX,    /* uint64_t */
	COLUMN_WORD,   /* an enum, spelled by `words` */
	COLUMN_ID,     /* struct key */
	COLUMN_REF,    /* a pointer to a row of kind `refers` */
	COLUMN_EVENT,  /* a pointer to an event, spelled by its name */
	COLUMN_FRAMES, /* a node of the stack tree, spelled by the ids of its addresses */
};

struct column {
	const char *name;
	enum column_type type;
	bool optional; /* may be "-" */
	size_t offset;
	enum row_kind refers;
	const char *const *words; /* NULL-terminated */
};

struct schema {
	const char *name;
	enum stage stage;
	const struct column *columns;
	size_t count;
	size_t fewest; /* the columns that a row must have */
	size_t size;   /* of its struct */
	size_t extra;  /* the offset of its `extra` member, or 0 */
	/* Rows of two streams that agree in these columns merge into one; NULL for all of them. */
	const char *identity;
};

extern const struct schema schemas[ROW_KINDS];
extern const char *const stage_words[], *const reason_words[], *const file_state_words[],
								       *const verdict_words[];
extern const char *const remark_verdict_words[], *const measure_words[];

/* A later version may add words to a column. Each gets a value from here up, in no enum. */
enum { FIRST_FOREIGN_WORD = 1 << 8 };

unsigned word_parse(const char *const *words, struct str text);
const char *word_text(const char *const *words, unsigned word);

static inline bool word_is_foreign(unsigned word)
{
	return word >= FIRST_FOREIGN_WORD;
}

/* A bit for each column of the schema's `identity`. */
uint64_t schema_identity(const struct schema *schema);
/* The size of the column's member in its struct. */
size_t column_size(const struct column *column);
bool schema_has_cost(const struct schema *schema);
/* True for the meta keys whose values are counts, which a merge sums. */
bool meta_is_count(const char *key);
/* A line for each kind of row that the stage adds, with its columns. */
const char *schema_describe(enum stage stage);

/* Without runs a thread has no run_id: a user's own columns may have stood there since format 1. */
static inline size_t schema_column_count(enum row_kind kind, bool has_runs)
{
	return schemas[kind].count - (kind == ROW_THREAD && !has_runs);
}

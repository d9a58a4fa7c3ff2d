/* What a symbolizer has been asked, and what it has answered so far. */
#pragma once

#include "common/proc/crew.h"
#include "common/stream/rows.h"

/* One level of an inline chain. Strings are interned or NULL, numbers 0 when not known. */
struct place {
	const char *symbol; /* still mangled */
	const char *file, *start_file;
	uint32_t line, column, start_line;
	bool is_async_body; /* of a Rust async fn, whose symbol is that of a closure */
	const char *scope;  /* the namespace of a symbol that is not mangled */
	/* For an inlined function without a first line: where its entry is, in which unit. Or 0. */
	uint64_t entry, unit;
};

/* One of a place's numbers, as a row has it. */
static inline uint64_t place_number(uint32_t number)
{
	return number ? number : NONE;
}

struct chain {
	const struct place *at; /* innermost first */
	size_t len;
};

struct symbolizer {
	struct task task; /* the caller adds it to a crew */
	bool gnu, verbose;
	struct numbering asked;
	VEC(uint64_t) questions;
	VEC(uint32_t) ends; /* for each question answered, the end of its chain in `places` */
	VEC(struct place) places;

	/* The state of the reply being read. */
	bool in_reply, wants_location;
	size_t echoes, details;
	/* A file's name may hold newlines: the lines of it so far, and which name it is. */
	struct buf path;
	enum { NO_PATH, FILE_PATH, START_PATH } in_path;
	struct table raw_paths;
	struct strings clean_paths;
};

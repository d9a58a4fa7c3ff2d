/* One long-lived llvm-symbolizer or addr2line, asked about the addresses of one file. */
#pragma once

#include "common/binary/binary.h"
#include "common/proc/pool.h"
#include "common/stream/rows.h"

/* One level of an inline chain. Strings are names or NULL, numbers 0 when not known. */
struct place {
	const char *symbol; /* still mangled */
	const char *file, *start_file;
	uint32_t line, column, start_line;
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
	struct task task; /* the caller adds it to a pool */
	bool gnu, verbose;
	struct numbering asked;
	VEC(uint64_t) questions;
	VEC(uint32_t) ends; /* for each question answered, the end of its chain in `places` */
	VEC(struct place) places;

	/* The state of the reply being read. */
	bool in_reply, wants_location;
	size_t echoes, details;
	struct table raw_paths;
	struct strings clean_paths;
};

/*
 * The program to use for the file: `chosen` if that is set. Returns a path, or NULL after a
 * message. With no file it only checks a choice.
 */
const char *symbolizer_program(const char *chosen, const struct binary *debug);
/* `verbose` also asks where each function is declared, which is slower. `code` may be NULL. */
void symbolizer_init(struct symbolizer *symbolizer, const char *program, const struct binary *debug,
		     const struct binary *code, bool verbose);
void symbolizer_ask(struct symbolizer *symbolizer, uint64_t vaddr);
/* There will be no more questions. */
void symbolizer_close(struct symbolizer *symbolizer);
/* Once the pool has finished: NULL, or what went wrong, with the program's name. */
const char *symbolizer_failure(const struct symbolizer *symbolizer);
/* Once the pool has finished: mends the answers that addr2line gives with the wrong file. */
void symbolizer_correct(struct symbolizer *symbolizer, const struct binary *debug);
/* Empty if the address was not asked about, or if the helper failed at any point. */
struct chain symbolizer_answer(const struct symbolizer *symbolizer, uint64_t vaddr);
void symbolizer_release(struct symbolizer *symbolizer);

/* Takes one line of the helper's output. Returns 0, or -1 if it is rubbish. */
int symbolizer_parse(struct task *task, struct str line);

/*
 * The disassembly of a profile's functions.
 *
 *   choose.c     which functions, and which ranges of which files they are
 *   early.c      starts on them before their costs are known
 *   objdump.c    which objdump, with which options
 *   excerpt.c    a copy of a file with just that code
 *   dumps.c      runs it
 *   syntax.c     reads its lines
 *   origins.c    each instruction's source line and inlined calls
 *   dead_ends.c  which of the called functions never return
 *   rows.c       costs, and the site and insn rows
 */
#pragma once

#include "common/base/group.h"
#include "common/binary/image.h"
#include "common/cost/zoom.h"
#include "common/proc/crew.h"

/* A call that was inlined. Equal ones are one. */
struct inlined {
	struct inlined *outer; /* or NULL */
	const char *symbol;    /* of the callee */
	const char *file;      /* of the call */
	uint32_t line;
	uint32_t site; /* the id of its row, once that is written */
};

struct instruction {
	uint64_t vaddr, target; /* the target of a direct branch, or NONE */
	const char *text;
	struct inlined *inlined; /* the innermost call that it came with, or NULL */
	const char *file;
	uint32_t line;
};

/* One symbol's code. A function can have several: clones, and cold parts. */
struct piece {
	struct symbol symbol;
	const struct func *func;
	VEC(struct instruction) code;
	size_t first_cost; /* of its instructions, in the array of all costs */
};

/* The work for one DSO. */
struct unit {
	struct image image;
	VEC(const struct sym *) syms; /* the symbols that the recording carries */
	bool opened, hides_debug_file;
	bool was_excerpted; /* a second excerpt would do no better */
	const char *objdump;
	bool is_llvm;
	const char *lines_failure; /* why its instructions have no lines */
	const char *failure;       /* why it has no code, or not all of it; with the cure */
	GROUPS(const struct func *) wanted; /* the chosen functions, by entry address */
	VEC(struct piece) pieces;           /* in order of address */
	GROUPS(const char *) spellings;     /* a file's name in the stream, where it is not ours */
	struct numbering dead_ends;         /* the addresses of callees that never return */
};

NAMED_VEC(units, struct unit);

struct listing {
	struct strings functions;
	uint64_t top, paths;
	const char *objdump, *symbolizer;
	bool intel, verbatim, no_cache;
	struct crew crew;

	struct profile profile;
	struct zoom zoom; /* costs count from the end of its path inward */
	struct finder finder;
	struct units units; /* by DSO index */
	struct units early; /* the same, for all that was sampled: see early.c */
	VEC(bool) chosen;   /* by function index */
	VEC(struct dump *) dumps;
	VEC(int) excerpts; /* that they read */
	GROUPS(struct inlined *) inlined;
};

/* Call it before each wait for input, and then listing_take_early once the functions are chosen. */
void listing_work_early(void *listing, int fd);
void listing_take_early(struct listing *listing);
/* Fills in `early` from the addresses alone. */
void listing_choose_early(struct listing *listing);
/* Starts objdump on an excerpt of each unit with many pieces; and waits for it. */
void dumps_start_excerpts(struct listing *listing, struct units *units);
void dumps_finish(struct listing *listing);
/* A file that holds the pieces that have no code yet. Returns a descriptor, or -1 silently. */
int excerpt_make(const struct unit *unit);

/* These return 0, or -1 after a message. */
int listing_choose(struct listing *listing);
int listing_disassemble(struct listing *listing, struct units *units);
int listing_find_origins(struct listing *listing);
int listing_find_dead_ends(struct listing *listing);
void listing_write(struct listing *listing, struct out *out);

/* The bytes of code in the unit's pieces. */
uint64_t unit_bytes(const struct unit *unit);
/* NULL if no piece holds the address. */
const struct piece *unit_piece_at(const struct unit *unit, uint64_t vaddr);

/* Sets the unit's objdump, to NULL if none knows its architecture. */
void objdump_choose(const struct listing *listing, struct unit *unit);
/*
 * The command for the code from one symbol to the end of another, in the unit's file or, if that is
 * not -1, in an excerpt. The caller releases it.
 */
struct strings objdump_command(const struct listing *listing, const struct unit *unit, int excerpt,
			       const struct symbol *first, const struct symbol *last);

/* Appends the line's instruction, tidied, to `text`. False if the line holds none. */
bool syntax_parse(unsigned machine, struct str line, struct instruction *instruction,
		  struct buf *text);
/* True for an x86 prefix that llvm-objdump prints on a line of its own. */
bool syntax_is_prefix(const char *text);

/* One remark as a compiler wrote it, and which remarks explain cost. */
#pragma once

#include "common/stream/rows.h"

/* Its text is borrowed from the parser, and valid only while it is being delivered. */
struct message {
	struct str file, pass, text;
	uint64_t line, column;
	enum remark_verdict verdict;
	struct str function;    /* the symbol that was being compiled; only YAML has it */
	uint64_t function_line; /* where that function's body opens in `file`, or 0 */
	/* Set by message_explains_cost. */
	enum remark_kind kind;
	struct str callee; /* of a call that was not inlined; `text` is then the reason alone */
	bool is_declined;  /* LLVM left the loop alone: it was told to, or had been there before */
	bool from_gcc;     /* the callee is a declaration, not a symbol */
};

/* Where the parsers deliver. */
struct listener {
	void (*on_message)(void *context, const struct message *message);
	void *context;
	struct strings folders; /* those that make has entered and not left; interned */
	uint64_t seen;          /* remarks of any pass */
	/* The base name of the one C or C++ unit that the file's remarks name; interned, or NULL.
	 */
	const char *unit;
	bool has_several_units;
};

#define NOT_VECTORIZED "not vectorized"

/* For the file of every remark, whether or not it is of use. */
void listener_note_file(struct listener *listener, struct str file);
/* The base name if the file is a C or C++ unit, and no header; otherwise empty. */
struct str unit_name(struct str file);
/* These classify a message and trim its text. False if it is of no use here. */
bool llvm_explains_cost(struct message *message);
/* `awaits_reason` is kept between calls: gcc gives a loop's reason in the next message. */
bool gcc_explains_cost(struct message *message, bool *awaits_reason);
/* False if none of this LLVM pass's remarks can be of use. */
bool llvm_pass_matters(struct str pass);

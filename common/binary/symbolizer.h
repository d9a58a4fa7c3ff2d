/* One long-lived llvm-symbolizer or addr2line, asked about the addresses of one file. */
#pragma once

#include "common/binary/binary.h"
#include "common/binary/symbolizer_state.h"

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
/* Once the crew has finished: NULL, or what went wrong, with the program's name. */
const char *symbolizer_failure(const struct symbolizer *symbolizer);
/* Once the crew has finished: mends answers that name the wrong file, or discarded code. */
void symbolizer_correct(struct symbolizer *symbolizer, const struct binary *debug);
/* Once the crew has finished: false if another run might give more, as after a failure. */
bool symbolizer_is_sure(const struct symbolizer *symbolizer, const struct binary *debug);
/*
 * Once the crew is done with it: if it could not answer, starts afresh with the other program,
 * verbosely. True if so; the caller then asks again.
 */
bool symbolizer_try_other(struct symbolizer *symbolizer, const struct binary *debug,
			  const struct binary *code);
/* Empty if the address was not asked about, or if the helper failed at any point. */
struct chain symbolizer_answer(const struct symbolizer *symbolizer, uint64_t vaddr);
void symbolizer_release(struct symbolizer *symbolizer);

#include "common/binary/symbolizer.h"

#include "common/base/msg.h"
#include "common/binary/addr2line.h"
#include "common/binary/reread.h"
#include "common/binary/symbolizer_output.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"
#include "common/proc/program.h"

enum { FIRST_LLVM_WITH_ZSTD = 16, VERSION_TIMEOUT_MS = 10000 };

static bool reads_zstd(const char *program)
{
	const char *arguments[] = { program, "--version" }, *label = "LLVM version ";
	struct buf reply = { 0 };
	uint64_t version = 0;

	if (program &&
	    !helper_run(&(struct strings){ arguments, 2 }, str_of(""), VERSION_TIMEOUT_MS,
			&reply) &&
	    str_has(buf_view(&reply), label)) {
		struct str rest = str_from(buf_view(&reply),
					   str_find(buf_view(&reply), label) + strlen(label));

		str_to_dec(str_cut(&rest, '.'), &version);
	}
	return version >= FIRST_LLVM_WITH_ZSTD;
}

static const char *program_for_zstd(void)
{
	static const char *program;

	if (!program && !reads_zstd(program = program_find("llvm-symbolizer")) &&
	    !reads_zstd(program = program_find_newest("llvm-symbolizer")))
		program = program_find("addr2line");
	return program;
}

const char *symbolizer_program(const char *chosen, const struct binary *debug)
{
	const char *program = NULL;

	if (chosen) {
		if (!(program = program_find(chosen)))
			msg_print("--symbolizer %s: no such program; name llvm-symbolizer or "
				  "addr2line, by path if need be",
				  chosen);
		return program;
	}
	if (debug && debug->needs_binutils)
		program = program_find("addr2line");
	else if (debug && debug->has_zstd)
		program = program_for_zstd();
	if (!program)
		program = program_find_versioned("llvm-symbolizer");
	if (!program && !(program = program_find("addr2line")))
		msg_print("neither llvm-symbolizer nor addr2line is on PATH; install llvm (apt "
			  "install llvm) or name one with --symbolizer");
	return program;
}

static void add_llvm_arguments(struct strings *argv, const struct binary *debug,
			       const struct binary *code, bool verbose)
{
	const char *package = code ? intern_printf("%s.dwp", code->path) : NULL;

	vec_add(argv, intern_printf("--obj=%s", path_as_argument(debug->path)));
	vec_add(argv, "--addresses");
	vec_add(argv, "--no-demangle");
	/* Its text is faster than its JSON, and keeps bytes that are not UTF-8. */
	if (verbose)
		vec_add(argv, "--verbose");
	if (code != debug && path_is_file(package))
		vec_add(argv, intern_printf("--dwp=%s", package));
}

void symbolizer_init(struct symbolizer *symbolizer, const char *program, const struct binary *debug,
		     const struct binary *code, bool verbose)
{
	struct strings *argv = &symbolizer->task.argv;

	*symbolizer = (struct symbolizer){ .task.on_line = symbolizer_parse };
	symbolizer->gnu = strstr(path_base(program), "addr2line");
	symbolizer->verbose = verbose && !symbolizer->gnu;
	vec_add(argv, program);
	if (!symbolizer->gnu) {
		add_llvm_arguments(argv, debug, code, verbose);
		return;
	}
	vec_add(argv, "-a");
	vec_add(argv, "-f");
	vec_add(argv, "-i");
	if (debug->type == ET_REL)
		vec_add(argv, "--section=.text");
	vec_add(argv, "-e");
	vec_add(argv, path_as_argument(debug->path));
}

static void send_address(struct symbolizer *symbolizer, uint64_t vaddr)
{
	buf_text(&symbolizer->task.input, "0x");
	buf_hex(&symbolizer->task.input, vaddr);
	buf_char(&symbolizer->task.input, '\n');
	symbolizer->task.awaited = true;
}

void symbolizer_ask(struct symbolizer *symbolizer, uint64_t vaddr)
{
	if (numbering_intern(&symbolizer->asked, vaddr) < symbolizer->questions.len)
		return;
	vec_add(&symbolizer->questions, vaddr);
	send_address(symbolizer, vaddr);
	/* addr2line's first answer about an address can name the wrong function. */
	if (symbolizer->gnu)
		send_address(symbolizer, vaddr);
}

void symbolizer_close(struct symbolizer *symbolizer)
{
	/* Only the next echo ends a reply of addr2line's. */
	if (symbolizer->gnu)
		send_address(symbolizer, UINT64_MAX);
	symbolizer->task.input_complete = true;
	symbolizer->task.satisfied =
		!symbolizer->task.failure && symbolizer->ends.len == symbolizer->questions.len;
}

const char *symbolizer_failure(const struct symbolizer *symbolizer)
{
	const struct task *task = &symbolizer->task;

	if (task->satisfied)
		return NULL;
	return intern_printf("%s %s", path_base(task->argv.at[0]),
			     text_or(task->failure, "ended without answering"));
}

void symbolizer_correct(struct symbolizer *symbolizer, const struct binary *debug)
{
	addr2line_correct(symbolizer, debug);
	reread_discarded(symbolizer, debug);
}

static bool has_lines(const struct symbolizer *symbolizer)
{
	return vec_any(place, &symbolizer->places, place->line);
}

/* Whether an LLVM that is new enough was built with zstd shows only in its answers. */
static bool has_answered(const struct symbolizer *symbolizer, const struct binary *debug)
{
	return symbolizer->task.satisfied && (!debug->has_zstd || has_lines(symbolizer));
}

bool symbolizer_is_sure(const struct symbolizer *symbolizer, const struct binary *debug)
{
	return has_answered(symbolizer, debug) &&
	       (!symbolizer->task.errors.len || has_lines(symbolizer));
}

bool symbolizer_try_other(struct symbolizer *symbolizer, const struct binary *debug,
			  const struct binary *code)
{
	struct symbolizer first = *symbolizer;
	const char *other;

	if (!first.questions.len || has_answered(&first, debug) ||
	    (first.gnu && debug->needs_binutils))
		return false;
	other = first.gnu ? program_find_versioned("llvm-symbolizer") : program_find("addr2line");
	if (!other)
		return false;
	if (symbolizer_failure(&first))
		msg_warn("%s: %s; trying %s", debug->path, symbolizer_failure(&first),
			 path_base(other));
	symbolizer_init(symbolizer, other, debug, code, true);
	symbolizer_release(&first);
	return true;
}

struct chain symbolizer_answer(const struct symbolizer *symbolizer, uint64_t vaddr)
{
	uint32_t index = numbering_find(&symbolizer->asked, vaddr), start;

	if (index == NO_INDEX || !symbolizer->task.satisfied)
		return (struct chain){ 0 };
	start = index ? symbolizer->ends.at[index - 1] : 0;
	return (struct chain){ symbolizer->places.at + start, symbolizer->ends.at[index] - start };
}

void symbolizer_release(struct symbolizer *symbolizer)
{
	task_release(&symbolizer->task);
	numbering_release(&symbolizer->asked);
	vec_release(&symbolizer->questions);
	vec_release(&symbolizer->ends);
	vec_release(&symbolizer->places);
	buf_release(&symbolizer->path);
	table_release(&symbolizer->raw_paths);
	vec_release(&symbolizer->clean_paths);
}

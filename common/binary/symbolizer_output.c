#include "common/binary/symbolizer_output.h"

#include "common/io/path.h"
#include "common/stream/rows.h"

/* More lines than any version prints about one place. */
enum { DETAILS_MAX = 32 };

/* With DWARF 5, LLVM 14 and addr2line print a relative build folder twice: ./a/./a/f.c */
static struct str without_doubled_folder(struct str path)
{
	size_t len = str_starts(path, "./") ? str_find(path, "/./") : NOT_FOUND;

	if (len != NOT_FOUND &&
	    str_equal(str_first(path, len + 1), str_first(str_from(path, len + 1), len + 1)))
		return str_from(path, len + 1);
	return path;
}

static const char *clean_path(struct symbolizer *symbolizer, struct str path)
{
	uint32_t index;

	if (!path.len || str_is(path, "??"))
		return NULL;
	index = table_intern(&symbolizer->raw_paths, path.at, path.len);
	if (index == symbolizer->clean_paths.len)
		vec_add(&symbolizer->clean_paths, path_normalize(without_doubled_folder(path)));
	return symbolizer->clean_paths.at[index];
}

static int parse_number(struct str text, uint32_t *number)
{
	uint64_t value = 0;

	if (!str_is(text, "?") && !str_to_dec(text, &value))
		return -1;
	*number = value <= INT32_MAX ? (uint32_t)value : 0;
	return 0;
}

static int chop_number(struct str *text, uint32_t *number)
{
	size_t colon = str_find_last(*text, ":");

	if (colon == NOT_FOUND || parse_number(str_from(*text, colon + 1), number) < 0)
		return -1;
	text->len = colon;
	return 0;
}

/* Takes one line of a path, which is the whole of nearly every path. */
static void add_to_path(struct symbolizer *symbolizer, struct str line)
{
	struct place *place = vec_last(&symbolizer->places);

	buf_str(&symbolizer->path, line);
	*(symbolizer->in_path == START_PATH ? &place->start_file : &place->file) =
		clean_path(symbolizer, buf_view(&symbolizer->path));
	buf_char(&symbolizer->path, '\n');
}

/* FILE:LINE:COLUMN from LLVM; FILE:LINE, perhaps with a discriminator, from addr2line. */
static int parse_location(struct symbolizer *symbolizer, struct str line)
{
	struct place *place = vec_last(&symbolizer->places);
	struct str path = str_ends(line, ")")
				  ? str_first(line, str_find_last(line, " (discriminator "))
				  : line;

	symbolizer->wants_location = (!symbolizer->gnu && chop_number(&path, &place->column) < 0) ||
				     chop_number(&path, &place->line) < 0;
	add_to_path(symbolizer, symbolizer->wants_location ? line : path);
	return ++symbolizer->details > DETAILS_MAX ? -1 : 0;
}

static int parse_detail(struct symbolizer *symbolizer, struct str line)
{
	struct place *place = vec_last(&symbolizer->places);

	if (++symbolizer->details > DETAILS_MAX)
		return -1;
	if (str_starts(line, "  ") && str_has(line, ": ")) {
		symbolizer->path.len = 0;
		symbolizer->in_path = str_skip(&line, "  Filename: ")                  ? FILE_PATH
				      : str_skip(&line, "  Function start filename: ") ? START_PATH
										       : NO_PATH;
	} else if (!symbolizer->in_path) {
		return -1;
	}
	if (symbolizer->in_path) {
		add_to_path(symbolizer, line);
		return 0;
	}
	if (str_skip(&line, "  Line: ")) {
		symbolizer->wants_location = false;
		return parse_number(line, &place->line);
	}
	if (str_skip(&line, "  Column: "))
		return parse_number(line, &place->column);
	if (str_skip(&line, "  Function start line: "))
		return parse_number(line, &place->start_line);
	return 0;
}

static size_t chain_start(const struct symbolizer *symbolizer)
{
	return symbolizer->ends.len ? *vec_last(&symbolizer->ends) : 0;
}

static size_t chain_length(const struct symbolizer *symbolizer)
{
	return symbolizer->places.len - chain_start(symbolizer);
}

static int begin_place(struct symbolizer *symbolizer, struct str symbol)
{
	if (chain_length(symbolizer) >= INLINE_MAX_DEPTH)
		return -1;
	vec_add(&symbolizer->places,
		(struct place){ symbol.len && !str_is(symbol, "??") ? intern(symbol) : NULL });
	symbolizer->wants_location = true;
	symbolizer->details = symbolizer->path.len = 0;
	symbolizer->in_path = NO_PATH;
	return 0;
}

static void end_reply(struct symbolizer *symbolizer)
{
	struct task *task = &symbolizer->task;

	vec_add(&symbolizer->ends, (uint32_t)symbolizer->places.len);
	task->awaited = symbolizer->ends.len < symbolizer->questions.len;
	task->satisfied = task->input_complete && !task->awaited;
}

static bool echoes(const struct symbolizer *symbolizer, struct str line, size_t question)
{
	uint64_t address;

	return question < symbolizer->questions.len && str_starts(line, "0x") &&
	       str_to_hex(line, &address) && address == symbolizer->questions.at[question];
}

static int parse_llvm(struct symbolizer *symbolizer, struct str line)
{
	if (!symbolizer->in_reply) {
		symbolizer->in_reply = true;
		return echoes(symbolizer, line, symbolizer->ends.len) ? 0 : -1;
	}
	if (symbolizer->verbose && chain_length(symbolizer) &&
	    (symbolizer->wants_location || str_starts(line, "  ")))
		return parse_detail(symbolizer, line);
	if (symbolizer->wants_location)
		return parse_location(symbolizer, line);
	if (line.len || !chain_length(symbolizer))
		return begin_place(symbolizer, line);
	symbolizer->in_reply = false;
	end_reply(symbolizer);
	return 0;
}

/* Each address was sent twice and the second reply counts. A last, impossible one ends them. */
static int parse_gnu_echo(struct symbolizer *symbolizer, struct str line)
{
	size_t echo = symbolizer->echoes++, question = echo / 2;
	bool sentinel = echo == 2 * symbolizer->questions.len && symbolizer->task.input_complete;

	if (echo && !chain_length(symbolizer))
		return -1;
	if (sentinel ? !str_ends(line, "ffffffff") : !echoes(symbolizer, line, question))
		return -1;
	if (echo % 2)
		symbolizer->places.len = chain_start(symbolizer);
	else if (echo)
		end_reply(symbolizer);
	symbolizer->task.awaited = symbolizer->task.input_complete ||
				   symbolizer->echoes < 2 * symbolizer->questions.len;
	return 0;
}

int symbolizer_parse(struct task *task, struct str line)
{
	struct symbolizer *symbolizer = (struct symbolizer *)task;

	if (!symbolizer->gnu)
		return parse_llvm(symbolizer, line);
	if (symbolizer->wants_location)
		return parse_location(symbolizer, line);
	if (str_starts(line, "0x"))
		return parse_gnu_echo(symbolizer, line);
	return symbolizer->echoes ? begin_place(symbolizer, line) : -1;
}

#include "folded_text.h"

#include "common/base/msg.h"
#include "common/stream/folded_line.h"

enum { TEXT_MAX_BYTES = 1 << 30, TITLES_MAX = 4, YEAR_MIN = 1990, YEAR_MAX = 2099 };

/* A line at the top that can be read as a title or as a stack of one frame. */
struct doubt {
	struct folded_stack stack;
	uint64_t line;
	bool is_set_apart; /* by a blank line or a comment after it */
};

struct reader {
	struct folded_text *text;
	struct input *in;
	VEC(struct doubt) doubts;
	uint64_t total, lines, lines_with_two_weights;
};

/* "12.0" is 12. "12.000" may be twelve thousand. */
static bool read_weight(struct str word, uint64_t *weight)
{
	size_t zeros = 0;

	if (!str_take_dec(&word, weight))
		return false;
	if (str_skip(&word, "."))
		while (str_skip(&word, "0"))
			zeros++;
	return !word.len && (zeros != 3 || *weight == 0 || *weight > 999);
}

/* "Profile of 3 March 2026" ends in a number as "Web Content 25" does. */
static bool may_be_prose(const struct folded_line *line)
{
	const struct str frames = line->frames;

	return str_has(frames, " ") && is_word(frames.at[0]) && !line->has_callers &&
	       !str_has(frames, "(") && !str_has(frames, "::") && !str_has(frames, "<") &&
	       !str_has(frames, " - ") && !str_has(frames, "/");
}

static int leave_title(const struct reader *reader, uint64_t line, struct str text)
{
	msg_warn("%s:%llu: \"%.*s\" is taken for a title, and left out", reader->in->name,
		 (unsigned long long)line, STR_SHOWN(text));
	return 0;
}

static int add_stack(struct reader *reader, const struct folded_line *line, uint64_t weight)
{
	const struct input *in = reader->in;
	const struct folded_line rest = folded_line_parse(line->frames);
	struct folded_stack stack = { line->frames, weight };

	if (weight > (uint64_t)INT64_MAX - reader->total)
		return msg_error_at(
			in->name, in->line,
			"the weights add up to more than 2^63; write them in a larger unit");
	reader->total += weight;
	stack.frames.at = arena_copy(&reader->text->arena, stack.frames.at, stack.frames.len);
	if (!reader->lines && weight && may_be_prose(line) && reader->doubts.len < TITLES_MAX) {
		vec_add(&reader->doubts, (struct doubt){ stack, in->line });
		return 0;
	}
	reader->lines++;
	reader->lines_with_two_weights += rest.weight.len && rest.frames.len;
	if (weight)
		vec_add(&reader->text->stacks, stack);
	return 0;
}

static int read_line(struct reader *reader, struct str text)
{
	const struct folded_line line = folded_line_parse(text);
	const struct input *in = reader->in;
	uint64_t weight;

	if (!line.text.len) {
		if (reader->doubts.len && !reader->lines)
			vec_last(&reader->doubts)->is_set_apart = true;
		return 0;
	}
	if (memchr(text.at, '\0', text.len))
		return msg_error_at(in->name, in->line,
				    "the line holds a NUL byte; copy the file again");
	if (read_weight(line.weight, &weight))
		return add_stack(reader, &line, weight);
	if (!reader->lines && (folded_line_is_title(&line) || may_be_prose(&line)))
		return leave_title(reader, in->line, line.text);
	if (!line.weight.len)
		return msg_error_at(
			in->name, in->line,
			"the line does not end in a weight, as \"main;work 12\" does; if "
			"the file is whole, delete the line or start it with \"# \"");
	return msg_error_at(in->name, in->line,
			    "the weight %.*s is not a plain whole number of 0 or more; write "
			    "the weights in a smaller unit, in digits alone",
			    STR_SHOWN(line.weight));
}

static bool is_root(const struct folded_text *text, struct str name)
{
	vec_each(stack, &text->stacks) {
		struct str frames = stack->frames;

		if (str_equal(str_trim(folded_cut_frame(&frames)), name))
			return true;
	}
	return false;
}

/* A name from which another stack starts is no title. Any other choice is a guess, and is told. */
static void settle(struct reader *reader, const struct doubt *doubt)
{
	const struct folded_stack *stack = &doubt->stack;

	if (!is_root(reader->text, stack->frames)) {
		if (doubt->is_set_apart ||
		    (stack->weight >= YEAR_MIN && stack->weight <= YEAR_MAX)) {
			leave_title(reader, doubt->line, stack->frames);
			return;
		}
		msg_warn(
			"%s:%llu: \"%.*s\" is counted as a stack; if it is a title, start the line "
			"with \"# \"",
			reader->in->name, (unsigned long long)doubt->line,
			STR_SHOWN(stack->frames));
	}
	vec_add(&reader->text->stacks, *stack);
}

int folded_text_read(struct folded_text *text, struct input *in)
{
	struct reader reader = { text, in };
	struct str line;
	int rc;

	while ((rc = input_line(in, &line)) > 0) {
		if (input_offset(in) > TEXT_MAX_BYTES)
			return msg_error_at(
				in->name, in->line,
				"the text passes the limit of %d GiB; add up its repeated "
				"stacks, or split it",
				TEXT_MAX_BYTES >> 30);
		if (read_line(&reader, line) < 0)
			return -1;
	}
	if (rc < 0)
		return -1;
	if (reader.lines && reader.lines_with_two_weights == reader.lines)
		return msg_error(
			"%s: every line ends in two weights, as difffolded.pl writes them; "
			"give the two profiles to hotlines --diff",
			in->name);
	vec_each(doubt, &reader.doubts)
		settle(&reader, doubt);
	if (!text->stacks.len)
		return msg_error("%s: no stack has any weight; profile for longer", in->name);
	return 0;
}

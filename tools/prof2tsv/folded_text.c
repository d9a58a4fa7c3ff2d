#include "folded_text.h"

#include "common/base/msg.h"

enum { TEXT_MAX_BYTES = 1 << 30 };

struct reader {
	struct folded_text *text;
	struct input *in;
	uint64_t total, lines, lines_with_two_weights;
};

/* Removes the last word and the blanks around it. */
static struct str chop_word(struct str *line)
{
	struct str whole = str_trim(*line);
	size_t start = whole.len;

	while (start && !is_blank(whole.at[start - 1]))
		start--;
	*line = str_trim(str_first(whole, start));
	return str_from(whole, start);
}

/* In any spelling, so that one which is not read can be refused by name. */
static bool looks_numeric(struct str word)
{
	bool any_digit = false;

	for (size_t i = 0; i < word.len; i++) {
		if (!is_digit(word.at[i]) && !strchr(".,+-eE", word.at[i]))
			return false;
		any_digit |= is_digit(word.at[i]);
	}
	return any_digit;
}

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

/* "Profile of 3 March 2026" ends in a number as a stack does. */
static bool may_be_prose(struct str frames)
{
	return str_has(frames, " ") && is_word(frames.at[0]) && !str_has(frames, ";") &&
	       !str_has(frames, "(") && !str_has(frames, "::") && !str_has(frames, "<") &&
	       !str_has(frames, " - ") && !str_has(frames, "/");
}

static int add_stack(struct reader *reader, struct str frames, struct str number)
{
	const struct input *in = reader->in;
	struct str rest = frames;
	uint64_t weight;

	if (!read_weight(number, &weight))
		return msg_error_at(
			in->name, in->line,
			"the weight %.*s is not a plain whole number of 0 or more; write "
			"the weights in a smaller unit, in digits alone",
			STR_SHOWN(number));
	if (weight > (uint64_t)INT64_MAX - reader->total)
		return msg_error_at(
			in->name, in->line,
			"the weights add up to more than 2^63; write them in a larger unit");
	reader->total += weight;
	reader->lines++;
	reader->lines_with_two_weights += looks_numeric(chop_word(&rest)) && rest.len;
	if (weight)
		vec_add(&reader->text->stacks,
			(struct folded_stack){
				{ arena_copy(&reader->text->arena, frames.at, frames.len),
				  frames.len },
				weight });
	return 0;
}

static int read_line(struct reader *reader, struct str line)
{
	const struct input *in = reader->in;
	struct str frames = line, number = chop_word(&frames);

	if (!number.len || str_starts(line, "# ") || str_is(line, "#"))
		return 0;
	if (memchr(line.at, '\0', line.len))
		return msg_error_at(in->name, in->line,
				    "the line holds a NUL byte; copy the file again");
	if (!reader->lines && !str_has(line, ";") &&
	    (!looks_numeric(number) || may_be_prose(frames))) {
		msg_warn("%s:%llu: \"%.*s\" is taken for a title, and left out", in->name,
			 (unsigned long long)in->line, STR_SHOWN(line));
		return 0;
	}
	if (!looks_numeric(number))
		return msg_error_at(
			in->name, in->line,
			"the line does not end in a weight, as \"main;work 12\" does; if "
			"the file is whole, delete the line or start it with \"# \"");
	return add_stack(reader, frames, number);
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
		if (read_line(&reader, str_trim(line)) < 0)
			return -1;
	}
	if (rc < 0)
		return -1;
	if (reader.lines && reader.lines_with_two_weights == reader.lines)
		return msg_error(
			"%s: every line ends in two weights, as difffolded.pl writes them; "
			"give the two profiles to hotlines --diff",
			in->name);
	if (!text->stacks.len)
		return msg_error("%s: no stack has any weight; profile for longer", in->name);
	return 0;
}

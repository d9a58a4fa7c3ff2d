#include "common/stream/folded_line.h"

/* A bracket that stays open for longer is taken for one that is never closed. */
enum { GROUP_MAX_BYTES = 1024 };

/* The offset of the bracket that closes the one with which the text starts, or 0. */
static size_t group_end(struct str text, char close)
{
	size_t depth = 0;

	for (size_t i = 0; i < text.len && i < GROUP_MAX_BYTES; i++)
		if (text.at[i] == text.at[0])
			depth++;
		else if (text.at[i] == close && !--depth)
			return i;
	return 0;
}

/* The length of py-spy's 'process PID:"COMMAND"' at the start of the text, or 0. */
static size_t process_length(struct str text)
{
	struct str rest = text;
	uint64_t pid;
	size_t end;

	if (!str_skip(&rest, "process ") || !str_take_dec(&rest, &pid) || !str_skip(&rest, ":\""))
		return 0;
	end = str_find(rest, "\";");
	if (end == NOT_FOUND)
		return str_ends(rest, "\"") ? text.len : 0;
	return text.len - rest.len + end;
}

/* Producers do not escape the semicolons of Rust's [u8; 16], of Java's (La;)V or of a command. */
struct str folded_cut_frame(struct str *frames)
{
	size_t len = process_length(*frames);
	struct str frame;

	for (; len < frames->len && frames->at[len] != ';'; len++)
		if (frames->at[len] == '[' || frames->at[len] == '(')
			len += group_end(str_from(*frames, len),
					 frames->at[len] == '[' ? ']' : ')');
	frame = str_first(*frames, len);
	*frames = str_from(*frames, len + 1);
	return frame;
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

struct folded_line folded_line_parse(struct str text)
{
	struct folded_line line = { 0 };
	struct str rest;
	size_t start;

	while (str_chop(&text, "\r"))
		;
	text = str_trim(text);
	if (!text.len || str_starts(text, "# ") || str_is(text, "#"))
		return line;
	for (start = text.len; start && !is_blank(text.at[start - 1]);)
		start--;
	line.text = line.frames = text;
	if (looks_numeric(str_from(text, start))) {
		line.frames = str_trim(str_first(text, start));
		line.weight = str_from(text, start);
	}
	rest = line.frames;
	line.has_callers = folded_cut_frame(&rest).len < line.frames.len;
	return line;
}

/* py-spy writes a blank and a weight for the samples that have no stack. */
static bool is_indented(struct str text, const struct folded_line *line)
{
	return is_blank(text.at[0]) &&
	       (line->frames.len || line->text.at != text.at + 1 || text.at[0] != ' ');
}

/*
 * One stack with callers settles it, and the reader can then name any line that is amiss. Without
 * one, the reader must take every line. A line of perf script may end in a number too, but is
 * indented or has a colon after its time. A title with tabs is the head of a table.
 */
bool folded_text_fits(struct str text, bool is_cut)
{
	const size_t size = text.len;
	size_t titles = 0, stacks = 0, misfits = 0;

	while (text.len) {
		const struct str whole = str_cut(&text, '\n');
		const struct folded_line line = folded_line_parse(whole);

		if (!line.text.len || (!line.weight.len && line.text.at[0] == '#'))
			continue;
		if (is_cut && !text.len && !stacks)
			return line.has_callers && line.text.len > size / 2;
		if (is_cut && !text.len)
			break;
		if (line.has_callers && line.weight.len && !str_ends_in_any(line.weight, ".,") &&
		    !is_indented(whole, &line))
			return true;
		if (folded_line_is_title(&line) && !stacks && !is_indented(whole, &line) &&
		    !str_has(line.text, "\t"))
			titles++;
		else if (line.weight.len && (line.has_callers || !is_indented(whole, &line)) &&
			 !str_has(line.text, ": "))
			stacks++;
		else
			misfits++;
	}
	return stacks && stacks >= titles && !misfits;
}

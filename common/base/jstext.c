#include "common/base/jstext.h"

static size_t word_length(struct str text)
{
	size_t length = 0;

	while (length < text.len && is_word(text.at[length]))
		length++;
	return length;
}

static struct str from_column(struct str line, uint64_t column)
{
	size_t at = 0;

	for (uint64_t units = 1; at < line.len; at++) {
		unsigned char byte = (unsigned char)line.at[at];

		if ((byte & 0xc0) == 0x80)
			continue;
		if (units >= column)
			break;
		units += 1 + (byte >= 0xf0);
	}
	return str_from(line, at);
}

bool jstext_may_start(struct str line, uint64_t column, const char *name)
{
	struct str whole = str_of(name), own = str_from(whole, str_find_last(whole, ".") + 1),
		   rest = from_column(line, column), word = str_first(rest, word_length(rest));

	/* What has no name of its own, such as a script's top level, can start anywhere. */
	if (!own.len || word_length(own) < own.len)
		return true;
	/* V8 points at the parameters; other engines point elsewhere on the name's line. */
	return str_starts(rest, "(") || str_is(word, "async") || str_is(word, "class") ||
	       str_is(word, "function") || str_starts(str_trim(str_from(rest, word.len)), "=>") ||
	       str_has(line, own.at);
}

uint64_t jstext_declaration(struct str text, const char *name)
{
	uint64_t found = 0;

	for (uint64_t number = 1; text.len; number++) {
		struct str line = str_cut(&text, '\n');

		line = str_from(line, str_find(line, "function "));
		if (!str_skip(&line, "function ") ||
		    !str_is(str_first(line, word_length(line)), name))
			continue;
		if (found)
			return 0;
		found = number;
	}
	return found;
}

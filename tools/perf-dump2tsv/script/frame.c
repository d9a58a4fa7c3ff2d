#include "frame.h"

#include "common/base/intern.h"
#include "common/stream/rows.h"
#include "words.h"

/* A shorter word of hexadecimal digits, such as "add", is more likely a tracepoint's text. */
enum { ADDRESS_MIN_DIGITS = 4 };

/* Removes the last balanced group in parentheses, if a blank precedes it. */
static bool chop_group(struct str *text, struct str *group)
{
	size_t depth = 0;

	for (size_t i = text->len; str_ends(*text, ")") && i--;) {
		depth += text->at[i] == ')';
		if (text->at[i] != '(' || --depth)
			continue;
		if (i && !is_blank(text->at[i - 1]))
			break;
		*group = (struct str){ text->at + i + 1, text->len - i - 2 };
		*text = str_trim_end(str_first(*text, i));
		return true;
	}
	return false;
}

/* -F +brstack adds words such as 0x40/0x80/P/-/-/0. */
static struct str without_branches(struct str text)
{
	for (;;) {
		size_t space = str_find_last(text = str_trim_end(text), " ");
		struct str last = str_from(text, space);

		if (!str_starts(last, " 0x") || !str_has(last, "/0x"))
			return text;
		text.len = space;
	}
}

static const char *known_name(struct str text)
{
	return !text.len || str_is(text, UNKNOWN_NAME) ? NULL : intern(text);
}

/* Removes a closing "+0x1f" and returns its value, or NONE. */
static uint64_t chop_offset(struct str *symbol)
{
	size_t plus = str_find_last(*symbol, "+0x");
	uint64_t offset;

	if (plus == NOT_FOUND || !str_to_hex(str_from(*symbol, plus + 1), &offset))
		return NONE;
	symbol->len = plus;
	return offset;
}

/* A symbol can hold any punctuation, so the fields after it are taken from the right. */
bool script_parse_frame(struct str text, struct script_frame *frame)
{
	struct str dso;

	*frame = (struct script_frame){ .offset = NONE };
	if (!str_to_hex(take_word(&text).text, &frame->address))
		return false;
	text = str_trim_start(without_branches(text));
	if (chop_group(&text, &dso)) {
		frame->inlined = str_is(dso, "inlined");
		frame->dso = frame->inlined ? NULL : known_name(dso);
	}
	frame->offset = chop_offset(&text);
	frame->symbol = known_name(text);
	return true;
}

bool script_find_frame(struct str text, struct script_frame *frame)
{
	struct word word = peek_word(text);
	/* Only the first word can be an address that has lost its padding. */
	bool may_lack_padding =
		word.text.len >= ADDRESS_MIN_DIGITS || str_ends(without_branches(text), ")");

	for (; word.text.len; word = peek_word(text)) {
		if ((word.width >= ADDRESS_WIDTH || may_lack_padding) &&
		    !str_starts(word.text, "0x") && script_parse_frame(text, frame))
			return true;
		may_lack_padding = false;
		take_word(&text);
	}
	return false;
}

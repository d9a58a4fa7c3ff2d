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

struct str script_without_tail(struct str text)
{
	static const char *const starts[] = {
		" ABI:", " insn:", " ilen:", " IPC:", " => ", "\t\t"
	};

	for (size_t i = 0; i < COUNT_OF(starts); i++) {
		const char *start = memmem(text.at, text.len, starts[i], strlen(starts[i]));

		if (start)
			text.len = (size_t)(start - text.at);
	}
	return str_trim_end(text);
}

static bool is_padded_address(struct word word)
{
	uint64_t address;

	return word.width >= ADDRESS_WIDTH && (word.text.len == 1 || !str_starts(word.text, "0")) &&
	       str_to_hex(word.text, &address);
}

/* "4K", or "N/A". */
static bool is_page_size(struct str word)
{
	uint64_t size;

	return str_is(word, "N/A") || (word.len > 1 && strchr("BKMG", word.at[word.len - 1]) &&
				       str_to_dec(str_first(word, word.len - 1), &size));
}

/* From, to, and whether it was predicted: 0x40/0x80/P/-/-/0, or with symbols for addresses. */
static bool is_branch(struct str word)
{
	return str_has(word, "/-/") || (str_starts(word, "0x") && str_has(word, "/0x"));
}

/* Removes the closing fields that have no label: branches, a physical address and page sizes. */
static struct str without_bare_fields(struct str text)
{
	for (;;) {
		size_t space = str_find_last(text, " ");
		struct str before;
		struct word last;

		if (space == NOT_FOUND)
			return text;
		before = str_trim_end(str_first(text, space));
		last = peek_word(str_from(text, before.len));
		/* A physical address has no blank before its padding, and the IP has one. */
		if (!before.len || !(is_branch(last.text) || is_page_size(last.text) ||
				     (last.width == ADDRESS_WIDTH && is_padded_address(last))))
			return text;
		text = before;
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

	*frame = (struct script_frame){ .offset = NONE,
					.padded = is_padded_address(peek_word(text)) };
	if (!str_to_hex(take_word(&text).text, &frame->address))
		return false;
	text = str_trim_start(without_bare_fields(str_trim_end(text)));
	if (chop_group(&text, &dso)) {
		chop_offset(&dso); /* -F +dsoff */
		frame->inlined = str_is(dso, "inlined");
		frame->dso = frame->inlined ? NULL : known_name(dso);
	}
	frame->offset = chop_offset(&text);
	frame->symbol = known_name(text);
	return true;
}

bool script_parse_srcline(struct str text, struct script_frame *frame)
{
	struct str note;
	size_t colon;
	uint64_t line;

	text = str_trim(without_bare_fields(script_without_tail(text)));
	while (chop_group(&text, &note))
		frame->inlined |= str_is(note, "inlined");
	colon = str_find_last(text, ":");
	if (colon == NOT_FOUND || !str_to_dec(str_from(text, colon + 1), &line))
		return false;
	if (line && colon && !str_starts(text, "??")) {
		frame->file = intern(str_first(text, colon));
		frame->line = line;
	}
	return true;
}

/* A data address, with a symbol and DSO of its own, and weights all come before the IP. */
bool script_find_frame(struct str text, struct script_frame *frame)
{
	struct str rest = text = without_bare_fields(script_without_tail(text)), last = { 0 };
	struct word first = peek_word(text);

	for (; rest.len; take_word(&rest))
		if (is_padded_address(peek_word(rest)))
			last = rest;
	if (last.len)
		return script_parse_frame(last, frame);
	/* Only the first word can be an address that has lost its padding. */
	return (first.text.len >= ADDRESS_MIN_DIGITS || str_ends(text, ")")) &&
	       !str_starts(first.text, "0x") && script_parse_frame(text, frame);
}

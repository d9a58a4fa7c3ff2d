/* The lines of perf script. -F can drop any field, and a name can look like any. See script.h. */
#include "script.h"

/* perf pads these two fields, which tells them from the numbers around them. */
enum { PERIOD_WIDTH = 11, ADDRESS_WIDTH = 16, WORDS_MAX = 24 };

struct word {
	struct str text;
	size_t width; /* with the blanks before it */
};

struct words {
	struct word at[WORDS_MAX];
	size_t len;
};

static struct word take_word(struct str *rest)
{
	struct str start = str_trim_start(*rest);
	size_t len = 0, blanks = rest->len - start.len;

	while (len < start.len && !is_blank(start.at[len]))
		len++;
	*rest = str_from(start, len);
	return (struct word){ str_first(start, len), blanks + len };
}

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

bool script_parse_frame(struct str line, struct script_frame *frame)
{
	struct str dso;
	size_t plus;

	*frame = (struct script_frame){ .offset = NONE };
	if (!str_to_hex(take_word(&line).text, &frame->address))
		return false;
	line = str_trim_start(without_branches(line));
	if (chop_group(&line, &dso)) {
		frame->inlined = str_is(dso, "inlined");
		frame->dso = frame->inlined ? NULL : known_name(dso);
	}
	plus = str_find_last(line, "+0x");
	if (plus != NOT_FOUND && str_to_hex(str_from(line, plus + 1), &frame->offset))
		line.len = plus;
	else
		frame->offset = NONE;
	frame->symbol = known_name(line);
	return true;
}

static bool parse_time(struct str word, uint64_t *time)
{
	return str_chop(&word, ":") && str_has(word, ".") && str_take_billionths(&word, time) &&
	       !word.len;
}

static bool parse_cpu(struct str word, uint64_t *cpu)
{
	return str_skip(&word, "[") && str_chop(&word, "]") &&
	       (str_is(word, "-01") || str_to_dec(word, cpu));
}

static bool parse_id(struct str word, uint64_t *id)
{
	return str_is(word, "-1") || str_to_dec(word, id);
}

/* "PID/TID", or a TID alone. */
static bool parse_ids(struct str word, struct script_header *header)
{
	uint64_t pid = NONE, tid = NONE;

	if ((str_has(word, "/") && !parse_id(str_cut(&word, '/'), &pid)) || !parse_id(word, &tid))
		return false;
	header->pid = pid;
	header->tid = tid;
	return true;
}

static bool is_numeric(struct str word)
{
	struct script_header ignored;

	return parse_ids(word, &ignored) || parse_cpu(word, &ignored.cpu);
}

static bool is_event(struct str word)
{
	return word.len > 1 && str_ends(word, ":");
}

/* Without a time between them, a period must be told from a thread id. */
static bool ends_in_period(const struct words *words, size_t count, uint64_t *period)
{
	const struct word *last = count ? &words->at[count - 1] : NULL;
	bool follows_id = count > 1 && is_numeric(last[-1].text) && last[-1].width > 3;

	return last && (last->width >= PERIOD_WIDTH - (count == 1) || follows_id) &&
	       last->width < ADDRESS_WIDTH && str_to_dec(last->text, period);
}

/* The first `count` words are what is there of: comm, ids, cpu. */
static void parse_task(const struct words *words, size_t count, struct script_header *header)
{
	if (count && parse_cpu(words->at[count - 1].text, &header->cpu))
		count--;
	if (count && parse_ids(words->at[count - 1].text, header))
		count--;
	if (count) {
		struct str first = words->at[0].text, last = words->at[count - 1].text;

		header->comm = (struct str){ first.at, (size_t)(last.at - first.at) + last.len };
	}
}

/* What follows the event may be a tracepoint's text, and then the one frame. */
static void find_frame(struct str rest, struct script_header *header)
{
	bool has_dso = str_ends(without_branches(rest), ")");

	for (bool first = true; str_trim_start(rest).len && !header->has_frame; first = false) {
		struct str here = rest;
		struct word word = take_word(&rest);

		if (!str_starts(word.text, "0x") &&
		    (word.width >= ADDRESS_WIDTH || (first && (has_dso || word.text.len >= 4))))
			header->has_frame = script_parse_frame(here, &header->frame);
	}
}

static struct str after(struct str line, struct str word)
{
	return str_from(line, (size_t)(word.at - line.at) + word.len);
}

static void parse_after_time(struct str rest, struct script_header *header)
{
	struct str ahead = rest;
	struct word word = take_word(&ahead);
	struct str beyond = ahead;
	struct word next = take_word(&beyond);
	uint64_t number;

	if (str_to_dec(word.text, &number) &&
	    (is_event(next.text) || !next.text.len || word.width < ADDRESS_WIDTH)) {
		header->period = number;
		word = next;
		rest = ahead;
		ahead = beyond;
	}
	header->is_record = str_starts(word.text, "PERF_RECORD_");
	if (is_event(word.text)) {
		header->event = str_first(word.text, word.text.len - 1);
		rest = ahead;
	}
	find_frame(rest, header);
}

/* The index of the word that is the event or, failing that, the address; else the count. */
static size_t end_of_task(const struct words *words)
{
	uint64_t address;

	for (size_t i = 0; i < words->len; i++) {
		const struct word *word = &words->at[i];
		bool ends_header = i + 1 == words->len || word[1].width >= ADDRESS_WIDTH;

		if (is_event(word->text) && ((i && is_numeric(word[-1].text)) || ends_header))
			return i;
		if (word->width >= ADDRESS_WIDTH && str_to_hex(word->text, &address) &&
		    (i || ends_header || !is_numeric(word[1].text)))
			return i;
	}
	return words->len;
}

bool script_parse_header(struct str line, struct script_header *header)
{
	struct words words = { .len = 0 };
	struct str rest = line;
	size_t end;

	*header = (struct script_header){
		.pid = NONE, .tid = NONE, .cpu = NONE, .time = NONE, .period = NONE
	};
	while (words.len < WORDS_MAX && str_trim_start(rest).len) {
		words.at[words.len] = take_word(&rest);
		if (parse_time(words.at[words.len].text, &header->time)) {
			parse_task(&words, words.len, header);
			parse_after_time(rest, header);
			return true;
		}
		header->time = NONE;
		words.len++;
	}
	header->is_record = str_has(line, "PERF_RECORD_");
	end = end_of_task(&words);
	parse_task(&words, end - ends_in_period(&words, end, &header->period), header);
	if (end < words.len && is_event(words.at[end].text))
		header->event = str_first(words.at[end].text, words.at[end].text.len - 1);
	if (end < words.len)
		find_frame(header->event.len ? after(line, words.at[end].text)
			   : end             ? after(line, words.at[end - 1].text)
					     : line,
			   header);
	return header->event.len;
}

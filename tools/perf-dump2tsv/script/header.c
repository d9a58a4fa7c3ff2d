#include "header.h"

#include "common/stream/rows.h"
#include "words.h"

/* A number in COMM, as in "worker 12", is narrower than a padded id. */
enum { WORDS_MAX = 24, ID_MIN_WIDTH = 4 };

/* The first words of a line. */
struct words {
	struct word at[WORDS_MAX];
	size_t len;
};

/* "12.345678:", in seconds. */
static bool parse_time(struct str word, uint64_t *time)
{
	uint64_t nanoseconds;

	if (!str_chop(&word, ":") || !str_has(word, ".") ||
	    !str_take_billionths(&word, &nanoseconds) || word.len)
		return false;
	*time = nanoseconds;
	return true;
}

/* "[003]". An unknown CPU is "[-01]", and leaves `cpu` as it is. */
static bool parse_cpu(struct str word, uint64_t *cpu)
{
	return str_skip(&word, "[") && str_chop(&word, "]") &&
	       (str_is(word, "-01") || str_to_dec(word, cpu));
}

/* An unknown id is "-1", and leaves `id` as it is. */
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

static bool is_id_or_cpu(struct str word)
{
	struct script_header ignored;

	return parse_ids(word, &ignored) || parse_cpu(word, &ignored.cpu);
}

static bool is_event(struct str word)
{
	return word.len > 1 && str_ends(word, ":");
}

static struct str event_name(struct str word)
{
	return str_first(word, word.len - 1);
}

/* The flags of -F +misc, or the date or the time of day of -F +tod. */
static bool is_misc_or_tod(struct str word)
{
	const char *text = intern(str_first(word, sizeof("2000-01-01") - 1));

	return !text[strspn(text, "KUHGgMESp")] ||
	       (word.len >= sizeof("00:00:00") - 1 && !text[strspn(text, "0123456789-:.")] &&
		strpbrk(text + 1, "-:"));
}

/* How many of the first `count` words are left without those. They follow an id or the CPU. */
static size_t without_misc_and_tod(const struct words *words, size_t count)
{
	size_t left = count;

	while (left && !is_id_or_cpu(words->at[left - 1].text) &&
	       is_misc_or_tod(words->at[left - 1].text))
		left--;
	return left && is_id_or_cpu(words->at[left - 1].text) ? left : count;
}

/* Reads COMM, the ids and the CPU from the first `count` words, last to first. */
static void parse_task(const struct words *words, size_t count, struct script_header *header)
{
	count = without_misc_and_tod(words, count);
	if (count && parse_cpu(words->at[count - 1].text, &header->cpu))
		count--;
	if (count && parse_ids(words->at[count - 1].text, header))
		count--;
	if (count) {
		struct str first = words->at[0].text, last = words->at[count - 1].text;

		header->comm = (struct str){ first.at, (size_t)(last.at - first.at) + last.len };
	}
}

/* Takes the next word if it is a period, and not an address that happens to have no letters. */
static void take_period(struct str *rest, uint64_t *period)
{
	struct str after = *rest;
	struct word word = take_word(&after), next = peek_word(after);
	uint64_t number;

	if (str_to_dec(word.text, &number) &&
	    (is_event(next.text) || !next.text.len || word.width < ADDRESS_WIDTH)) {
		*period = number;
		*rest = after;
	}
}

static void parse_after_time(struct str rest, struct script_header *header)
{
	take_period(&rest, &header->period);
	header->is_record = str_starts(peek_word(rest).text, "PERF_RECORD_");
	if (is_event(peek_word(rest).text))
		header->event = event_name(take_word(&rest).text);
	header->has_frame = script_find_frame(rest, &header->frame);
}

/* With no time between them, only the widths tell a period from a thread id. */
static bool ends_in_period(const struct words *words, size_t count, uint64_t *period)
{
	const struct word *last;
	bool is_padded, follows_id;

	if (!count)
		return false;
	last = &words->at[count - 1];
	/* The width counts the blank after the field before, which a first word lacks. */
	is_padded = last->width >= (count == 1 ? PERIOD_WIDTH - 1 : PERIOD_WIDTH);
	follows_id = count > 1 && is_id_or_cpu(last[-1].text) && last[-1].width >= ID_MIN_WIDTH;
	return (is_padded || follows_id) && last->width < ADDRESS_WIDTH &&
	       str_to_dec(last->text, period);
}

/* COMM too can end in a colon or be hexadecimal, so the words on either side must fit. */
static bool is_event_or_address(const struct words *words, size_t i)
{
	const struct word *word = &words->at[i];
	bool ends_header = i + 1 == words->len || word[1].width >= ADDRESS_WIDTH;
	uint64_t address;

	if (is_event(word->text))
		return ends_header || (i && is_id_or_cpu(word[-1].text));
	return word->width >= ADDRESS_WIDTH && str_to_hex(word->text, &address) &&
	       (i || ends_header || !is_id_or_cpu(word[1].text));
}

/* What is left of the line after its first `count` words. */
static struct str after_words(struct str line, size_t count)
{
	while (count--)
		take_word(&line);
	return line;
}

static void parse_without_time(struct str line, const struct words *words,
			       struct script_header *header)
{
	size_t end = 0;
	bool has_period;

	while (end < words->len && !is_event_or_address(words, end))
		end++;
	header->is_record = str_has(line, "PERF_RECORD_");
	has_period = ends_in_period(words, end, &header->period);
	parse_task(words, has_period ? end - 1 : end, header);
	if (end == words->len)
		return;
	if (is_event(words->at[end].text))
		header->event = event_name(words->at[end++].text);
	header->has_frame = script_find_frame(after_words(line, end), &header->frame);
}

/* -F +machine_pid,+vcpu start a guest's line with "VM: 1234 VCPU:001". */
static struct str without_guest(struct str line)
{
	if (str_skip(&line, "VM:"))
		take_word(&line);
	if (str_starts(peek_word(line).text, "VCPU:"))
		take_word(&line);
	return line;
}

bool script_parse_header(struct str line, struct script_header *header)
{
	struct words words = { .len = 0 };
	struct str rest = line = without_guest(line);
	struct word word;

	*header = (struct script_header){
		.pid = NONE, .tid = NONE, .cpu = NONE, .time = NONE, .period = NONE
	};
	while (words.len < WORDS_MAX && (word = take_word(&rest)).text.len) {
		if (parse_time(word.text, &header->time)) {
			parse_task(&words, words.len, header);
			parse_after_time(rest, header);
			return true;
		}
		words.at[words.len++] = word;
	}
	parse_without_time(line, &words, header);
	return header->event.len;
}

#include "common/stream/unread.h"

#include <fnmatch.h>

#include "common/base/alloc.h"
#include "common/base/intern.h"

#define OLD_PPROF                                                                                  \
	"this is one of pprof's older formats; convert it with go tool pprof -proto -output "      \
	"new.pb.gz PROGRAM FILE (for Java's, without PROGRAM)"

/* Each pattern is for the whole text, from its first line that is no comment. */
static const struct {
	const char *pattern, *words;
} texts[] = {
	{ "{*\"snapshot\"*\"node_fields\"*",
	  "this is a JavaScript heap snapshot, which holds objects and not the calls that made "
	  "them; record with node --heap-prof" },
	{ "heap profile: *@ *", OLD_PPROF },
	{ "--- heapz *", OLD_PPROF },
	{ "--- contentionz *", OLD_PPROF },
	{ "--- threadz *", OLD_PPROF },
	{ "--- Thread * stack: ---*", OLD_PPROF },
	{ "--- contention:*", OLD_PPROF },
	{ "--- mutex:*", OLD_PPROF },
};

/* Go's counts of stacks, as in "goroutine profile: total 4". */
static bool starts_counts(struct str text)
{
	str_cut(&text, ' ');
	return str_skip(&text, "profile: total ") && text.len && is_digit(text.at[0]);
}

static uint64_t take_word(struct str *bytes, size_t size, bool is_big_endian)
{
	uint64_t word = 0;

	for (size_t i = 0; i < size; i++)
		word = word << 8 | (unsigned char)bytes->at[is_big_endian ? i : size - 1 - i];
	*bytes = str_from(*bytes, size);
	return word;
}

/* The CPU profile of gperftools starts with the words 0, 3, 0 (for Java 1), the period and 0. */
static bool starts_cpu_words(struct str bytes, size_t size, bool is_big_endian)
{
	uint64_t words[5];

	if (bytes.len < COUNT_OF(words) * size)
		return false;
	for (size_t i = 0; i < COUNT_OF(words); i++)
		words[i] = take_word(&bytes, size, is_big_endian);
	return !words[0] && words[1] == 3 && words[2] <= 1 && words[3] && !words[4];
}

static struct str past_comments(struct str text)
{
	str_skip_bom(&text);
	while (text.len && strchr("# \t\r\n", text.at[0]))
		if (text.at[0] == '#')
			str_cut(&text, '\n');
		else
			text = str_from(text, 1);
	return text;
}

const char *unread_format(struct str start)
{
	const char *text;

	for (size_t size = sizeof(uint32_t); size <= sizeof(uint64_t); size *= 2)
		if (starts_cpu_words(start, size, false) || starts_cpu_words(start, size, true))
			return OLD_PPROF;
	start = past_comments(start);
	if (starts_counts(start))
		return OLD_PPROF;
	text = intern(start);
	for (size_t i = 0; i < COUNT_OF(texts); i++)
		if (fnmatch(texts[i].pattern, text, 0) == 0)
			return texts[i].words;
	return NULL;
}

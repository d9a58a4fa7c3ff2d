#include "common/cost/pools.h"

/* A counter ends the name or stands alone; within a word, as in "C2 Compiler", it is none. */
static bool is_counter(struct str name, size_t start, size_t end)
{
	return end == name.len ||
	       ((!start || !is_word(name.at[start - 1])) && !is_word(name.at[end]));
}

const char *pool_name(const char *thread_name)
{
	struct str name = str_of(text_or(thread_name, "thread"));
	struct buf shared = { 0 };

	for (size_t start = 0, end; start < name.len; start = end) {
		for (end = start; end < name.len && is_digit(name.at[end]);)
			end++;
		if (end > start && is_counter(name, start, end))
			buf_char(&shared, '*');
		else
			buf_add(&shared, name.at + start, (end = MAX(end, start + 1)) - start);
	}
	return intern_buf(&shared);
}

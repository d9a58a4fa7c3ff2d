#include "common/base/intern.h"

static struct table names;
/* The few names that hold a NUL, and their lengths. */
static struct numbering with_nul;
static VEC(size_t) lengths;

const char *intern(struct str text)
{
	struct region *left = region_enter(NULL);
	uint32_t known = table_count(&names), index = table_intern(&names, text.at, text.len);
	const char *name = names.keys.at[index];

	if (index == known && strlen(name) < text.len) {
		numbering_intern(&with_nul, pointer_key(name));
		vec_add(&lengths, text.len);
	}
	region_enter(left);
	return name;
}

struct str text_bytes(const char *text)
{
	uint32_t index = lengths.len ? numbering_find(&with_nul, pointer_key(text)) : NO_INDEX;

	return index == NO_INDEX ? str_of(text_or(text, ""))
				 : (struct str){ text, lengths.at[index] };
}

const char *intern_buf(struct buf *text)
{
	const char *name = intern(buf_view(text));

	buf_release(text);
	return name;
}

const char *intern_text(const char *text)
{
	return text ? intern(str_of(text)) : NULL;
}

const char *intern_printf(const char *format, ...)
{
	struct buf text = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	return intern_buf(&text);
}

void intern_release_all(void)
{
	table_release(&names);
	numbering_release(&with_nul);
	vec_release(&lengths);
}

int text_order(const char *a, const char *b)
{
	if (a == b)
		return 0;
	return a && b ? strcmp(a, b) : a ? -1 : 1;
}

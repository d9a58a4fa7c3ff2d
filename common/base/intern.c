#include "common/base/intern.h"

static struct table names;

const char *intern(struct str text)
{
	uint32_t index = table_intern(&names, text.at, text.len);

	return names.keys.at[index];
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
}

int text_order(const char *a, const char *b)
{
	if (a == b)
		return 0;
	return a && b ? strcmp(a, b) : a ? -1 : 1;
}

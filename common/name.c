#include "name.h"

static struct table names;

const char *name_of(struct str text)
{
	uint32_t index = table_intern(&names, text.at, text.len);

	return names.keys.at[index];
}

const char *name_take(struct buf *text)
{
	const char *name = name_of(buf_view(text));

	buf_release(text);
	return name;
}

const char *name_of_text(const char *text)
{
	return text ? name_of(str_of(text)) : NULL;
}

const char *name_printf(const char *format, ...)
{
	struct buf text = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	return name_take(&text);
}

void names_release(void)
{
	table_release(&names);
}

int name_order(const char *a, const char *b)
{
	if (a == b)
		return 0;
	return a && b ? strcmp(a, b) : a ? -1 : 1;
}

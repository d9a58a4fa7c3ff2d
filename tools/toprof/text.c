#include "formats.h"

const char *plain_text(const char *name, const char *reserved, char replacement)
{
	struct buf text = { 0 };

	buf_printable(&text, str_of(*name ? name : "?"));
	vec_each(c, &text)
		if (strchr(reserved, *c))
			*c = replacement;
	return intern_buf(&text);
}

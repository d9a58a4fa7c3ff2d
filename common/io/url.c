#include "common/io/url.h"

void buf_percent_decoded(struct buf *to, struct str text)
{
	for (size_t i = 0; i < text.len; i++) {
		bool escaped = text.at[i] == '%' && i + 2 < text.len &&
			       hex_digit(text.at[i + 1]) >= 0 && hex_digit(text.at[i + 2]) >= 0;

		buf_char(to,
			 (char)(escaped ? hex_digit(text.at[i + 1]) * 16 + hex_digit(text.at[i + 2])
					: text.at[i]));
		i += escaped ? 2 : 0;
	}
}

void buf_percent_encoded(struct buf *to, const char *text, const char *reserved)
{
	for (const unsigned char *c = (const unsigned char *)text; *c; c++)
		buf_printf(to, *c <= ' ' || *c > '~' || strchr(reserved, *c) ? "%%%02X" : "%c", *c);
}

const char *path_of_url(const char *url)
{
	struct str rest = str_of(url);
	struct buf path = { 0 };
	const char *name;

	if (!str_skip(&rest, "file://"))
		return url[0] == '/' ? intern(rest) : NULL;
	str_skip(&rest, "localhost");
	buf_percent_decoded(&path, str_cut(&rest, '?'));
	name = intern_text(buf_cstr(&path));
	buf_release(&path);
	return name;
}

const char *path_to_url(const char *path)
{
	struct buf url = { 0 };

	if (path[0] != '/')
		return path;
	buf_text(&url, "file://");
	buf_percent_encoded(&url, path, "%?#");
	return intern_buf(&url);
}

#include "jvm_sources.h"

const char *jvm_source_of(struct jvm_sources *sources, struct str type)
{
	struct buf path = { 0 };

	sources->is_listed = true;
	for (size_t i = 0; i < type.len && type.at[i] != '$'; i++)
		buf_char(&path, type.at[i] == '.' ? '/' : type.at[i]);
	buf_text(&path, ".java");
	return intern_buf(&path);
}

#include "common/binary/demangle.h"

#include <libiberty/demangle.h>

#include "common/stream/rows.h"

/* Each symbol is asked for many times. `names` is indexed as `symbols` is. */
static struct table symbols;
static struct strings names;

static bool is_clone_word(struct str word)
{
	static const char *const words[] = { "cold",      "part",       "isra",
					     "constprop", "lto_priv",   "llvm",
					     "__uniq",    "localalias", "specialized" };

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (str_is(word, words[i]))
			return true;
	return false;
}

static bool is_number(struct str word)
{
	while (word.len && is_digit(word.at[0]))
		word = str_from(word, 1);
	return !word.len;
}

/* Drops ".isra.0", ".cold" and the like. A number alone stays: Go and Java have such names. */
static struct str without_clone_suffix(struct str name)
{
	struct str rest = name;

	for (size_t dot; (dot = str_find_last(rest, ".")) != NOT_FOUND && dot; rest.len = dot) {
		if (is_clone_word(str_from(rest, dot + 1)))
			name.len = dot;
		else if (!is_number(str_from(rest, dot + 1)))
			break;
	}
	return name;
}

/* Drops "@GLIBC_2.2.5" and "@@VERSION" from a plain identifier. */
static struct str without_version(struct str name)
{
	size_t len = 0;

	while (len < name.len && is_word(name.at[len]))
		len++;
	if (len && len + 1 < name.len && name.at[len] == '@' &&
	    (name.at[len + 1] == '@' || (name.at[len + 1] >= 'A' && name.at[len + 1] <= 'Z')))
		name.len = len;
	return name;
}

static const char *source_name(struct str symbol)
{
	bool is_stub = str_chop(&symbol, "@plt");
	const char *name = intern(without_clone_suffix(without_version(symbol)));
	/* The library would turn a made-up name such as _GLOBAL__I_a into a sentence. */
	char *demangled = str_starts(symbol, "_GLOBAL_")
				  ? NULL
				  : cplus_demangle(name, DMGL_AUTO | DMGL_PARAMS);

	name = intern_printf("%s%s", text_or(demangled, name), is_stub ? "@plt" : "");
	free(demangled);
	return name;
}

const char *demangle(const char *symbol)
{
	struct str text = str_of(text_or(symbol, UNKNOWN_NAME));
	uint32_t index = table_intern(&symbols, text.at, text.len);

	if (index == names.len)
		vec_add(&names, source_name(text));
	return names.at[index];
}

void demangle_release(void)
{
	table_release(&symbols);
	vec_release(&names);
}

#include "common/binary/demangle.h"

#include <libiberty/demangle.h>

#include "common/stream/rows.h"

/* Each symbol is asked for many times. `names` is indexed as `symbols` is. */
static struct table symbols;
static struct strings names;

/* Go writes package.function, so a word that a function may be called needs a number after it. */
static bool is_clone_word(struct str word, bool numbered)
{
	static const char *const words[] = {
		"cold",       "isra",    "constprop",    "lto_priv",
		"llvm",       "__uniq",  "localalias",   "specialized",
		"__part",     "argprom", "argelim",      "_omp_fn",
		"_omp_cpyfn", "_loopfn", "omp_outlined", "omp_outlined_debug__",
		"simdclone",  "default", "avx",          "avx2",
		"avx512f",    "sse2",    "sse3",         "ssse3",
		"sse4",       "sse4_1",  "sse4_2",       "popcnt"
	};

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (str_is(word, words[i]))
			return true;
	return str_starts(word, "arch_") ||
	       (numbered &&
		(str_is(word, "part") || str_is(word, "clone") || str_is(word, "memprof")));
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
	size_t whole = name.len;

	/* OCaml 5 writes camlModule.function_12, and makes no clones. */
	if (str_starts(name, "caml") && name.len > 4 && name.at[4] >= 'A' && name.at[4] <= 'Z')
		return name;
	for (size_t dot; (dot = str_find_last(rest, ".")) != NOT_FOUND && dot; rest.len = dot) {
		if (is_clone_word(str_from(rest, dot + 1), rest.len < whole))
			name.len = dot;
		else if (!is_number(str_from(rest, dot + 1)))
			break;
	}
	return name;
}

/* gcc's pieces of a coroutine take a type named LENGTH SYMBOL ".Frame", after the coroutine. */
static struct str coroutine_of_frame(struct str name)
{
	size_t dot = str_find_last(name, ".Frame");

	for (size_t at = dot; dot != NOT_FOUND && at > 1; at--) {
		char length[24];

		snprintf(length, sizeof(length), "E%zu", dot - at + strlen(".Frame"));
		if (str_ends(str_first(name, at), length))
			return str_from(str_first(name, dot), at);
	}
	return name;
}

struct str symbol_origin(struct str symbol)
{
	symbol = without_clone_suffix(symbol);
	if (str_starts(symbol, "_Z") &&
	    (str_chop(&symbol, ".actor") || str_chop(&symbol, ".resume") ||
	     str_chop(&symbol, ".destroy") || str_chop(&symbol, ".cleanup") ||
	     str_chop(&symbol, ".noalloc")))
		return without_clone_suffix(coroutine_of_frame(symbol));
	return symbol;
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

void demangle_into(struct buf *to, struct str symbol)
{
	/* mold has symbols of its own for stubs. */
	bool is_stub = str_chop(&symbol, "@plt") || str_chop(&symbol, "$plt") ||
		       str_chop(&symbol, "$pltgot");
	struct str origin = symbol_origin(without_version(symbol));
	char *name = exit_unless_allocated(strndup(origin.at, origin.len));
	/* The library would turn a made-up name such as _GLOBAL__I_a into a sentence. */
	char *demangled = str_starts(symbol, "_GLOBAL_")
				  ? NULL
				  : cplus_demangle(name, DMGL_AUTO | DMGL_PARAMS);
	char *clone = demangled ? strstr(demangled, " [clone .") : NULL;

	/* In a mangled name, any suffix is a compiler's. */
	if (clone)
		*clone = '\0';
	buf_printf(to, "%s%s", text_or(demangled, name), is_stub ? "@plt" : "");
	free(demangled);
	free(name);
}

const char *demangle(const char *symbol)
{
	struct str text = str_of(text_or(symbol, UNKNOWN_NAME));
	struct region *left = region_enter(NULL);
	uint32_t index = table_intern(&symbols, text.at, text.len);

	if (index == names.len) {
		struct buf name = { 0 };

		demangle_into(&name, text);
		vec_add(&names, intern_buf(&name));
	}
	region_enter(left);
	return names.at[index];
}

static const char *demangle_as(const char *symbol, int style)
{
	char *demangled = cplus_demangle(symbol, style);
	/* What is not Ada's comes back in angle brackets. */
	const char *name = demangled && demangled[0] != '<' ? intern_text(demangled) : NULL;

	free(demangled);
	return name;
}

const char *demangle_ada(const char *symbol)
{
	return demangle_as(symbol, DMGL_GNAT);
}

const char *demangle_d(const char *symbol)
{
	return demangle_as(symbol, DMGL_DLANG);
}

void demangle_release(void)
{
	table_release(&symbols);
	vec_release(&names);
}

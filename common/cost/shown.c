#include "common/cost/shown.h"

#include <inttypes.h>

#include "common/cost/funcname.h"
#include "common/cost/languages.h"
#include "common/io/path.h"

#define ANONYMOUS "(anonymous)"

static bool starts_with_processor(struct str rest)
{
	return str_any(str_starts, rest,
		       LIST("sse", "ssse", "avx", "evex", "erms", "fma", "ia32", "generic", "simd",
			    "asimd", "sve", "neon", "mops", "a64fx", "aarch64", "falkor",
			    "thunderx", "kunpeng", "emag"));
}

const char *libc_variant_of(const char *symbol)
{
	struct str rest = str_of(symbol), name;

	if (!str_skip(&rest, "__") || str_has(rest, ":") || str_has(rest, "@"))
		return NULL;
	str_skip(&rest, "ieee754_");
	name = str_cut(&rest, '_');
	str_skip(&rest, "chk_");
	return name.len && starts_with_processor(rest) ? intern(name) : NULL;
}

/* Most names that start with __libc_, such as __libc_start_main, have no other. */
static bool has_libc_alias(struct str name)
{
	str_chop(&name, "64");
	return str_any(str_is, name,
		       LIST("malloc", "calloc", "realloc", "free", "memalign", "valloc", "pvalloc",
			    "read", "write", "pread", "pwrite", "open", "close", "lseek", "fcntl",
			    "fork", "accept", "connect", "send", "sendto", "sendmsg", "recv",
			    "recvfrom", "recvmsg", "system"));
}

const char *libc_public_name(const char *symbol)
{
	struct str name = str_of(symbol), rest;
	bool is_internal = str_skip(&name, "__GI_") && name.len;

	rest = name;
	if (str_skip(&rest, "__libc_")) {
		if (has_libc_alias(rest))
			return intern(rest);
	} else if (is_internal && name.len > 2) {
		str_skip(&name, "__");
	}
	return is_internal ? intern(name) : libc_variant_of(symbol);
}

/* What V8 writes in a perf map: "JS:*hash /x/app.js:1:14". */
struct jit_name {
	struct str name, source;
	const char *tier;
};

static const char *take_tier(struct str *rest)
{
	if (str_skip(rest, "*'") || str_skip(rest, "*"))
		return "optimized";
	if (str_skip(rest, "+'") || str_skip(rest, "+"))
		return "partly optimized";
	if (str_skip(rest, "^"))
		return "baseline";
	str_skip(rest, "~");
	return "interpreted";
}

static bool parse_jit_name(const char *column, struct jit_name *jit)
{
	struct str rest = str_of(column);
	size_t space;

	if (!(str_skip(&rest, "JS:") || str_skip(&rest, "LazyCompile:") ||
	      str_skip(&rest, "Function:") || str_skip(&rest, "InterpretedFunction:") ||
	      str_skip(&rest, "Script:") || str_skip(&rest, "Eval:")) ||
	    str_starts(rest, ":"))
		return false;
	jit->tier = take_tier(&rest);
	/* Both a name ("get size") and a path can have spaces. */
	space = MIN(str_find(rest, " /"), str_find(rest, " file:"));
	space = MIN(space == NOT_FOUND ? str_find_last(rest, " ") : space, rest.len);
	jit->name = str_first(rest, space);
	jit->source = str_from(rest, space + 1);
	return true;
}

/* "app.js:1" for "/x/app.js:1:14". */
static const char *short_source(struct str source)
{
	const char *base = path_base(intern(source));
	struct str with_line, file;
	uint64_t number;

	return path_split_line(base, &with_line, &number) &&
			       path_split_line(intern(with_line), &file, &number)
		       ? intern(with_line)
		       : base;
}

const char *jit_source(const char *column)
{
	struct jit_name jit;

	return parse_jit_name(column, &jit) ? intern(jit.source) : NULL;
}

const char *shown_jit_place(const char *column)
{
	struct jit_name jit;

	if (!parse_jit_name(column, &jit))
		return NULL;
	return intern_printf("%s%s%s", short_source(jit.source), jit.source.len ? ", " : "",
			     jit.tier);
}

static struct str last_part(struct str path)
{
	size_t at = str_find_last(path, "::");

	return at == NOT_FOUND ? path : str_from(path, at + 2);
}

/* Rust's "<a::Map as b::Iterator>::fold" comes to "<Map as Iterator>::fold". */
static const char *without_trait_paths(const char *label)
{
	struct str rest = str_of(label), path, type, trait;
	size_t as = str_find(rest, " as "), end = str_find_last(rest, ">::");

	if (label[0] != '<' || as == NOT_FOUND || end == NOT_FOUND || end < as)
		return label;
	path = str_from(str_first(rest, as), 1);
	type = last_part(path);
	trait = str_from(str_first(rest, end), as + strlen(" as "));
	trait = last_part(str_cut(&trait, '<'));
	if (str_equal(type, trait))
		type = path;
	return intern_printf("<%.*s as %.*s%s", (int)type.len, type.at, (int)trait.len, trait.at,
			     label + end);
}

/* Nobody writes an anonymous namespace, or the inline ones of the standard libraries. */
static bool skip_unwritten_namespace(struct str *rest, bool in_std)
{
	static const char *const inline_ones[] = { "__cxx11::", "__1::", "__2::", "__ndk1::",
						   "__n1::",    "__h::", "_V2::", "__n4861::" };

	for (size_t i = 0; in_std && i < COUNT_OF(inline_ones); i++)
		if (str_skip(rest, inline_ones[i]))
			return true;
	return str_skip(rest, "(anonymous namespace)::");
}

static const char *written_name(const struct func *func)
{
	const char *label = without_trait_paths(funcname_label(func->name));
	struct str rest = str_of(func->scope ? intern_printf("%s::%s", func->scope, label) : label);
	bool in_std = str_starts(rest, "std::");
	struct buf name = { 0 };

	while (rest.len) {
		size_t len;

		if (skip_unwritten_namespace(&rest, in_std))
			continue;
		len = MIN(str_find(rest, "::"), rest.len) + 2;
		buf_str(&name, str_first(rest, len));
		rest = str_from(rest, len);
	}
	return name.len ? intern_buf(&name) : label;
}

/* One part of a name, as g++, clang and rustc spell a closure's. */
static bool skip_closure(struct str *rest)
{
	size_t len = MIN(str_find(*rest, "::"), rest->len);

	if (!(str_starts(*rest, "{lambda") || str_starts(*rest, "'lambda") ||
	      str_starts(*rest, "{closure") || str_starts(*rest, "{{closure") ||
	      (str_starts(*rest, "$_") && len > 2 && is_digit(rest->at[2]))))
		return false;
	*rest = str_from(*rest, len + 2);
	str_skip(rest, "operator()");
	str_skip(rest, "::");
	return true;
}

/* Where the closures that end the name start, one within another; or NOT_FOUND. */
static size_t find_closures(struct str name)
{
	for (struct str rest = name; rest.len;) {
		size_t at = name.len - rest.len;

		if (!skip_closure(&rest))
			rest = str_from(rest, MIN(str_find(rest, "::"), rest.len) + 2);
		else
			do {
				if (!rest.len)
					return at;
			} while (skip_closure(&rest));
	}
	return NOT_FOUND;
}

/* A compiler numbers lambdas in its own way, so they go by their line: "sum::{lambda:12}". */
static const char *with_lambda_placed(const char *written, uint64_t line)
{
	struct str name = str_of(written);
	size_t at = find_closures(name);

	if (at == NOT_FOUND)
		return written;
	if (line == NONE) {
		str_chop(&name, "::operator()");
		return intern(name);
	}
	return intern_printf("%.*s{%s:%" PRIu64 "}", (int)at, written,
			     strstr(written + at, "closure") ? "closure" : "lambda", line);
}

static const char *script_name(const struct func *func)
{
	return text_is(func->name, ANONYMOUS) && func->file && func->line != NONE
		       ? intern_printf("(anonymous %s:%" PRIu64 ")", path_base(func->file),
				       func->line)
		       : func->name;
}

/* `func->dso` may be NULL. */
static const char *name_for_people(const struct func *func)
{
	const char *name;
	struct jit_name jit;

	if (is_known_by_offset(func))
		return intern_printf("%s+0x%" PRIx64, path_file_name(func->dso->path), func->entry);
	if (func->dso && func->dso->addresses == ADDRESS_SCRIPT)
		return script_name(func);
	/* Python's <module> and Ruby's <main> are no templates. */
	if (func->file &&
	    (str_ends(str_of(func->file), ".py") || str_ends(str_of(func->file), ".rb")))
		return func->name;
	if (parse_jit_name(func->name, &jit))
		return jit.name.len ? intern(jit.name)
				    : intern_printf("(anonymous %s)", short_source(jit.source));
	name = source_name_of_copies(func);
	if (!name && func->owner != OWNER_KERNEL)
		name = libc_public_name(func->name);
	return name ? name : with_lambda_placed(written_name(func), func->line);
}

const char *shown_name(const struct func *func)
{
	/* Worked out on first use: a report shows few of a profile's functions. */
	struct func *definition = (struct func *)(func->definition ? func->definition : func);

	if (!definition->shown)
		definition->shown = name_for_people(definition);
	return definition->shown;
}

const char *shown_row_name(const struct func *func, const char *column)
{
	return func ? shown_name(func)
		    : name_for_people(
			      &(struct func){ .name = column, .line = NONE, .entry = NONE });
}

bool is_lambda(const struct func *func)
{
	const char *name = shown_name(func);

	/* In a stream without scopes, g++'s inlined lambda is a bare operator(). */
	return find_closures(str_of(name)) != NOT_FOUND || text_is(name, "operator()") ||
	       text_is(func->name, ANONYMOUS) || source_name_of(func).is_closure;
}

bool is_known_by_offset(const struct func *func)
{
	return func && func->entry != NONE && text_is(func->name, UNKNOWN_NAME);
}

const char *definition_column(const struct func *definition)
{
	struct source_name source;

	if (!definition->has_other_names)
		return definition->name;
	source = source_name_of(definition);
	return source.is_instance ? source.name : funcname_label(definition->name);
}

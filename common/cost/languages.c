#include "common/cost/languages.h"

#include <ctype.h>
#include <inttypes.h>

#include "common/binary/demangle.h"
#include "common/io/path.h"

#define FORTRAN_MAIN "MAIN__"
#define D_MAIN "_Dmain"

/* Removes the mark and the digits after it, if the text ends so. */
static bool chop_number(struct str *text, const char *mark)
{
	struct str rest = *text;

	while (rest.len && is_digit(rest.at[rest.len - 1]))
		rest.len--;
	if (rest.len == text->len || !str_chop(&rest, mark))
		return false;
	*text = rest;
	return true;
}

/* Skips the brackets that start the text. A string within them may hold any character. */
static void skip_brackets(struct str *rest, char close)
{
	size_t depth = 0, at = 0;
	bool quoted = false;

	do {
		char c = rest->at[at++];

		at += quoted && c == '\\';
		quoted ^= c == '"';
		if (!quoted)
			depth += (size_t)((c == rest->at[0]) - (c == close));
	} while (depth && at < rest->len);
	*rest = str_from(*rest, at);
}

static void take_char(struct buf *to, struct str *rest)
{
	buf_char(to, rest->at[0]);
	*rest = str_from(*rest, 1);
}

/* Decodes the mark and two hex digits, if the text starts so. */
static bool take_escape(struct buf *to, struct str *text, const char *mark)
{
	struct str rest = *text;

	if (!str_skip(&rest, mark) || rest.len < 2 || hex_digit(rest.at[0]) < 2 ||
	    hex_digit(rest.at[1]) < 0)
		return false;
	buf_char(to, (char)(hex_digit(rest.at[0]) * 16 + hex_digit(rest.at[1])));
	*text = str_from(rest, 2);
	return true;
}

static void add_lower(struct buf *to, struct str text)
{
	for (size_t i = 0; i < text.len; i++)
		buf_char(to, (char)tolower((unsigned char)text.at[i]));
}

static struct str after_last(struct str name, const char *separator)
{
	size_t at = str_find_last(name, separator);

	return at == NOT_FOUND ? name : str_from(name, at + strlen(separator));
}

/* gcc numbers a nested function: "inner.0". */
static void spell_c(struct buf *to, struct str symbol)
{
	if (chop_number(&symbol, "."))
		buf_str(to, symbol);
}

static bool is_fortran(struct str symbol)
{
	return str_skip(&symbol, "__") && str_has(str_from(symbol, 1), "_MOD_");
}

/* "__solver_MOD_relax", in a submodule "__solver.impl_MOD_relax", and the external "relax_". */
static void spell_fortran(struct buf *to, struct str symbol)
{
	if (is_fortran(symbol)) {
		size_t at = str_find(symbol, "_MOD_");
		struct str module = str_from(str_first(symbol, at), 2);

		buf_str(to, str_cut(&module, '.'));
		buf_text(to, "::");
		symbol = str_from(symbol, at + strlen("_MOD_"));
	} else if (!chop_number(&symbol, ".") && !str_ends(symbol, "__")) {
		str_chop(&symbol, "_");
	}
	buf_str(to, symbol);
}

static bool is_go(struct str symbol)
{
	return str_has(symbol, "[go.shape.") || str_has(symbol, "[...]") ||
	       str_has(symbol, ".(*") || str_ends(symbol, ".abi0");
}

/* "a.org/yaml%2ev2.(*List[go.shape.int]).Push". Functions in assembly end in ".abi0". */
static void spell_go(struct buf *to, struct str rest)
{
	/* The names of generated functions hold types, such as type:.eq.[2]string. */
	if (str_starts(rest, "type:") || str_starts(rest, "type..") || !str_has(rest, "."))
		return;
	str_chop(&rest, ".abi0");
	while (rest.len)
		if (rest.at[0] == '[')
			skip_brackets(&rest, ']');
		else if (!take_escape(to, &rest, "%"))
			take_char(to, &rest);
}

static bool is_ada(struct str symbol)
{
	return str_starts(symbol, "_ada_") || str_starts(symbol, "ada__") ||
	       str_starts(symbol, "system__") || str_starts(symbol, "gnat__") ||
	       str_starts(symbol, "interfaces__");
}

/* libiberty knows neither gcc's number of a nested function nor the "__B_1" of a block. */
static void spell_ada(struct buf *to, struct str rest)
{
	struct buf symbol = { 0 };
	uint64_t number;

	chop_number(&rest, ".");
	while (rest.len) {
		struct str after = rest;

		if (str_skip(&after, "__B_") && str_take_dec(&after, &number))
			rest = after;
		else
			take_char(&symbol, &rest);
	}
	buf_text(to, text_or(demangle_ada(intern_buf(&symbol)), ""));
}

static bool is_d(struct str symbol)
{
	return str_is(symbol, D_MAIN) ||
	       (str_skip(&symbol, "_D") && symbol.len && is_digit(symbol.at[0]));
}

/* From "shop.Cart!(int).Cart.total(long) const": a template repeats its name as its member's. */
static void spell_d(struct buf *to, struct str symbol)
{
	struct str rest = is_d(symbol) ? str_of(text_or(demangle_d(intern(symbol)), "")) : symbol;
	struct str template = { 0 };

	while (rest.len) {
		struct str part = str_first(rest, strcspn(rest.at, ".!("));

		if (!str_equal(part, template))
			buf_printf(to, "%s%.*s", to->len ? "." : "", (int)part.len, part.at);
		rest = str_from(rest, part.len);
		template = str_skip(&rest, "!") ? part : (struct str){ 0 };
		while (str_starts(rest, "("))
			skip_brackets(&rest, ')');
		str_cut(&rest, '.');
	}
}

static bool is_ocaml(struct str symbol)
{
	return str_skip(&symbol, "caml") && symbol.len && isupper((unsigned char)symbol.at[0]) &&
	       (str_has(symbol, "__") || str_has(symbol, ".") || str_has(symbol, "$"));
}

/*
 * "camlLib__Shop__count_82". From OCaml 5.1 a "." comes before the function, and on some systems a
 * "$". Other characters are "$" or "$$" and two hex digits; no function's name starts with a digit.
 */
static void spell_ocaml(struct buf *to, struct str rest)
{
	bool has_dot = str_has(rest, "."), in_module = true;
	size_t start = 0;

	if (!is_ocaml(rest))
		return;
	str_skip(&rest, "caml");
	str_skip(&rest, "Dune__exe__");
	chop_number(&rest, "_");
	while (rest.len) {
		if (take_escape(to, &rest, "$$") ||
		    ((has_dot || (rest.len > 1 && is_digit(rest.at[1]))) &&
		     take_escape(to, &rest, "$")))
			continue;
		if (str_skip(&rest, ".") || str_skip(&rest, "$") ||
		    (in_module && str_skip(&rest, "__"))) {
			buf_char(to, '.');
			start = to->len;
			in_module = rest.len && isupper((unsigned char)rest.at[0]);
		} else {
			take_char(to, &rest);
		}
	}
	if (start < to->len && (!is_word(to->at[start]) || to->at[start] == '$')) {
		const char *infix = intern(str_from(buf_view(to), start));

		to->len = start;
		buf_printf(to, "(%s)", infix);
	}
}

static bool is_zig(struct str symbol)
{
	return chop_number(&symbol, "__anon_");
}

/* "shop.List(u8).sum__anon_2263" */
static void spell_zig(struct buf *to, struct str rest)
{
	uint64_t number;

	while (rest.len) {
		struct str after = rest;

		if (rest.at[0] == '(')
			skip_brackets(&rest, ')');
		else if (str_skip(&after, "__anon_") && str_take_dec(&after, &number))
			rest = after;
		else
			take_char(to, &rest);
	}
}

static bool is_pascal(struct str symbol)
{
	return str_has(symbol, "_$$_");
}

/* Takes what precedes the separator, and appends it without the types that follow its "$". */
static void take_pascal_part(struct buf *to, struct str *rest, const char *separator)
{
	struct str part = str_first(*rest, str_find(*rest, separator));

	*rest = str_from(*rest, part.len + strlen(separator));
	str_skip(&part, "$");
	if (to->len)
		buf_char(to, '.');
	add_lower(to, str_cut(&part, '$'));
}

/* Free Pascal's "UNIT$_$CLASS_$_OUTER$TYPE_$$_NAME$TYPE". A program's name has "P$" before it. */
static void spell_pascal(struct buf *to, struct str symbol)
{
	struct str owners = str_first(symbol, str_find(symbol, "_$$_")),
		   name = str_from(symbol, owners.len + strlen("_$$_"));

	if (!is_pascal(symbol))
		return;
	if (!str_starts(owners, "P$_$"))
		str_skip(&owners, "P$");
	take_pascal_part(to, &owners, "$_$");
	/* The unit is the one that specialized the generic, not the one that declares it. */
	if (str_has(symbol, "$CRC"))
		to->len = 0;
	while (owners.len)
		take_pascal_part(to, &owners, "_$_");
	take_pascal_part(to, &name, "$$");
}

static const struct language languages[] = {
	{ "c", NULL, spell_c, "::" },
	{ "f f90 f95 f03 f08 for F F90 F95 F03 F08", is_fortran, spell_fortran,
	  "::", .ignores_case = true, .lacks_scopes = true },
	{ "go",
	  is_go,
	  spell_go,
	  ".",
	  { "[" },
	  .has_dotted_symbols = true,
	  .names_are_whole = true,
	  .groups_by_name = true,
	  .numbers_closures = true,
	  .optional_characters = "(*)" },
	{ "adb ads ada", is_ada, spell_ada, ".", .ignores_case = true, .names_are_whole = true,
	  .groups_by_name = true },
	{ "d di",
	  is_d,
	  spell_d,
	  ".",
	  { "__T" },
	  .names_are_whole = true,
	  .lacks_scopes = true,
	  .import_roots = "/include/d/ /import/ /phobos/ /druntime/src/ /source/" },
	{ "ml mll mly", is_ocaml, spell_ocaml, ".", .lacks_first_line = true,
	  .has_plain_closures = true },
	{ "zig",
	  is_zig,
	  spell_zig,
	  ".",
	  { "__anon_", "(" },
	  .has_dotted_symbols = true,
	  .optional_prefix = "std." },
	{ "pas pp lpr dpr",
	  is_pascal,
	  spell_pascal,
	  ".",
	  { "$CRC" },
	  .ignores_case = true,
	  .names_are_whole = true,
	  .lacks_first_line = true },
};

const struct language *language_of_file(const char *file)
{
	for (size_t i = 0; i < COUNT_OF(languages); i++)
		if (path_has_extension(file, languages[i].extensions))
			return &languages[i];
	return NULL;
}

/* A C function may have any name, so a file says more than a symbol does. */
static const struct language *language_of(struct str symbol, const char *file)
{
	const struct language *language = language_of_file(file);

	/* Go's wrappers. */
	if (text_is(file, "<autogenerated>"))
		return language_of_file(".go");
	if (language || path_is_cxx(file) || str_has(symbol, "::"))
		return language;
	for (size_t i = 0; i < COUNT_OF(languages); i++)
		if (languages[i].has_symbol && languages[i].has_symbol(symbol))
			return &languages[i];
	return NULL;
}

const char *language_row_name(const char *symbol, const char *file)
{
	const char *name = demangle(symbol);
	const struct language *language =
		symbol && !symbol_is_mangled(symbol) && !text_is(symbol, name)
			? language_of_file(file)
			: NULL;
	struct str text = str_of(text_or(symbol, ""));

	/* LLVM's clones of Zig's functions end in a number. */
	return language && language->has_dotted_symbols && !chop_number(&text, ".") ? intern(text)
										    : name;
}

void language_add_module(struct buf *scope, const struct language *language, const char *file)
{
	struct str path = str_of(file), module = { 0 };

	for (struct str roots = str_of(language->import_roots); roots.len && !module.len;) {
		const char *root = intern(str_cut(&roots, ' '));

		if (str_has(path, root))
			module = after_last(path, root);
	}
	module = str_cut(&module, '.');
	str_chop(&module, "/package");
	while (module.len) {
		buf_text(scope, scope->len ? "::" : "");
		buf_str(scope, str_cut(&module, '/'));
	}
}

bool symbol_lacks_scope(const char *symbol)
{
	struct str name = str_of(symbol);

	return str_is(name, FORTRAN_MAIN) || str_is(name, D_MAIN) ||
	       (chop_number(&name, ".") && !str_has(name, "@") && !str_has(name, ".") &&
		!str_has(name, "__"));
}

/* The `scope` column separates with "::" in every language. */
static void add_scope(struct buf *to, const struct language *language, const char *scope)
{
	for (struct str rest = str_of(scope); rest.len;)
		if (str_skip(&rest, "::"))
			buf_text(to, language->separator);
		else
			take_char(to, &rest);
	buf_text(to, language->separator);
}

static const char *whole_name(const struct language *language, const struct func *func)
{
	struct str symbol = str_of(func->name);
	const char *stub = str_chop(&symbol, "@plt") ? "@plt" : "", *spelled;
	struct buf name = { 0 };

	if (func->scope && str_is(symbol, FORTRAN_MAIN))
		return func->scope;
	language->spell(&name, func->scope && str_is(symbol, D_MAIN) ? str_of("main") : symbol);
	spelled = intern_buf(&name);
	if (!*spelled)
		return NULL;
	name = (struct buf){ 0 };
	if (func->scope)
		add_scope(&name, language, func->scope);
	buf_printf(&name, "%s%s", spelled, stub);
	return intern_buf(&name);
}

/* Where the last part of the name starts, if a compiler made it up for a closure; or NOT_FOUND. */
static size_t find_closure(struct str name)
{
	struct str last = after_last(name, ".");
	size_t flambda = str_find(name, ".anon_fn[");

	if (flambda != NOT_FOUND)
		return flambda + 1;
	return str_is(last, "fun") || str_starts(last, "__lambda") ||
			       str_starts(last, "__foreachbody") ||
			       str_starts(last, "__dgliteral") || str_starts(last, "__funcliteral")
		       ? name.len - last.len
		       : NOT_FOUND;
}

/* Takes Go's ".func1" or ".func1.2" off the name of a closure. */
static bool chop_go_closure(struct str *name)
{
	while (chop_number(name, "."))
		continue;
	return chop_number(name, ".func");
}

const char *source_name_of_copies(const struct func *definition)
{
	struct source_name source = source_name_of(definition);
	struct str name = str_of(text_or(source.name, ""));

	/* Where Go inlines f, it names the copy of f's closure after the caller: "main.g.f.func3".
	 */
	if (!definition->has_other_names || definition->line == NONE || !source.is_closure ||
	    !chop_go_closure(&name))
		return source.name;
	return intern_printf("%s.{lambda:%" PRIu64 "}", intern(after_last(name, ".")),
			     definition->line);
}

static void describe(struct source_name *source, const struct func *func)
{
	const struct language *language = source->language;
	struct str name = str_of(source->name), outer = name;
	size_t closure = language->has_plain_closures || str_has(name, "__") ? find_closure(name)
									     : NOT_FOUND;

	for (size_t i = 0; i < COUNT_OF(language->instance_marks); i++)
		source->is_instance |= language->instance_marks[i] &&
				       strstr(func->name, language->instance_marks[i]);
	source->is_closure =
		closure != NOT_FOUND || (language->numbers_closures && chop_go_closure(&outer));
	/* A compiler numbers closures in its own way, so they go by their line. */
	if (closure != NOT_FOUND && func->line != NONE)
		source->name = intern_printf("%.*s{lambda:%" PRIu64 "}", (int)closure, name.at,
					     func->line);
	source->stem = source->is_closure         ? intern_text("{lambda}")
		       : language->groups_by_name ? source->name
						  : intern(after_last(name, language->separator));
}

struct source_name source_name_of(const struct func *func)
{
	struct source_name source = { language_of(str_of(func->name), func->file) };

	if (!source.language || !(source.name = whole_name(source.language, func)))
		return (struct source_name){ 0 };
	describe(&source, func);
	return source;
}

struct source_name source_name_in(const char *symbol, const char *file)
{
	return source_name_of(&(struct func){ .name = symbol, .file = file, .line = NONE });
}

const char *language_comparable(const struct language *language, const char *name)
{
	struct str rest = str_of(name);
	struct buf plain = { 0 };

	str_skip(&rest, text_or(language->optional_prefix, ""));
	for (; rest.len; rest = str_from(rest, 1))
		if (!strchr(text_or(language->optional_characters, ""), rest.at[0]))
			(language->ignores_case ? add_lower : buf_str)(&plain, str_first(rest, 1));
	return intern_buf(&plain);
}

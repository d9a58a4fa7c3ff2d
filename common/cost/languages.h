/*
 * What the source calls a function, in the languages whose symbols the rows leave as the compiler
 * spelled them. C++ and Rust are demangled before that, and funcname.h takes their names apart.
 */
#pragma once

#include "common/stream/rows.h"

/* Each language is a row of the table in languages.c. */
struct language {
	const char *extensions;
	bool (*has_symbol)(struct str symbol); /* tells it without a file; may be NULL */
	/* Appends the source's name, or nothing if the symbol is none of this language's. */
	void (*spell)(struct buf *to, struct str symbol);
	const char *separator;
	const char *instance_marks[2]; /* the symbol of a generic's instantiation has one */
	bool has_dotted_symbols;       /* so "main.cold" is a function, and no piece of main */
	bool ignores_case;
	bool names_are_whole; /* in one binary, those of one name are overloads or wrappers */
	bool groups_by_name;  /* other names on one line are other functions, as Ada's instances are
			       */
	bool lacks_first_line;   /* the debug information declares no line for a function */
	bool lacks_scopes;       /* nor a qualified name for an inlined one */
	bool numbers_closures;   /* as "outer.func1" */
	bool has_plain_closures; /* their made-up names, such as "fun", have no "__" */
	/* A user may type these or not: Zig's "std.", and the marks in Go's "(*Till).Open". */
	const char *optional_prefix, *optional_characters;
	/*
	 * For a language that nests a template's instance in the function that instantiates it: the
	 * folders, separated by spaces, below which a file's path is its module's name.
	 */
	const char *import_roots;
};

/* The strings are interned. */
struct source_name {
	const struct language *language; /* NULL, like the rest, for any other function */
	const char *name;                /* "Shop.count_words" for camlShop__count_words_82 */
	const char *stem;                /* what the copies that start on one line have in common */
	bool is_instance, is_closure;
};

struct source_name source_name_of(const struct func *func);
/* The name that fits all the members of a definition; or NULL, as above. */
const char *source_name_of_copies(const struct func *definition);
/* source_name_of for a row's columns. `file` may be NULL. */
struct source_name source_name_in(const char *symbol, const char *file);
/* By the extension of a source file, which may be NULL. NULL if it is not in the table. */
const struct language *language_of_file(const char *file);
/* The `name` column of a function in this file: demangled, and without a clone's suffix. */
const char *language_row_name(const char *symbol, const char *file);
/* Spells a source name, or a user's words, so that two ways to write one name become equal. */
const char *language_comparable(const struct language *language, const char *name);
/* Appends the file's module as the `scope` column spells it, if `import_roots` tell it. */
void language_add_module(struct buf *scope, const struct language *language, const char *file);
/* True for a symbol that does not say where its function is declared: "inner.0", "MAIN__". */
bool symbol_lacks_scope(const char *symbol);

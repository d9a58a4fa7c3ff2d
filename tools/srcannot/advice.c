#include "advice.h"

#include <errno.h>

#include "common/report/phrases.h"

enum { WARNINGS_SHOWN = 5, COMMIT_DIGITS = 9 };

const char *advice_for_missing(const struct source_file *file)
{
	struct str rest = interned_bytes(file->name);

	if (file->rival)
		return intern_printf("%s; say where its tree is with --path-map FROM=TO",
				     file->rival);
	if (file->unreadable)
		return file->unreadable;
	if (file->found.path)
		return intern_printf("%s cannot be read (%s); check its permissions and size",
				     file->found.path, strerror(errno));
	if (str_starts(rest, "node:"))
		return "these files are inside node itself";
	if (str_skip(&rest, "/rustc/"))
		return intern_printf("these are Rust's own: with the toolchain of commit %.*s (see "
				     "rustc -vV), run rustup component add rust-src, and give "
				     "lib/rustlib/src/rust in its sysroot with --source-dir",
				     STR_SHOWN(str_first(rest, COMMIT_DIGITS)));
	if (!file->own && str_ends(rest, ".rs"))
		return "get that version of the crate, and give the folder above it with "
		       "--source-dir";
	if (!file->own)
		return "get the library's sources (Debian: apt source PACKAGE) and give their "
		       "folder with --source-dir";
	if (file->name[0] != '/')
		return "its path is relative: give --source-dir the very folder that the path "
		       "starts from, such as src (for a Debian package, get it with apt source "
		       "PACKAGE)";
	return "give the root of its tree with --source-dir, or use --path-map FROM=TO";
}

static int by_most_cost(const void *left, const void *right)
{
	const struct source_file *a = *(const struct source_file *const *)left,
				 *b = *(const struct source_file *const *)right;

	return a->self != b->self ? ORDER(b->self, a->self) : strcmp(a->name, b->name);
}

void advice_print(const struct sources *sources)
{
	VEC(const struct source_file *) missing = { 0 };

	vec_each(file, &sources->files) {
		/* Nobody expects the sources of libc: there the gap rows are enough. */
		if (file->state == FILE_MISSING && file->own)
			vec_add(&missing, file);
		else if (file->state != FILE_MISSING && file_doubt(file->state))
			msg_warn("%s: %s, so costs may stand beside the wrong text; build and "
				 "record again, or give the old tree with --source-dir",
				 text_or(file->found.path, file->name), file_doubt(file->state));
	}
	vec_sort(&missing, by_most_cost);
	for (size_t i = 0; i < MIN(missing.len, WARNINGS_SHOWN); i++)
		msg_warn("%s: no source text; %s", missing.at[i]->name, missing.at[i]->advice);
	if (missing.len > WARNINGS_SHOWN)
		msg_warn("%zu more source files were not found; grep ^gap lists them all",
			 missing.len - WARNINGS_SHOWN);
	vec_release(&missing);
}

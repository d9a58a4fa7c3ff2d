#include "vendored.h"

#include "common/io/path.h"
#include "common/io/regular_file.h"

enum { MANIFEST_MAX_BYTES = 16 << 20 };

/* True if a line of the file is `start`, or is that and further words. */
static bool has_line(const char *path, const char *start)
{
	struct buf text = { 0 };
	bool found = false;

	read_regular(path, MANIFEST_MAX_BYTES, &text);
	for (struct str rest = buf_view(&text); rest.len && !found;) {
		struct str line = str_trim_end(str_cut(&rest, '\n'));

		found = str_skip(&line, start) && (!line.len || line.at[0] == ' ');
	}
	buf_release(&text);
	return found;
}

/* Go's module cache spells a capital letter as "!" and the small one. */
static const char *respelled(struct str path, bool for_cache)
{
	struct buf text = { 0 };

	for (size_t i = 0; i < path.len; i++) {
		char c = path.at[i];

		if (for_cache && c >= 'A' && c <= 'Z')
			buf_printf(&text, "!%c", c - 'A' + 'a');
		else if (!for_cache && c == '!' && i + 1 < path.len)
			buf_char(&text, (char)(path.at[++i] - 'a' + 'A'));
		else
			buf_char(&text, c);
	}
	return intern_buf(&text);
}

/* MODULE@VERSION/FILE, by itself after -trimpath, or else in the builder's module cache. */
static const char *go_module_path(const char *root, struct str file)
{
	size_t cache = str_find_last(file, "/pkg/mod/");
	const char *module, *version;

	if (cache != NOT_FOUND)
		file = str_from(file, cache + strlen("/pkg/mod/"));
	if (str_starts(file, "/") || str_has(file, "/@v"))
		return NULL; /* a scope of npm's, or no module's path */
	module = respelled(str_cut(&file, '@'), false);
	version = respelled(str_cut(&file, '/'), false);
	if (has_line(path_join(root, "vendor/modules.txt"),
		     intern_printf("# %s %s", module, version)))
		return intern_printf("vendor/%s/%s", module, intern(file));
	return path_join(respelled(str_of(intern_printf("%s@%s", module, version)), true),
			 intern(file));
}

/* Cargo unpacks into registry/src/INDEX/CRATE-VERSION. cargo vendor mostly drops the version. */
static const char *crate_path(const char *root, struct str file)
{
	struct str folder;

	file = str_from(file, str_find(file, "/registry/src/") + strlen("/registry/src/"));
	str_cut(&file, '/');
	folder = str_cut(&file, '/');
	/* Both the name and the version may hold hyphens. */
	for (size_t i = 1; i + 1 < folder.len; i++) {
		const char *crate = intern(str_first(folder, i));

		if (folder.at[i] == '-' && is_digit(folder.at[i + 1]) &&
		    has_line(intern_printf("%s/vendor/%s/Cargo.toml", root, crate),
			     intern_printf("version = \"%s\"", intern(str_from(folder, i + 1)))))
			return intern_printf("vendor/%s/%s", crate, intern(file));
	}
	return intern_printf("vendor/%s/%s", intern(folder), intern(file));
}

const char *vendored_path(const char *root, const char *name)
{
	if (strstr(name, "/registry/src/"))
		return crate_path(root, str_of(name));
	return strstr(name, "@v") ? go_module_path(root, str_of(name)) : NULL;
}

#include "jvm_sources.h"

#include <dirent.h>

#include "common/base/group.h"
#include "common/cost/ecosystems.h"
#include "common/cost/origin.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"

/* How deep a module's src may lie, and a root within that, as src/main/java does. */
enum { MODULE_DEPTH = 3, ROOT_DEPTH = 2, FOLDERS_MAX = 20000 };

static const char *const endings[] = { ".java", ".kt", ".scala", ".groovy", ".clj", ".cljc" };

struct package {
	struct strings files; /* its sources, in all roots */
	bool is_listed, is_scanned;
	GROUPS(struct declared { const char *file; }) types; /* by name */
};

struct source {
	const char *package, *name; /* the package as a path */
	const char *file;           /* or NULL */
};

struct search {
	struct strings roots;
	size_t folders;
	GROUPS(struct package) packages;
	GROUPS(struct source) sources;
};

/* Hidden entries are left out, and links to folders, which could form a loop. */
static struct strings list_folder(const char *folder, bool wants_folders)
{
	DIR *listing = opendir(folder);
	struct strings paths = { 0 };
	struct stat info;

	for (const struct dirent *entry; listing && (entry = readdir(listing));) {
		const char *path;

		if (entry->d_name[0] == '.' || (wants_folders && entry->d_type == DT_REG))
			continue;
		path = path_join(folder, entry->d_name);
		if (lstat(path, &info) == 0 && S_ISDIR(info.st_mode) == wants_folders)
			vec_add(&paths, path);
	}
	if (listing)
		closedir(listing);
	vec_rank(path, &paths, *path);
	return paths;
}

/* Builds copy and generate sources, which would pass for a second original. */
static void find_roots(struct search *search, const char *folder, int depth, bool is_in_src)
{
	struct strings folders;

	if (is_in_src)
		vec_add(&search->roots, folder);
	if (!depth || ++search->folders > FOLDERS_MAX)
		return;
	folders = list_folder(folder, true);
	vec_each(path, &folders) {
		const char *name = path_base(*path);

		if (!is_in_src && text_is(name, "src"))
			find_roots(search, *path, ROOT_DEPTH, true);
		else if (!text_is(name, "target") && !text_is(name, "build") &&
			 !text_is(name, "node_modules"))
			find_roots(search, *path, depth - 1, is_in_src);
	}
	vec_release(&folders);
}

/* The name of a source file without its ending; empty for any other file. */
static struct str stem_of(const char *path)
{
	struct str name = str_of(path_base(path));

	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (str_chop(&name, endings[i]))
			return name;
	return (struct str){ 0 };
}

static struct package *list_package(struct search *search, const char *name)
{
	struct package *package = group_of(&search->packages, KEY(name), .is_listed = false);

	for (size_t i = 0; !package->is_listed && i < search->roots.len; i++) {
		const char *root = search->roots.at[i];
		struct strings files = list_folder(*name ? path_join(root, name) : root, false);

		vec_each(file, &files)
			if (stem_of(*file).len)
				vec_add(&package->files, *file);
		vec_release(&files);
	}
	package->is_listed = true;
	return package;
}

static struct str take_word(struct str *text)
{
	struct str word;

	while (text->len && !is_word(text->at[0]))
		*text = str_from(*text, 1);
	for (word = str_first(*text, 0); word.len < text->len && is_word(text->at[word.len]);)
		word.len++;
	*text = str_from(*text, word.len);
	return word;
}

/* Notes the types that are declared without indentation. One that two files declare has none. */
static void scan_file(struct package *package, const char *file)
{
	struct buf content = { 0 };

	read_regular(file, SOURCE_MAX_BYTES, &content);
	for (struct str text = buf_view(&content); text.len;) {
		struct str line = str_cut(&text, '\n'), word = { 0 };

		for (line.len *= line.len && (is_word(line.at[0]) || line.at[0] == '@');
		     line.len;) {
			bool declares = str_is(word, "class") || str_is(word, "interface") ||
					str_is(word, "enum") || str_is(word, "record") ||
					str_is(word, "object") || str_is(word, "trait");

			word = take_word(&line);
			if (declares) {
				struct declared *type =
					group_of(&package->types, KEY(intern(word)), file);

				type->file = type->file == file ? file : NULL;
			}
		}
	}
	buf_release(&content);
}

/* Kotlin puts the functions of App.kt in the class AppKt. */
static bool is_named_for(const char *file, struct str name)
{
	return str_equal(stem_of(file), name) ||
	       (str_ends(str_of(file), ".kt") && str_chop(&name, "Kt") &&
		str_equal(stem_of(file), name));
}

/* NULL also if two modules have the class: nothing tells which of them ran. */
static const char *find_file(struct package *package, const char *name)
{
	const struct declared *type;
	const char *found = NULL;
	size_t count = 0;

	vec_each(file, &package->files)
		if (is_named_for(*file, str_of(name)) && !count++)
			found = *file;
	if (count)
		return count == 1 ? found : NULL;
	for (size_t i = 0; !package->is_scanned && i < package->files.len; i++)
		scan_file(package, package->files.at[i]);
	package->is_scanned = true;
	type = group_find(&package->types, KEY(name));
	return type ? type->file : NULL;
}

static const char *guessed_path(const struct source *source)
{
	return intern_printf("%s%s%s.java", source->package, *source->package ? "/" : "",
			     source->name);
}

/* The index of the source of the method's outermost class, or NOT_FOUND. */
static size_t source_of(struct search *search, struct str method)
{
	size_t dot = str_find_last(method, "."), known = search->sources.len;
	struct str type = str_first(method, dot);
	struct buf package = { 0 };
	struct source *source;
	const char *folder, *name;

	if (dot == NOT_FOUND || !dot)
		return NOT_FOUND;
	/* A class may start with a dollar sign, as proxies do. */
	for (size_t i = 1; i < type.len; i++)
		if (type.at[i] == '$' && type.at[i - 1] != '.')
			type.len = i;
	dot = str_find_last(type, ".");
	for (size_t i = 0; dot != NOT_FOUND && i < dot; i++)
		buf_char(&package, type.at[i] == '.' ? '/' : type.at[i]);
	folder = intern_buf(&package);
	name = intern(str_from(type, dot + 1));
	source = group_of(&search->sources, KEY(folder, name), folder, name);
	if (search->sources.len > known && *name)
		source->file = find_file(list_package(search, folder), name);
	return (size_t)(source - search->sources.at);
}

/* Once some sources are found, a package that has none here is a library's. */
static const char *path_of(struct search *search, const struct source *source, bool any_found)
{
	const char *guess = guessed_path(source);

	if (source->file)
		return source->file;
	if (!any_found || file_is_system(guess) || list_package(search, source->package)->files.len)
		return guess;
	return path_join(CLASSPATH_NAME, guess);
}

struct strings jvm_sources_find(const struct strings *methods)
{
	const char *top = text_or(path_real("."), intern_text("."));
	struct search search = { 0 };
	struct strings paths = { 0 }, files = { 0 }; /* by source, and by method */
	VEC(size_t) sources = { 0 };
	bool any_found;

	vec_add(&search.roots, top);
	find_roots(&search, top, MODULE_DEPTH + 1, false);
	vec_each(method, methods)
		vec_add(&sources, source_of(&search, str_of(*method)));
	any_found = vec_any(source, &search.sources, source->file);
	vec_each(source, &search.sources)
		vec_add(&paths, path_of(&search, source, any_found));
	vec_each(index, &sources)
		vec_add(&files, *index < paths.len ? paths.at[*index] : NULL);
	return files;
}

#include "common/binary/filetree.h"

#include <dirent.h>

#include "common/binary/binary.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"

static int by_text(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Links are followed to files but not to folders, where they could form a loop. */
static unsigned char entry_type(const struct dirent *entry, const char *path)
{
	struct stat info;

	if (entry->d_type != DT_UNKNOWN && entry->d_type != DT_LNK)
		return entry->d_type;
	if (lstat(path, &info) == 0 && S_ISDIR(info.st_mode))
		return DT_DIR;
	return path_is_file(path) ? DT_REG : DT_UNKNOWN;
}

static void list_folder(struct filetree *tree, const char *folder, struct strings *files,
			struct strings *folders)
{
	DIR *listing = opendir(folder);
	struct buf path = { 0 };

	for (const struct dirent *entry; listing && (entry = readdir(listing));) {
		unsigned char type;

		if (text_is(entry->d_name, ".") || text_is(entry->d_name, ".."))
			continue;
		path.len = 0;
		buf_printf(&path, "%s%s%s", folder, str_ends(str_of(folder), "/") ? "" : "/",
			   entry->d_name);
		type = entry_type(entry, buf_cstr(&path));
		if (type == DT_REG)
			vec_add(files, arena_copy(&tree->paths, path.at, path.len + 1));
		else if (type == DT_DIR)
			vec_add(folders, arena_copy(&tree->paths, path.at, path.len + 1));
	}
	if (listing)
		closedir(listing);
	buf_release(&path);
}

static void walk_root(struct filetree *tree, const char *root)
{
	struct strings files = { 0 }, folders = { 0 };

	vec_add(&folders, root);
	while (folders.len)
		list_folder(tree, folders.at[--folders.len], &files, &folders);
	vec_sort(&files, by_text);
	vec_each(path, &files)
		vec_add(&tree->files, (struct filetree_file){ *path });
	vec_release(&files);
	vec_release(&folders);
}

/* Puts a file at the head of its key's list, and returns the old head. */
static uint32_t index_prepend(struct filetree_index *index, struct str key, size_t file)
{
	uint32_t at = table_intern(&index->keys, key.at, key.len), old;

	vec_extend(&index->first, at + 1);
	old = index->first.at[at];
	index->first.at[at] = (uint32_t)file + 1;
	return old;
}

static uint32_t index_first(const struct filetree_index *index, struct str key)
{
	uint32_t at = table_find(&index->keys, key.at, key.len);

	return at == NO_INDEX ? 0 : index->first.at[at];
}

void filetree_walk(struct filetree *tree, const struct strings *roots)
{
	if (tree->walked)
		return;
	tree->walked = true;
	vec_each(root, roots)
		walk_root(tree, *root);
	for (size_t i = tree->files.len; i--;)
		tree->files.at[i].next_namesake =
			index_prepend(&tree->by_name, str_of(path_base(tree->files.at[i].path)), i);
}

struct strings filetree_named(struct filetree *tree, const struct strings *roots,
			      const char *base_name)
{
	struct strings paths = { 0 };

	filetree_walk(tree, roots);
	for (uint32_t i = index_first(&tree->by_name, str_of(base_name)); i;
	     i = tree->files.at[i - 1].next_namesake)
		vec_add(&paths, tree->files.at[i - 1].path);
	return paths;
}

struct strings filetree_with_build_id(struct filetree *tree, const struct strings *roots,
				      const char *build_id)
{
	struct strings paths = { 0 };

	filetree_walk(tree, roots);
	for (size_t i = tree->opened ? 0 : tree->files.len; i--;) {
		struct binary *binary = binary_open(tree->files.at[i].path);

		if (binary && binary->build_id)
			tree->files.at[i].next_same_build = index_prepend(
				&tree->by_build_id, build_id_core(binary->build_id), i);
		binary_close(binary);
	}
	tree->opened = true;
	for (uint32_t i = index_first(&tree->by_build_id, build_id_core(build_id)); i;
	     i = tree->files.at[i - 1].next_same_build)
		vec_add(&paths, tree->files.at[i - 1].path);
	return paths;
}

static void index_release(struct filetree_index *index)
{
	table_release(&index->keys);
	vec_release(&index->first);
}

void filetree_release(struct filetree *tree)
{
	vec_release(&tree->files);
	index_release(&tree->by_name);
	index_release(&tree->by_build_id);
	arena_release(&tree->paths);
	*tree = (struct filetree){ 0 };
}

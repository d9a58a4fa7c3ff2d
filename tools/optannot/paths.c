#include "paths.h"

#include "common/io/path.h"

enum { PATH_MAX_BYTES = 4096 };

static void index_add(struct path_index *index, struct str key, const struct source *source)
{
	uint32_t at = table_intern(&index->keys, key.at, key.len);

	vec_extend(index, at + 1);
	vec_add(&index->at[at], source);
}

static struct sources index_find(const struct path_index *index, struct str key)
{
	uint32_t at = table_find(&index->keys, key.at, key.len);

	return at == NO_INDEX ? (struct sources){ 0 } : index->at[at];
}

static struct str without_dots(struct str path)
{
	while (str_skip(&path, "../") || str_skip(&path, "./"))
		continue;
	return path;
}

void candidates_index(struct candidates *found, const struct sampled *sampled)
{
	vec_each(source, &sampled->sources) {
		const char *real = path_real(
			source->file && source->file->found ? source->file->found : source->path);

		index_add(&found->whole, without_dots(str_of(source->path)), source);
		if (real)
			index_add(&found->real, str_of(real), source);
		for (struct str end = str_of(source->path); end.len; str_cut(&end, '/')) {
			index_add(&found->ends, end, source);
			if (!real)
				index_add(&found->ends_not_on_disk, end, source);
		}
	}
}

static void add_from(struct candidates *found, const struct path_index *index, struct str key)
{
	const struct sources sources = index_find(index, key);

	vec_each_ptr(source, &sources)
		vec_add(found, source);
}

/* Adds the sources at a full path. False if no file is there. */
static bool add_exact(struct candidates *found, const char *path)
{
	const char *real = path_real(path);

	add_from(found, &found->whole, str_of(path_normalize(str_of(path))));
	if (real)
		add_from(found, &found->real, str_of(real));
	return real;
}

static void drop_repeats(struct candidates *found)
{
	size_t count = 0;

	vec_rank_ptr(source, found, pointer_key(source));
	vec_each_ptr(source, found)
		if (!count || found->at[count - 1] != source)
			found->at[count++] = source;
	found->len = count;
}

static void add_matches(struct candidates *found, const char *path, const struct strings *folders)
{
	bool leads_elsewhere = false;

	if (path[0] == '/')
		add_exact(found, path);
	else
		vec_each(folder, folders)
			leads_elsewhere |= add_exact(found, path_join(*folder, path));
	if (found->len)
		return;
	/* From where the compiler ran, the path is another file than any that is on disk. */
	if (path[0] != '/')
		add_from(found, leads_elsewhere ? &found->ends_not_on_disk : &found->ends,
			 without_dots(str_of(path)));
	for (struct str end = str_of(path); end.len; str_cut(&end, '/'))
		if (!leads_elsewhere || index_find(&found->ends_not_on_disk, end).len)
			add_from(found, &found->whole, end);
}

/* Asked first, so that the paths of other files are never interned. */
static bool has_known_base(const struct candidates *found, struct str path)
{
	size_t start = path.len;

	while (start && path.at[start - 1] != '/' && path.at[start - 1] != '\\')
		start--;
	return index_find(&found->ends, str_from(path, start)).len;
}

void candidates_find(struct candidates *found, struct str path, const struct strings *folders)
{
	found->question.len = 0;
	buf_str(&found->question, path);
	buf_add(&found->question, folders->at, folders->len * sizeof(*folders->at));
	if (str_equal(buf_view(&found->question), buf_view(&found->last_question)))
		return;
	found->last_question.len = found->len = 0;
	buf_str(&found->last_question, buf_view(&found->question));
	/* A log may put words before the path, such as a time; a path may hold spaces too. */
	for (; path.len && path.len <= PATH_MAX_BYTES && !found->len; str_cut(&path, ' '))
		if (has_known_base(found, path))
			add_matches(found, path_normalize(path), folders);
	drop_repeats(found);
}

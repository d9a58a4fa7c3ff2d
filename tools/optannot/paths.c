#include "paths.h"

#include "common/io/path.h"

enum { PATH_MAX_BYTES = 4096 };

static bool ends_with_path(struct str whole, struct str end)
{
	while (str_skip(&end, "../") || str_skip(&end, "./"))
		continue;
	return whole.len >= end.len && str_equal(str_from(whole, whole.len - end.len), end) &&
	       (whole.len == end.len || whole.at[whole.len - end.len - 1] == '/');
}

static const char *path_on_disk(const struct source *source)
{
	return source->file && source->file->found ? source->file->found : source->path;
}

/* True if, from where the compiler ran, the path leads only to other files than this source. */
static bool leads_elsewhere(const struct source *source, const char *path,
			    const struct strings *folders)
{
	const char *real = folders->len ? path_real(path_on_disk(source)) : NULL;
	bool elsewhere = false;

	vec_each(folder, folders) {
		const char *joined = path_join(*folder, path), *meant = path_real(joined);

		if (meant == real || path_normalize(str_of(joined)) == source->path)
			return false;
		elsewhere |= real && meant;
	}
	return elsewhere;
}

static bool may_mean(const struct source *source, const char *path, const struct strings *folders)
{
	const char *real;

	if (path[0] != '/')
		return (ends_with_path(str_of(source->path), str_of(path)) ||
			ends_with_path(str_of(path), str_of(source->path))) &&
		       !leads_elsewhere(source, path, folders);
	if (ends_with_path(str_of(path), str_of(source->path)))
		return true;
	real = path_real(path);
	return real && real == path_real(path_on_disk(source));
}

static void add_matches(struct candidates *found, const struct sampled *sampled, struct str path,
			const struct strings *folders)
{
	/* The base name comes first, so that the paths of other files are never interned. */
	for (struct str end = str_from(path, str_find_last(path, "/") + 1); end.len;
	     end = str_from(end, 1)) {
		uint32_t index = table_find(&sampled->by_base_name.keys, end.at, end.len);

		if (index != NO_INDEX)
			vec_each_ptr(source, &sampled->by_base_name.at[index])
				if (may_mean(source, path_normalize(path), folders))
					vec_add(found, source);
	}
}

void candidates_find(struct candidates *found, const struct sampled *sampled, struct str path,
		     const struct strings *folders)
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
		add_matches(found, sampled, path, folders);
}

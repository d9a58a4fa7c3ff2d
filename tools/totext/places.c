#include "places.h"

#include <inttypes.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/cost/facts.h"
#include "common/cost/own.h"
#include "common/io/path.h"
#include "common/io/url.h"

static const char *found_path(const struct profile *profile, const char *file)
{
	const struct file *row = profile_file(profile, file);

	return row && row->found ? row->found : file;
}

/* The rest of a path below a folder, or NULL. Either may be NULL. */
static const char *below(const char *path, const char *folder)
{
	if (!path || !folder || !path_is_under(path, folder) || text_is(path, folder))
		return NULL;
	path += strlen(folder);
	return path + strspn(path, "/");
}

const char *place_path(const struct profile *profile, const char *file)
{
	const char *found = found_path(profile, file);

	return text_or(below(path_real(found), path_real(".")), found);
}

/* The nearest folder, from this real path upward, that has a .git; NULL if none has. */
static const char *repository_of(const char *path)
{
	for (; path; path = text_is(path, "/") ? NULL : path_folder(path))
		if (access(path_join(path, ".git"), F_OK) == 0)
			return path;
	return NULL;
}

/* The current folder's, if any own file is in it; otherwise the one whose lines cost the most. */
static const char *choose_repository(const struct profile *profile)
{
	const char *here = repository_of(path_real(".")), *best = NULL;
	uint64_t most = 0;

	vec_each_ptr(row, &profile->byfile) {
		const char *repository;

		if (!row->file || !file_is_own(profile, row->file))
			continue;
		repository = repository_of(path_real(found_path(profile, row->file)));
		if (here && repository == here)
			return here;
		if (repository && row->cost.total.count > most) {
			best = repository;
			most = row->cost.total.count;
		}
	}
	/* A diff has no byfile rows. */
	vec_each_ptr(delta, &profile->diffown) {
		const char *repository = delta->file ? repository_of(path_real(delta->file)) : NULL;

		if (here && repository == here)
			return here;
		best = text_or(best, repository);
	}
	return best;
}

struct links links_open(const struct profile *profile, const char *prefix)
{
	struct links links = { profile, prefix, prefix ? choose_repository(profile) : NULL };

	vec_each_ptr(delta, &profile->diffown)
		table_add(&links.changed_files, KEY(delta->file));
	return links;
}

/* Without a repository, a --source-dir or else the current folder is taken for its root. */
static const char *path_from_root(const struct links *links, const char *file)
{
	const struct file *row = profile_file(links->profile, file);
	const char *real = path_real(found_path(links->profile, file));

	/* A submodule's files are not served below its parent's address. */
	if (links->repository)
		return repository_of(real) == links->repository ? below(real, links->repository)
								: NULL;
	return row && row->relative ? row->relative : below(real, path_real("."));
}

static bool is_own(const struct links *links, const char *file)
{
	return file_is_own(links->profile, file) ||
	       table_find(&links->changed_files, KEY(file)) != NO_INDEX;
}

const char *links_url(struct links *links, const char *file, uint64_t line)
{
	struct buf url = { 0 };
	const char *path;

	if (!links->prefix || !file || !is_own(links, file))
		return NULL;
	path = path_from_root(links, file);
	if (!path) {
		if (!links->has_warned)
			msg_warn("%s gets no link: it was not found in %s; if it belongs there, "
				 "give "
				 "srcannot the checkout with --source-dir",
				 file, text_or(links->repository, "a repository"));
		links->has_warned = true;
		return NULL;
	}
	buf_text(&url, links->prefix);
	if (!str_ends_in_any(buf_view(&url), "/="))
		buf_char(&url, '/');
	buf_percent_encoded(&url, path, "!\"#$%&'()*+,:;<=>?@[\\]^`{|}");
	if (line && line != NONE)
		buf_printf(&url, "#L%" PRIu64, line);
	return intern_buf(&url);
}

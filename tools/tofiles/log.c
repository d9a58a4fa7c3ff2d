/* binary_cache.txt and run.log: what tofiles used, and what it missed. Declared in files.h. */
#include "common/base/group.h"
#include "common/binary/filetree.h"
#include "common/io/path.h"
#include "files.h"

void render_binaries(const struct files *files, struct buf *to)
{
	struct strings paths = { 0 };
	struct filetree tree = { 0 };

	filetree_walk(&tree, &files->sym_dirs);
	vec_each(file, &tree.files)
		vec_add(&paths, file->path);
	vec_each_ptr(dso, &files->profile.dsos)
		if (!files->sym_dirs.len && dso->bin && dso->bin->binary)
			vec_add(&paths, dso->bin->binary);
	vec_rank(path, &paths, path_base(*path), *path);
	vec_each(path, &paths) {
		buf_printable(to, str_of(path_base(*path)));
		buf_char(to, ' ');
		put_line(to, *path);
	}
}

/* The warnings begin as the script's do, for those who search its log. */
void render_log(const struct files *files, struct buf *to)
{
	const struct profile *profile = &files->profile;

	put_line(to, LOG_MARK "hotlines " HOTLINES_VERSION);
	vec_each_ptr(dso, &profile->dsos) {
		enum reason reason = dso->bin ? dso->bin->reason : REASON_NONE;

		if (reason == REASON_NO_BINARY || reason == REASON_OTHER_BUILD)
			put_line(to, intern_printf("WARNING: %s for %s",
						   reason == REASON_NO_BINARY ? "Binary not found"
									      : "Build ID mismatch",
						   dso->path));
		else if (dso->bin && dso->bin->binary)
			put_line(to,
				 intern_printf(LOG_MARK "%s is %s", dso->path, dso->bin->binary));
	}
	vec_each_ptr(file, &profile->files)
		if (!file->found)
			put_line(to,
				 intern_printf("WARNING: Can't find source file: %s", file->file));
	put_notes(files, "WARNING: ", to);
	vec_each_ptr(total, &profile->totals) {
		put_line(to, intern_printf(LOG_MARK "%s", reached(files, total)));
		put_gaps(files, total, "WARNING: ", to);
	}
	put_line(to, LOG_MARK "Annotate completed successfully");
}

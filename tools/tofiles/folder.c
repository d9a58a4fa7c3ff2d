/* Puts the outputs in place, and never harms a file that it did not write. Declared in files.h. */
#include <unistd.h>

#include "common/binary/filetree.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"
#include "common/io/replacement.h"
#include "files.h"

/* True for a plain file, not a link, that starts with the mark. */
static bool starts_with(const char *path, const char *mark)
{
	struct stat info;
	char head[32];
	ssize_t got = 0;
	int fd = lstat(path, &info) == 0 && S_ISREG(info.st_mode) ? open_regular(path, &info) : -1;

	if (fd >= 0) {
		got = read(fd, head, sizeof(head));
		close(fd);
	}
	return fd >= 0 && str_starts((struct str){ head, (size_t)MAX(got, 0) }, mark);
}

static bool holds_earlier_output(const struct files *files)
{
	return starts_with(path_join(files->folder, "summary"), SUMMARY_MARK);
}

static bool is_earlier_output(const struct files *files, enum output_kind kind, const char *path)
{
	static const char *const marks[] = { SUMMARY_MARK, "", LOG_MARK, SOURCE_MARK,
					     ASSEMBLY_MARK };

	if ((kind == OUTPUT_BINARIES || kind == OUTPUT_LOG) && !holds_earlier_output(files))
		return false;
	return starts_with(path, marks[kind]) &&
	       (kind != OUTPUT_ASSEMBLY || str_ends(str_of(path), ".asm"));
}

static int check_apart(const char *folder, const char *input, const char *what)
{
	const char *real_folder = path_real(folder), *real_input = input ? path_real(input) : NULL;

	if (real_folder && real_input && path_is_under(real_input, real_folder))
		return msg_error("%s: this output folder overlaps the %s %s; choose another folder",
				 folder, what, input);
	return 0;
}

static int check_inputs(const struct files *files, const char *folder)
{
	int rc = 0;

	vec_each(root, &files->source_dirs)
		rc = rc ? rc : check_apart(folder, *root, "source root");
	vec_each(root, &files->sym_dirs)
		rc = rc ? rc : check_apart(folder, *root, "symbol root");
	vec_each_ptr(file, &files->profile.files)
		rc = rc ? rc : check_apart(folder, file->found, "source file");
	vec_each_ptr(bin, &files->profile.bins)
		rc = rc ? rc : check_apart(folder, bin->binary, "binary");
	return rc;
}

/* A link on the way could lead out of the folder. */
static int check_place(const struct files *files, const struct output *output)
{
	const char *path = path_join(output->folder, output->name);
	struct stat info;

	for (const char *slash = output->name; (slash = strchr(slash, '/')); slash++) {
		const char *part = path_join(
			output->folder,
			intern((struct str){ output->name, (size_t)(slash - output->name) }));

		if (lstat(part, &info) == 0 && !S_ISDIR(info.st_mode))
			return msg_error("%s: is in the way, and no folder; move it, or choose "
					 "another output folder",
					 part);
	}
	if (lstat(path, &info) == 0 && !is_earlier_output(files, output->kind, path))
		return msg_error("%s: is in the way, and is no earlier output; move it, or "
				 "choose another output folder",
				 path);
	return 0;
}

static void remove_earlier(const struct files *files, const char *folder, enum output_kind kind)
{
	struct filetree tree = { 0 };

	filetree_walk(&tree, &(struct strings){ &folder, 1 });
	vec_each(file, &tree.files) {
		const char *parent = path_folder(file->path);

		if (!is_earlier_output(files, kind, file->path) || unlink(file->path) < 0)
			continue;
		while (strlen(parent) > strlen(folder) && rmdir(parent) == 0)
			parent = path_folder(parent);
	}
}

static void make_parents(const char *path)
{
	for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));)
		mkdir(intern((struct str){ path, (size_t)(slash - path) }), 0777);
}

static int render(const struct files *files, const struct output *output, struct out *out)
{
	if (output->kind == OUTPUT_SOURCE)
		return render_source(files, output, out);
	if (output->kind == OUTPUT_SUMMARY)
		render_summary(files, &out->buf);
	else if (output->kind == OUTPUT_BINARIES)
		render_binaries(files, &out->buf);
	else if (output->kind == OUTPUT_LOG)
		render_log(files, &out->buf);
	else
		render_assembly(files, output, &out->buf);
	return 0;
}

static int write_output(const struct files *files, const struct output *output)
{
	const char *path = path_join(output->folder, output->name);
	struct out out = { .name = path };
	struct replacement file;
	int rc;

	make_parents(path);
	if (replacement_open(&file, path) < 0)
		return -1;
	out.fd = dup(file.fd); /* out_finish closes it, to hear of a write that failed late */
	rc = render(files, output, &out);
	rc = out_finish(&out) < 0 || rc < 0 ? -1 : replacement_keep(&file, 0666, NULL);
	close(file.fd);
	return rc;
}

int files_write(const struct files *files)
{
	const char *log = path_join(files->folder, "run.log");
	bool has_assembly = files->profile.insns.len;

	if (check_inputs(files, files->folder) < 0 ||
	    (has_assembly && check_inputs(files, files->asm_folder) < 0))
		return -1;
	vec_each(output, &files->outputs)
		if (check_place(files, output) < 0)
			return -1;
	if (holds_earlier_output(files))
		remove_earlier(files, files->folder, OUTPUT_SOURCE);
	if (is_earlier_output(files, OUTPUT_LOG, log))
		unlink(log);
	if (has_assembly)
		remove_earlier(files, files->asm_folder, OUTPUT_ASSEMBLY);
	vec_each(output, &files->outputs)
		if (write_output(files, output) < 0)
			return -1;
	return 0;
}

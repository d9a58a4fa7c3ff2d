#include "kernel.h"

#include <unistd.h>

#include "common/binary/elfsyms.h"
#include "common/cost/facts.h"
#include "common/io/regular_file.h"

static void serve_helpers(void *crew, int fd)
{
	crew_serve_until_readable(crew, fd);
}

static const char *recorded_kernel_id(const struct batch *batch)
{
	const char *id = NULL;

	vec_each_ptr(dso, &batch->profile.dsos) {
		if (dso->addresses != ADDRESS_KERNEL)
			continue;
		if (id && !build_id_equal(id, dso->build_id))
			return NULL; /* merged recordings of several kernels */
		id = dso->build_id;
	}
	return id;
}

/* A list from another kernel would give confident, wrong names. */
static bool is_running(const struct batch *batch, const struct dso *dso)
{
	if (dso->addresses == ADDRESS_KERNEL)
		return build_id_equal(dso->build_id, kernel_build_id(NULL));
	if (dso->addresses != ADDRESS_MODULE)
		return false;
	return dso->build_id ? build_id_equal(dso->build_id, kernel_build_id(dso->path))
			     : build_id_equal(recorded_kernel_id(batch), kernel_build_id(NULL));
}

static void read_list(struct batch *batch, struct kallsyms *list, const char *path)
{
	struct stat info;
	int fd = path ? open_regular(path, &info) : -1;
	struct input in = input_borrow(fd, path);

	in.before_read = serve_helpers;
	in.context = &batch->crew;
	if (fd >= 0) {
		kallsyms_read(list, &in);
		close(fd);
	}
	input_close(&in);
}

/* perf record keeps a copy of the list under the kernel's build id, and it reads faster. */
static const struct kallsyms *list_for(struct batch *batch, struct job *job)
{
	const struct dso *dso = job->image.dso;

	if (batch->kallsyms_path)
		return &batch->kallsyms;
	if (dso->addresses == ADDRESS_KERNEL)
		read_list(batch, &job->kallsyms, finder_cached(dso->build_id, "/kallsyms"));
	if (job->kallsyms.entries.len || !is_running(batch, dso))
		return &job->kallsyms;
	if (!batch->read_running_kernel)
		read_list(batch, &batch->kallsyms, "/proc/kallsyms");
	batch->read_running_kernel = true;
	return &batch->kallsyms;
}

/* The same words serve the kernel and its modules, so that the report joins their gaps. */
static const char *why_nameless(const struct batch *batch, const struct dso *dso)
{
	const char *release = profile_meta(&batch->profile, "kernel");

	if (batch->kallsyms_path)
		return intern_printf("%s has no names for it; give --kallsyms a copy of the "
				     "recorded machine's /proc/kallsyms, made as root",
				     batch->kallsyms_path);
	if (is_running(batch, dso))
		return "/proc/kallsyms hides the kernel's addresses from you; for names, report as "
		       "root, or give --kallsyms a copy that root made";
	return intern_printf(
		"%s%s%s, so this machine's names are not used; give --kallsyms a copy of the "
		"recorded machine's /proc/kallsyms, made as root, or for lines too, the folder of "
		"its vmlinux with --sym-dir",
		dso->build_id || recorded_kernel_id(batch)
			? "it was recorded under another kernel"
			: "the recording has no build id for its kernel",
		release ? ", " : "", text_or(release, ""));
}

void kernel_name(struct batch *batch, struct job *job)
{
	struct image *image = &job->image;

	if (!dso_is_kernel(image->dso) || image->dso->addresses == ADDRESS_NAMED ||
	    image->recorded.symbols.len ||
	    (image->dso->addresses == ADDRESS_KERNEL && image->anchor != NONE))
		return;
	kallsyms_symbols(list_for(batch, job), image->dso, &image->recorded);
	symtab_finish(&image->recorded);
	if (image->recorded.symbols.len || job->bin.reason != REASON_NO_BINARY ||
	    job->keeps_old_bin)
		return;
	job->bin.advice = intern_text(why_nameless(batch, image->dso));
	row_write(&batch->out, ROW_BIN, &job->bin);
}

void kernel_align(struct job *job)
{
	const struct binary *file = job->image.files.debug;
	uint64_t last = NONE, value;
	size_t tried = 0;

	if (!kernel_needs_aligning(job->image.dso) || !file)
		return;
	/* The kernel was placed at random. Static functions share names, so two must agree. */
	vec_each(symbol, &job->image.recorded.symbols) {
		if (++tried > 16 || !elfsyms_value(file, symbol->name, &value))
			continue;
		if (value - symbol->start == last || job->image.recorded.symbols.len == 1) {
			job->image.anchor = value - symbol->start;
			return;
		}
		last = value - symbol->start;
	}
}

#include "kernel.h"

#include <unistd.h>

#include "common/binary/elfsyms.h"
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

void kernel_name(struct batch *batch, struct job *job)
{
	struct image *image = &job->image;

	if (!dso_is_kernel(image->dso) || image->dso->addresses == ADDRESS_NAMED ||
	    image->recorded.symbols.len ||
	    (image->dso->addresses == ADDRESS_KERNEL && image->anchor != NONE))
		return;
	kallsyms_symbols(list_for(batch, job), image->dso, &image->recorded);
	symtab_finish(&image->recorded);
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

#include "jit.h"

#include <inttypes.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/io/path.h"
#include "common/io/regular_file.h"

static const char *map_name(uint64_t pid)
{
	return intern_printf("perf-%" PRIu64 ".map", pid);
}

/* A map given by option serves the process in its name or, if it names none, every process. */
static const char *given_map(const struct recording *recording, const char *name)
{
	const char *unnamed = NULL;

	vec_each(path, &recording->options->perf_maps) {
		struct str base = str_of(path_base(*path));
		uint64_t pid;

		if (str_is(base, name))
			return *path;
		if (!str_skip(&base, "perf-") || !str_take_dec(&base, &pid) ||
		    !str_is(base, ".map"))
			unnamed = *path;
	}
	return unnamed;
}

static const char *find_map(const struct recording *recording, uint64_t pid)
{
	const char *name = map_name(pid), *symfs = recording->options->finder.symfs;
	const char *path = given_map(recording, name);
	struct utsname machine;

	if (path)
		return path;
	if (recording->path && path_is_file(path = path_join(path_folder(recording->path), name)))
		return path;
	if (symfs && path_is_file(path = intern_printf("%s/tmp/%s", symfs, name)))
		return path;
	/* Under another kernel the same pid is another process. */
	if (recording->release && uname(&machine) == 0 &&
	    !text_is(recording->release, machine.release))
		return NULL;
	return path_join("/tmp", name);
}

/* stacksample keeps the map of a process in a container. One that the user gives comes first. */
static struct str carried_map(const struct recording *recording, uint64_t pid)
{
	const struct file_info *file = recording_find_file(recording, map_name(pid));

	return file && !given_map(recording, map_name(pid)) ? file->text : str_of("");
}

bool jit_has_map(const struct recording *recording, uint64_t pid)
{
	return carried_map(recording, pid).len || path_is_file(find_map(recording, pid));
}

/* Memory is reused, so later lines outrank earlier ones. */
static void add_line(struct symtab *symtab, struct arena *names, struct str line, uint32_t rank)
{
	uint64_t start, size;

	if (str_take_hex(&line, &start) && str_skip(&line, " ") && str_take_hex(&line, &size) &&
	    size && (line = str_trim(line)).len)
		symtab_add(symtab, start, size,
			   memcpy(arena_alloc(names, line.len + 1), line.at, line.len), rank);
}

static void add_file(const char *path, struct symtab *symtab, struct arena *names)
{
	struct stat info;
	int fd = path ? open_regular(path, &info) : -1;
	struct input in = input_borrow(fd, path);
	struct str line;

	for (uint32_t rank = 0; fd >= 0 && input_line(&in, &line) > 0; rank++)
		add_line(symtab, names, line, rank);
	input_close(&in);
	if (fd >= 0)
		close(fd);
}

void jit_symbols(const struct recording *recording, uint64_t pid, struct symtab *symtab,
		 struct arena *names)
{
	struct str text = carried_map(recording, pid);

	if (!text.len)
		add_file(find_map(recording, pid), symtab, names);
	for (uint32_t rank = 0; text.len; rank++)
		add_line(symtab, names, str_cut(&text, '\n'), rank);
}

void jit_warn_of_unused_maps(struct recording *recording)
{
	const struct module *unserved = NULL;
	struct table used = { 0 };

	vec_each_ptr(module, &recording->written) {
		const char *map;

		if (module->dso.addresses != ADDRESS_JIT ||
		    (module->info && module->info->symbols.symbols.len))
			continue;
		if ((map = given_map(recording, map_name(module->pid))))
			table_add(&used, map, strlen(map));
		else if (!unserved || module->samples > unserved->samples)
			unserved = module;
	}
	/* When every process has its map, the others may be for the other recordings of a report.
	 */
	if (!unserved && table_count(&used))
		return;
	vec_each(map, &recording->options->perf_maps) {
		if (table_find(&used, *map, strlen(*map)) != NO_INDEX)
			continue;
		if (unserved)
			recording_warn(recording,
				       "--perf-map %s is not used, since the JIT code is in "
				       "process %" PRIu64 "; if it is that process's map, as a "
				       "container numbers it, rename it to %s",
				       *map, unserved->pid, map_name(unserved->pid));
		else
			recording_warn(recording,
				       "--perf-map %s is not used, since no JIT code here needs "
				       "names; leave it out",
				       *map);
	}
}

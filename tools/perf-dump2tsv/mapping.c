/* From a mapping's name to its module and the meaning of its addresses. Declared in machine.h. */
#include <inttypes.h>

#include "builds.h"
#include "common/io/path.h"
#include "jit.h"
#include "machine.h"

static void map_kernel(struct machine *machine, const struct mmap_event *event, struct map map)
{
	struct recording *recording = machine->recording;
	struct str name = text_bytes(event->path);
	struct str anchor = str_from(name, MIN(str_find(name, "]"), name.len) + 1);
	struct dso dso = { .path = intern_text(KERNEL_PATH),
			   .build_id = event->build_id,
			   .addresses = ADDRESS_VADDR };

	/* Counting from a symbol undoes the random placement of the kernel. */
	if (anchor.len && event->pgoff) {
		dso.addresses = ADDRESS_KERNEL;
		dso.anchor = intern(anchor);
		map.bias = -event->pgoff;
	}
	if (recording->recorder == RECORDER_HIPERF || !event->len)
		map = (struct map){ 0, UINT64_MAX, map.bias };
	map.module = recording_module(recording, dso, 0);
	machine->kernel = map;
	machine->kernel_generation++;
}

/* "[snd_hda]" for "/lib/modules/.../snd-hda.ko.xz", as perf names it. */
static const char *module_name(const char *path)
{
	struct str base = str_of(path_base(path));
	struct buf name = { 0 };

	if (!str_has(base, ".ko"))
		return path;
	buf_printf(&name, "[%s]", intern(str_first(base, str_find(base, ".ko"))));
	vec_each(c, &name)
		if (*c == '-')
			*c = '_';
	return intern_buf(&name);
}

/* HiPerf maps a module under its bare name, but lists it by path. */
static const char *listed_module_path(const struct recording *recording, const char *name)
{
	const char *file = intern_printf("%s.ko", name);

	vec_each(path, &recording->file_paths.keys)
		if (text_is(path_base(*path), file))
			return intern_text(*path);
	return NULL;
}

static void place_kernel_module(struct recording *recording, const struct mmap_event *event,
				struct map *map)
{
	struct dso dso = { .path = module_name(event->path),
			   .build_id = event->build_id,
			   .addresses = ADDRESS_MODULE };
	const struct file_info *info;

	dso.file =
		dso.path != event->path ? event->path : listed_module_path(recording, event->path);
	info = recording_find_file(recording, text_or(dso.file, dso.path));
	map->bias = -event->start;
	map->module = recording_module(recording, dso, 0);
	map->module->symbol_shift = info && info->placed && info->exec_offset != NONE
					    ? info->exec_offset - info->exec_vaddr
					    : -event->start;
}

static bool is_anonymous(struct str path)
{
	return !path.len || str_is(path, "//anon") || str_starts(path, "/dev/zero") ||
	       str_starts(path, "/anon_hugepage") || str_starts(path, "/SYSV") ||
	       str_is(path, "[heap]") || str_starts(path, "[stack");
}

static void place_anonymous(struct recording *recording, const struct mmap_event *event,
			    struct map *map)
{
	struct dso dso = { .path = intern_printf("[JIT] tid %" PRIu64, event->pid),
			   .addresses = ADDRESS_JIT };

	map->module = event->executable ? recording_module(recording, dso, event->pid)
					: recording_unknown(recording);
}

/* Where the recording tells how the file was laid out, its own addresses need no binary. */
static void place_file(struct recording *recording, const struct mmap_event *event, struct map *map)
{
	const struct file_info *info = recording_find_file(recording, event->path);
	struct dso dso = { .path = event->path, .build_id = event->build_id };
	uint64_t pid = 0;

	map->bias = event->pgoff - event->start;
	if (event->absolute || (info && info->absolute)) {
		dso.addresses = ADDRESS_JIT;
		map->bias = 0;
		pid = event->pid;
	} else if (info && info->placed) {
		dso.addresses = ADDRESS_VADDR;
		map->bias += info->exec_vaddr -
			     (info->exec_offset == NONE ? event->pgoff : info->exec_offset);
	} else if (text_is(event->path, OWN_VDSO)) {
		map->bias = -event->start;        /* old kernels put an address in its pgoff */
		pid = event->start <= UINT32_MAX; /* a 32-bit process has another vdso */
	}
	map->module = dso.addresses == ADDRESS_OFFSET && event->executable
			      ? builds_module(recording, event, dso, pid)
			      : recording_module(recording, dso, pid);
}

static enum map_role role_of(const struct machine *machine, const struct mmap_event *event,
			     const struct module *module)
{
	const struct space *space = machine_space(machine, event->pid);

	if (!event->executable || event->path[0] != '/' || module->dso.addresses == ADDRESS_JIT)
		return ROLE_NONE;
	return !space || !space->program || space->program == module->dso.path ? ROLE_PROGRAM
									       : ROLE_LIBRARY;
}

/* The kernel names a mapping by the file that links lead to, and a process by the link. */
static void note_program_name(struct module *module, const char *process)
{
	const char *own = intern_text(path_base(module->dso.path));

	if (!process || module->started_as == process || module->started_as == own)
		return;
	module->started_as = module->started_as ? own : process;
}

/*
 * The part of a file's code that an anonymous map is a copy of, as for huge pages; or a map with
 * no module. Nothing records an unmap, so over a library it could also be JIT code. A program is
 * never unloaded.
 */
static struct map moved_code(struct machine *machine, const struct mmap_event *event,
			     struct map anonymous)
{
	const struct space *space = machine_space(machine, event->pid);
	const struct map *below = machine_find(machine, space, MODE_USER, anonymous.start);
	struct map code;

	if (!space_runs_file(space, below))
		below = machine_find(machine, space, MODE_USER, anonymous.last);
	if (!space_runs_file(space, below))
		return (struct map){ 0 };
	code = *below;
	code.start = MAX(code.start, anonymous.start);
	code.last = MIN(code.last, anonymous.last);
	if (code.role == ROLE_PROGRAM)
		return code;
	if (code.start != anonymous.start || code.last != anonymous.last ||
	    jit_has_map(machine->recording, event->pid))
		return (struct map){ 0 };
	if (!code.module->moved) {
		struct dso dso = code.module->dso;

		dso.key = (struct key){ 0 };
		code.module = recording_module(machine->recording, dso, (uintptr_t)code.module);
		code.module->moved = true;
	}
	return code;
}

static void map_anonymous(struct machine *machine, const struct mmap_event *event, struct map map)
{
	struct map code = moved_code(machine, event, map);

	place_anonymous(machine->recording, event, &map);
	machine_map(machine, event->pid, event->mode, map);
	if (code.module)
		machine_map(machine, event->pid, event->mode, code);
}

void machine_mmap(struct machine *machine, const struct mmap_event *event)
{
	struct map map = { event->start,
			   event->start + MIN(event->len - 1, UINT64_MAX - event->start) };
	struct str path = text_bytes(event->path);

	if (event->mode == MODE_KERNEL && str_starts(path, "[kernel")) {
		map_kernel(machine, event, map);
		return;
	}
	if (!event->len)
		return;
	if (event->mode == MODE_KERNEL) {
		place_kernel_module(machine->recording, event, &map);
	} else if (is_anonymous(path)) {
		map_anonymous(machine, event, map);
		return;
	} else {
		place_file(machine->recording, event, &map);
		map.role = role_of(machine, event, map.module);
		if (map.role == ROLE_PROGRAM)
			note_program_name(map.module, machine_thread_name(machine, event->pid));
	}
	machine_map(machine, event->pid, event->mode, map);
}

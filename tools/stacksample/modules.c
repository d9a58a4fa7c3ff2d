#include "modules.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/binary/kallsyms.h"
#include "common/binary/kept.h"

/* More than any kernel's code. Its true end is at the far end of a list that is slow to read. */
enum { KERNEL_BYTES = 128 << 20, MODULE_FIELDS_BEFORE_ADDRESS = 3 };

static uintptr_t page_bytes;

static void put_zeros(int signal_number, siginfo_t *info, void *unused)
{
	char *page = (char *)info->si_addr - (uintptr_t)info->si_addr % page_bytes;

	(void)unused;
	if (mmap(page, page_bytes, PROT_READ, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) ==
	    MAP_FAILED)
		signal(signal_number, SIG_DFL);
}

void modules_survive_truncation(void)
{
	page_bytes = (uintptr_t)sysconf(_SC_PAGESIZE);
	sigaction(SIGBUS, &(struct sigaction){ .sa_sigaction = put_zeros, .sa_flags = SA_SIGINFO },
		  NULL);
}

static struct module *open_module(const struct mapped *mapped, const struct held_file *file)
{
	struct module *module = allocate(1, sizeof(*module));

	module->mapped = *mapped;
	module->binary = binary_open_held(file->path, file->fd);
	/* Without a binary it is like a JIT's code: only frame pointers lead through it. */
	module->dso = (struct dso){ .path = mapped->path,
				    .build_id = module->binary ? module->binary->build_id : NULL,
				    .addresses = module->binary ? ADDRESS_OFFSET : ADDRESS_JIT };
	unwind_files_open(&module->files, &module->dso, (struct found){ module->binary });
	return module;
}

struct module *modules_find(struct modules *modules, const struct mapped *mapped)
{
	/* A 32-bit process has another vdso. */
	bool is_own_vdso = text_is(mapped->path, OWN_VDSO) && mapped->start > UINT32_MAX;
	const struct held_file file =
		is_own_vdso ? (struct held_file){ -1, OWN_VDSO } : mapped_hold(mapped);
	const uint64_t key[] = { pointer_key(mapped->path),
				 file.path != NULL,
				 file.info.st_dev,
				 file.info.st_ino,
				 (uint64_t)file.info.st_mtim.tv_sec,
				 (uint64_t)file.info.st_mtim.tv_nsec };
	uint32_t index = table_intern(&modules->keys, key, sizeof(key));

	if (index == modules->all.len)
		vec_add(&modules->all, open_module(mapped, &file));
	mapped_let_go(file);
	return modules->all.at[index];
}

struct unwind_files *modules_unwind_files(void *unused, struct module *module)
{
	(void)unused;
	module->has_frames = true;
	return &module->files;
}

/* The line is "ADDRESS TYPE NAME". False once the start of the kernel's code has been seen. */
static bool write_kernel_map(struct datafile *file, struct str line)
{
	struct mapped mapped = { UINT32_MAX };

	if (!str_take_hex(&line, &mapped.start) ||
	    (!str_is(str_from(line, 3), "_text\n") && !str_is(str_from(line, 3), "_stext\n")))
		return true;
	line = str_from(line, 3);
	mapped.end = mapped.start + KERNEL_BYTES;
	mapped.offset = mapped.start;
	mapped.path = intern_printf("[kernel.kallsyms]%s", intern(str_cut(&line, '\n')));
	if (mapped.start)
		datafile_map(file, 0, &mapped, kernel_build_id(NULL));
	return false;
}

/* The line is "NAME SIZE USERS NEEDED_BY STATE ADDRESS". */
static bool write_module_map(struct datafile *file, struct str line)
{
	struct mapped mapped = { UINT32_MAX,
				 .path = intern_printf("[%s]", intern(str_cut(&line, ' '))) };
	uint64_t size = 0;

	str_to_dec(str_cut(&line, ' '), &size);
	for (size_t i = 0; i < MODULE_FIELDS_BEFORE_ADDRESS; i++)
		str_cut(&line, ' ');
	if (str_take_hex(&line, &mapped.start) && mapped.start) {
		mapped.end = mapped.start + size;
		datafile_map(file, 0, &mapped, kernel_build_id(mapped.path));
	}
	return true;
}

static void for_lines(const char *path, bool (*take)(struct datafile *file, struct str line),
		      struct datafile *file)
{
	FILE *list = fopen(path, "re");
	char *line = NULL;
	size_t room = 0;

	while (list && getline(&line, &room, list) > 0 && take(file, str_of(line)))
		continue;
	free(line);
	if (list)
		fclose(list);
}

void modules_write_kernel(struct datafile *file)
{
	for_lines("/proc/kallsyms", write_kernel_map, file);
	for_lines("/proc/modules", write_module_map, file);
}

/* A file that was overwritten in place has changed under our mapping of it too. */
static bool is_overwritten(const struct module *module)
{
	const struct stat *then = &module->binary->info;
	struct stat now;

	return mapped_is_in_place(&module->mapped, then) &&
	       stat(mapped_plain_path(&module->mapped), &now) == 0 &&
	       (now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
		now.st_mtim.tv_nsec != then->st_mtim.tv_nsec);
}

void modules_keep(const struct modules *modules)
{
	vec_each_ptr(module, &modules->all) {
		if (!module->has_frames || !module->binary || !module->mapped.inode ||
		    is_overwritten(module))
			continue;
		if (module->binary->build_id)
			kept_store_build(module->binary);
		else
			kept_store_replaced(&module->mapped, module->binary);
	}
}

void modules_release(struct modules *modules)
{
	vec_each_ptr(module, &modules->all) {
		unwind_files_release(&module->files);
		binary_close(module->binary);
		dispose(module);
	}
}

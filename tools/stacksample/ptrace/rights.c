#include "rights.h"

#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "common/binary/binary.h"
#include "common/io/path.h"
#include "registers.h"
#include "tools/stacksample/stacks.h"

/* Root's tracing takes nothing away. */
static bool has_rights_of_its_own(const char *path)
{
	struct stat info;

	return geteuid() != 0 && stat(path, &info) == 0 &&
	       (((info.st_mode & S_ISUID) && info.st_uid != geteuid()) ||
		((info.st_mode & S_ISGID) && (info.st_mode & S_IXGRP) &&
		 info.st_gid != getegid()) ||
		getxattr(path, "security.capability", NULL, 0) > 0);
}

static bool looks_for_leaks(void)
{
	return !strstr(text_or(getenv("ASAN_OPTIONS"), ""), "detect_leaks=0") &&
	       !strstr(text_or(getenv("LSAN_OPTIONS"), ""), "detect_leaks=0");
}

/* A thread can have one tracer only. This goes by the names that the program links to. */
static const char *use_of_ptrace(const char *path)
{
	struct binary *binary = binary_open(path);
	GElf_Shdr header;
	Elf_Scn *section = binary ? binary_section(binary, ".dynstr", &header) : NULL;
	const Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
	struct str names =
		data && data->d_buf ? (struct str){ data->d_buf, data->d_size } : str_of("");
	const char *use = NULL;

	if (looks_for_leaks() && (str_has(names, "__asan_init") || str_has(names, "__lsan_init")))
		use = "needs ptrace for LeakSanitizer (unless ASAN_OPTIONS has detect_leaks=0)";
	else if (memmem(names.at, names.len, "\0ptrace", sizeof("\0ptrace")) &&
		 !str_has(names, "san_"))
		use = "needs ptrace itself";
	binary_close(binary);
	return use;
}

struct objection rights_objection(const char *path)
{
	if (has_rights_of_its_own(path))
		return (struct objection){
			"is setuid or has capabilities, which ptrace would take away", true
		};
	return (struct objection){ use_of_ptrace(path) };
}

/* The new stack starts with the number of arguments, then those and a null, then the environment.
 */
void rights_restore(uint32_t pid)
{
	const char *path = path_real(intern_printf("/proc/%u/exe", pid));
	size_t words = path ? strlen(path) / sizeof(uint64_t) + 1 : 0;
	struct registers registers;
	uint64_t count, below;

	if (!path || !registers_get(pid, &registers) ||
	    read_memory(pid, registers.sp, &count, sizeof(count)) < sizeof(count))
		return;
	below = registers.sp - words * sizeof(uint64_t);
	for (size_t i = 0; i < words; i++) {
		struct str piece =
			str_first(str_from(str_of(path), i * sizeof(uint64_t)), sizeof(uint64_t));
		uint64_t word = 0;

		memcpy(&word, piece.at, piece.len);
		if (ptrace(PTRACE_POKEDATA, pid, below + i * sizeof(word), word) < 0)
			return;
	}
	registers_start_with(
		pid, &registers,
		(struct system_call){ SYS_execve,
				      { below, registers.sp + sizeof(count),
					registers.sp + (count + 2) * sizeof(count) } });
}

/* Which objdump to run, and how to ask it. Declared in listing.h. */
#include <inttypes.h>
#include <sys/utsname.h>

#include "common/io/path.h"
#include "common/proc/program.h"
#include "listing.h"

static const struct family {
	unsigned machine;
	const char *hosts, *cross; /* as uname names them; the prefix of GNU's cross tools */
} families[] = {
	{ EM_X86_64, "x86_64", "x86_64-linux-gnu" },
	{ EM_386, "x86_64 i386 i486 i586 i686", "i686-linux-gnu" },
	{ EM_AARCH64, "aarch64", "aarch64-linux-gnu" },
	{ EM_ARM, "armv6l armv7l armv8l", "arm-linux-gnueabihf" },
	{ EM_ARM, "", "arm-linux-gnueabi" },
	{ EM_RISCV, "riscv64", "riscv64-linux-gnu" },
};

/* GNU's is faster and smaller, but knows one architecture. */
static const char *default_objdump(unsigned machine, bool prefer_llvm)
{
	const char *program = prefer_llvm ? program_find_versioned("llvm-objdump") : NULL;
	struct utsname host;

	uname(&host);
	for (size_t i = 0; i < COUNT_OF(families) && !program; i++)
		if (families[i].machine == machine && strstr(families[i].hosts, host.machine))
			program = program_find("objdump");
	if (!program)
		program = program_find_versioned("llvm-objdump");
	for (size_t i = 0; i < COUNT_OF(families) && !program; i++)
		if (families[i].machine == machine)
			program = program_find(intern_printf("%s-objdump", families[i].cross));
	return program;
}

/* Newer llvm-objdump prefers a stripped file's debug file, which has no code, unless stopped. */
static bool takes_debug_directory(const char *program)
{
	const char *arguments[] = { program, "--help" };
	struct buf help = { 0 };
	bool takes = !helper_run(&(struct strings){ arguments, 2 }, str_of(""), 5000, &help) &&
		     str_has(buf_view(&help), "--debug-file-directory");

	buf_release(&help);
	return takes;
}

void objdump_choose(const struct listing *listing, struct unit *unit)
{
	const struct found *files = &unit->image.files;

	unit->objdump = listing->objdump ? listing->objdump
					 : default_objdump(files->code->machine, listing->verbatim);
	unit->is_llvm = unit->objdump && strstr(path_base(unit->objdump), "llvm");
	unit->hides_debug_file =
		!files->code->has_lines && unit->is_llvm && takes_debug_directory(unit->objdump);
}

struct strings objdump_command(const struct listing *listing, const struct unit *unit, int excerpt,
			       const struct symbol *first, const struct symbol *last)
{
	const struct found *files = &unit->image.files;
	unsigned machine = files->code->machine;
	bool llvm = unit->is_llvm;
	struct strings argv = { 0 };

	vec_add(&argv, unit->objdump);
	vec_add(&argv, "-d");
	vec_add(&argv, "--no-show-raw-insn");
	vec_add(&argv, intern_printf("--start-address=0x%" PRIx64, first->start));
	vec_add(&argv, intern_printf("--stop-address=0x%" PRIx64, last->start + last->size));
	if (excerpt < 0)
		vec_add(&argv, "-z");
	if (listing->verbatim)
		vec_add(&argv, "-C");
	if (llvm && (!listing->verbatim || machine == EM_ARM))
		vec_add(&argv, "--print-imm-hex");
	/* LLVM 14 prints later extensions as "<unknown>" unless they are named, and ignores "all".
	 */
	if (llvm && machine == EM_AARCH64)
		vec_add(&argv, "--mattr=+v8.5a,+fullfp16,+sve2,+all");
	if (llvm && unit->hides_debug_file)
		vec_add(&argv, "--debug-file-directory=/dev/null");
	if (first->thumb && !files->code->has_symtab)
		vec_add(&argv, llvm ? "--triple=thumbv7" : "-Mforce-thumb");
	if (listing->intel && (machine == EM_X86_64 || machine == EM_386))
		vec_add(&argv, "-Mintel");
	if (files->code->type == ET_REL)
		vec_add(&argv, "--section=.text");
	/* In a container, /proc may know this process by another number than getpid gives. */
	vec_add(&argv, excerpt < 0 ? path_as_argument(files->code->path)
				   : intern_printf("%s/fd/%d", text_or(path_real("/proc/self"), ""),
						   excerpt));
	return argv;
}

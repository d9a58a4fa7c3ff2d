#include "common/binary/finder.h"

#include <zlib.h>

#include "common/base/msg.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"
#include "common/proc/crew.h"
#include "common/proc/program.h"
#include "common/stream/schema.h"

#define SYSTEM_DEBUG "/usr/lib/debug"

enum { DOWNLOAD_TIMEOUT_MS = 600000 };

struct search {
	struct finder *finder;
	const struct dso *dso;
	const char *path, *build_id;
	struct strings names; /* that the file may have */
	struct found found;
};

/* How well a copy can answer, from worst to best. */
enum debug_value { NO_SYMBOLS, ONLY_SYMBOLS, LINES_WITHOUT_UNITS, LINES_IN_ZSTD, ALL_LINES };

static enum debug_value debug_value(const struct binary *binary)
{
	if (!binary || !binary->has_lines)
		return binary && binary->has_symtab ? ONLY_SYMBOLS : NO_SYMBOLS;
	return !binary->has_units ? LINES_WITHOUT_UNITS
	       : binary->has_zstd ? LINES_IN_ZSTD
				  : ALL_LINES;
}

static bool has_whole_code(const struct found *found)
{
	return found->code && found->code->has_sections;
}

static bool is_complete(const struct search *search)
{
	const struct found *found = &search->found;

	/* Without a build id, only a debug link can tie a second file to the first. */
	if (!search->build_id)
		return found->code;
	return has_whole_code(found) && debug_value(found->debug) == ALL_LINES;
}

/* A 64-bit kernel runs the 32-bit programs of its family too. */
static bool fits_arch(const char *arch, unsigned machine)
{
	struct str name = str_of(text_or(arch, ""));

	if (str_starts(name, "x86") || str_ends(name, "86"))
		return machine == EM_X86_64 || machine == EM_386;
	if (str_starts(name, "arm") || str_starts(name, "aarch64"))
		return machine == EM_AARCH64 || machine == EM_ARM;
	return true;
}

/* Takes over the binary, and keeps it if it offers something new. */
static void adopt(struct search *search, struct binary *binary)
{
	struct found *found = &search->found;

	if (binary->has_code && (!found->code || (!has_whole_code(found) && binary->has_sections)))
		found->code = binary;
	if (debug_value(binary) > debug_value(found->debug))
		found->debug = binary;
	if (found->code != binary && found->debug != binary) {
		binary_close(binary);
		return;
	}
	vec_add(&search->finder->kept, binary);
	search->build_id = binary->build_id; /* whole, where the recording pads or cuts it */
}

/* What is now at the path of a deleted file, or a copy of that, is not the file that ran. */
static bool is_successor(const struct search *search, const struct binary *binary)
{
	struct binary *now;
	bool same;

	if (search->build_id || search->dso->file ||
	    !str_ends(str_of(search->dso->path), DELETED_MARK) ||
	    !(now = binary_open(search->path)))
		return false;
	same = build_id_equal(now->build_id, binary->build_id) ||
	       is_same_inode(&now->info, &binary->info);
	binary_close(now);
	return same;
}

static void consider(struct search *search, const char *path)
{
	struct binary *binary = !path || is_complete(search) ? NULL : binary_open(path);

	if (!binary)
		return;
	if (is_successor(search, binary)) {
		binary_close(binary);
		return;
	}
	if (search->build_id ? build_id_equal(search->build_id, binary->build_id)
			     : fits_arch(search->finder->arch, binary->machine)) {
		adopt(search, binary);
		return;
	}
	if (!search->found.other_build && path[0] != '[')
		search->found.other_build = binary->path;
	binary_close(binary);
}

/* NULL unless the id is fit to be a file's name. */
static const char *path_by_id(const char *root, const char *id, const char *suffix)
{
	if (!root || !id || strlen(id) <= 2 || strspn(id, "0123456789abcdef") != strlen(id))
		return NULL;
	return intern_printf("%s/.build-id/%.2s/%s%s", root, id, id + 2, suffix);
}

const char *finder_cache(void)
{
	const char *home = getenv("HOME"), *set = getenv("PERF_BUILDID_DIR");

	return set ? set : home && *home ? path_join(home, ".debug") : NULL;
}

const char *finder_cached(const char *build_id, const char *suffix)
{
	return path_by_id(finder_cache(), build_id, suffix);
}

static void consider_by_id(struct search *search, const char *root, const char *suffix)
{
	consider(search, path_by_id(root, search->build_id, suffix));
}

static void try_kernel_places(struct search *search, const char *root)
{
	static const char *const places[][2] = { { "/boot/vmlinux-", "" },
						 { SYSTEM_DEBUG "/boot/vmlinux-", "" },
						 { SYSTEM_DEBUG "/lib/modules/", "/vmlinux" },
						 { "/lib/modules/", "/build/vmlinux" } };
	const char *release = search->finder->kernel_release;

	for (size_t i = 0; i < COUNT_OF(places) && release; i++)
		consider(search,
			 intern_printf("%s%s%s%s", root, places[i][0], release, places[i][1]));
}

static void try_system(struct search *search, const char *root)
{
	const char *debug = path_join(root, SYSTEM_DEBUG);

	if (search->finder->only_sym_dirs)
		return;

	if (search->path[0] != '[')
		consider(search, *root ? path_join(root, search->path) : search->path);
	else if (search->build_id && text_is(search->path, OWN_VDSO))
		consider(search, OWN_VDSO);
	else if (str_starts(str_of(search->path), "[kernel") && (search->build_id || *root))
		try_kernel_places(search, root);
	consider_by_id(search, debug, ".debug");
	if (search->build_id && search->path[0] == '/') {
		consider(search, intern_printf("%s%s.debug", debug, search->path));
		consider(search, intern_printf("%s%s", debug, search->path));
	}
}

/* Probes each folder for ever shorter ends of the recorded path, which costs no walk. */
static void try_sym_dir_paths(struct search *search)
{
	for (const char *rest = search->path; rest; rest = strchr(rest + 1, '/'))
		vec_each(folder, &search->finder->sym_dirs)
			consider(search, path_join(*folder, rest));
	vec_each(folder, &search->finder->sym_dirs) {
		consider(search, path_join(*folder, search->names.at[0]));
		consider_by_id(search, *folder, ".debug");
	}
}

static void try_listed(struct search *search, struct strings paths)
{
	vec_each(path, &paths)
		consider(search, *path);
	vec_release(&paths);
}

static void try_sym_dir_names(struct search *search)
{
	struct finder *finder = search->finder;

	vec_each(name, &search->names)
		if (!is_complete(search))
			try_listed(search, filetree_named(&finder->tree, &finder->sym_dirs, *name));
}

static void try_perf_cache(struct search *search)
{
	static const char *const suffixes[] = { "/elf", "/debug", "/vdso",
						"" /* before perf 4.8 */ };

	for (size_t i = 0; i < COUNT_OF(suffixes) && !search->finder->only_sym_dirs; i++)
		consider(search, finder_cached(search->build_id, suffixes[i]));
}

/* Huge and nearly all holes, as no linker's output is. Summing one could take hours. */
static bool is_hollow(const struct stat *info)
{
	enum { BLOCK_BYTES = 512 };

	return info->st_size > 1 << 30 && info->st_blocks < info->st_size / BLOCK_BYTES / 100;
}

static bool has_crc(const struct binary *binary, uint32_t crc)
{
	size_t size = 0;
	const char *bytes = is_hollow(&binary->info) ? NULL : elf_rawfile(binary->elf, &size);

	return bytes && crc32_z(0, (const Bytef *)bytes, size) == crc;
}

static bool wants_lines(const struct search *search)
{
	return search->found.code && debug_value(search->found.debug) < ALL_LINES;
}

static void consider_linked(struct search *search, const char *path)
{
	const struct binary *code = search->found.code;
	struct binary *binary = wants_lines(search) ? binary_open(path) : NULL;

	if (binary && (code->build_id ? build_id_equal(code->build_id, binary->build_id)
				      : has_crc(binary, code->debug_link_crc)))
		adopt(search, binary);
	else
		binary_close(binary);
}

static void try_debug_link(struct search *search)
{
	struct finder *finder = search->finder;
	const struct binary *code = search->found.code;
	const char *folder, *link;
	struct strings listed;

	if (!wants_lines(search) || !code->debug_link)
		return;
	folder = path_folder(text_or(path_real(code->path), code->path));
	link = path_base(code->debug_link);
	consider_linked(search, path_join(folder, link));
	consider_linked(search, intern_printf("%s/.debug/%s", folder, link));
	consider_linked(search, intern_printf(SYSTEM_DEBUG "%s/%s", folder, link));
	if (!wants_lines(search))
		return;
	listed = filetree_named(&finder->tree, &finder->sym_dirs, link);
	vec_each(path, &listed)
		consider_linked(search, *path);
	vec_release(&listed);
}

static void try_download(struct search *search, const char *what)
{
	const char *arguments[] = { program_find("debuginfod-find"), what, search->build_id };
	struct buf path = { 0 };
	struct str reply;

	if (!arguments[0] || !getenv("DEBUGINFOD_URLS")) {
		msg_warn("--debuginfod needs debuginfod-find (apt install debuginfod) and a server "
			 "in DEBUGINFOD_URLS");
		search->finder->debuginfod = false;
		return;
	}
	if (hex_digit(search->build_id[0]) >= 0 &&
	    !helper_run(&(struct strings){ arguments, 3 }, str_of(""), DOWNLOAD_TIMEOUT_MS,
			&path)) {
		reply = buf_view(&path);
		consider(search, intern(str_cut(&reply, '\n')));
	}
	buf_release(&path);
}

/* With a build id any match is right, so the cheap places go first. */
static void search_by_id(struct search *search)
{
	struct finder *finder = search->finder;

	try_system(search, "");
	if (finder->symfs)
		try_system(search, finder->symfs);
	try_sym_dir_paths(search);
	try_sym_dir_names(search);
	try_perf_cache(search);
	try_debug_link(search);
	if (!is_complete(search))
		try_listed(search, filetree_with_build_id(&finder->tree, &finder->sym_dirs,
							  search->build_id));
	if (finder->debuginfod && !has_whole_code(&search->found))
		try_download(search, "executable");
	if (finder->debuginfod && debug_value(search->found.debug) < LINES_IN_ZSTD)
		try_download(search, "debuginfo");
}

/* With nothing to check a file against, what the user points at outranks this machine's files. */
static void search_by_name(struct search *search)
{
	if (search->finder->symfs)
		try_system(search, search->finder->symfs);
	if (!search->build_id)
		try_sym_dir_paths(search);
	if (!search->build_id)
		try_sym_dir_names(search);
	if (!search->build_id && !search->finder->symfs &&
	    (search->dso->file || !str_ends(str_of(search->dso->path), DELETED_MARK)))
		try_system(search, "");
}

static void list_names(struct search *search)
{
	struct str name = text_bytes(path_file_name(search->path));

	if (str_starts(name, "[kernel")) {
		name = str_of("vmlinux");
	} else if (search->dso->addresses == ADDRESS_MODULE) {
		name = str_first(name, str_find(name, ".ko"));
		if (str_skip(&name, "["))
			str_chop(&name, "]");
		name = text_bytes(intern_printf("%.*s.ko", (int)name.len, name.at));
	}
	vec_add(&search->names, intern(name));
	vec_add(&search->names, intern_printf("%s.debug", search->names.at[0]));
}

bool dso_has_file(const struct dso *dso)
{
	return dso->addresses != ADDRESS_JIT && dso->addresses != ADDRESS_SCRIPT &&
	       dso->addresses != ADDRESS_NONE && !word_is_foreign(dso->addresses) &&
	       !text_is(dso->path, UNKNOWN_NAME) && !dso_is_unnamed(dso) && !dso_names_time(dso);
}

struct found finder_find(struct finder *finder, const struct dso *dso, const char *build_id)
{
	struct str path = str_of(text_or(dso->file, dso->path));
	struct search search = { finder, dso, .build_id = build_id };

	str_chop(&path, DELETED_MARK);
	search.path = intern(path);
	if (!dso_has_file(dso) || !*search.path)
		return search.found;
	list_names(&search);
	if (!build_id)
		search_by_name(&search);
	if (search.build_id)
		search_by_id(&search);
	else
		try_debug_link(&search);
	vec_release(&search.names);
	return search.found;
}

void finder_release(struct finder *finder)
{
	vec_each_ptr(binary, &finder->kept)
		binary_close(binary);
	vec_release(&finder->kept);
	filetree_release(&finder->tree);
}

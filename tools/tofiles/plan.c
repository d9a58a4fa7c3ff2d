/* Names every output, each differently, and none outside its folder. Declared in files.h. */
#include "common/io/path.h"
#include "files.h"

enum { NAME_MAX_BYTES = 120 };

struct planner {
	struct files *files;
	struct table taken; /* files, and folders with a slash at the end */
};

/* Letters, digits, "-" and "." stay; each stretch of other characters becomes one "_". */
static const char *plain_name(const char *text)
{
	struct buf name = { 0 };

	if (!text[strspn(text, ".")])
		buf_char(&name, '_');
	for (; *text && name.len < NAME_MAX_BYTES; text++) {
		bool kept = (is_word(*text) && !(*text & 0x80) && *text != '$' && *text != '_') ||
			    *text == '-' || *text == '.';

		if (kept || !str_ends(buf_view(&name), "_"))
			buf_add(&name, kept ? text : "_", 1);
	}
	return intern_buf(&name);
}

static bool is_taken(const struct planner *planner, const char *path, size_t len)
{
	return table_find(&planner->taken, path, len) != NO_INDEX;
}

/* False if the name is in use, as a file or as a folder, or leads through a file. */
static bool take(struct planner *planner, const char *folder, const char *name)
{
	const char *path = intern_printf("%s/%s/", folder, name);
	size_t len = strlen(path);

	for (size_t i = 0; i < len; i++)
		if (path[i] == '/' && is_taken(planner, path, i))
			return false;
	if (is_taken(planner, path, len))
		return false;
	for (size_t i = 0; i < len - 1; i++)
		if (path[i] == '/')
			table_add(&planner->taken, path, i + 1);
	return table_add(&planner->taken, path, len - 1);
}

static const char *take_numbered(struct planner *planner, const char *folder, const char *stem,
				 const char *suffix)
{
	const char *name = intern_printf("%s%s", stem, suffix);

	for (unsigned copy = 2; !take(planner, folder, name); copy++)
		name = intern_printf("%s-%u%s", stem, copy, suffix);
	return name;
}

/* A folder's name, unlike any other that `seen` has given. */
static const char *distinct(struct table *seen, const char *stem)
{
	const char *name = stem;

	for (unsigned copy = 2; !table_add(seen, name, strlen(name)); copy++)
		name = intern_printf("%s-%u", stem, copy);
	return name;
}

static const char *without_escapes(const char *path)
{
	const char *clean = path_normalize(str_of(path));

	while (clean[0] == '/' || str_starts(str_of(clean), "../"))
		clean += clean[0] == '/' ? 1 : 3;
	return !clean[strspn(clean, ".")] ? "_" : clean;
}

/* Its path below its root, else its base name; if that is taken, its whole compiled path. */
static const char *source_name(struct planner *planner, const char *prefix, const struct file *file)
{
	const char *folder = planner->files->folder;
	const char *below = intern_printf(
		"%s%s", prefix, without_escapes(text_or(file->relative, path_base(file->found))));
	const char *whole = intern_printf("%s%s", prefix, without_escapes(file->file));

	if (take(planner, folder, below))
		return below;
	return take(planner, folder, whole)
		       ? whole
		       : take_numbered(
				 planner, folder,
				 intern_printf("%s%s", prefix, plain_name(path_base(file->found))),
				 "");
}

static void plan_sources(struct planner *planner, const struct total *total, const char *prefix)
{
	const struct profile *profile = &planner->files->profile;
	struct numbering costly = { 0 };

	vec_each_ptr(row, &profile->byfile)
		if (row->cost.event == total->event)
			numbering_intern(&costly, (uintptr_t)row->file);
	vec_each_ptr(file, &profile->files)
		if (file->found && numbering_find(&costly, (uintptr_t)file->file) != NO_INDEX)
			vec_add(&planner->files->outputs,
				(struct output){ OUTPUT_SOURCE, planner->files->folder,
						 source_name(planner, prefix, file), total, file });
}

static void plan_assembly(struct planner *planner, const struct total *total, const char *prefix,
			  const char *const *dso_names)
{
	struct files *files = planner->files;
	size_t *places = allocate(files->profile.funcs.len, sizeof(*places)); /* 0 until costly */

	vec_each_ptr(insn, &files->profile.insns) {
		const struct func *func = insn->func;
		const char *stem;

		if (insn->cost.event != total->event || !insn->cost.total.count ||
		    places[func->key.index])
			continue;
		places[func->key.index] = files->outputs.len;
		stem = intern_printf("%s%s/%s", prefix, dso_names[func->dso->key.index],
				     plain_name(func->name));
		vec_add(&files->outputs,
			(struct output){ OUTPUT_ASSEMBLY, files->asm_folder,
					 take_numbered(planner, files->asm_folder, stem, ".asm"),
					 total });
	}
	vec_each_ptr(insn, &files->profile.insns)
		if (insn->cost.event == total->event && places[insn->func->key.index])
			vec_add(&files->outputs.at[places[insn->func->key.index]].code, insn);
}

void files_plan(struct files *files)
{
	static const char *const fixed[] = { [OUTPUT_SUMMARY] = "summary",
					     [OUTPUT_BINARIES] = "binary_cache.txt",
					     [OUTPUT_LOG] = "run.log" };
	const struct profile *profile = &files->profile;
	struct planner planner = { files };
	struct table events = { 0 }, dsos = { 0 };
	struct strings dso_names = { 0 };

	for (enum output_kind kind = 0; kind < COUNT_OF(fixed); kind++) {
		take(&planner, files->folder, fixed[kind]);
		distinct(&events, fixed[kind]);
		distinct(&dsos, fixed[kind]);
		if (kind != OUTPUT_LOG || files->log)
			vec_add(&files->outputs,
				(struct output){ kind, files->folder, fixed[kind] });
	}
	vec_each_ptr(dso, &profile->dsos)
		vec_add(&dso_names,
			dso->bin && dso->bin->binary
				? distinct(&dsos, without_escapes(path_file_name(dso->path)))
				: "_");
	vec_each_ptr(total, &profile->totals) {
		const char *prefix =
			profile->totals.len > 1
				? intern_printf("%s/",
						distinct(&events, plain_name(total->event->name)))
				: "";

		plan_assembly(&planner, total, prefix, dso_names.at);
		plan_sources(&planner, total, prefix);
	}
}

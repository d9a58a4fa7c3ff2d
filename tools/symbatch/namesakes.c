#include "namesakes.h"

#include "common/base/group.h"
#include "common/cost/funcname.h"
#include "common/cost/own.h"
#include "common/io/path.h"

/* What one binary has from one relative path. */
struct use {
	const char *file;
	const struct dso *dso;
	VEC(const struct func *) funcs;
	uint32_t earlier; /* the previous use of the path, + 1 */
	const char *renamed;
};

struct uses {
	struct use *at;
	size_t len, cap;
	struct table keys;
};

static uint32_t find_use(const struct uses *uses, const struct dso *dso, const char *file)
{
	return table_find(&uses->keys, KEY(dso, file));
}

static void gather(const struct batch *batch, struct uses *uses)
{
	struct numbering files = { 0 };
	VEC(uint32_t) latest = { 0 };

	vec_each_ptr(func, &batch->functions.all) {
		uint32_t index, file;

		if (!func->file || func->file[0] == '/')
			continue;
		index = table_intern(&uses->keys, KEY(func->dso, func->file));
		if (index == uses->len) {
			file = numbering_intern(&files, (uintptr_t)func->file);
			vec_extend(&latest, file + 1);
			vec_add(uses,
				(struct use){ func->file, func->dso, .earlier = latest.at[file] });
			latest.at[file] = index + 1;
		}
		vec_add(&uses->at[index].funcs, func);
	}
}

static const struct symtab *symbols_of(const struct batch *batch, const struct dso *dso)
{
	const struct job *job =
		dso->key.index < batch->jobs.len ? batch->jobs.at[dso->key.index] : NULL;

	return job && job->opened ? &job->image.symbols : NULL;
}

/* True if `use` has functions that were not inlined, and the other binary has none of them. */
static bool is_absent_from(const struct batch *batch, const struct use *use, const struct dso *dso)
{
	const struct symtab *ours = symbols_of(batch, use->dso), *theirs = symbols_of(batch, dso);
	struct table names = { 0 };
	bool absent;

	if (!ours || !theirs)
		return false;
	vec_each_ptr(func, &use->funcs) {
		const struct symbol *symbol =
			func->entry == NONE ? NULL : symtab_find(ours, func->entry);

		if (symbol)
			table_add(&names, symbol->name, strlen(symbol->name));
	}
	absent = table_count(&names) > 0;
	vec_each(symbol, &theirs->symbols)
		absent = absent &&
			 table_find(&names, symbol->name, strlen(symbol->name)) == NO_INDEX;
	table_release(&names);
	return absent;
}

/* Each binary takes different functions from a shared header, so only a clash tells there. */
static bool are_different_files(const struct batch *batch, const struct use *a, const struct use *b)
{
	const char *extension = strrchr(a->file, '.');
	bool clash = false;

	/* The parts of a system library, such as libc and libm, come from one tree. */
	if (text_is(path_file_name(a->dso->path), path_file_name(b->dso->path)) ||
	    (dso_is_system(a->dso) && dso_is_system(b->dso)) || file_is_system(a->file))
		return false;
	vec_each_ptr(left, &a->funcs) {
		vec_each_ptr(right, &b->funcs) {
			if (left->line == NONE || left->line != right->line)
				continue;
			if (funcname_last(left->name) == funcname_last(right->name))
				return false;
			clash = true;
		}
	}
	return clash || (extension && extension[1] != 'h' && is_absent_from(batch, a, b->dso) &&
			 is_absent_from(batch, b, a->dso));
}

static void rename_use(struct use *use)
{
	use->renamed = intern_printf("%s/%s", path_file_name(use->dso->path), use->file);
}

static const char *new_name(const struct uses *uses, const struct dso *dso, const char *file)
{
	uint32_t index = find_use(uses, dso, file);

	return index == NO_INDEX ? file : text_or(uses->at[index].renamed, file);
}

void namesakes_separate(struct batch *batch)
{
	struct uses uses = { 0 };
	bool any = false;

	gather(batch, &uses);
	vec_each(use, &uses) {
		for (uint32_t at = use->earlier; at; at = uses.at[at - 1].earlier) {
			if (!are_different_files(batch, use, &uses.at[at - 1]))
				continue;
			rename_use(use);
			rename_use(&uses.at[at - 1]);
			any = true;
		}
	}
	for (size_t i = 0; any && i < batch->locs.len; i++) {
		struct loc *loc = &batch->locs.at[i];
		struct func func = *loc->func;

		loc->file = new_name(&uses, func.dso, loc->file);
		func.file = new_name(&uses, func.dso, func.file);
		loc->func = func_table_intern(&batch->functions, &func);
	}
}

#include "common/cost/own.h"

#include "common/binary/kallsyms.h"
#include "common/cost/languages.h"
#include "common/cost/prefixes.h"
#include "common/cost/project.h"
#include "common/stream/marks.h"

/* What the profile's functions, taken together, show of one DSO. */
struct traits {
	bool is_foreign;  /* none of it is the user's */
	bool is_packaged; /* only its source files could show that it is */
	bool is_go;
	bool has_runtime; /* libc or a language's, linked statically */
	bool is_disowned; /* --library names this very binary */
};

const struct dso *main_executable(const struct profile *profile)
{
	const struct bydso *best = NULL;

	vec_each_ptr(row, &profile->bydso)
		if (row->dso && dso_is_executable(row->dso) && !dso_is_system(row->dso) &&
		    (!best || row->cost.total.count > best->cost.total.count))
			best = row;
	return best ? best->dso : NULL;
}

bool path_looks_own(const struct profile *profile, const char *path)
{
	enum claim claim = prefixes_claim(profile->prefixes, path);

	return claim ? claim == CLAIM_OWN : !profile->prefixes->any_own && !file_is_system(path);
}

/* A distribution ships its programs' debug information apart from them. */
static bool has_debug_package(const struct dso *dso)
{
	const char *debug = dso->bin ? dso->bin->debug : NULL;

	return debug && (strstr(debug, "/usr/lib/debug/") || strstr(debug, "/debuginfod_client/"));
}

/* By DSO index. */
static struct traits *find_traits(const struct profile *profile)
{
	struct traits *all = allocate(profile->dsos.len + 1, sizeof(*all));

	vec_each_ptr(dso, &profile->dsos) {
		struct traits *traits = &all[dso->key.index];
		size_t left = prefixes_after_library(profile->prefixes, dso->path);

		traits->is_packaged =
			dso_is_packaged(dso) || dso_is_runtime(dso) || left != NOT_FOUND;
		traits->is_disowned = left == 0;
		traits->is_foreign = traits->is_disowned || dso_is_system(dso) ||
				     (traits->is_packaged && has_debug_package(dso));
	}
	vec_each_ptr(func, &profile->funcs) {
		struct traits *traits = &all[func->dso->key.index];

		traits->is_go |= str_starts(str_of(func->name), "runtime.");
		traits->has_runtime |= !func->file && name_is_inside_runtime(func->name);
	}
	return all;
}

/* The source files of a profile, each once for every DSO that it is in. */
NAMED_GROUPS(places, struct own);

static void add_place(struct places *places, const struct func *func, const char *file,
		      const struct dso *dso)
{
	if (file && !file_is_misplaced(file, func))
		group_of(places, KEY(file, dso), file, dso);
}

static struct places find_places(const struct profile *profile)
{
	struct places places = { 0 };

	vec_each_ptr(func, &profile->funcs)
		add_place(&places, func, func->file, func->dso);
	vec_each_ptr(loc, &profile->locs)
		add_place(&places, loc->func, loc->file, loc->addr->dso);
	vec_each_ptr(spot, &profile->byspot)
		if (spot->func)
			add_place(&places, spot->func, spot->file, spot->func->dso);
	return places;
}

/* A system's library has a main and folders of its own, which say nothing of the user's. */
static struct project survey(const struct profile *profile, const struct traits *traits,
			     const struct places *places)
{
	struct strings files = { 0 };
	struct funcs funcs = { 0 };

	vec_each(place, places)
		if (!traits[place->dso->key.index].is_foreign)
			vec_add(&files, place->file);
	vec_each_ptr(func, &profile->funcs)
		if (func->file && !traits[func->dso->key.index].is_foreign)
			vec_add(&funcs, func);
	return project_from_stream(profile, &files, &funcs);
}

static void try_prefixes(struct prefixes *prefixes, const struct places *places)
{
	vec_each(place, places)
		prefixes_claim(prefixes, place->file);
	prefixes_widen(prefixes);
}

/* Adds the own and guess rows. What the disk showed is kept only if it changed a verdict. */
static void find_own_files(struct profile *profile, struct traits *traits)
{
	const struct places places = find_places(profile);
	const struct project known = survey(profile, traits, &places),
			     project = project_with_disk(&known, &profile->source_dirs);
	bool disk_counts = false;

	try_prefixes(profile->prefixes, &places);
	vec_each(place, &places) {
		struct traits *dso = &traits[place->dso->key.index];
		enum claim claim = prefixes_claim(profile->prefixes, place->file);
		struct verdict_on_file verdict = { claim == CLAIM_OWN && !dso->is_disowned };

		if (!claim && !profile->prefixes->any_own && !dso->is_foreign) {
			verdict = project_judge(&project, place);
			disk_counts |= project.homes.len > known.homes.len &&
				       !verdicts_agree(verdict, project_judge(&known, place));
		}
		/* The stubs of a dependency's shared library go with its sources. */
		if (!verdict.is_own && !dso_is_executable(place->dso) &&
		    !file_is_system(place->file))
			dso->is_packaged = true;
		if (verdict.is_own)
			profile_put(profile, ROW_OWN, place);
		if (verdict.doubt)
			profile_put(profile, ROW_GUESS,
				    &(struct guess){ place->file, verdict.doubt });
	}
	vec_each_ptr(dso, &profile->dsos)
		traits[dso->key.index].is_packaged |=
			!dso_is_executable(dso) && project_vendors(&project, dso->path);
	for (size_t i = known.homes.len; disk_counts && i < project.homes.len; i++)
		vec_add(&profile->found_homes, project.homes.at[i]);
	prefixes_warn(profile->prefixes, known.mains.len   ? known.mains.at[0]
					 : known.files.len ? known.files.at[0]
							   : NULL);
}

static bool is_listed(const struct table *places, const struct dso *dso, const char *file)
{
	return table_find(places, &(struct own){ file, dso }, sizeof(struct own)) != NO_INDEX;
}

static bool is_own_without_file(const struct traits *traits, const struct func *func)
{
	const struct dso *dso = func->dso;

	/* Beside frames with a place, those without are an interpreter's, or name a thread. */
	if (dso_is_unnamed(dso))
		return !dso->own && func->name[0] != '[' && !name_is_toolchains(func->name) &&
		       !name_is_jit_library(func->name) &&
		       !(traits->is_go && name_is_go_standard(func->name));
	/* Python's -X perf gives each function a piece of code, named with its file. */
	if (dso->addresses == ADDRESS_JIT && str_starts(str_of(func->name), "py::"))
		return !name_is_jit_library(func->name);
	if (traits->is_foreign || dso->addresses == ADDRESS_NONE || dso->path[0] == '[')
		return false;
	if (dso->addresses == ADDRESS_SCRIPT)
		return !file_is_system(dso->path);
	if (dso->addresses == ADDRESS_JIT)
		return !name_is_jit_library(func->name);
	/* Beside the user's sources, these are a runtime's helpers in C, or the main of rustc. */
	if (dso->own && (text_is(func->name, "main") ||
			 (traits->has_runtime && !source_name_of(func).language)))
		return false;
	return (dso->own || !traits->is_packaged) && !name_is_toolchains(func->name) &&
	       !(traits->is_go && name_is_go_standard(func->name));
}

static enum owner owner_of(const struct profile *profile, const struct table *places,
			   const struct traits *traits, const struct func *func)
{
	if (dso_is_builtin(func->dso) && text_is(func->name, IDLE_NAME))
		return OWNER_IDLE;
	if (text_is(func->dso->path, WAITING_NAME))
		return OWNER_WAITING;
	if (text_is(func->dso->path, UNRECORDED_NAME))
		return mark_reason(func->name) == REASON_KERNEL_TIME ? OWNER_KERNEL : OWNER_UNKNOWN;
	if (func->file ? is_listed(places, func->dso, func->file)
		       : !profile->prefixes->any_own && is_own_without_file(traits, func))
		return OWNER_USER;
	return dso_is_kernel(func->dso) ? OWNER_KERNEL : OWNER_LIBRARY;
}

void own_decide(struct profile *profile)
{
	struct table places = { 0 };
	struct traits *traits;

	profile->prefixes = prefixes_read(profile);
	traits = find_traits(profile);
	if (!profile->members.len)
		find_own_files(profile, traits);
	vec_each_ptr(own, &profile->owns) {
		table_add(&places, own, sizeof(*own));
		numbering_intern(&profile->own_files, pointer_key(own->file));
		profile->dsos.at[own->dso->key.index]->own = true;
	}
	vec_each_ptr(loc, &profile->locs)
		loc->own = loc->line != NONE && is_listed(&places, loc->addr->dso, loc->file);
	vec_each_ptr(func, &profile->funcs)
		func->owner = owner_of(profile, &places, &traits[func->dso->key.index], func);
	vec_each_ptr(member, &profile->members)
		profile->funcs.at[member->func->key.index]->owner = member->owner;
}

bool file_is_own(const struct profile *profile, const char *file)
{
	return numbering_find(&profile->own_files, pointer_key(file)) != NO_INDEX;
}

/* Code without a file counts only in a binary that has no lines; elsewhere it is a stub. */
bool frame_is_own(const struct loc *frame)
{
	const struct func *func = frame->func;

	return frame->own || (func->owner == OWNER_USER && (func->file || !func->dso->own));
}

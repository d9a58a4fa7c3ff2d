#include "common/cost/own.h"

#include "common/binary/kallsyms.h"
#include "common/io/path.h"

static bool starts_with_any(const char *path, const char *const *prefixes)
{
	for (; *prefixes; prefixes++)
		if (str_starts(str_of(path), *prefixes))
			return true;
	return false;
}

bool dso_is_executable(const struct dso *dso)
{
	struct str base = str_of(path_file_name(dso->path));

	return dso->addresses != ADDRESS_MODULE && !str_starts(base, "[") &&
	       !str_ends(base, ".so") && !str_has(base, ".so.");
}

bool dso_is_system(const struct dso *dso)
{
	static const char *const prefixes[] = {
		"/lib/",       "/lib32/",     "/lib64/", "/usr/lib/", "/usr/lib32/",
		"/usr/lib64/", "/system/lib", "/apex/",  "[kernel",   "[vdso",
		"[builtin]",   "node:",       NULL
	};

	return dso->addresses == ADDRESS_MODULE || starts_with_any(dso->path, prefixes);
}

bool file_is_system(const char *file)
{
	static const char *const prefixes[] = { "/usr/lib/",
						"/usr/lib64/",
						"/usr/local/include/",
						"/usr/local/go/",
						"/usr/share/",
						"/rustc/",
						"/rust/deps/",
						"/cargo/registry/",
						"library/core/",
						"library/alloc/",
						"library/std/",
						"node:",
						NULL };
	static const char *const parts[] = { "/usr/include/",
					     "/include/c++/",
					     "/lib/gcc/",
					     "/lib/clang/",
					     "/lib/rustlib/",
					     "/.cargo/registry/",
					     "/libstdc++-v3/",
					     "/libgcc/",
					     "/pkg/mod/",
					     "node_modules/",
					     NULL };

	for (const char *const *part = parts; *part; part++)
		if (strstr(file, *part))
			return true;
	return starts_with_any(file, prefixes);
}

const struct dso *main_executable(const struct profile *profile)
{
	const struct bydso *best = NULL;

	vec_each_ptr(row, &profile->bydso)
		if (row->dso && dso_is_executable(row->dso) && !dso_is_system(row->dso) &&
		    (!best || row->cost.total.count > best->cost.total.count))
			best = row;
	return best ? best->dso : NULL;
}

/* A relative prefix means both itself and the folder that it names from here. */
static void add_prefix(struct strings *prefixes, const char *prefix)
{
	const char *real = prefix[0] == '/' ? NULL : path_real(prefix);
	bool is_folder = str_ends(str_of(prefix), "/") || prefix[0] == '.';

	vec_add(prefixes, prefix);
	if (real)
		vec_add(prefixes, is_folder ? path_join(real, "") : real);
}

bool path_looks_own(const struct profile *profile, const char *path)
{
	vec_each(prefix, &profile->own_prefixes)
		if (str_starts(str_of(path), *prefix))
			return true;
	return !profile->own_prefixes.len && !file_is_system(path);
}

static bool may_hold_own_code(const struct profile *profile, const struct dso *dso)
{
	return profile->own_prefixes.len || !dso_is_system(dso);
}

/* Adds an own row for a file in a DSO, the first time that it is asked about. */
static void judge(struct profile *profile, struct table *judged, const struct dso *dso,
		  const char *file)
{
	const struct own place = { file, dso };

	if (file && table_add(judged, &place, sizeof(place)) && may_hold_own_code(profile, dso) &&
	    path_looks_own(profile, file))
		profile_put(profile, ROW_OWN, &place);
}

static void find_own_files(struct profile *profile)
{
	struct table judged = { 0 };

	vec_each_ptr(func, &profile->funcs)
		judge(profile, &judged, func->dso, func->file);
	vec_each_ptr(loc, &profile->locs)
		judge(profile, &judged, loc->addr->dso, loc->file);
	vec_each_ptr(spot, &profile->byspot)
		if (spot->func)
			judge(profile, &judged, spot->func->dso, spot->file);
	table_release(&judged);
}

static bool is_listed(const struct table *places, const struct dso *dso, const char *file)
{
	return table_find(places, &(struct own){ file, dso }, sizeof(struct own)) != NO_INDEX;
}

static enum owner owner_of(const struct profile *profile, const struct table *places,
			   const struct func *func)
{
	if (func->file ? is_listed(places, func->dso, func->file)
		       : !profile->own_prefixes.len && !dso_is_system(func->dso))
		return OWNER_USER;
	return dso_is_kernel(func->dso) ? OWNER_KERNEL : OWNER_LIBRARY;
}

void own_decide(struct profile *profile)
{
	struct table places = { 0 };

	vec_each_ptr(select, &profile->selects)
		if (text_is(select->option, "own") && select->value)
			add_prefix(&profile->own_prefixes, select->value);
	if (!profile->members.len)
		find_own_files(profile);
	vec_each_ptr(own, &profile->owns) {
		table_add(&places, own, sizeof(*own));
		numbering_intern(&profile->own_files, pointer_key(own->file));
		profile->dsos.at[own->dso->key.index]->own = true;
	}
	vec_each_ptr(loc, &profile->locs)
		loc->own = loc->line != NONE && is_listed(&places, loc->addr->dso, loc->file);
	vec_each_ptr(func, &profile->funcs)
		func->owner = owner_of(profile, &places, func);
	vec_each_ptr(member, &profile->members)
		profile->funcs.at[member->func->key.index]->owner = member->owner;
	table_release(&places);
}

bool file_is_own(const struct profile *profile, const char *file)
{
	return numbering_find(&profile->own_files, pointer_key(file)) != NO_INDEX;
}

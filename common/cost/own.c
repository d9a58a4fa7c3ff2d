#include "common/cost/own.h"

#include "common/binary/kallsyms.h"
#include "common/io/path.h"
#include "common/stream/marks.h"

/* What the profile's functions, taken together, show of one DSO. */
struct traits {
	bool is_foreign;  /* none of it is the user's */
	bool is_packaged; /* only its source files could show that it is */
	bool is_go;
	bool has_libc;       /* linked statically */
	const char *go_root; /* or NULL */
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

		traits->is_packaged = dso_is_packaged(dso) || dso_is_runtime(dso);
		traits->is_foreign =
			dso_is_system(dso) || (traits->is_packaged && has_debug_package(dso));
	}
	vec_each_ptr(func, &profile->funcs) {
		struct traits *traits = &all[func->dso->key.index];

		traits->is_go |= str_starts(str_of(func->name), "runtime.");
		traits->has_libc |= !func->file && name_is_inside_libc(func->name);
		if (!traits->go_root)
			traits->go_root = go_root_of(func);
	}
	return all;
}

static bool may_be_own(const struct profile *profile, const struct traits *traits, const char *file)
{
	return profile->own_prefixes.len ||
	       !(traits->is_foreign ||
		 (traits->go_root && str_starts(str_of(file), traits->go_root)));
}

/* Adds an own row for a file in a DSO, the first time that it is asked about. */
static void judge(struct profile *profile, const struct traits *traits, struct table *judged,
		  struct own place)
{
	if (place.file && table_add(judged, &place, sizeof(place)) &&
	    may_be_own(profile, &traits[place.dso->key.index], place.file) &&
	    path_looks_own(profile, place.file))
		profile_put(profile, ROW_OWN, &place);
}

static void find_own_files(struct profile *profile, const struct traits *traits)
{
	struct table judged = { 0 };

	vec_each_ptr(func, &profile->funcs)
		judge(profile, traits, &judged, (struct own){ func->file, func->dso });
	vec_each_ptr(loc, &profile->locs)
		judge(profile, traits, &judged, (struct own){ loc->file, loc->addr->dso });
	vec_each_ptr(spot, &profile->byspot)
		if (spot->func)
			judge(profile, traits, &judged,
			      (struct own){ spot->file, spot->func->dso });
}

static bool is_listed(const struct table *places, const struct dso *dso, const char *file)
{
	return table_find(places, &(struct own){ file, dso }, sizeof(struct own)) != NO_INDEX;
}

static bool is_own_without_file(const struct traits *traits, const struct func *func)
{
	const struct dso *dso = func->dso;

	/* Beside frames with a place, those without are an interpreter's, or name a thread. */
	if (text_is(dso->path, FOLDED_NAME))
		return !dso->own && func->name[0] != '[' && !name_is_toolchains(func->name) &&
		       !name_is_jit_library(func->name) &&
		       !(traits->is_go && name_is_go_standard(func->name));
	if (traits->is_foreign || dso->addresses == ADDRESS_NONE || dso->path[0] == '[')
		return false;
	if (dso->addresses == ADDRESS_SCRIPT)
		return !file_is_system(dso->path);
	if (dso->addresses == ADDRESS_JIT)
		return !name_is_jit_library(func->name);
	/* Beside sources of the user's, these are libc's many helpers, or the main that rustc adds.
	 */
	if (dso->own && (traits->has_libc || text_is(func->name, "main")))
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
		       : !profile->own_prefixes.len && is_own_without_file(traits, func))
		return OWNER_USER;
	return dso_is_kernel(func->dso) ? OWNER_KERNEL : OWNER_LIBRARY;
}

void own_decide(struct profile *profile)
{
	struct traits *traits = find_traits(profile);
	struct table places = { 0 };

	vec_each_ptr(select, &profile->selects)
		if (text_is(select->option, "own") && select->value)
			add_prefix(&profile->own_prefixes, select->value);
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

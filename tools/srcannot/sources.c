#include "sources.h"

#include "common/binary/binary.h"
#include "common/cost/facts.h"
#include "common/cost/own.h"
#include "common/io/regular_file.h"

struct source_file *sources_named(const struct sources *sources, const char *name)
{
	return group_find(&sources->files, KEY(name));
}

static struct source_file *add_file(struct sources *sources, const char *name)
{
	return group_of(&sources->files, KEY(name), name);
}

static void sort_files(struct sources *sources)
{
	vec_rank(file, &sources->files, file->name);
	table_release(&sources->files.keys);
	vec_each(file, &sources->files)
		table_intern(&sources->files.keys, KEY(file->name));
}

static void note_build_time(struct timespec *built, struct timespec time)
{
	if (time_is_known(time) && (!built->tv_sec || is_later_by(0, *built, time)))
		*built = time;
}

static struct timespec build_time(const struct bin *bin)
{
	struct timespec built = { 0 };
	struct stat info;

	/* A script without a map is its own source. */
	if (bin && bin->dso->addresses == ADDRESS_SCRIPT && !bin->debug)
		return built;
	if (bin && bin->binary && stat(bin->binary, &info) == 0)
		note_build_time(&built, info.st_mtim);
	if (bin && bin->debug && stat(bin->debug, &info) == 0)
		note_build_time(&built, info.st_mtim);
	return built;
}

/* A saved stream outlives its binary, and a later build's time says nothing about the sources. */
static enum build_check check_build(const struct bin *bin)
{
	struct binary *binary = bin && bin->build_id && bin->debug ? binary_open(bin->debug) : NULL;
	enum build_check check = !binary                                           ? BUILD_UNKNOWN
				 : build_id_equal(bin->build_id, binary->build_id) ? BUILD_SAME
										   : BUILD_OTHER;

	binary_close(binary);
	return check;
}

static const char *binary_of(const struct dso *dso)
{
	return dso->bin && dso->addresses != ADDRESS_SCRIPT ? dso->bin->binary : NULL;
}

struct origin {
	struct timespec built;
	enum build_check build;
};

static void attach_spots(struct sources *sources, const struct profile *profile)
{
	VEC(struct origin) origins = { 0 }; /* by DSO index */

	vec_each_ptr(dso, &profile->dsos) {
		bool checked = dso->own || !dso_is_system(dso);

		vec_add(&origins, (struct origin){ build_time(dso->bin),
						   dso_was_edited(profile, dso) ? BUILD_EDITED
						   : checked ? check_build(dso->bin)
							     : BUILD_SAME });
	}
	vec_each_ptr(spot, &profile->byspot) {
		struct source_file *file = spot->func ? sources_named(sources, spot->file) : NULL;
		const struct origin *origin;

		if (!file)
			continue;
		origin = &origins.at[spot->func->dso->key.index];
		vec_add(&file->spots, spot);
		note_build_time(&file->built, origin->built);
		file->build = MAX(file->build, origin->build);
		file->binary = text_or(file->binary, binary_of(spot->func->dso));
	}
	vec_each(file, &sources->files)
		file->own = file_is_own(profile, file->name);
}

void sources_collect(struct sources *sources, const struct profile *profile)
{
	struct source_file *file;

	vec_each_ptr(cost, &profile->byline) {
		if (!cost->file || cost->line == NONE)
			continue;
		file = add_file(sources, cost->file);
		file->self += cost->cost.self.count;
		vec_add(&file->costs, cost);
	}
	/* A function can be shown though none of its cost has a line, as in minified code. */
	vec_each_ptr(spot, &profile->byspot)
		if (spot->func && spot->file && spot->func->file == spot->file &&
		    spot->func->line != NONE)
			add_file(sources, spot->file);
	vec_each_ptr(whole, &profile->byfile)
		if ((file = sources_named(sources, whole->file)))
			vec_add(&file->wholes, whole);
	vec_each_ptr(embed, &profile->embeds)
		if ((file = sources_named(sources, embed->file)) && !file->embedded)
			file->embedded = embed->text;
	attach_spots(sources, profile);
	sort_files(sources);
}

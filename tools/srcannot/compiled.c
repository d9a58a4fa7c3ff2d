/* What the binaries know about their sources: namesakes and checksums. Declared in sources.h. */
#include <md5.h>

#include "common/binary/linetable.h"
#include "common/binary/notebook.h"
#include "common/cost/own.h"
#include "common/io/path.h"
#include "sources.h"

struct survey {
	struct sources *sources;
	const struct profile *profile;
	struct table base_names; /* of the files that were found */
	GROUPS(size_t) known; /* by each path met: its index in sources->files, if it is sampled */
	struct strings backwards; /* the sampled paths, each spelled from its end; sorted */
};

/* A file that a binary was compiled from. */
struct ingredient {
	const char *path, *checksum;
};

NAMED_VEC(ingredients, struct ingredient);

static const char *spelled_backwards(const char *path)
{
	struct buf text = { 0 };

	for (size_t i = strlen(path); i--;)
		buf_char(&text, path[i]);
	return intern_buf(&text);
}

/* True if a sampled path ends with this relative one, which may only lack its build folder. */
static bool may_be_sampled(const struct survey *survey, const char *path)
{
	size_t at;

	while (str_starts(str_of(path), "../"))
		path += 3;
	if (path[0] == '/')
		return false;
	path = spelled_backwards(path);
	at = vec_count_leading(name, &survey->backwards, strcmp(*name, path) < 0);
	return at < survey->backwards.len && str_starts(str_of(survey->backwards.at[at]), path);
}

static void note_file(struct survey *survey, const char *path, const char *checksum)
{
	struct source_file *file;
	size_t index;

	if (!path ||
	    table_find(&survey->base_names, path_base(path), strlen(path_base(path))) == NO_INDEX)
		return;
	if (!group_find(&survey->known, KEY(path)) && !may_be_sampled(survey, path))
		vec_add(&survey->sources->files,
			(struct source_file){ .name = path,
					      .own = path_looks_own(survey->profile, path) });
	index = *group_of(&survey->known, KEY(path), NOT_FOUND);
	if (index == NOT_FOUND || !checksum)
		return;
	file = &survey->sources->files.at[index];
	/* If two builds disagree, no text is right for both. */
	file->checksum = !file->checksum || file->checksum == checksum ? checksum : "several";
}

/* Most units list the same headers, so a file's whole path is worked out only at its first mention.
 */
static struct ingredients read_ingredients(const struct binary *binary)
{
	struct ingredients all = { 0 };
	struct line_table table = { 0 };
	struct table seen = { 0 };
	struct buf key = { 0 };

	for (struct str tables = linetable_section(binary); tables.len;) {
		linetable_take(&table, &tables, binary, str_of(""));
		vec_each(file, &table.files) {
			const bool is_rooted = str_starts(file->folders[1], "/");
			const struct str parts[] = { file->folders[is_rooted], file->folders[1],
						     file->name, file->md5 };

			key.len = 0;
			for (size_t i = 0; i < COUNT_OF(parts); i++) {
				buf_str(&key, parts[i]);
				buf_char(&key, '\0');
			}
			if (table_add(&seen, key.at, key.len))
				vec_add(&all, (struct ingredient){
						      linetable_path(file),
						      build_id_hex(file->md5.at, file->md5.len) });
		}
	}
	vec_release(&table.files);
	table_release(&seen);
	buf_release(&key);
	return all;
}

static struct ingredients ingredients_of(const struct binary *binary, bool no_cache)
{
	struct ingredients all = { 0 };
	struct notebook notebook = { 0 };
	struct notebook_answer kept;
	uint32_t count;

	if (!no_cache)
		notebook_open(&notebook, binary, "files");
	if ((kept = notebook_answer(&notebook, 0)).is_new)
		all = read_ingredients(binary);
	count = (uint32_t)all.len;
	notebook_number(&kept, &count);
	vec_extend(&all, kept.is_new ? count : MIN((size_t)count, kept.rest.left.len));
	vec_each(ingredient, &all) {
		notebook_text(&kept, &ingredient->path);
		notebook_text(&kept, &ingredient->checksum);
	}
	notebook_save(&notebook);
	notebook_release(&notebook);
	return all;
}

static void survey_binary(struct survey *survey, const struct bin *bin)
{
	struct binary *binary = bin && bin->debug && !bin->reason ? binary_open(bin->debug) : NULL;
	struct ingredients all = { 0 };

	if (binary && (!bin->build_id || build_id_equal(bin->build_id, binary->build_id)))
		all = ingredients_of(binary, survey->sources->no_cache);
	vec_each(ingredient, &all)
		note_file(survey, ingredient->path, ingredient->checksum);
	vec_release(&all);
	binary_close(binary);
}

void sources_survey(struct sources *sources, const struct profile *profile)
{
	struct survey survey = { sources, profile };
	bool *wanted = allocate(profile->dsos.len, sizeof(*wanted));

	vec_each(file, &sources->files) {
		group_of(&survey.known, KEY(file->name), (size_t)(file - sources->files.at));
		vec_add(&survey.backwards, spelled_backwards(file->name));
		if (!file->found.path)
			continue;
		table_intern(&survey.base_names, path_base(file->name),
			     strlen(path_base(file->name)));
		vec_each_ptr(spot, &file->spots)
			wanted[spot->func->dso->key.index] = true;
	}
	vec_rank_ptr(name, &survey.backwards, name);
	vec_each_ptr(dso, &profile->dsos)
		if (wanted[dso->key.index] &&
		    (sources->roots.len || sources->path_maps.len || dso->own))
			survey_binary(&survey, dso->bin);
}

void sources_verify(struct sources *sources)
{
	char sum[MD5_DIGEST_STRING_LENGTH];

	vec_each(file, &sources->files)
		if (file->checksum && file->found.path &&
		    file->found.info.st_size <= SOURCE_MAX_BYTES && MD5File(file->found.path, sum))
			file->state = text_is(sum, file->checksum) ? FILE_VERIFIED : FILE_DIFFERS;
}

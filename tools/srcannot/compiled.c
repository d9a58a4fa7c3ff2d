/* What the binaries know about their sources: namesakes and checksums. Declared in sources.h. */
#include <md5.h>

#include "common/cost/own.h"
#include "common/io/path.h"
#include "linetable.h"
#include "sources.h"

struct survey {
	struct sources *sources;
	const struct profile *profile;
	struct table base_names; /* of the files that were found */
	GROUPS(size_t) known; /* by each path met: its index in sources->files, if it is sampled */
	struct strings backwards; /* the sampled paths, each spelled from its end; sorted */
	struct buf path;
};

static bool is_absolute(struct str path)
{
	return str_starts(path, "/") || (path.len > 2 && path.at[1] == ':');
}

static const char *full_path(struct survey *survey, const struct compiled_file *file)
{
	const struct str parts[] = { file->folders[0], file->folders[1], file->name };

	survey->path.len = 0;
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		if (is_absolute(parts[i]))
			survey->path.len = 0;
		if (survey->path.len && parts[i].len)
			buf_char(&survey->path, '/');
		buf_str(&survey->path, parts[i]);
	}
	return path_normalize(buf_view(&survey->path));
}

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

static void note_file(void *context, const struct compiled_file *compiled)
{
	struct survey *survey = context;
	struct str base = str_from(compiled->name, str_find_last(compiled->name, "/") + 1);
	struct source_file *file;
	const char *path, *checksum;
	size_t index;

	if (table_find(&survey->base_names, base.at, base.len) == NO_INDEX)
		return;
	path = full_path(survey, compiled);
	if (!group_find(&survey->known, KEY(path)) && !may_be_sampled(survey, path))
		vec_add(&survey->sources->files,
			(struct source_file){ .name = path,
					      .own = path_looks_own(survey->profile, path) });
	index = *group_of(&survey->known, KEY(path), NOT_FOUND);
	checksum = build_id_hex(compiled->md5.at, compiled->md5.len);
	if (index == NOT_FOUND || !checksum)
		return;
	file = &survey->sources->files.at[index];
	/* If two builds disagree, no text is right for both. */
	file->checksum = !file->checksum || file->checksum == checksum ? checksum : "several";
}

static void survey_binary(struct survey *survey, const struct bin *bin)
{
	struct binary *binary = bin && bin->debug && !bin->reason ? binary_open(bin->debug) : NULL;

	if (binary && (!bin->build_id || build_id_equal(bin->build_id, binary->build_id)))
		linetable_files(binary, note_file, survey);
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

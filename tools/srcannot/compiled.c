/* What the binaries know about their sources: namesakes and checksums. Declared in sources.h. */
#include <md5.h>

#include "common/cost/own.h"
#include "common/io/path.h"
#include "linetable.h"
#include "sources.h"

struct survey {
	struct sources *sources;
	const struct profile *profile;
	struct table base_names, known; /* of the files that were found; every path met */
	VEC(uint32_t) known_files;      /* for each known path, its index in sources->files */
	size_t sampled;                 /* files after these are only namesakes */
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

/* A path without its build folder may be a sampled file's. */
static bool may_be_sampled(const struct survey *survey, const char *path)
{
	while (str_starts(str_of(path), "../"))
		path += 3;
	for (size_t i = 0; i < survey->sampled && path[0] != '/'; i++)
		if (str_ends(text_bytes(survey->sources->files.at[i].name), path))
			return true;
	return false;
}

static void note_file(void *context, const struct compiled_file *compiled)
{
	struct survey *survey = context;
	struct str base = str_from(compiled->name, str_find_last(compiled->name, "/") + 1);
	struct source_file *file;
	const char *path, *checksum;
	uint32_t index;

	if (table_find(&survey->base_names, base.at, base.len) == NO_INDEX)
		return;
	path = full_path(survey, compiled);
	index = table_intern(&survey->known, path, strlen(path));
	if (index == survey->known_files.len) {
		vec_add(&survey->known_files, NO_INDEX);
		if (!may_be_sampled(survey, path))
			vec_add(&survey->sources->files,
				(struct source_file){
					.name = path,
					.own = path_looks_own(survey->profile, path) });
	}
	checksum = build_id_hex(compiled->md5.at, compiled->md5.len);
	if (survey->known_files.at[index] == NO_INDEX || !checksum)
		return;
	file = &survey->sources->files.at[survey->known_files.at[index]];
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
	struct survey survey = { sources, profile, .sampled = sources->files.len };
	bool *wanted = allocate(profile->dsos.len, sizeof(*wanted));

	vec_each(file, &sources->files) {
		table_intern(&survey.known, file->name, strlen(file->name));
		vec_extend(&survey.known_files, table_count(&survey.known));
		*vec_last(&survey.known_files) = (uint32_t)(file - sources->files.at);
		if (!file->found.path)
			continue;
		table_intern(&survey.base_names, path_base(file->name),
			     strlen(path_base(file->name)));
		vec_each_ptr(spot, &file->spots)
			wanted[spot->func->dso->key.index] = true;
	}
	vec_each_ptr(dso, &profile->dsos)
		if (wanted[dso->key.index] &&
		    (sources->roots.len || sources->path_maps.len || dso->own))
			survey_binary(&survey, dso->bin);
	dispose(wanted);
	table_release(&survey.base_names);
	table_release(&survey.known);
	vec_release(&survey.known_files);
	buf_release(&survey.path);
}

void sources_verify(struct sources *sources)
{
	char sum[MD5_DIGEST_STRING_LENGTH];

	vec_each(file, &sources->files)
		if (file->checksum && file->found.path &&
		    file->found.info.st_size <= SOURCE_MAX_BYTES && MD5File(file->found.path, sum))
			file->state = text_is(sum, file->checksum) ? FILE_VERIFIED : FILE_DIFFERS;
}

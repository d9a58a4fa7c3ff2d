#include "mapfinder.h"

#include <errno.h>

#include "common/io/path.h"
#include "common/io/regular_file.h"
#include "common/io/url.h"

static const char *script_name(const struct dso *dso)
{
	struct str url = str_of(text_or(path_of_url(dso->path), dso->path));

	url = str_cut(&url, '?');
	return path_base(intern(url));
}

static bool is_for(const char *map, const struct dso *dso)
{
	return text_is(path_base(map), intern_printf("%s.map", script_name(dso)));
}

static bool is_built_in(const struct dso *dso)
{
	struct str url = str_of(dso->path);

	return str_starts(url, "[") || str_starts(url, "node:") || str_starts(url, "native ") ||
	       str_starts(url, "internal/");
}

const struct dso *mapfinder_script_for(const struct profile *profile, const char *map)
{
	const struct dso *only = NULL;
	size_t count = 0;

	vec_each_ptr(dso, &profile->dsos) {
		if (dso->addresses != ADDRESS_SCRIPT || is_built_in(dso))
			continue;
		if (is_for(map, dso))
			return dso;
		only = dso;
		count++;
	}
	return count == 1 ? only : NULL;
}

static const char *given_map(const struct batch *batch, const struct dso *dso)
{
	vec_each(map, &batch->source_maps)
		if (is_for(*map, dso))
			return *map;
	vec_each(map, &batch->source_maps)
		if (mapfinder_script_for(&batch->profile, *map) == dso)
			return *map;
	return NULL;
}

/* The script's own path, or else the one file of that name below the --sym-dir trees. */
static const char *local_file(struct batch *batch, const char *path, const char *name)
{
	struct strings found;

	if (path_is_file(path))
		return path;
	found = filetree_named(&batch->finder.tree, &batch->finder.sym_dirs, name);
	path = found.len == 1 ? intern_text(found.at[0]) : NULL;
	vec_release(&found);
	return path;
}

/* What follows the script's last "//# sourceMappingURL=". */
static struct str stated_url(struct str text)
{
	for (size_t at; (at = str_find_last(text, "sourceMappingURL=")) != NOT_FOUND;
	     text.len = at) {
		struct str before = str_first(text, at),
			   url = str_from(text, at + strlen("sourceMappingURL="));

		url = str_cut(&url, '\n');
		str_chop(&url, "\r");
		if ((str_ends(before, "//# ") || str_ends(before, "//@ ")) &&
		    !memchr(url.at, '"', url.len) && !memchr(url.at, '\'', url.len) &&
		    !memchr(url.at, '`', url.len))
			return str_trim(url);
	}
	return str_of("");
}

static void decode_data_url(struct str url, struct buf *to)
{
	bool base64 = str_ends(str_cut(&url, ','), ";base64");
	unsigned bits = 0, count = 0;

	if (!base64)
		buf_percent_decoded(to, url);
	for (size_t i = 0; base64 && i < url.len && base64_digit(url.at[i]) >= 0; i++) {
		bits = (bits << 6 | (unsigned)base64_digit(url.at[i])) & 0xffff;
		if ((count += 6) >= 8)
			buf_char(to, (char)(bits >> (count -= 8)));
	}
}

static void set_missing(struct script *script, const char *map, const char *why)
{
	script->advice = intern_printf(
		"its source map %s (%s) cannot be read; give it with --source-map", map, why);
}

static void parse(struct script *script, struct str text, const char *path, const char *folder)
{
	if (sourcemap_parse(&script->map, text, folder) == 0) {
		script->map_path = intern_text(path);
		return;
	}
	script->damaged_map = true;
	script->advice = intern_printf(
		"%s%s: %s; the source map is damaged, so build it again or move it away", path,
		path == script->path ? " (its inline map)" : "", script->map.damage);
	sourcemap_release(&script->map);
}

static void load(struct script *script, const char *path)
{
	struct buf text = { 0 };

	if (read_regular(path, JSON_MAX_BYTES, &text) < 0)
		set_missing(script, path, strerror(errno));
	else
		parse(script, buf_view(&text), path, path_folder(text_or(path_real(path), path)));
	buf_release(&text);
}

static void load_stated(struct script *script, struct str url)
{
	struct buf text = { 0 };

	if (str_starts(url, "data:")) {
		decode_data_url(url, &text);
		parse(script, buf_view(&text), script->path, path_folder(script->path));
	} else if (str_has(url, "://")) {
		const char *local = path_of_url(intern(url)),
			   *beside = intern_printf("%s.map", script->path);

		if (local || path_is_file(beside))
			load(script, local ? local : beside);
		else
			set_missing(script, intern(url), "it is not a local file");
	} else {
		buf_percent_decoded(&text, str_cut(&url, '?'));
		load(script, str_starts(buf_view(&text), "/")
				     ? buf_cstr(&text)
				     : path_join(path_folder(script->path), buf_cstr(&text)));
	}
	buf_release(&text);
}

void mapfinder_load(struct batch *batch, struct script *script)
{
	const struct dso *dso = script->dso;
	const char *map = given_map(batch, dso), *recorded = path_of_url(dso->path);
	struct str url;

	if (is_built_in(dso))
		return;
	script->path = local_file(batch, recorded, script_name(dso));
	script->map_given = map != NULL;
	if (map) {
		load(script, map);
		return;
	}
	if (script->path)
		read_regular(script->path, JSON_MAX_BYTES, &script->text);
	url = stated_url(buf_view(&script->text));
	if (url.len)
		load_stated(script, url);
	else if ((map = local_file(
			  batch,
			  script->path || recorded
				  ? intern_printf("%s.map", text_or(script->path, recorded))
				  : NULL,
			  intern_printf("%s.map", script_name(dso)))))
		load(script, map);
}

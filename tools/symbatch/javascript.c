#include "javascript.h"

#include <inttypes.h>

#include "common/base/jstext.h"
#include "common/base/lineends.h"
#include "common/cost/facts.h"
#include "common/cost/own.h"
#include "common/io/url.h"
#include "mapfinder.h"

/* No one writes a function this far to the right, or this many on one line. */
enum { MINIFIED_COLUMN = 160, MINIFIED_FUNCTIONS = 4 };

struct frame {
	struct addr *addr;
	const struct sym *sym;
};

NAMED_VEC(frames_of_script, struct frame);

static bool looks_minified(const struct frames_of_script *frames)
{
	struct numbering starts = { 0 }, lines = { 0 };
	VEC(size_t) on_line = { 0 };
	bool minified = false;

	vec_each(frame, frames) {
		const struct sym *sym = frame->sym;
		uint32_t known = starts.count, line;

		if (!sym || sym->column == NONE ||
		    numbering_intern(&starts, sym->line << 32 ^ sym->column) < known)
			continue;
		line = numbering_intern(&lines, sym->line);
		vec_extend(&on_line, line + 1);
		minified |=
			sym->column > MINIFIED_COLUMN || ++on_line.at[line] >= MINIFIED_FUNCTIONS;
	}
	numbering_release(&starts);
	numbering_release(&lines);
	vec_release(&on_line);
	return minified;
}

/* Loaders such as ts-node compile a file in memory, and the result runs under the file's name. */
static void check_text(struct script *script, const struct frames_of_script *frames)
{
	struct str rest = buf_view(&script->text);
	VEC(struct str) lines = { 0 };

	/* Text with NULs is UTF-16, whose positions are not these. */
	if (script->map_path || script->advice || !rest.len || memchr(rest.at, 0, rest.len))
		return;
	str_skip_bom(&rest);
	for (struct line_cutter cutter = line_cutter_over(rest, script->path); cutter.rest.len;)
		vec_add(&lines, line_cut(&cutter));
	vec_each(frame, frames) {
		const struct sym *sym = frame->sym;

		if (!sym || !sym->name || !sym->line || sym->line == NONE || sym->column == NONE ||
		    jstext_may_start(sym->line <= lines.len ? lines.at[sym->line - 1] : str_of(""),
				     sym->column, sym->name))
			continue;
		script->other_text = true;
		script->advice = intern_printf(
			"%s is not the text that ran (%s does not start on line %" PRIu64
			"), so cost is by function only; if a loader such as ts-node compiled it "
			"in "
			"memory, compile it to disk with source maps (tsc --sourceMap) and record "
			"that",
			script->path, sym->name, sym->line);
		break;
	}
	vec_release(&lines);
}

/* Columns count UTF-16 units. */
static uint64_t columns_of(const char *name)
{
	uint64_t count = 0;

	for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++)
		count += ((*byte & 0xc0) != 0x80) + (*byte >= 0xf0);
	return count;
}

static const char *use_source(struct script *script, const struct map_segment *segment)
{
	script->map.sources.at[segment->source].wanted = true;
	return script->map.sources.at[segment->source].path;
}

/* V8 points just past a function's name. Any other name there is a parameter's. */
static void map_function(struct script *script, const struct sym *sym,
			 const struct map_segment *segment, struct func *func, struct loc *loc)
{
	const char *original =
		segment->name == NO_INDEX ? NULL : script->map.names.at[segment->name];

	if (original && sym->name && !text_is(sym->name, ANONYMOUS_NAME) &&
	    segment->column + columns_of(sym->name) == sym->column - 1)
		func->name = intern_text(original);
	loc->file = func->file = use_source(script, segment);
	func->line = segment->source_line + UINT64_C(1);
	loc->column = segment->source_column + UINT64_C(1);
}

static void place_tick(struct script *script, uint64_t line, bool is_mapped, struct loc *loc)
{
	bool minified = script->looks_minified;
	const struct map_segment *segment =
		script->map_path ? sourcemap_line(&script->map, line - 1, &minified) : NULL;

	if (script->advice) {
		loc->reason = REASON_NO_SOURCE_MAP;
	} else if (minified) {
		loc->reason = REASON_MINIFIED;
	} else if (segment || (!is_mapped && loc->file)) {
		loc->file = segment ? use_source(script, segment) : loc->file;
		loc->line = segment ? segment->source_line + UINT64_C(1) : line;
		loc->reason = REASON_NONE;
	}
}

static void answer(struct batch *batch, struct script *script, const struct frame *frame)
{
	const struct sym unknown = { .line = NONE, .column = NONE, .running_line = NONE },
			 *sym = frame->sym ? frame->sym : &unknown;
	const char *url = script->dso->path, *file = url[0] == '[' ? NULL
						     : script->path
							     ? script->path
							     : text_or(path_of_url(url), url);
	const struct map_segment *segment =
		sym->line != NONE && sym->column != NONE
			? sourcemap_find(&script->map, sym->line - 1, sym->column - 1)
			: NULL;
	struct func func = { .dso = script->dso,
			     sym->name ? sym->name : intern_text(UNKNOWN_NAME),
			     file,
			     sym->line,
			     sym->line == NONE ? 0 : sym->line,
			     NONE };
	struct loc loc = {
		frame->addr, 0,    NULL,
		file,        NONE, sym->column,
		NULL,        NONE, script->advice ? REASON_NO_SOURCE_MAP : REASON_NO_LINE
	};

	if (segment) {
		map_function(script, sym, segment, &func, &loc);
	} else if (script->other_text) {
		func.line = jstext_declaration(buf_view(&script->text), func.name);
		func.line = func.line ? func.line : NONE;
		loc.column = NONE;
	} else if (script->looks_minified && !script->map_path && sym->column != NONE) {
		func.column = sym->column;
		func.entry = sym->line << 32 ^ sym->column;
	}
	if (sym->running_line != NONE)
		place_tick(script, sym->running_line, segment, &loc);
	loc.function = func.name;
	loc.func = profile_put(&batch->profile, ROW_FUNC, &func);
	frame->addr->loc = profile_put(&batch->profile, ROW_LOC, &loc);
}

static void write_script(struct batch *batch, const struct script *script)
{
	struct bin bin = { script->dso, script->path, script->map_path };

	if (script->advice) {
		bin.reason = REASON_NO_SOURCE_MAP;
		bin.advice = script->advice;
		if (!dso_is_system(script->dso) && !file_is_system(script->dso->path))
			msg_warn("%s: %s", script->dso->path, bin.advice);
	}
	row_write(&batch->out, ROW_BIN, &bin);
	if (batch->only_given_text && !script->map_given)
		return;
	vec_each(source, &script->map.sources)
		if (source->wanted && source->text.at && source->text.len <= EMBED_MAX_BYTES &&
		    table_add(&batch->embedded, source->path, strlen(source->path)))
			row_write(&batch->out, ROW_EMBED,
				  &(struct embed){ source->path, intern(source->text) });
}

/* A saved stream's answers stand: the script and its map may have been built again since. */
static bool is_settled(const struct batch *batch, const struct dso *dso,
		       const struct frames_of_script *frames)
{
	vec_each(frame, frames)
		if (!frame->addr->loc)
			return false;
	return dso->bin && (dso->bin->debug || !(dso->bin->reason || batch->source_maps.len ||
						 batch->finder.sym_dirs.len));
}

static int answer_script(struct batch *batch, const struct dso *dso,
			 const struct frames_of_script *frames)
{
	struct script script = { dso, .looks_minified = looks_minified(frames) };
	int rc;

	if (is_settled(batch, dso, frames)) {
		row_write(&batch->out, ROW_BIN, dso->bin);
		return 0;
	}
	mapfinder_load(batch, &script);
	/* A map that the user named is input; one that was only found is a gap. */
	rc = script.map_given && script.damaged_map ? msg_error("%s", script.advice) : 0;
	if (!dso_was_edited(&batch->profile, dso))
		check_text(&script, frames);
	if (rc == 0) {
		vec_each(frame, frames)
			answer(batch, &script, frame);
		write_script(batch, &script);
	}
	sourcemap_release(&script.map);
	buf_release(&script.text);
	return rc;
}

static void gather(const struct profile *profile, struct frames_of_script *by_dso)
{
	VEC(const struct sym *) syms = { 0 };
	struct table keys = { 0 };

	vec_each_ptr(sym, &profile->syms)
		if (sym->dso->addresses == ADDRESS_SCRIPT &&
		    table_add(&keys, (const uint64_t[]){ sym->dso->key.index, sym->start },
			      2 * sizeof(uint64_t)))
			vec_add(&syms, sym);
	vec_each_ptr(addr, &profile->addrs) {
		uint32_t index;

		if (addr->dso->addresses != ADDRESS_SCRIPT)
			continue;
		index = table_find(&keys, (const uint64_t[]){ addr->dso->key.index, addr->address },
				   2 * sizeof(uint64_t));
		vec_add(&by_dso[addr->dso->key.index],
			(struct frame){ addr, index == NO_INDEX ? NULL : syms.at[index] });
	}
}

int scripts_answer(struct batch *batch)
{
	const struct profile *profile = &batch->profile;
	struct frames_of_script *by_dso = allocate(profile->dsos.len, sizeof(*by_dso));

	vec_each(map, &batch->source_maps)
		if (!mapfinder_script_for(profile, *map))
			msg_warn("--source-map %s: no script has that name less .map, and there is "
				 "not just one script; rename the map after its script",
				 *map);
	gather(profile, by_dso);
	vec_each_ptr(dso, &profile->dsos)
		if (by_dso[dso->key.index].len &&
		    answer_script(batch, dso, &by_dso[dso->key.index]) < 0)
			return -1;
	return 0;
}

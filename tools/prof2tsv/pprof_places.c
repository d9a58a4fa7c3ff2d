#include "pprof_places.h"

#include "common/stream/sample.h"

static const Pprof__Mapping no_mapping = PPROF__MAPPING__INIT;

/* Some producers put an id of another kind there, which no ELF note would match. */
static const char *hex_or_null(const char *id)
{
	return id && !id[strspn(id, "0123456789abcdef")] ? id : NULL;
}

static enum address_kind addresses_of(const Pprof__Location *location,
				      const Pprof__Mapping *mapping, const char *path)
{
	if (location->n_lines)
		return ADDRESS_NAMED;
	if (!path || location->address < mapping->start)
		return ADDRESS_NONE;
	return mapping->start || mapping->file_offset ? ADDRESS_OFFSET : ADDRESS_VADDR;
}

static struct dso write_dso(struct pprof_places *places, const Pprof__Location *location,
			    const Pprof__Mapping *mapping)
{
	const char *const *texts = places->pprof->texts.at, *path = texts[mapping->path_text];
	struct dso dso = { .path = text_or(path, intern_text(UNKNOWN_NAME)),
			   hex_or_null(texts[mapping->build_id_text]),
			   addresses_of(location, mapping, path) };
	uint64_t key[] = { pointer_key(dso.path), pointer_key(dso.build_id), dso.addresses };
	uint32_t known = table_count(&places->dsos);

	dso.key.id = table_intern(&places->dsos, key, sizeof(key)) + 1;
	if (dso.key.id <= known)
		return dso;
	row_write(places->out, ROW_DSO, &dso);
	if (!dso.build_id && profile_file_predates(places->file, path))
		msg_warn("%s: %s is newer than the profile, which has no build id for it; if it "
			 "was built again, its %s wrong, so give the profiled build's folder with "
			 "--sym-dir",
			 places->pprof->name, path,
			 location->n_lines ? "instructions are" : "names and lines are");
	return dso;
}

static struct sym sym_of(const struct pprof_places *places, const Pprof__Line *line)
{
	const struct pprof *pprof = places->pprof;
	const Pprof__Function *function = pprof_find(&pprof->functions, line->function);
	const char *const *texts = pprof->texts.at;
	int64_t first = places->has_first_lines ? line->line : function->first_line;

	return (struct sym){
		.size = NONE,
		.name = text_or(texts[function->name_text],
				text_or(texts[function->symbol_text], intern_text(UNKNOWN_NAME))),
		.line = first > 0 ? (uint64_t)first : NONE,
		.column = NONE,
		.running_line =
			line->line > 0 && !places->has_first_lines ? (uint64_t)line->line : NONE,
		.offset = NONE,
		.file = texts[function->file_text]
	};
}

/* A key made from the content is the same in every stream, so streams merge. */
static uint64_t key_of(struct pprof_places *places, const Pprof__Location *location,
		       uint64_t offset)
{
	struct buf *text = &places->scratch;

	text->len = 0;
	buf_hex(text, offset);
	for (size_t i = 0; i < location->n_lines; i++) {
		struct sym sym = sym_of(places, location->lines[i]);

		buf_printf(text, "\n%s\n%s\n%llu:%llu", sym.name, text_or(sym.file, ""),
			   (unsigned long long)sym.line, (unsigned long long)sym.running_line);
	}
	return hash_bytes(text->at, text->len) >> 1;
}

static uint64_t write_chain(struct pprof_places *places, const struct dso *dso,
			    const Pprof__Location *location, uint64_t offset)
{
	uint64_t key = key_of(places, location, offset);
	uint32_t known = places->keys.count;

	if (numbering_intern(&places->keys, key + dso->key.id) < known)
		return key;
	for (size_t depth = 0; depth < location->n_lines; depth++) {
		struct sym sym = sym_of(places, location->lines[depth]);

		sym.dso = dso;
		sym.start = key;
		sym.depth = depth;
		sym.printed = offset;
		sym.size = offset == NONE ? NONE : SYM_AT_FILE_OFFSET;
		row_write(places->out, ROW_SYM, &sym);
	}
	return key;
}

static struct pprof_frame write_location(struct pprof_places *places,
					 const Pprof__Location *location)
{
	const Pprof__Mapping *mapping =
		location->mapping ? pprof_find(&places->pprof->mappings, location->mapping)
				  : &no_mapping;
	struct dso dso = write_dso(places, location, mapping);
	/* For an older format, pprof makes up a mapping of all memory, which tells no file offsets.
	 */
	bool is_mapped = mapping->path_text && location->address &&
			 location->address >= mapping->start &&
			 (mapping->start || mapping->end != UINT64_MAX);
	uint64_t offset = location->address - mapping->start + mapping->file_offset;

	if (dso.addresses == ADDRESS_NAMED)
		return (struct pprof_frame){ dso.key.id, write_chain(places, &dso, location,
								     is_mapped ? offset : NONE) };
	return (struct pprof_frame){ dso.key.id,
				     dso.addresses == ADDRESS_OFFSET ? offset : location->address };
}

void pprof_places_spell(struct pprof_places *places, const Pprof__Sample *sample,
			struct buf *frames)
{
	static const Pprof__Location nowhere = PPROF__LOCATION__INIT;
	const struct pprof_table *locations = &places->pprof->locations;

	vec_extend(&places->frames, locations->messages.len);
	frames->len = 0;
	for (size_t i = 0; i < sample->n_locations; i++) {
		uint32_t index = numbering_find(&locations->ids, sample->locations[i]);
		struct pprof_frame *frame = &places->frames.at[index];

		if (!frame->dso)
			*frame = write_location(places, locations->messages.at[index]);
		frames_add(frames, frame->dso, frame->address);
	}
	if (!frames->len)
		frames_add(frames, write_location(places, &nowhere).dso, 0);
}

#include "named.h"

#include <inttypes.h>

#include "common/base/group.h"

void named_write_dso(struct named_writer *writer, struct dso *dso)
{
	uint32_t known = table_count(&writer->dsos);

	dso->key.id =
		table_intern(&writer->dsos, KEY(dso->path, dso->build_id, dso->addresses)) + 1;
	if (dso->key.id > known)
		row_write(writer->out, ROW_DSO, dso);
}

/* A key made from the content is the same in every stream, so streams merge. */
struct spelled_frame named_write_frame(struct named_writer *writer, struct named_frame frame)
{
	struct dso dso = { .path = frame.object, .addresses = ADDRESS_NAMED };
	struct sym sym = { &dso,
			   0,
			   NONE,
			   text_or(frame.name, intern_text(UNKNOWN_NAME)),
			   frame.first_line,
			   NONE,
			   frame.running_line,
			   0,
			   NONE,
			   NONE,
			   frame.file };
	uint32_t known = writer->keys.count;

	named_write_dso(writer, &dso);
	writer->scratch.len = 0;
	buf_printf(&writer->scratch, "%" PRIx64 ":%" PRIx64 ":%s\n%s\n%s", sym.line,
		   sym.running_line, sym.name, text_or(sym.file, ""), dso.path);
	sym.start = hash_bytes(writer->scratch.at, writer->scratch.len) >> 1;
	if (numbering_intern(&writer->keys, sym.start) == known)
		row_write(writer->out, ROW_SYM, &sym);
	return (struct spelled_frame){ dso.key.id, sym.start };
}

void named_fill_empty(struct named_writer *writer, const char *object, struct buf *frames)
{
	struct spelled_frame frame;

	if (frames->len)
		return;
	frame = named_write_frame(writer, (struct named_frame){ intern_text(object),
								intern_text(NO_STACK_NAME), NULL,
								NONE, NONE });
	frames_add(frames, frame.dso, frame.address);
}

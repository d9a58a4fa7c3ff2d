#include "pprof_parse.h"

#include <inttypes.h>

#include "common/base/msg.h"
#include "common/io/protobuf.h"
#include "common/stream/rows.h"

enum {
	KIND = 1,
	SAMPLE,
	MAPPING,
	LOCATION,
	FUNCTION,
	TEXT,
	DROP_FRAMES,
	KEEP_FRAMES,
	PERIOD_KIND = 11,
	PERIOD,
	DEFAULT_KIND = 14
};
/* A decoded message is many times the size of its bytes, so each has a limit too. */
enum { FILE_MAX_BYTES = 256 << 20, MESSAGE_MAX_BYTES = 1 << 20, TABLES_MAX_BYTES = 1 << 30 };

#define COPY_AGAIN "; the profile is cut short or damaged, so copy it again"

int pprof_fault(const struct pprof *pprof, const char *what)
{
	return msg_error("%s: byte %zu: %s", pprof->name, pprof->offset, what);
}

static int dangling(const struct pprof *pprof, const char *what, uint64_t id)
{
	return pprof_fault(pprof, intern_printf("there is no %s %" PRIu64 COPY_AGAIN, what, id));
}

static int check_text(const struct pprof *pprof, uint64_t index)
{
	return index < pprof->texts.len ? 0 : dangling(pprof, "string", index);
}

/* Returns 1 with a field, 0 at the end, or -1 after a message. */
static int next_field(struct pprof *pprof, struct protobuf_field *field)
{
	enum protobuf_status status;

	if (!pprof->rest.len)
		return 0;
	pprof->offset = pprof->bytes.len - pprof->rest.len;
	status = protobuf_take(&pprof->rest, field);
	if (status == PROTOBUF_TAKEN)
		return 1;
	return pprof_fault(pprof, status == PROTOBUF_CUT
					  ? "the file ends inside this field" COPY_AGAIN
					  : "this is no field of pprof's" COPY_AGAIN);
}

static void *from_arena(void *arena, size_t size)
{
	return arena_alloc(arena, MAX(size, 1));
}

static void leave_to_arena(void *arena, void *memory)
{
	(void)arena;
	(void)memory;
}

/* NULL after a message. */
static void *decode(struct pprof *pprof, const ProtobufCMessageDescriptor *type,
		    const struct protobuf_field *field, struct arena *arena)
{
	ProtobufCAllocator allocator = { from_arena, leave_to_arena, arena };
	void *message = NULL;

	if (field->bytes.len > MESSAGE_MAX_BYTES || arena->used > TABLES_MAX_BYTES) {
		pprof_fault(pprof, "the profile passes the limit of 1 MiB for a message, or 1 GiB "
				   "for all decoded; is this the right file?");
		return NULL;
	}
	if (field->has_bytes)
		message = protobuf_c_message_unpack(type, &allocator, field->bytes.len,
						    (const uint8_t *)field->bytes.at);
	if (!message)
		pprof_fault(pprof, intern_printf("this %s cannot be decoded" COPY_AGAIN,
						 type->short_name));
	return message;
}

const void *pprof_find(const struct pprof_table *table, uint64_t id)
{
	uint32_t index = numbering_find(&table->ids, id);

	return index == NO_INDEX ? NULL : table->messages.at[index];
}

static int define(struct pprof *pprof, struct pprof_table *table, uint64_t id, void *message)
{
	if (!id || numbering_intern(&table->ids, id) != table->messages.len)
		return pprof_fault(
			pprof, intern_printf("the id %" PRIu64 " is 0 or is taken" COPY_AGAIN, id));
	vec_add(&table->messages, message);
	return 0;
}

static int read_text(struct pprof *pprof, const struct protobuf_field *field)
{
	if (field->number != TEXT)
		return 0;
	if (!field->has_bytes || (!pprof->texts.len && field->bytes.len))
		return pprof_fault(pprof,
				   "the strings must be text, and the first empty" COPY_AGAIN);
	vec_add(&pprof->texts,
		field->bytes.len ? intern_printf("%.*s", (int)field->bytes.len, field->bytes.at)
				 : NULL);
	return 0;
}

static int read_kind(struct pprof *pprof, const struct protobuf_field *field)
{
	const Pprof__Kind *kind = decode(pprof, &pprof__kind__descriptor, field, &pprof->tables);

	if (!kind || check_text(pprof, kind->name_text) < 0 ||
	    check_text(pprof, kind->unit_text) < 0)
		return -1;
	if (field->number == PERIOD_KIND)
		pprof->period_kind = kind;
	else if (pprof->kinds.len == PPROF_MAX_KINDS)
		return pprof_fault(pprof, "the profile passes the limit of 256 sample types");
	else
		vec_add(&pprof->kinds, kind);
	return 0;
}

static int read_mapping(struct pprof *pprof, const struct protobuf_field *field)
{
	Pprof__Mapping *mapping = decode(pprof, &pprof__mapping__descriptor, field, &pprof->tables);

	if (!mapping || check_text(pprof, mapping->path_text) < 0 ||
	    check_text(pprof, mapping->build_id_text) < 0)
		return -1;
	return define(pprof, &pprof->mappings, mapping->id, mapping);
}

static int read_function(struct pprof *pprof, const struct protobuf_field *field)
{
	Pprof__Function *function =
		decode(pprof, &pprof__function__descriptor, field, &pprof->tables);

	if (!function || check_text(pprof, function->name_text) < 0 ||
	    check_text(pprof, function->symbol_text) < 0 ||
	    check_text(pprof, function->file_text) < 0)
		return -1;
	return define(pprof, &pprof->functions, function->id, function);
}

static int read_definition(struct pprof *pprof, const struct protobuf_field *field)
{
	if (field->number == KIND || field->number == PERIOD_KIND)
		return read_kind(pprof, field);
	if (field->number == MAPPING)
		return read_mapping(pprof, field);
	if (field->number == FUNCTION)
		return read_function(pprof, field);
	if (field->number == PERIOD && field->value <= INT64_MAX)
		pprof->period = field->value;
	return 0;
}

static int read_location(struct pprof *pprof, const struct protobuf_field *field)
{
	Pprof__Location *location =
		decode(pprof, &pprof__location__descriptor, field, &pprof->tables);

	if (!location)
		return -1;
	if (location->mapping && !pprof_find(&pprof->mappings, location->mapping))
		return dangling(pprof, "mapping", location->mapping);
	if (location->n_lines > INLINE_MAX_DEPTH)
		return pprof_fault(
			pprof, intern_printf("the location passes the limit of %d inlined calls",
					     INLINE_MAX_DEPTH));
	for (size_t i = 0; i < location->n_lines; i++)
		if (!pprof_find(&pprof->functions, location->lines[i]->function))
			return dangling(pprof, "function", location->lines[i]->function);
	return define(pprof, &pprof->locations, location->id, location);
}

static int read_default_kind(struct pprof *pprof, uint64_t text)
{
	if (check_text(pprof, text) < 0)
		return -1;
	for (size_t i = 0; text && i < pprof->kinds.len; i++)
		if (pprof->texts.at[pprof->kinds.at[i]->name_text] == pprof->texts.at[text])
			pprof->default_kind = i;
	return 0;
}

static int read_pattern(const struct pprof *pprof, uint64_t text, const char **pattern)
{
	if (check_text(pprof, text) < 0)
		return -1;
	*pattern = pprof->texts.at[text];
	return 0;
}

static int read_reference(struct pprof *pprof, const struct protobuf_field *field)
{
	if (field->number == DROP_FRAMES)
		return read_pattern(pprof, field->value, &pprof->drop_frames);
	if (field->number == KEEP_FRAMES)
		return read_pattern(pprof, field->value, &pprof->keep_frames);
	if (field->number == DEFAULT_KIND)
		return read_default_kind(pprof, field->value);
	return field->number == LOCATION ? read_location(pprof, field) : 0;
}

/* Fields come in any order, so those that others refer to are read in an earlier pass. */
static int pass(struct pprof *pprof, int (*read)(struct pprof *, const struct protobuf_field *))
{
	struct protobuf_field field;
	int rc;

	while ((rc = next_field(pprof, &field)) > 0)
		if (read(pprof, &field) < 0)
			return -1;
	pprof->rest = pprof->bytes;
	return rc;
}

int pprof_open(struct pprof *pprof, struct profile_file *file)
{
	*pprof = (struct pprof){ file->input.name };
	if (file->size <= FILE_MAX_BYTES && input_want(&file->input, FILE_MAX_BYTES + 1) < 0)
		return -1;
	pprof->bytes = pprof->rest = input_waiting(&file->input);
	if (MAX(file->size, pprof->bytes.len) > FILE_MAX_BYTES)
		return msg_error("%s: unpacked, the profile passes the limit of %d MiB; merge "
				 "fewer profiles",
				 pprof->name, FILE_MAX_BYTES >> 20);
	if (pass(pprof, read_text) < 0 || pass(pprof, read_definition) < 0)
		return -1;
	if (!pprof->kinds.len)
		return pprof_fault(pprof, "the file ends without a sample type" COPY_AGAIN);
	pprof->default_kind = pprof->kinds.len - 1;
	return pass(pprof, read_reference);
}

static int check_sample(const struct pprof *pprof, const Pprof__Sample *sample)
{
	if (sample->n_values != pprof->kinds.len)
		return pprof_fault(
			pprof,
			intern_printf("the sample has %zu values for %zu sample types" COPY_AGAIN,
				      sample->n_values, pprof->kinds.len));
	if (sample->n_locations > STACK_MAX_FRAMES)
		return pprof_fault(pprof, intern_printf("the stack passes the limit of %d frames",
							STACK_MAX_FRAMES));
	for (size_t i = 0; i < sample->n_values; i++)
		if (sample->values[i] < 0)
			return pprof_fault(pprof,
					   "a value is negative, as in the difference of two "
					   "profiles; compare those with: hotlines --diff OLD NEW");
	for (size_t i = 0; i < sample->n_locations; i++)
		if (!pprof_find(&pprof->locations, sample->locations[i]))
			return dangling(pprof, "location", sample->locations[i]);
	for (size_t i = 0; i < sample->n_labels; i++) {
		const Pprof__Label *label = sample->labels[i];

		if (check_text(pprof,
			       MAX(label->key_text, MAX(label->value_text, label->unit_text))) < 0)
			return -1;
	}
	return 0;
}

int pprof_next_sample(struct pprof *pprof, const Pprof__Sample **sample)
{
	struct protobuf_field field;
	int rc;

	do
		rc = next_field(pprof, &field);
	while (rc > 0 && field.number != SAMPLE);
	if (rc <= 0)
		return rc;
	if (pprof->sample.used > MESSAGE_MAX_BYTES)
		arena_release(&pprof->sample);
	*sample = decode(pprof, &pprof__sample__descriptor, &field, &pprof->sample);
	return !*sample || check_sample(pprof, *sample) < 0 ? -1 : 1;
}

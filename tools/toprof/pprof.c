/* --format pprof: a gzipped profile.proto, with every event, inlined frames, lines and threads. */
#include <unistd.h>
#include <zlib.h>

#include "common/cost/own.h"
#include "formats.h"

/* The fields of a Profile. Those of its parts are numbered in the order written. */
enum { SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING, DEFAULT_SAMPLE_TYPE = 14 };
enum label_type { LABEL_TEXT = 2, LABEL_NUMBER };
enum { GZIP_WINDOW = 15 + 16, GZIP_MEMORY = 8 };

struct writer {
	const struct profile *profile;
	struct callpath path;
	struct buf whole, part, inner;
	struct table strings, function_keys;
	VEC(const struct loc *) functions; /* a loc of each */
	struct numbering mappings;
};

static void put_varint(struct buf *to, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		buf_char(to, (char)(value | 0x80));
	buf_char(to, (char)value);
}

static void put_number(struct buf *to, unsigned field, uint64_t value)
{
	put_varint(to, field << 3);
	put_varint(to, value == NONE ? 0 : value);
}

static void put_bytes(struct buf *to, unsigned field, struct str bytes)
{
	put_varint(to, field << 3 | 2);
	put_varint(to, bytes.len);
	buf_str(to, bytes);
}

/* Moves a finished message into the one around it. */
static void put_message(struct buf *to, unsigned field, struct buf *message)
{
	put_bytes(to, field, buf_view(message));
	message->len = 0;
}

static uint64_t string_index(struct writer *writer, const char *text)
{
	const char *valid = text && *text ? plain_text(text, "", 0) : "";

	return table_intern(&writer->strings, valid, strlen(valid));
}

static uint64_t mapping_id(struct writer *writer, const struct dso *dso)
{
	uint32_t count = writer->mappings.count,
		 index = numbering_intern(&writer->mappings, (uintptr_t)dso);

	if (index == count) {
		put_number(&writer->part, 1, index + 1);
		/* It spans everything, since the addresses are the file's own. */
		put_number(&writer->part, 3, UINT64_MAX - 1);
		put_number(&writer->part, 5, string_index(writer, dso->path));
		put_number(&writer->part, 6, string_index(writer, dso->build_id));
		/* It has functions, files, lines and inlined frames: pprof need not look. */
		for (unsigned field = 7; field <= 10; field++)
			put_number(&writer->part, field, 1);
		put_message(&writer->whole, MAPPING, &writer->part);
	}
	return index + 1;
}

static void put_location(struct writer *writer, const struct addr *addr)
{
	uint64_t mapping = mapping_id(writer, addr->dso);

	put_number(&writer->part, 1, addr->key.index + 1);
	put_number(&writer->part, 2, mapping);
	put_number(&writer->part, 3, addr->loc->vaddr != NONE ? addr->loc->vaddr : addr->address);
	for (const struct loc *loc = profile_innermost(writer->path.profile, addr); loc;
	     loc = loc->outer) {
		/* A line's file is its function's, so a line elsewhere needs another function. */
		const uint64_t key[] = { (uintptr_t)loc->func,
					 (uintptr_t)text_or(loc->file, loc->func->file) };
		uint32_t index = table_intern(&writer->function_keys, key, sizeof(key));

		if (index == writer->functions.len)
			vec_add(&writer->functions, loc);
		put_number(&writer->inner, 1, index + 1);
		put_number(&writer->inner, 2, loc->line);
		put_message(&writer->part, 4, &writer->inner);
	}
	put_message(&writer->whole, LOCATION, &writer->part);
}

static void put_label(struct writer *writer, const char *key, enum label_type type, uint64_t value)
{
	if (value == NONE)
		return;
	put_number(&writer->inner, 1, string_index(writer, key));
	put_number(&writer->inner, type, value);
	put_message(&writer->part, 3, &writer->inner);
}

static void put_sample(struct writer *writer, const struct weight *weight,
		       const struct sampled_thread *thread, bool *located)
{
	const char *name = thread->row ? thread->row->name : NULL;

	callpath_follow(&writer->path, weight->stack);
	vec_each_ptr(addr, &writer->path.addrs) {
		if (!located[addr->key.index])
			put_location(writer, addr);
		located[addr->key.index] = true;
	}
	vec_each_ptr(addr, &writer->path.addrs)
		put_varint(&writer->inner, addr->key.index + 1);
	put_message(&writer->part, 1, &writer->inner);
	vec_each_ptr(total, &writer->profile->totals)
		put_varint(&writer->inner,
			   total->event == weight->event ? weight->amount.period : 0);
	put_message(&writer->part, 2, &writer->inner);
	put_label(writer, "thread", LABEL_TEXT, name ? string_index(writer, name) : NONE);
	put_label(writer, "pid", LABEL_NUMBER, thread->pid);
	put_label(writer, "tid", LABEL_NUMBER, thread->tid);
	put_message(&writer->whole, SAMPLE, &writer->part);
}

static void put_functions(struct writer *writer)
{
	for (size_t i = 0; i < writer->functions.len; i++) {
		const struct loc *loc = writer->functions.at[i];

		put_number(&writer->part, 1, i + 1);
		put_number(&writer->part, 2, string_index(writer, loc->func->name));
		put_number(&writer->part, 4,
			   string_index(writer, text_or(loc->file, loc->func->file)));
		put_number(&writer->part, 5, loc->func->line);
		put_message(&writer->whole, FUNCTION, &writer->part);
	}
}

static void put_profile(struct writer *writer, const struct threads *threads)
{
	const struct profile *profile = writer->profile;
	const struct dso *program = main_executable(profile);
	const struct total *wall = profile_wall(profile);
	bool *located = xcalloc(profile->addrs.len + 1, sizeof(*located));

	string_index(writer, "");
	vec_each_ptr(total, &profile->totals) {
		put_number(&writer->part, 1, string_index(writer, total->event->name));
		put_number(&writer->part, 2,
			   string_index(writer, text_is(total->event->unit, "ns") ? "nanoseconds"
										  : "count"));
		put_message(&writer->whole, SAMPLE_TYPE, &writer->part);
	}
	put_number(&writer->whole, DEFAULT_SAMPLE_TYPE,
		   string_index(writer, (wall ? wall : profile->totals.at[0])->event->name));
	if (program)
		mapping_id(writer, program);
	vec_each(sum, &threads->weights)
		put_sample(writer, &sum->weight, &threads->all.at[sum->thread], located);
	put_functions(writer);
	for (uint32_t i = 0; i < table_count(&writer->strings); i++)
		put_bytes(&writer->whole, STRING, table_key(&writer->strings, i));
	free(located);
}

static int put_gzipped(struct out *out, struct str bytes)
{
	z_stream zip = { .next_in = (Bytef *)bytes.at, .avail_in = (uInt)bytes.len };
	int rc = bytes.len > UINT32_MAX ? Z_MEM_ERROR
					: deflateInit2(&zip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW,
						       GZIP_MEMORY, Z_DEFAULT_STRATEGY);

	while (rc == Z_OK) {
		zip.next_out = (Bytef *)buf_room(&out->buf, OUT_BLOCK);
		zip.avail_out = OUT_BLOCK;
		rc = deflate(&zip, Z_FINISH);
		out->buf.len += OUT_BLOCK - zip.avail_out;
		out_step(out);
	}
	deflateEnd(&zip);
	return rc == Z_STREAM_END ? 0
				  : msg_error("zlib cannot pack the profile; select fewer samples");
}

int write_pprof(struct out *out, const struct profile *profile, const struct threads *threads)
{
	struct writer writer = { profile };
	int rc;

	if (isatty(out->fd))
		return msg_error("pprof is a binary format, and the output is a terminal; send it "
				 "to a file");
	callpath_open(&writer.path, profile);
	put_profile(&writer, threads);
	rc = put_gzipped(out, buf_view(&writer.whole));
	callpath_release(&writer.path);
	buf_release(&writer.whole);
	buf_release(&writer.part);
	buf_release(&writer.inner);
	table_release(&writer.strings);
	table_release(&writer.function_keys);
	vec_release(&writer.functions);
	numbering_release(&writer.mappings);
	return rc;
}

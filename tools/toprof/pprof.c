/* --format pprof and go-cpu: a gzipped profile.proto, with inlined frames, lines and labels. */
#include <unistd.h>
#include <zlib.h>

#include "common/cost/own.h"
#include "common/io/path.h"
#include "formats.h"

/* The fields of a Profile. Those of its parts are numbered in the order written. */
enum { SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING };
enum { PERIOD_TYPE = 11, PERIOD, DEFAULT_SAMPLE_TYPE = 14 };
enum label_type { LABEL_TEXT = 2, LABEL_NUMBER };
enum { GZIP_WINDOW = 15 + 16, GZIP_MEMORY = 8 };

struct writer {
	const struct profile *profile;
	const struct event *go_cpu; /* the one event to write as Go does, or NULL for all */
	bool has_counts;            /* the last sample type is the number of samples */
	struct callpath path;
	struct buf whole, part, inner;
	struct table strings;
	GROUPS(const struct loc *) functions; /* a loc of each */
	struct numbering mappings;
};

static void put_varint(struct buf *to, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		buf_char(to, (char)(value | 0x80));
	buf_char(to, (char)value);
}

static void put_bits(struct buf *to, unsigned field, uint64_t value)
{
	put_varint(to, field << 3);
	put_varint(to, value);
}

static void put_number(struct buf *to, unsigned field, uint64_t value)
{
	put_bits(to, field, value == NONE ? 0 : value);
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

/* pprof opens it to disassemble, so a copy that was found elsewhere is of more use. */
static const char *mapping_path(const struct dso *dso)
{
	const char *found = dso->bin ? dso->bin->binary : NULL;

	return found && text_is(path_base(found), path_base(dso->path)) ? found : dso->path;
}

static uint64_t mapping_id(struct writer *writer, const struct dso *dso)
{
	uint32_t count = writer->mappings.count,
		 index = numbering_intern(&writer->mappings, (uintptr_t)dso);

	if (index == count) {
		put_number(&writer->part, 1, index + 1);
		/* pprof takes the addresses as the file's own if it spans everything. */
		put_bits(&writer->part, 3, UINT64_MAX);
		put_number(&writer->part, 5, string_index(writer, mapping_path(dso)));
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
		const struct loc **function =
			group_of(&writer->functions,
				 KEY(loc->func, text_or(loc->file, loc->func->file)), loc);

		put_number(&writer->inner, 1, (uint64_t)(function - writer->functions.at) + 1);
		put_number(&writer->inner, 2, loc->line);
		put_message(&writer->part, 4, &writer->inner);
	}
	put_message(&writer->whole, LOCATION, &writer->part);
}

static void put_label(struct writer *writer, const char *key, enum label_type type, uint64_t value,
		      const char *unit)
{
	put_number(&writer->inner, 1, string_index(writer, key));
	put_bits(&writer->inner, type, value);
	if (unit)
		put_number(&writer->inner, 4, string_index(writer, unit));
	put_message(&writer->part, 3, &writer->inner);
}

static void put_label_row(struct writer *writer, const struct label *label)
{
	const char *value = text_or(label->value, "");
	struct str digits = str_of(value);
	bool negative = str_skip(&digits, "-");
	uint64_t size;

	if (label->unit && str_to_dec(digits, &size))
		put_label(writer, label->key, LABEL_NUMBER, negative ? -size : size,
			  text_is(label->unit, PLAIN_NUMBER_UNIT) ? NULL : label->unit);
	else
		put_label(writer, label->key, LABEL_TEXT, string_index(writer, value), NULL);
}

/* pprof counts a sample once for each value of a key, so a label row of that key goes alone. */
static void put_thread_label(struct writer *writer, const struct thread *row, const char *key,
			     enum label_type type, uint64_t value)
{
	label_each(label, row) if (text_is(label->key, key)) return;
	if (value != NONE)
		put_label(writer, key, type, value, NULL);
}

static void put_labels(struct writer *writer, const struct sampled_thread *thread)
{
	const struct thread *row = thread->row;

	put_thread_label(writer, row, "thread", LABEL_TEXT,
			 row && row->name ? string_index(writer, row->name) : NONE);
	put_thread_label(writer, row, "pid", LABEL_NUMBER, thread->pid);
	put_thread_label(writer, row, "tid", LABEL_NUMBER, thread->tid);
	label_each(label, row) put_label_row(writer, label);
}

static void put_values(struct writer *writer, const struct weight *weight)
{
	if (writer->go_cpu) {
		put_varint(&writer->inner, weight->amount.count);
		put_varint(&writer->inner, weight->amount.period);
	} else {
		vec_each_ptr(total, &writer->profile->totals)
			put_varint(&writer->inner,
				   total->event == weight->event ? weight->amount.period : 0);
		if (writer->has_counts)
			put_varint(&writer->inner, weight->amount.count);
	}
	put_message(&writer->part, 2, &writer->inner);
}

static void put_sample(struct writer *writer, const struct weight *weight,
		       const struct sampled_thread *thread, bool *located)
{
	callpath_follow(&writer->path, weight->stack);
	vec_each_ptr(addr, &writer->path.addrs) {
		if (!located[addr->key.index])
			put_location(writer, addr);
		located[addr->key.index] = true;
	}
	vec_each_ptr(addr, &writer->path.addrs)
		put_varint(&writer->inner, addr->key.index + 1);
	put_message(&writer->part, 1, &writer->inner);
	put_values(writer, weight);
	put_labels(writer, thread);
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

static void put_type(struct writer *writer, unsigned field, const char *name, const char *unit)
{
	put_number(&writer->part, 1, string_index(writer, name));
	put_number(&writer->part, 2, string_index(writer, unit));
	put_message(&writer->whole, field, &writer->part);
}

static const char *unit_of(const struct event *event)
{
	return event_is_duration(event) ? "nanoseconds" : text_or(event->unit, "count");
}

static void put_go_cpu_types(struct writer *writer)
{
	put_type(writer, SAMPLE_TYPE, "samples", "count");
	put_type(writer, SAMPLE_TYPE, "cpu", "nanoseconds");
	/* pprof joins profiles only if their period types agree, even in being absent. */
	put_type(writer, PERIOD_TYPE, "cpu", "nanoseconds");
	put_number(&writer->whole, PERIOD, writer->go_cpu->interval);
}

static void put_event_types(struct writer *writer)
{
	const struct profile *profile = writer->profile;

	writer->has_counts = true;
	vec_each_ptr(total, &profile->totals) {
		put_type(writer, SAMPLE_TYPE, total->event->name, unit_of(total->event));
		writer->has_counts &= total->event->counts != COUNTS_UNKNOWN;
	}
	if (writer->has_counts)
		put_type(writer, SAMPLE_TYPE, SAMPLE_COUNT_TYPE, "count");
	put_number(&writer->whole, DEFAULT_SAMPLE_TYPE,
		   string_index(writer, profile->totals.at[0]->event->name));
}

static void put_profile(struct writer *writer, const struct threads *threads)
{
	const struct profile *profile = writer->profile;
	const struct dso *program = main_executable(profile);
	bool *located = allocate(profile->addrs.len + 1, sizeof(*located));

	string_index(writer, "");
	if (writer->go_cpu)
		put_go_cpu_types(writer);
	else
		put_event_types(writer);
	if (program)
		mapping_id(writer, program);
	vec_each(sum, &threads->weights)
		if (!writer->go_cpu || sum->weight.event == writer->go_cpu)
			put_sample(writer, &sum->weight, &threads->all.at[sum->thread], located);
	put_functions(writer);
	for (uint32_t i = 0; i < table_count(&writer->strings); i++)
		put_bytes(&writer->whole, STRING, table_key(&writer->strings, i));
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

static int write_events(struct out *out, const struct profile *profile,
			const struct threads *threads, const struct event *go_cpu)
{
	struct writer writer = { profile, go_cpu };

	if (isatty(out->fd))
		return msg_error("pprof is a binary format, and the output is a terminal; send it "
				 "to a file");
	callpath_open(&writer.path, profile);
	put_profile(&writer, threads);
	return put_gzipped(out, buf_view(&writer.whole));
}

int write_pprof(struct out *out, const struct profile *profile, const struct threads *threads)
{
	return write_events(out, profile, threads, NULL);
}

int write_go_cpu(struct out *out, const struct profile *profile, const struct threads *threads)
{
	vec_each_ptr(total, &profile->totals)
		if (amount_any(total->selected) && event_is_cpu_time(total->event))
			return write_events(out, profile, threads, total->event);
	return msg_error("%s: no event is time on a CPU, which go-cpu holds; record with -e "
			 "cpu-clock, or use --format pprof",
			 profile->name);
}

/* The container: a header with sections, or a pipe of records. Declared in perf.h. */
#include "common/io/path.h"
#include "common/io/regular_file.h"
#include "perf.h"

enum { FEATURE_DIRECTORY = 24 };
enum {
	PIPE_HEADER_BYTES = 16,
	OLD_HEADER_BYTES = 72,
	HEADER_BYTES = 104,
	SECTION_BYTES = 16,
	FEATURE_BITS = 256
};

#define LONGEST_RECORDING (UINT64_C(1000000000) * 60 * 60 * 24 * 366) /* in nanoseconds */

struct section {
	uint64_t offset, size;
};

static struct section section_at(struct str bytes, size_t at)
{
	return (struct section){ number_at(bytes, at, 8), number_at(bytes, at + 8, 8) };
}

static bool fits(const struct profile_file *file, struct section section)
{
	return section.offset <= file->size && section.size <= file->size - section.offset;
}

static int cut_short(const struct profile_file *file, struct section section, const char *what)
{
	return msg_error("%s: byte %llu: %s runs past the end of the file (%llu bytes); the file "
			 "is cut short or damaged, so copy it again",
			 file->input.name, (unsigned long long)section.offset, what,
			 (unsigned long long)file->size);
}

static int read_section(const struct profile_file *file, struct section section, const char *what,
			struct buf *to)
{
	to->len = 0;
	return fits(file, section)
		       ? profile_file_read_at(file, section.offset, (size_t)section.size, to)
		       : cut_short(file, section, what);
}

static int read_attr_entries(struct perf *perf, const struct profile_file *file, struct str entries,
			     size_t entry_size)
{
	struct buf ids = { 0 };
	uint64_t id_bytes = 0;

	for (; entries.len >= entry_size; entries = str_from(entries, entry_size)) {
		struct attr *attr = attrs_add(
			&perf->attrs, attr_decode(str_first(entries, entry_size - SECTION_BYTES)));
		struct section section = section_at(entries, entry_size - SECTION_BYTES);

		if (read_section(file, section, "an event's list of ids", &ids) < 0)
			return -1;
		if ((id_bytes += ids.len) > file->size)
			return perf_error(perf, section.offset, "the events' lists of ids overlap");
		for (size_t i = 0; i < ids.len / 8; i++)
			attrs_add_id(&perf->attrs, attr, word_at(buf_view(&ids), i));
	}
	return 0;
}

static int read_attrs(struct perf *perf, const struct profile_file *file, struct str header)
{
	uint64_t entry_size = word_at(header, 2);
	struct section section = section_at(header, 24);
	struct buf entries = { 0 };

	if (entry_size < SMALLEST_ATTR + SECTION_BYTES || entry_size > section.size)
		return perf_error(perf, 16, "the size of an event's description is impossible");
	if (read_section(file, section, "the list of events", &entries) < 0)
		return -1;
	return read_attr_entries(perf, file, buf_view(&entries), (size_t)entry_size);
}

static int read_features(struct perf *perf, const struct profile_file *file, struct str bits,
			 uint64_t table)
{
	struct buf bytes = { 0 };

	for (unsigned feature = 0; feature < FEATURE_BITS; feature++) {
		struct section section;

		if (!(number_at(bits, feature / 8, 1) >> feature % 8 & 1))
			continue;
		if (read_section(file, (struct section){ table, SECTION_BYTES },
				 "the table of features", &bytes) < 0)
			return -1;
		table += SECTION_BYTES;
		section = section_at(buf_view(&bytes), 0);
		if (perf_feature_is_used(feature) &&
		    (read_section(file, section, "a feature section", &bytes) < 0 ||
		     perf_feature(perf, feature, buf_view(&bytes), section.offset) < 0))
			return -1;
	}
	buf_release(&bytes);
	return 0;
}

/* With --threads, the records of each thread are in a file of their own beside the header's. */
static int read_directory(struct perf *perf)
{
	struct recording *recording = perf->recording;
	const char *header_name = recording->name;
	int rc = 0;

	for (unsigned number = 0; rc == 0; number++) {
		const char *path = recording->path ? intern_printf("%s/data.%u",
								   path_folder(header_name), number)
						   : "";
		struct input in;

		if (!path_is_file(path)) {
			if (!number)
				return msg_error("%s: this is only the header of a recording made "
						 "with --threads; name its whole directory",
						 header_name);
			break;
		}
		recording->name = path;
		rc = input_open(&in, path) < 0 ? -1 : perf_read_records(perf, &in, NONE);
		input_close(&in);
	}
	recording->name = header_name;
	return rc;
}

static int read_sections(struct perf *perf, struct profile_file *file, struct str header)
{
	struct section data = section_at(header, 40);
	struct str features = str_from(header, OLD_HEADER_BYTES);

	if (read_attrs(perf, file, header) < 0)
		return -1;
	if (!fits(file, data))
		return cut_short(file, data, "the data section");
	/* A recorder that is killed writes neither the size of its data nor its features. */
	perf->unfinished = !data.size;
	perf->directory =
		number_at(features, FEATURE_DIRECTORY / 8, 1) >> FEATURE_DIRECTORY % 8 & 1;
	if (data.size && read_features(perf, file, features, data.offset + data.size) < 0)
		return -1;
	/* Without its features, only the bit tells that a file was meant to be a directory's. */
	perf->directory &= data.size || text_is(path_base(file->input.name), "data");
	input_seek(&file->input, data.offset);
	if (perf_read_records(perf, &file->input, data.size ? data.size : NONE) < 0)
		return -1;
	return perf->directory ? read_directory(perf) : 0;
}

static int read_container(struct perf *perf, struct profile_file *file)
{
	struct buf header = { 0 };
	uint64_t size;

	if (input_want(&file->input, PIPE_HEADER_BYTES) < 0)
		return -1;
	size = word_at(input_waiting(&file->input), 1);
	perf->piped = size == PIPE_HEADER_BYTES;
	if (perf->piped) {
		file->input.next += PIPE_HEADER_BYTES;
		return perf_read_records(perf, &file->input, NONE);
	}
	if (size < OLD_HEADER_BYTES)
		return perf_error(perf, 8, "the header is cut short, or its size is impossible");
	if (profile_file_make_seekable(file) < 0 ||
	    read_section(file, (struct section){ 0, MIN(size, HEADER_BYTES) }, "the header",
			 &header) < 0)
		return -1;
	return read_sections(perf, file, buf_view(&header));
}

static int report_unknown_records(const struct perf *perf)
{
	const char *text = intern_printf(
		"%llu records of a type that we do not know, such as %u, were skipped and may "
		"hold samples or stacks; pass the text of perf script, from the perf that recorded "
		"them",
		(unsigned long long)perf->unknown_records, perf->unknown_type);

	if (!perf->recording->samples)
		return msg_error("%s: no samples were found; %s", perf->recording->name, text);
	recording_warn(perf->recording, "%s", text);
	return 0;
}

static int conclude(struct perf *perf)
{
	struct recording *recording = perf->recording;
	uint64_t elapsed = perf->last_time - perf->first_time;

	vec_each(stack, &perf->stacks.known)
		perf_write_repeats(perf, stack);
	if (elapsed > LONGEST_RECORDING && recording->options->wall)
		return msg_error(
			"%s: its records span over a year, so some time in it is wrong; the "
			"file is damaged, so copy or record it again",
			recording->name);
	wall_finish(perf);
	deferred_finish(perf);
	branches_write(perf);
	stacksample_finish(perf);
	recording->is_attached |= attrs_were_attached(&perf->attrs, recording->command);
	recording_count(recording, "elapsed", elapsed > LONGEST_RECORDING ? 0 : elapsed);
	if (perf->unknown_records && report_unknown_records(perf) < 0)
		return -1;
	if (!recording->samples && perf->has_hardware_trace)
		return msg_error(
			"%s: this is a hardware trace with no ordinary samples, which we do not "
			"decode; make samples of it with perf inject --itrace=i100usg --strip",
			recording->name);
	if (!recording->samples && recording->options->wall && !recording->options->may_be_empty)
		return msg_error(
			"%s: no thread ran or woke during the recording, so nothing tells "
			"where or how long they waited; record for longer, or from the start",
			recording->name);
	if (!recording->samples && perf->leaves_out_waits && !recording->options->may_be_empty)
		return msg_error("%s: it has no sample of CPU time; to see its waits, add --wall",
				 recording->name);
	if (recording->samples && perf->unfinished)
		recording_warn(recording, "the recording is unfinished (its recorder was killed, "
					  "or it was cut short) and is read as far as it goes; the "
					  "last samples, and build ids, may be missing");
	return 0;
}

int perf_read(struct recording *recording, struct profile_file *file)
{
	struct perf perf = { .recording = recording, .machine.recording = recording };
	int rc;

	recording->format = "perf.data";
	perf.sorter = (struct sorter){ .deliver = perf_deliver, .context = &perf };
	perf.copied.machine = &perf.machine;
	rc = read_container(&perf, file);
	if (rc == 0)
		rc = sorter_finish(&perf.sorter);
	if (rc == 0)
		rc = conclude(&perf);
	copied_release(&perf.copied);
	sorter_release(&perf.sorter);
	return rc;
}

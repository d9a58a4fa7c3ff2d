#include "firefox.h"

#include "common/io/json_input.h"
#include "common/stream/event.h"
#include "named.h"

enum field {
	STACK,
	TIME,
	TIME_DELTA,
	WEIGHT,
	CPU_DELTA,
	PREFIX,
	FRAME,
	ADDRESS,
	FUNCTION,
	LINE,
	NAME,
	RESOURCE,
	FILE_NAME,
	FIRST_LINE,
	LIBRARY,
	COLUMNS
};

static const char *const column_paths[COLUMNS] = {
	"samples/stack",      "samples/time",           "samples/timeDeltas",
	"samples/weight",     "samples/threadCPUDelta", "stackTable/prefix",
	"stackTable/frame",   "frameTable/address",     "frameTable/func",
	"frameTable/line",    "funcTable/name",         "funcTable/resource",
	"funcTable/fileName", "funcTable/lineNumber",   "resourceTable/lib",
};

/* A thread's, or those that later versions of the format share among threads. */
struct tables {
	VEC(double) columns[COLUMNS]; /* null is ABSENT */
	struct strings texts;
	VEC(struct spelled_frame) spelled; /* by frame */
	struct thread thread;
	const char *weight_type;
};

#define ABSENT (-0x1p70)

struct reader {
	const char *name;
	VEC(struct dso) libraries;
	VEC(struct tables) threads;
	struct tables shared, next;
	double interval, cpu_unit; /* in nanoseconds; the second is 0 if CPU time is not given so */
	struct named_writer named;
	struct buf frames;
};

/* The id of an ELF file is its build id. Other systems' ids are in upper case. */
static void take_library(struct reader *reader, const struct json_value *library)
{
	const char *id = json_as_name(json_member(library, "codeId"));
	const char *path = text_or(json_as_name(json_member(library, "path")),
				   json_as_name(json_member(library, "name")));

	vec_add(&reader->libraries,
		(struct dso){ .path = text_or(path, intern_text(UNKNOWN_NAME)),
			      id && !id[strspn(id, "0123456789abcdef")] ? id : NULL,
			      ADDRESS_IMAGE });
}

/* samply tells apart the uses of one id as "7", "7.1" and so on. */
static uint64_t id_of(const struct json_value *value)
{
	struct str text = json_as_text(value);
	uint64_t id;

	return str_take_dec(&text, &id) ? id : json_as_whole(value);
}

static void take_thread(struct reader *reader, const struct json_value *thread)
{
	reader->next.thread = (struct thread){ { reader->threads.len + 1 },
					       id_of(json_member(thread, "pid")),
					       id_of(json_member(thread, "tid")),
					       json_as_name(json_member(thread, "name")) };
	reader->next.weight_type =
		json_as_name(json_member(json_member(thread, "samples"), "weightType"));
	vec_add(&reader->threads, reader->next);
	reader->next = (struct tables){ 0 };
}

static int take(void *context, const char *list, size_t index, const struct json_value *item)
{
	struct reader *reader = context;
	struct str path = str_of(list);
	struct tables *tables = str_skip(&path, "threads//") ? &reader->next
				: str_skip(&path, "shared/") ? &reader->shared
							     : NULL;

	(void)index;
	if (str_is(path, "libs") && !tables)
		take_library(reader, item);
	else if (str_is(path, "threads") && !tables)
		take_thread(reader, item);
	else if (str_is(path, "stringArray") && tables)
		vec_add(&tables->texts, json_as_name(item));
	for (size_t i = 0; tables && i < COLUMNS; i++)
		if (str_is(path, column_paths[i]))
			vec_add(&tables->columns[i],
				json_is(item, JSON_NUMBER) ? item->number : ABSENT);
	return 1;
}

static double number_at(const struct tables *tables, enum field column, uint64_t row)
{
	return row < tables->columns[column].len ? tables->columns[column].at[row] : ABSENT;
}

/* NONE for null, for -1, and past the end. */
static uint64_t whole_at(const struct tables *tables, enum field column, uint64_t row)
{
	double number = number_at(tables, column, row);

	return number >= 0 && number < 0x1p63 ? (uint64_t)number : NONE;
}

static const char *text_at(const struct reader *reader, const struct tables *tables,
			   enum field column, uint64_t row)
{
	const struct strings *texts = tables->texts.len ? &tables->texts : &reader->shared.texts;
	uint64_t index = whole_at(tables, column, row);

	return index < texts->len ? texts->at[index] : NULL;
}

static uint64_t line_at(const struct tables *tables, enum field column, uint64_t row)
{
	uint64_t line = whole_at(tables, column, row);

	return line && line <= INT32_MAX ? line : NONE;
}

/* Until it is symbolized, a function's name is its address. A caller's is already in its call. */
static struct spelled_frame write_frame(struct reader *reader, const struct tables *tables,
					uint64_t frame)
{
	uint64_t function = whole_at(tables, FUNCTION, frame),
		 address = whole_at(tables, ADDRESS, frame), printed;
	uint64_t library = whole_at(tables, LIBRARY, whole_at(tables, RESOURCE, function));
	const char *name = text_at(reader, tables, NAME, function);
	struct dso dso = { .path = intern_text(UNKNOWN_NAME), .addresses = ADDRESS_NONE };

	if (library < reader->libraries.len)
		dso = reader->libraries.at[library];
	if (!str_starts(text_bytes(name), "0x") || !str_to_hex(str_of(name), &printed))
		return named_write_frame(
			&reader->named,
			(struct named_frame){ dso.addresses == ADDRESS_NONE
						      ? intern_text(PROFILE_NAME)
						      : dso.path,
					      name, text_at(reader, tables, FILE_NAME, function),
					      line_at(tables, FIRST_LINE, function),
					      line_at(tables, LINE, frame) });
	named_write_dso(&reader->named, &dso);
	return (struct spelled_frame){ dso.key.id, address == NONE ? printed : address };
}

/* Returns NULL, or what is wrong. */
static const char *spell_stack(struct reader *reader, struct tables *tables, uint64_t stack)
{
	vec_extend(&tables->spelled, tables->columns[FUNCTION].len);
	reader->frames.len = 0;
	for (size_t depth = 0; stack != NONE; stack = whole_at(tables, PREFIX, stack)) {
		uint64_t frame = whole_at(tables, FRAME, stack);

		if (frame >= tables->spelled.len || stack >= tables->columns[PREFIX].len)
			return "it names a stack or a frame that the tables lack";
		if (++depth > STACK_MAX_FRAMES)
			return "its callers form a cycle, or are too many";
		if (!tables->spelled.at[frame].dso)
			tables->spelled.at[frame] = write_frame(reader, tables, frame);
		frames_add(&reader->frames, tables->spelled.at[frame].dso,
			   tables->spelled.at[frame].address);
	}
	named_fill_empty(&reader->named, PROFILE_NAME, &reader->frames);
	return NULL;
}

static uint64_t rounded(double number)
{
	return number >= 0 && number < 0x1p62 ? (uint64_t)(number + 0.5) : NONE;
}

/* A weight is a number of samples, unless the thread says otherwise. */
static struct amount amount_of(const struct reader *reader, const struct tables *thread, size_t row)
{
	double weight = thread->columns[WEIGHT].len ? number_at(thread, WEIGHT, row) : 1;

	if (text_is(thread->weight_type, "bytes"))
		return (struct amount){ rounded(weight), 1 };
	if (text_is(thread->weight_type, "tracing-ms"))
		return (struct amount){ rounded(weight * 1e6), 1 };
	return (struct amount){ rounded(weight) == NONE ? NONE : rounded(weight * reader->interval),
				rounded(weight) };
}

static int write_thread(struct reader *reader, struct tables *thread)
{
	struct tables *tables = thread->columns[FRAME].len ? thread : &reader->shared;
	const char *event = text_is(thread->weight_type, "bytes") ? "space" : "time";
	double time = 0;

	row_write(reader->named.out, ROW_THREAD, &thread->thread);
	for (size_t i = 0; i < thread->columns[STACK].len; i++) {
		const char *wrong = spell_stack(reader, tables, whole_at(thread, STACK, i));
		uint64_t cpu = rounded(number_at(thread, CPU_DELTA, i) * reader->cpu_unit);
		struct sample sample = { str_of(event),
					 amount_of(reader, thread, i),
					 thread->thread.pid,
					 thread->thread.tid,
					 .cpu = NONE,
					 buf_view(&reader->frames),
					 .thread = thread->thread.key.id };

		if (wrong || sample.amount.period == NONE)
			return msg_error(
				"%s: threads[%zu].samples[%zu]: %s; save the profile again, and "
				"not as a comparison",
				reader->name, (size_t)thread->thread.key.id - 1, i,
				text_or(wrong, "its weight is missing, negative or too large"));
		time = thread->columns[TIME].len ? number_at(thread, TIME, i)
						 : time + number_at(thread, TIME_DELTA, i);
		sample.time = rounded(time * 1e6);
		if (sample.amount.period)
			sample_write(reader->named.out, &sample);
		sample.event = str_of("cpu");
		sample.amount = (struct amount){ cpu, 1 };
		if (cpu && cpu != NONE)
			sample_write(reader->named.out, &sample);
	}
	return 0;
}

static int write_stream(struct reader *reader, struct out *out)
{
	struct event time = event_described("time", "ns"),
		     space = event_described("space", "bytes"), cpu = event_described("cpu", "ns");
	bool has_time = false, has_space = false, has_cpu = false;

	vec_each(thread, &reader->threads) {
		*(text_is(thread->weight_type, "bytes") ? &has_space : &has_time) |=
			thread->columns[STACK].len > 0;
		if (text_is(thread->weight_type, "tracing-ms"))
			time.counts = COUNTS_UNKNOWN;
		vec_each(delta, &thread->columns[CPU_DELTA])
			has_cpu |= *delta * reader->cpu_unit > 0;
	}
	if (!has_time && !has_space)
		return msg_error("%s: the profile has no samples in the processed format; profile "
				 "for longer, or load it in the Firefox Profiler and save it there",
				 reader->name);
	if (!(reader->interval >= 1))
		return msg_error("%s: meta.interval: it is missing; save the profile again",
				 reader->name);
	stream_begin(out);
	meta_write(out, "format", "firefox");
	time.rank = has_cpu ? RANK_LEADS : RANK_FOLLOWS;
	if (has_time)
		row_write(out, ROW_EVENT, &time);
	if (has_space)
		row_write(out, ROW_EVENT, &space);
	if (has_cpu)
		row_write(out, ROW_EVENT, &cpu);
	vec_each(thread, &reader->threads)
		if (write_thread(reader, thread) < 0)
			return -1;
	stream_end(out);
	return 0;
}

int firefox_convert(struct profile_file *file, struct out *out)
{
	struct reader reader = { file->input.name, .named = { out } };
	struct json_input json = { take, &reader };
	int rc = json_input_read(&json, &file->input, "give a whole profile");
	const struct json_value *meta = json_member(&json.root, "meta");
	struct str unit =
		json_as_text(json_member(json_member(meta, "sampleUnits"), "threadCPUDelta"));

	reader.interval = json_as_number(json_member(meta, "interval")) * 1e6;
	reader.cpu_unit = str_is(unit, "µs") ? 1e3 : str_is(unit, "ns");
	json_value_release(&json.root);
	json_input_release(&json);
	return rc < 0 ? -1 : write_stream(&reader, out);
}

#include "speedscope.h"

#include "common/base/group.h"
#include "common/io/json_input.h"
#include "common/stream/event.h"
#include "named.h"

#define END_OF_STACK NO_INDEX

/* A frame is opened or closed. */
struct step {
	double at;
	uint32_t frame;
	bool opens;
};

/* One of the file's profiles, which is mostly a thread. It has samples or steps. */
struct track {
	VEC(uint32_t) stacks; /* frames, root first, and END_OF_STACK after each sample */
	VEC(double) weights;
	VEC(struct step) steps;
	const char *name;
	const struct unit *unit;
};

struct frame {
	const char *name, *file;
	uint64_t line;
	struct spelled_frame spelled;
};

struct reader {
	const char *name;
	VEC(struct frame) frames;
	VEC(struct track) tracks;
	struct track track; /* the one being read */
	bool is_py_spy, has_running_lines, any_cost;
	struct named_writer named;
	struct buf spelled;
};

enum { TIME, BYTES, SAMPLES, EVENTS };

static const char *const event_names[EVENTS][2] = { { "time", "ns" },
						    { "space", "bytes" },
						    { "samples" } };

static const struct unit {
	const char *name;
	int event;
	double scale;
} units[] = {
	{ "nanoseconds", TIME, 1 }, { "microseconds", TIME, 1e3 }, { "milliseconds", TIME, 1e6 },
	{ "seconds", TIME, 1e9 },   { "bytes", BYTES, 1 },         { "none", SAMPLES, 1 },
};

static int fault(const struct reader *reader, size_t track, const char *list, size_t index,
		 const char *what)
{
	return msg_error("%s: profiles[%zu].%s[%zu]: %s; the profile is damaged, so save it again",
			 reader->name, track, list, index, what);
}

/* What is no index becomes one that no frame has. */
static uint32_t frame_index(const struct json_value *value)
{
	return (uint32_t)MIN(json_as_whole(value), (uint64_t)END_OF_STACK - 1);
}

static int end_track(struct reader *reader, const struct json_value *profile)
{
	struct track *track = &reader->track;

	track->name = json_as_name(json_member(profile, "name"));
	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (str_is(json_as_text(json_member(profile, "unit")), units[i].name))
			track->unit = &units[i];
	if (!track->unit)
		return msg_error("%s: profiles[%zu]: it has no unit that speedscope defines; give "
				 "a file that speedscope opens",
				 reader->name, reader->tracks.len);
	if (track->stacks.len || track->steps.len)
		reader->any_cost = true;
	vec_add(&reader->tracks, *track);
	*track = (struct track){ 0 };
	return 1;
}

static int take(void *context, const char *list, size_t index, const struct json_value *item)
{
	struct reader *reader = context;
	struct track *track = &reader->track;

	(void)index;
	if (text_is(list, "profiles//samples/"))
		vec_add(&track->stacks, frame_index(item));
	else if (text_is(list, "profiles//samples"))
		vec_add(&track->stacks, END_OF_STACK);
	else if (text_is(list, "profiles//weights"))
		vec_add(&track->weights, json_is(item, JSON_NUMBER) ? item->number : -1);
	else if (text_is(list, "profiles//events"))
		vec_add(&track->steps,
			(struct step){ json_as_number(json_member(item, "at")),
				       frame_index(json_member(item, "frame")),
				       str_is(json_as_text(json_member(item, "type")), "O") });
	else if (text_is(list, "shared/frames"))
		vec_add(&reader->frames,
			(struct frame){ json_as_name(json_member(item, "name")),
					json_as_name(json_member(item, "file")),
					json_as_whole(json_member(item, "line")) });
	else if (text_is(list, "profiles"))
		return end_track(reader, item);
	return 1;
}

/* The format does not say whether a line is the one that ran, or the function's first. */
static bool has_running_lines(const struct reader *reader, struct str exporter)
{
	GROUPS(struct function { uint64_t line; }) functions = { 0 };
	bool differ = str_starts(exporter, "py-spy") || str_starts(exporter, "rbspy");

	/* Functions with no name of their own, such as <lambda>, share one in a file. */
	vec_each(frame, &reader->frames)
		if (frame->name && is_word(frame->name[0]) && !str_starts(exporter, "pyinstrument"))
			differ |= group_of(&functions, KEY(frame->name, frame->file), frame->line)
					  ->line != frame->line;
	groups_release(&functions);
	return differ;
}

/* py-spy puts processes, with their arguments, and threads at the root as if they were calls. */
static bool is_call(const struct reader *reader, const struct frame *frame)
{
	struct str name = text_bytes(frame->name);

	return !reader->is_py_spy || frame->file ||
	       !(str_starts(name, "process ") || str_starts(name, "thread ("));
}

static struct spelled_frame write_frame(struct reader *reader, const struct frame *frame)
{
	struct named_frame named = { intern_text(PROFILE_NAME), frame->name, frame->file, NONE,
				     NONE };

	if (frame->line && frame->line <= INT32_MAX) {
		*(reader->has_running_lines ? &named.running_line : &named.first_line) =
			frame->line;
	} else if (reader->is_py_spy && frame->file && !str_ends(str_of(frame->file), ".py") &&
		   frame->file[0] != '<') {
		/* A native frame with no line has its binary for a file. */
		named.object = frame->file;
		named.file = NULL;
	}
	return named_write_frame(&reader->named, named);
}

/* Returns NULL, or what is wrong. */
static const char *write_sample(struct reader *reader, size_t track, const uint32_t *stack,
				size_t depth, double start, double weight)
{
	const struct unit *unit = reader->tracks.at[track].unit;
	struct sample sample = { str_of(event_names[unit->event][0]),
				 .pid = NONE,
				 NONE,
				 NONE,
				 NONE,
				 .thread = track + 1 };

	if (!(weight >= 0 && weight * unit->scale < 0x1p62))
		return "its weight is missing, negative or too large";
	if (depth > STACK_MAX_FRAMES)
		return "its stack is too deep";
	reader->spelled.len = 0;
	while (depth--) {
		struct frame *frame =
			stack[depth] < reader->frames.len ? &reader->frames.at[stack[depth]] : NULL;

		if (!frame)
			return "it names a frame that the file lacks";
		if (!frame->spelled.dso && is_call(reader, frame))
			frame->spelled = write_frame(reader, frame);
		if (frame->spelled.dso)
			frames_add(&reader->spelled, frame->spelled.dso, frame->spelled.address);
	}
	named_fill_empty(&reader->named, PROFILE_NAME, &reader->spelled);
	sample.frames = buf_view(&reader->spelled);
	sample.amount.period = (uint64_t)(weight * unit->scale + 0.5);
	sample.amount.count = unit->event == SAMPLES ? sample.amount.period : 1;
	if (unit->event == TIME && start >= 0 && start * unit->scale < 0x1p62)
		sample.time = (uint64_t)(start * unit->scale + 0.5);
	if (sample.amount.period)
		sample_write(reader->named.out, &sample);
	return NULL;
}

/* Samplers leave out the time in which a thread was idle, so weights do not add up to a clock. */
static int write_sampled(struct reader *reader, size_t index)
{
	const struct track *track = &reader->tracks.at[index];
	size_t count = 0;

	for (size_t start = 0, end = 0; end < track->stacks.len; end++) {
		const char *wrong;

		if (track->stacks.at[end] != END_OF_STACK)
			continue;
		wrong = write_sample(reader, index, &track->stacks.at[start], end - start, -1,
				     count < track->weights.len ? track->weights.at[count] : -1);
		if (wrong)
			return fault(reader, index, "samples", count, wrong);
		start = end + 1;
		count++;
	}
	return count < track->weights.len
		       ? fault(reader, index, "weights", count, "it has no sample")
		       : 0;
}

static int write_evented(struct reader *reader, size_t index)
{
	const struct track *track = &reader->tracks.at[index];
	VEC(uint32_t) open = { 0 };

	for (size_t i = 0; i < track->steps.len; i++) {
		const struct step *step = &track->steps.at[i];
		const char *wrong = NULL;

		if (open.len && step->at != step[-1].at)
			wrong = write_sample(reader, index, open.at, open.len, step[-1].at,
					     step->at - step[-1].at);
		if (step->opens)
			vec_add(&open, step->frame);
		else if (!open.len || open.at[--open.len] != step->frame)
			wrong = "it closes a frame that is not the innermost";
		if (!wrong && open.len && i + 1 == track->steps.len)
			wrong = "it is the last, and leaves frames open";
		if (wrong)
			return fault(reader, index, "events", i, wrong);
	}
	vec_release(&open);
	return 0;
}

/* Weights that differ may each be the sum of any number of samples. */
static void write_event(const struct reader *reader, int kind)
{
	struct event event = event_described(event_names[kind][0], event_names[kind][1]);
	bool is_used = false;

	vec_each(track, &reader->tracks) {
		if (track->unit->event != kind)
			continue;
		is_used = true;
		if (track->steps.len)
			event.counts = COUNTS_UNKNOWN;
		vec_each(weight, &track->weights)
			if (kind != SAMPLES && *weight != track->weights.at[0])
				event.counts = COUNTS_UNKNOWN;
	}
	if (is_used)
		row_write(reader->named.out, ROW_EVENT, &event);
}

/* py-spy's names are as in: Process 7 Thread 8 "MainThread". A thread's id may be a pthread_t. */
static struct thread thread_of(const struct reader *reader, size_t index)
{
	struct thread thread = { { index + 1 }, NONE, NONE, reader->tracks.at[index].name };
	struct str text = text_bytes(thread.name);

	if (!reader->is_py_spy)
		return thread;
	if (str_skip(&text, "Process "))
		str_to_dec(str_cut(&text, ' '), &thread.pid);
	if (str_skip(&text, "Thread ") && !str_to_dec(str_cut(&text, ' '), &thread.tid))
		thread.tid = NONE;
	if (str_skip(&text, "\"") && str_chop(&text, "\""))
		thread.name = text.len ? intern(text) : intern_text("python");
	return thread;
}

static int write_stream(struct reader *reader, struct out *out)
{
	stream_begin(out);
	meta_write(out, "format", "speedscope");
	for (int kind = 0; kind < EVENTS; kind++)
		write_event(reader, kind);
	for (size_t i = 0; i < reader->tracks.len; i++) {
		struct thread thread = thread_of(reader, i);

		row_write(out, ROW_THREAD, &thread);
		if (write_sampled(reader, i) < 0 || write_evented(reader, i) < 0)
			return -1;
	}
	stream_end(out);
	return 0;
}

int speedscope_convert(struct profile_file *file, struct out *out)
{
	struct reader reader = { file->input.name, .named = { out } };
	struct json_input json = { take, &reader };
	int rc = json_input_read(&json, &file->input, "give a whole speedscope file");
	struct str exporter = text_bytes(json_as_name(json_member(&json.root, "exporter")));
	bool has_profiles = json_member(&json.root, "profiles");

	json_value_release(&json.root);
	json_input_release(&json);
	if (rc < 0)
		return -1;
	if (!has_profiles)
		return msg_error("%s: this JSON is no profile that we know; " FORMATS_READ,
				 reader.name);
	if (!reader.any_cost)
		return msg_error("%s: the profile has no samples; profile for longer", reader.name);
	reader.is_py_spy = str_starts(exporter, "py-spy");
	reader.has_running_lines = has_running_lines(&reader, exporter);
	return write_stream(&reader, out);
}

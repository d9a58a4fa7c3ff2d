/* --format trace: Chrome trace JSON, with a mark for each sample and a flame chart. */
#include <inttypes.h>

#include "common/io/path.h"
#include "common/report/notes.h"
#include "common/report/slices.h"
#include "formats.h"

struct trace {
	struct json *json;
	struct callpath path;
	struct slices slices;
	struct sorter ended; /* slices end innermost first, but must be written outermost first */
	VEC(struct str) frame_texts; /* by address index, escaped */
	struct arena arena;
	struct buf scratch;
};

static uint64_t microseconds(uint64_t nanoseconds)
{
	return nanoseconds / 1000;
}

static void open_event(struct json *json, const char *phase, const char *name, const char *category,
		       const struct track *track)
{
	json_open_row(json);
	json_text(json, "ph", phase);
	json_text(json, "name", name);
	json_text(json, "cat", category);
	if (track->has_pid || phase[0] != 'I')
		json_number(json, "pid", track->pid);
	json_number(json, "tid", track->tid);
}

static void write_name(struct json *json, const char *what, const struct track *track)
{
	open_event(json, "M", what, "__metadata", track);
	json_number(json, "ts", 0);
	json_open(json, "args", '{');
	json_text(json, "name", text_or(track->name, intern_printf("%" PRIu64, track->tid)));
	json_close(json, '}');
	json_close(json, '}');
}

/* A process goes by its first thread's name, or else by any thread's. */
static void write_names(struct json *json, const struct timeline *timeline)
{
	struct numbering named = { 0 };

	for (int any = 0; any <= 1; any++) {
		vec_each_ptr(track, &timeline->tracks) {
			uint32_t count = named.count;

			if ((any || track->pid == track->tid) &&
			    numbering_intern(&named, track->pid) == count)
				write_name(json, "process_name", track);
			if (any)
				write_name(json, "thread_name", track);
		}
	}
}

static void add_frame_text(struct buf *to, const struct loc *loc)
{
	const struct addr *addr = loc->addr;

	if (text_is(loc->function, UNKNOWN_NAME))
		buf_printf(to, "0x%" PRIx64, loc->vaddr != NONE ? loc->vaddr : addr->address);
	else
		json_escape(to, text_bytes(loc->function), false);
	buf_text(to, " - ");
	json_escape(to, str_of(path_base(addr->dso->path)), false);
	buf_text(to, " [");
	json_escape(to, text_bytes(addr->dso->build_id), false);
	buf_text(to, "]\\n");
}

/* An address's frames, outermost first. */
static struct str frame_text(struct trace *trace, const struct addr *addr)
{
	struct str *text = &trace->frame_texts.at[addr->key.index];
	const struct loc *chain[INLINE_MAX_DEPTH];
	size_t count = 0;

	if (text->at)
		return *text;
	for (const struct loc *loc = profile_innermost(trace->path.profile, addr); loc;
	     loc = loc->outer)
		chain[count++] = loc;
	for (trace->scratch.len = 0; count;)
		add_frame_text(&trace->scratch, chain[--count]);
	return *text = (struct str){
		arena_copy(&trace->arena, trace->scratch.at, trace->scratch.len), trace->scratch.len
	};
}

static int write_sample(void *context, const struct moment *moment)
{
	struct trace *trace = context;
	struct json *json = trace->json;

	if (moment->amount.count && !moment->is_wait) {
		open_event(json, "I", "StackCpuSampling", "disabled_by_default-cpu_profiler",
			   moment->track);
		json_text(json, "scope", "t");
		json_number(json, "ts", microseconds(moment->time));
		json_open(json, "args", '{');
		json_raw(json, "frames", "\"");
		callpath_follow(&trace->path, moment->stack);
		for (size_t depth = trace->path.addrs.len; depth--;)
			buf_str(&json->out->buf, frame_text(trace, trace->path.addrs.at[depth]));
		buf_char(&json->out->buf, '"');
		json_close(json, '}');
		json_close(json, '}');
	}
	return slices_step(&trace->slices, moment);
}

struct ended_slice {
	struct slice slice;
	uint64_t end;
};

static int keep_slice(void *context, const struct slice *slice, uint64_t time)
{
	const struct ended_slice ended = { *slice, time };

	return sorter_add(&((struct trace *)context)->ended, slice->order,
			  (struct str){ (const char *)&ended, sizeof(ended) }, 0);
}

static int write_slice(void *context, struct str record, uint64_t tag)
{
	struct json *json = context;
	struct ended_slice ended;

	(void)tag;
	memcpy(&ended, record.at, sizeof(ended));
	open_event(json, "X", ended.slice.func->name,
		   text_is(ended.slice.func->dso->path, WAITING_NAME) ? "wait" : "cpu",
		   ended.slice.track);
	json_number(json, "ts", microseconds(ended.slice.start));
	/* Both ends are rounded first, or a child could outlast its parent. */
	json_number(json, "dur", microseconds(ended.end) - microseconds(ended.slice.start));
	json_close(json, '}');
	return 0;
}

int write_trace(struct json *json, const struct profile *profile, struct timeline *timeline)
{
	struct trace trace = { json, .ended = { write_slice, json } };
	int rc;

	callpath_open(&trace.path, profile);
	trace.slices = (struct slices){ timeline, &trace.path, NULL, keep_slice, &trace };
	vec_extend(&trace.frame_texts, profile->addrs.len + 1);
	json_open(json, NULL, '{');
	json_open(json, "traceEvents", '[');
	write_names(json, timeline);
	rc = timeline_play(timeline, export_event(profile, timeline->format), write_sample, &trace);
	if (rc == 0)
		rc = slices_finish(&trace.slices) < 0 ? -1 : sorter_finish(&trace.ended);
	json_close(json, ']');
	json_close(json, '}');
	sorter_release(&trace.ended);
	return rc;
}

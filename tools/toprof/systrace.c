/* --format systrace: begin and end marks that nest, in order of time. */
#include <inttypes.h>

#include "common/report/notes.h"
#include "common/report/slices.h"
#include "formats.h"

struct mark {
	const struct func *func;
	const struct track *track;
	char phase;
};

struct writer {
	struct out *out;
	/* A thread's sleep is only known at its next sample, after other threads' marks. */
	struct sorter marks;
	struct strings names;   /* by function index */
	struct strings threads; /* by track index */
};

static int keep(struct writer *writer, const struct slice *slice, char phase, uint64_t time)
{
	struct mark mark;

	memset(&mark, 0, sizeof(mark));
	mark.func = slice->func;
	mark.track = slice->track;
	mark.phase = phase;
	return sorter_add(&writer->marks, time, (struct str){ (const char *)&mark, sizeof(mark) },
			  time);
}

static int begin(void *writer, const struct slice *slice)
{
	return keep(writer, slice, 'B', slice->start);
}

static int end(void *writer, const struct slice *slice, uint64_t time)
{
	return keep(writer, slice, 'E', time);
}

static int write_mark(void *context, struct str record, uint64_t time)
{
	struct writer *writer = context;
	const char **name;
	struct mark mark;

	memcpy(&mark, record.at, sizeof(mark));
	name = &writer->names.at[mark.func->key.index];
	if (!*name)
		*name = plain_text(mark.func->name, "|", '_');
	buf_printf(&writer->out->buf,
		   "%s-%" PRIu64 " [000] .... %" PRIu64 ".%09" PRIu64
		   "000: tracing_mark_write: %c|%" PRIu64 "|%s\n",
		   writer->threads.at[mark.track->index], mark.track->tid, time / 1000000000,
		   time % 1000000000, mark.phase, mark.track->pid, *name);
	out_step(writer->out);
	return 0;
}

static int step(void *slices, const struct moment *moment)
{
	return slices_step(slices, moment);
}

int write_systrace(struct out *out, const struct profile *profile, struct timeline *timeline,
		   bool with_header)
{
	struct writer writer = { out, { write_mark, &writer } };
	struct callpath path;
	struct slices slices = { timeline, &path, begin, end, &writer };
	int rc;

	callpath_open(&path, profile);
	vec_extend(&writer.names, profile->funcs.len + 1);
	vec_each_ptr(track, &timeline->tracks)
		vec_add(&writer.threads, plain_text(text_or(track->name, "<...>"), "#[]|", '_'));
	rc = timeline_play(timeline, export_event(profile, timeline->format), step, &slices);
	/* Perfetto tells the format by this line. */
	if (rc == 0 && with_header)
		buf_text(&out->buf, "# tracer: nop\n");
	if (rc == 0)
		rc = slices_finish(&slices) < 0 ? -1 : sorter_finish(&writer.marks);
	sorter_release(&writer.marks);
	return rc;
}

#include "jfr_rows.h"

#include <inttypes.h>

#include "common/stream/event.h"
#include "jvm_sources.h"
#include "named.h"

/* Without the setting, a sample's length is not known. */
static struct event event_of(const struct jfr *jfr, enum jfr_kind kind)
{
	struct event event = event_described(jfr_kinds[kind].event, jfr_kinds[kind].unit);

	if (kind == JFR_EXECUTION && !jfr->first_period)
		event = event_described("samples", NULL);
	else if (kind == JFR_EXECUTION)
		event.interval = jfr->first_period;
	return event;
}

static void write_head(struct jfr *jfr, struct out *out)
{
	bool is_used[JFR_KINDS] = { 0 };
	size_t events = 0;

	stream_begin(out);
	meta_write(out, "format", "jfr");
	vec_each(event, &jfr->events) {
		events += !is_used[event->kind];
		is_used[event->kind] = true;
		if (event->kind == JFR_EXECUTION && !event->amount)
			event->amount = MAX(jfr->first_period, 1U);
	}
	for (enum jfr_kind kind = 0; kind < JFR_KINDS; kind++) {
		struct event event = event_of(jfr, kind);

		event.rank = kind == JFR_EXECUTION && events > 1 ? RANK_LEADS : RANK_FOLLOWS;
		if (is_used[kind])
			row_write(out, ROW_EVENT, &event);
	}
	vec_each(thread, &jfr->threads) {
		thread->pid = jfr->pid ? jfr->pid : NONE;
		row_write(out, ROW_THREAD, thread);
	}
	if (jfr->cut_samples)
		meta_write(out, "warning",
			   intern_printf("Flight Recorder cut %" PRIu64 " of %" PRIu64
					 " stacks, so their outer callers lack that cost; "
					 "record with -XX:FlightRecorderOptions=stackdepth=2048",
					 jfr->cut_samples, jfr->samples));
}

static struct spelled_frame *write_frames(const struct jfr *jfr, struct named_writer *writer)
{
	struct spelled_frame *spelled = allocate(jfr->frames.len, sizeof(*spelled));
	struct strings methods = { 0 }, files;

	vec_each(frame, &jfr->frames)
		vec_add(&methods, frame->method);
	files = jvm_sources_find(&methods);
	for (size_t i = 0; i < files.len; i++)
		spelled[i] = named_write_frame(
			writer, (struct named_frame){ intern_text(JVM_NAME), methods.at[i],
						      files.at[i], NONE, jfr->frames.at[i].line });
	return spelled;
}

static void spell_stack(struct str indexes, const struct spelled_frame *spelled, struct buf *frames)
{
	frames->len = 0;
	for (size_t at = 0; at < indexes.len; at += sizeof(uint32_t)) {
		uint32_t index;

		memcpy(&index, indexes.at + at, sizeof(index));
		frames_add(frames, spelled[index].dso, spelled[index].address);
	}
}

void jfr_write(struct jfr *jfr, struct out *out)
{
	struct named_writer writer = { out };
	const struct spelled_frame *spelled;
	struct str names[JFR_KINDS];
	struct buf frames = { 0 };

	write_head(jfr, out);
	spelled = write_frames(jfr, &writer);
	for (enum jfr_kind kind = 0; kind < JFR_KINDS; kind++)
		names[kind] = str_of(event_of(jfr, kind).name);
	vec_each(event, &jfr->events) {
		const struct thread *thread = &jfr->threads.at[event->thread - 1];

		spell_stack(table_key(&jfr->stacks, event->stack), spelled, &frames);
		named_fill_empty(&writer, JVM_NAME, &frames);
		if (event->amount)
			sample_write(out, &(struct sample){ names[event->kind],
							    { event->amount, 1 },
							    thread->pid,
							    thread->tid,
							    event->time,
							    NONE,
							    buf_view(&frames),
							    .thread = event->thread });
	}
	stream_end(out);
}

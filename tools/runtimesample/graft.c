#include "graft.h"

#include "common/base/clock.h"
#include "common/cost/origin.h"
#include "common/stream/sample.h"

static struct stream stream_of(const char **path)
{
	return stream_over((struct strings){ path, 1 });
}

/* Those about cut stacks would blame the runtime's frames, which are replaced. */
static bool is_dropped(const struct meta *meta)
{
	return text_is(meta->key, "format") || str_starts(str_of(meta->key), "cut_stacks") ||
	       text_is(meta->key, "unwound_stacks");
}

int graft_begin(struct graft *graft, const char *native)
{
	struct stream in = stream_of(&native);
	struct row row = { 0 };
	int rc;

	while ((rc = stream_next(&in, &row)) > 0) {
		const void *record;

		if (row.kind == ROW_SAMPLE || row.kind >= ROW_KINDS)
			continue;
		if (!(record = profile_add(&graft->native, &row)))
			return -1;
		if (row.kind == ROW_DSO)
			graft->dsos = MAX(graft->dsos, ((const struct dso *)record)->key.id);
		if (row.kind != ROW_META || !is_dropped(record))
			row_copy(graft->out, &row);
	}
	stream_close(&in);
	graft->own_dso = ++graft->dsos;
	row_write(graft->out, ROW_DSO,
		  &(struct dso){ { graft->own_dso },
				 intern_text("[builtin]"),
				 .addresses = ADDRESS_SCRIPT });
	return rc;
}

/* One of the sampler's streams, while it is read. */
struct lesson {
	struct profile rows;
	uint64_t tid;
	uint64_t first_dso; /* added to its ids */
	uint64_t idle;      /* the key of V8's frame for that, or NONE */
};

static int learn_sample(struct graft *graft, const struct lesson *lesson, const struct row *row)
{
	struct buf *frames = &graft->frames;
	struct sample sample;
	uint64_t dso, address, tid;

	if (sample_parse(row, &sample) < 0)
		return -1;
	for (frames->len = 0; sample.frames.len;) {
		if (frames_take(row, &sample.frames, &dso, &address) < 0)
			return -1;
		if (address != lesson->idle)
			frames_add(frames, lesson->first_dso + dso, address);
	}
	tid = sample.tid == NONE ? lesson->tid : sample.tid;
	struct strand *strand = group_of(&graft->strands, KEY(tid), { 0 });
	const char *kept = frames->len ? arena_copy(&graft->arena, frames->at, frames->len) : "";

	vec_add(&strand->sightings,
		(struct sighting){ sample.time, sample.amount, { kept, frames->len } });
	return 0;
}

static int learn_row(struct graft *graft, struct lesson *lesson, const struct row *row)
{
	void *record = profile_add(&lesson->rows, row);
	const struct meta *meta = record;
	const struct sym *sym = record;
	struct dso *dso = record;

	if (!record)
		return -1;
	if (row->kind == ROW_META && !text_is(meta->key, "edited") &&
	    !text_is(meta->key, "warning"))
		return 0;
	if (row->kind == ROW_DSO) {
		dso->key.id += lesson->first_dso;
		graft->dsos = MAX(graft->dsos, dso->key.id);
	}
	if (row->kind == ROW_SYM && dso_is_builtin(sym->dso) && text_is(sym->name, IDLE_NAME))
		lesson->idle = sym->start;
	row_write(graft->out, row->kind, record);
	return 0;
}

int graft_learn(struct graft *graft, const char *sampled, uint64_t tid)
{
	struct lesson lesson = { .tid = tid, .first_dso = graft->dsos, .idle = NONE };
	struct stream in = stream_of(&sampled);
	struct row row = { 0 };
	int rc = 0;

	while (rc == 0 && (rc = stream_next(&in, &row)) > 0)
		rc = row.kind == ROW_SAMPLE ? learn_sample(graft, &lesson, &row)
		     : row.kind == ROW_DSO || row.kind == ROW_SYM || row.kind == ROW_META
			     ? learn_row(graft, &lesson, &row)
			     : 0;
	stream_close(&in);
	profile_release(&lesson.rows);
	return rc;
}

/* Visits the native samples. Returns 0, or -1 after a message. */
static int each_sample(struct graft *graft, const char *native,
		       int (*visit)(struct graft *, const struct row *, struct sample *))
{
	struct stream in = stream_of(&native);
	struct row row = { 0 };
	struct sample sample;
	int rc;

	while ((rc = stream_next(&in, &row)) > 0)
		if (row.kind == ROW_SAMPLE &&
		    (sample_parse(&row, &sample) < 0 || visit(graft, &row, &sample) < 0))
			return -1;
	stream_close(&in);
	return rc;
}

static int survey(struct graft *graft, const struct row *row, struct sample *sample)
{
	const struct sampler *sampler = graft->session->sampler;
	struct strand *strand = group_find(&graft->strands, KEY(sample->tid));

	(void)row;
	if (!strand)
		return 0;
	table_intern(&graft->pids, KEY(sample->pid));
	if (sampler->timing == TIMING_ORDER && sample->time >= sampler->since(sample->pid))
		vec_add(&strand->natives, (struct sighting){ sample->time, sample->amount });
	return 0;
}

/* Spreads the sightings evenly over the native samples, of which there are some. */
static void deal_times(struct strand *strand)
{
	const size_t count = strand->sightings.len;

	vec_rank(native, &strand->natives, native->time);
	for (size_t i = 0; i < count; i++)
		strand->sightings.at[i].time =
			strand->natives.at[(uint64_t)i * strand->natives.len / count].time;
}

static void set_times(struct graft *graft)
{
	const enum timing timing = graft->session->sampler->timing;
	struct timespec now;
	uint64_t ahead;

	clock_gettime(CLOCK_REALTIME, &now);
	ahead = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec - clock_ns();
	vec_each(strand, &graft->strands) {
		if (timing == TIMING_ORDER && strand->natives.len)
			deal_times(strand);
		else if (timing == TIMING_ORDER)
			strand->sightings.len = 0;
		else if (timing == TIMING_MOMENTS)
			vec_each(sighting, &strand->sightings)
				sighting->time -= ahead;
		vec_rank(sighting, &strand->sightings, sighting->time);
	}
}

/* Where the sampler saw the thread at that time, or NULL. */
static struct sighting *sighting_at(const struct strand *strand, const struct session *session,
				    uint64_t time)
{
	const enum timing timing = session->sampler->timing;
	size_t passed = vec_count_leading(item, &strand->sightings, item->time <= time);
	struct sighting *before = passed ? &strand->sightings.at[passed - 1] : NULL,
			*after = passed < strand->sightings.len ? &strand->sightings.at[passed]
								: NULL;
	uint64_t since = before ? time - before->time : NONE,
		 until = after ? after->time - time : NONE;

	if (timing == TIMING_ORDER)
		return before;
	if (timing == TIMING_STRETCHES)
		return before && since < before->amount.period ? before : NULL;
	/*
	 * The JVM takes no sample in native code or in its own stubs, such as that of arraycopy.
	 * That time must not go to the nearest line, so a sighting holds for its period and a
	 * little slack.
	 */
	return MIN(since, until) > session_period_ms(session) * 1000000 * 11 / 20 ? NULL
	       : since < until                                                    ? before
										  : after;
}

/* What a native stack has between its leaf and the runtime. */
struct tip {
	struct str frames;
	bool is_mark;      /* it is no stack, but a name for time that no sample covers */
	bool is_extension; /* it has code that is neither the runtime's nor the system's */
	bool is_generated; /* the leaf is code that the runtime made */
};

static int find_tip(struct graft *graft, const struct row *row, struct str frames, struct tip *tip)
{
	*tip = (struct tip){ str_first(frames, 0) };
	while (frames.len) {
		const struct dso *dso;
		uint64_t id, address;

		if (frames_take(row, &frames, &id, &address) < 0 ||
		    !(dso = profile_lookup(&graft->native, row, ROW_DSO, id)))
			return -1;
		tip->is_mark |= dso_names_time(dso);
		if (dso->addresses == ADDRESS_JIT || dso->addresses == ADDRESS_NONE) {
			tip->is_generated = !tip->is_extension;
			break;
		}
		if (dso->addresses == ADDRESS_OFFSET && runtime_of_program(dso->path))
			break;
		tip->is_extension |= dso->path[0] == '/' && !dso_is_system(dso);
		tip->frames.len = (size_t)(frames.at - tip->frames.at);
	}
	str_chop(&tip->frames, ";");
	return 0;
}

/* The frame for what the sampler did not see: the collector, the compiler, the start. */
static uint64_t unseen_frame(struct graft *graft, const struct row *row,
			     const struct sample *sample, bool is_sampled)
{
	const struct thread *thread =
		is_sampled || sample->thread == NONE
			? NULL
			: profile_lookup(&graft->native, row, ROW_THREAD, sample->thread);
	const char *name = thread && thread->name
				   ? intern_printf("(runtime thread %s)", thread->name)
				   : intern_text("(runtime, native or unsampled code)");
	const uint64_t key = hash_bytes(name, strlen(name)) >> 1, known = graft->names.keys.len;

	if (table_intern(&graft->names, KEY(name)) == known)
		row_write(graft->out, ROW_SYM,
			  &(struct sym){ &(struct dso){ { graft->own_dso } }, key, NONE, name, NONE,
					 NONE, NONE, NONE, NONE, NONE });
	return key;
}

static int write_sample(struct graft *graft, const struct row *row, struct sample *sample)
{
	const enum timing timing = graft->session->sampler->timing;
	const struct strand *strand = group_find(&graft->strands, KEY(sample->tid));
	struct sighting *seen = strand ? sighting_at(strand, graft->session, sample->time) : NULL;
	struct buf *frames = &graft->frames;
	struct tip tip = { .is_mark = true };

	if (table_find(&graft->pids, KEY(sample->pid)) != NO_INDEX &&
	    find_tip(graft, row, sample->frames, &tip) < 0)
		return -1;
	if (tip.is_mark) {
		row_copy(graft->out, row);
		return 0;
	}
	if (seen && (!seen->frames.len || (timing == TIMING_MOMENTS && !tip.is_generated)))
		seen = NULL;
	frames->len = 0;
	/* Without times, this extension's frames need not belong below that line. */
	if (tip.is_extension && !(seen && timing == TIMING_ORDER))
		buf_str(frames, tip.frames);
	if (seen) {
		buf_text(frames, frames->len ? ";" : "");
		buf_str(frames, seen->frames);
		/* However often a sighting is used, it is one piece of evidence. */
		sample->amount.count = MIN(sample->amount.count, seen->amount.count);
		seen->amount.count -= sample->amount.count;
	} else {
		frames_add(frames, graft->own_dso, unseen_frame(graft, row, sample, strand));
	}
	sample->frames = buf_view(frames);
	sample_write(graft->out, sample);
	return 0;
}

int graft_finish(struct graft *graft, const char *native)
{
	if (each_sample(graft, native, survey) < 0)
		return -1;
	set_times(graft);
	return each_sample(graft, native, write_sample);
}

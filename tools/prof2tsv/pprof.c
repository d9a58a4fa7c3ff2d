#include "pprof.h"

#include <inttypes.h>

#include "common/stream/sample.h"
#include "pprof_places.h"

/* A sample type. */
struct measure {
	struct event event;
	struct buf spelled; /* its name, as a column */
	uint64_t scale;     /* from its unit to the event's */
	bool has_period;    /* the profile's period is in its unit */
};

struct writer {
	struct pprof pprof;
	struct pprof_places places;
	struct out *out;
	struct measure measures[PPROF_MAX_KINDS];
	size_t counter; /* the type that counts samples, or NOT_FOUND */
	struct table label_sets;
	struct buf frames, label_key;
	bool any_cost;
};

static const struct unit {
	const char *theirs, *ours;
	uint64_t scale;
} units[] = {
	{ "nanoseconds", "ns", 1 },        { "microseconds", "ns", 1000 },
	{ "milliseconds", "ns", 1000000 }, { "seconds", "ns", 1000000000 },
	{ "kilobytes", "bytes", 1024 },
};

static bool is_name_taken(const struct writer *writer, size_t index, const char *name)
{
	for (size_t i = 0; i < index; i++)
		if (writer->measures[i].event.name == name)
			return true;
	return false;
}

static void describe(struct writer *writer, size_t index)
{
	const struct pprof *pprof = &writer->pprof;
	const Pprof__Kind *kind = pprof->kinds.at[index];
	const char *name = text_or(pprof->texts.at[kind->name_text], intern_text(UNKNOWN_NAME)),
		   *unit = pprof->texts.at[kind->unit_text];
	struct measure *measure = &writer->measures[index];

	while (is_name_taken(writer, index, name))
		name = intern_printf("%s-%zu", name, index + 1);
	*measure = (struct measure){ { .name = name, unit, NONE }, .scale = 1 };
	measure->has_period = pprof->period && pprof->period_kind &&
			      pprof->texts.at[pprof->period_kind->unit_text] == unit;
	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (text_is(unit, units[i].theirs)) {
			measure->event.unit = intern_text(units[i].ours);
			measure->scale = units[i].scale;
		}
	value_escape(&measure->spelled, str_of(name));
	if (text_is(name, "samples") || text_is(name, "sample"))
		writer->counter = index;
}

/* Reports lead with the first event. */
static void write_head(struct writer *writer)
{
	size_t first = writer->pprof.default_kind;

	for (size_t i = 0; i < writer->pprof.kinds.len; i++)
		describe(writer, i);
	stream_begin(writer->out);
	meta_write(writer->out, "format", "pprof");
	row_write(writer->out, ROW_EVENT, &writer->measures[first].event);
	for (size_t i = 0; i < writer->pprof.kinds.len; i++)
		if (i != first)
			row_write(writer->out, ROW_EVENT, &writer->measures[i].event);
}

/*
 * How many samples lie behind a value, which a diff needs for its noise. Without a count of them,
 * types come in pairs, of occurrences and their weight, and one of the two has a period.
 */
static uint64_t count_samples(const struct writer *writer, const int64_t *values, size_t index)
{
	size_t first = index - index % 2, end = MIN(first + 2, writer->pprof.kinds.len);
	uint64_t count = NONE;
	bool has_period = false;

	if (writer->counter != NOT_FOUND)
		return MAX((uint64_t)values[writer->counter], 1);
	for (size_t i = first; i < end; i++) {
		const struct measure *measure = &writer->measures[i];

		has_period |= measure->has_period;
		count = MIN(count,
			    (uint64_t)values[i] / (measure->has_period ? writer->pprof.period : 1));
	}
	return has_period ? MAX(count, 1) : 1;
}

static void write_label(struct writer *writer, const struct thread *thread,
			const Pprof__Label *from)
{
	const char *const *texts = writer->pprof.texts.at;
	struct label label = { thread, text_or(texts[from->key_text], intern_text(UNKNOWN_NAME)),
			       texts[from->value_text] };

	if (!label.value && (from->number || from->unit_text)) {
		label.value = intern_printf("%" PRId64, from->number);
		label.unit = text_or(texts[from->unit_text], intern_text(PLAIN_NUMBER_UNIT));
	}
	row_write(writer->out, ROW_LABEL, &label);
}

/* The id of the thread row that carries the sample's labels, or NONE. */
static uint64_t write_labels(struct writer *writer, const Pprof__Sample *sample)
{
	uint32_t known = table_count(&writer->label_sets);
	struct thread thread = { .pid = NONE, .tid = NONE };

	if (!sample->n_labels)
		return NONE;
	writer->label_key.len = 0;
	for (size_t i = 0; i < sample->n_labels; i++) {
		const Pprof__Label *label = sample->labels[i];
		uint64_t key[] = { label->key_text, label->value_text, (uint64_t)label->number,
				   label->unit_text };

		buf_add(&writer->label_key, key, sizeof(key));
	}
	thread.key.id =
		table_intern(&writer->label_sets, writer->label_key.at, writer->label_key.len) + 1;
	if (thread.key.id > known) {
		row_write(writer->out, ROW_THREAD, &thread);
		for (size_t i = 0; i < sample->n_labels; i++)
			write_label(writer, &thread, sample->labels[i]);
	}
	return thread.key.id;
}

static int write_sample(struct writer *writer, const Pprof__Sample *from)
{
	struct sample sample = { .pid = NONE, .tid = NONE, .time = NONE, .cpu = NONE };

	for (size_t i = 0; i < from->n_values; i++) {
		if (!from->values[i])
			continue;
		if (!sample.frames.len) {
			pprof_places_spell(&writer->places, from, &writer->frames);
			sample.frames = buf_view(&writer->frames);
			sample.thread = write_labels(writer, from);
		}
		if (__builtin_mul_overflow(from->values[i], writer->measures[i].scale,
					   &sample.amount.period))
			return pprof_fault(&writer->pprof, "a value passes the limit of 64 bits");
		sample.amount.count = count_samples(writer, from->values, i);
		sample.event = buf_view(&writer->measures[i].spelled);
		sample_write(writer->out, &sample);
		writer->any_cost = true;
	}
	return 0;
}

static int write_stream(struct writer *writer)
{
	const Pprof__Sample *sample;
	int rc;

	write_head(writer);
	while ((rc = pprof_next_sample(&writer->pprof, &sample)) > 0)
		if (write_sample(writer, sample) < 0)
			return -1;
	if (rc < 0)
		return -1;
	if (!writer->any_cost)
		return msg_error("%s: the profile has no samples; profile for longer or, for Go's "
				 "mutex and block profiles, set their rate first",
				 writer->pprof.name);
	stream_end(writer->out);
	return 0;
}

int pprof_convert(struct profile_file *file, struct out *out)
{
	struct writer writer = { .places = { &writer.pprof, file, out },
				 .out = out,
				 .counter = NOT_FOUND };
	int rc = pprof_open(&writer.pprof, file) < 0 ? -1 : write_stream(&writer);

	for (size_t i = 0; i < writer.pprof.kinds.len; i++)
		buf_release(&writer.measures[i].spelled);
	table_release(&writer.label_sets);
	buf_release(&writer.frames);
	buf_release(&writer.label_key);
	pprof_places_release(&writer.places);
	pprof_release(&writer.pprof);
	return rc;
}

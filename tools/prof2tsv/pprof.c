#include "pprof.h"

#include <inttypes.h>
#include <strings.h>

#include "common/stream/event.h"
#include "common/stream/eventname.h"
#include "common/stream/sample.h"
#include "pprof_places.h"
#include "pprof_prune.h"
#include "pprof_survey.h"

struct sample_type {
	struct event event;
	struct buf spelled; /* its name, as a column */
	uint64_t scale;     /* from its unit to the event's */
	bool has_period;    /* the profile's period is in its unit */
};

struct writer {
	struct pprof pprof;
	struct pprof_places places;
	struct pruning pruning;
	struct depths depths;
	struct out *out;
	struct sample_type types[PPROF_MAX_KINDS];
	size_t counter; /* the type that counts samples, or NOT_FOUND */
	struct table label_sets;
	struct buf frames, label_key;
	bool any_cost;
};

/* pprof knows each in any case of letters, and also with a final s. */
static const struct unit {
	const char *names, *ours;
	uint64_t scale;
} units[] = {
	{ "ns nanosecond", "ns", 1 },
	{ "us μs µs microsecond", "ns", 1000 },
	{ "ms millisecond", "ns", 1000000 },
	{ "s sec second", "ns", 1000000000 },
	{ "min minute", "ns", 60 * UINT64_C(1000000000) },
	{ "hr hour", "ns", 3600 * UINT64_C(1000000000) },
	{ "b byte", "bytes", 1 },
	{ "kb kbyte kilobyte", "bytes", UINT64_C(1) << 10 },
	{ "mb mbyte megabyte", "bytes", UINT64_C(1) << 20 },
	{ "gb gbyte gigabyte", "bytes", UINT64_C(1) << 30 },
	{ "tb tbyte terabyte", "bytes", UINT64_C(1) << 40 },
};

static bool spells(const char *text, struct str name)
{
	return strncasecmp(text, name.at, name.len) == 0 &&
	       (!text[name.len] || strcasecmp(text + name.len, "s") == 0);
}

static struct unit unit_named(const char *text)
{
	for (size_t i = 0; text && i < COUNT_OF(units); i++)
		for (struct str names = str_of(units[i].names); names.len;)
			if (spells(text, str_cut(&names, ' ')))
				return units[i];
	return (struct unit){ text, text, 1 };
}

static bool is_name_taken(const struct writer *writer, size_t index, const char *name)
{
	for (size_t i = 0; i < index; i++)
		if (writer->types[i].event.name == name)
			return true;
	return false;
}

static void describe(struct writer *writer, size_t index)
{
	const struct pprof *pprof = &writer->pprof;
	const Pprof__Kind *kind = pprof->kinds.at[index];
	const char *name = text_or(pprof->texts.at[kind->name_text], intern_text(UNKNOWN_NAME));
	const struct unit unit = unit_named(pprof->texts.at[kind->unit_text]);
	struct sample_type *type = &writer->types[index];

	*type = (struct sample_type){ event_described(name, unit.ours), .scale = unit.scale };
	while (is_name_taken(writer, index, type->event.name))
		type->event.name = intern_printf("%s-%zu", type->event.name, index + 1);
	type->has_period =
		pprof->period && pprof->period_kind &&
		unit_named(pprof->texts.at[pprof->period_kind->unit_text]).names == unit.names;
	value_escape(&type->spelled, str_of(type->event.name));
}

static bool has_mapping(const struct pprof *pprof, const char *path)
{
	return vec_any(
		mapping, &pprof->mappings.messages,
		text_is(pprof->texts.at[((const Pprof__Mapping *)*mapping)->path_text], path));
}

/* The type whose values are numbers of samples, or NOT_FOUND. */
static size_t find_counter(const struct writer *writer)
{
	const struct event *first = &writer->types[0].event;

	for (size_t i = writer->pprof.kinds.len; i--;) {
		const char *name = writer->types[i].event.name;

		if (text_is(name, SAMPLE_COUNT_TYPE) || text_is(name, "samples") ||
		    text_is(name, "sample"))
			return i;
	}
	return writer->pprof.kinds.len == 1 && text_is(first->unit, "count") &&
			       !eventname_counts_work(first->name)
		       ? 0
		       : NOT_FOUND;
}

/* Types come in pairs, of occurrences and their weight. The profile's period is one's. */
static bool pair_has_period(const struct writer *writer, size_t index)
{
	return writer->types[index].has_period ||
	       ((index ^ 1) < writer->pprof.kinds.len && writer->types[index ^ 1].has_period);
}

/* Our own export adds a type for the counts of its other types. */
static bool is_event(const struct writer *writer, size_t index)
{
	return writer->pprof.kinds.len == 1 ||
	       !text_is(writer->types[index].event.name, SAMPLE_COUNT_TYPE);
}

static void state_meaning(struct writer *writer, size_t index)
{
	struct event *event = &writer->types[index].event;

	if (text_is(event->name, WALL_NAME) && has_mapping(&writer->pprof, WAITING_NAME))
		*event = event_of_waits();
	if (writer->counter == NOT_FOUND && !pair_has_period(writer, index))
		event->counts = COUNTS_UNKNOWN;
	if (index == writer->pprof.default_kind && writer->pprof.kinds.len > 1)
		event->rank = RANK_LEADS;
}

static void write_head(struct writer *writer)
{
	size_t first = writer->pprof.default_kind;

	for (size_t i = 0; i < writer->pprof.kinds.len; i++)
		describe(writer, i);
	writer->counter = find_counter(writer);
	for (size_t i = 0; i < writer->pprof.kinds.len; i++)
		state_meaning(writer, i);
	/* Samples are of whatever the profile is of. */
	if (writer->counter != NOT_FOUND)
		writer->types[writer->counter].event.measure = writer->types[first].event.measure;
	stream_begin(writer->out);
	meta_write(writer->out, "format", "pprof");
	if (is_event(writer, first))
		row_write(writer->out, ROW_EVENT, &writer->types[first].event);
	for (size_t i = 0; i < writer->pprof.kinds.len; i++)
		if (i != first && is_event(writer, i))
			row_write(writer->out, ROW_EVENT, &writer->types[i].event);
}

/* How many samples lie behind a value, which a diff needs for its noise; 1 if that is unknown. */
static uint64_t count_samples(const struct writer *writer, const int64_t *values, size_t index)
{
	size_t first = index - index % 2, end = MIN(first + 2, writer->pprof.kinds.len);
	uint64_t count = NONE;

	if (writer->counter != NOT_FOUND)
		return MAX((uint64_t)values[writer->counter], is_event(writer, writer->counter));
	for (size_t i = first; i < end; i++)
		count = MIN(count,
			    (uint64_t)values[i] /
				    (writer->types[i].has_period ? writer->pprof.period : 1));
	return pair_has_period(writer, index) ? MAX(count, 1) : 1;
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
	const Pprof__Sample pruned = pprof_prune(&writer->pruning, &writer->pprof, from);
	uint64_t count = 0;

	for (size_t i = 0; i < from->n_values; i++) {
		if (!from->values[i] || !is_event(writer, i))
			continue;
		if (!sample.frames.len) {
			pprof_places_spell(&writer->places, &pruned, &writer->frames);
			sample.frames = buf_view(&writer->frames);
			sample.thread = write_labels(writer, from);
		}
		if (__builtin_mul_overflow(from->values[i], writer->types[i].scale,
					   &sample.amount.period))
			return pprof_fault(&writer->pprof, "a value passes the limit of 64 bits");
		sample.amount.count = count_samples(writer, from->values, i);
		sample.event = buf_view(&writer->types[i].spelled);
		sample_write(writer->out, &sample);
		writer->any_cost = true;
		count = MAX(count, sample.amount.count);
	}
	pprof_measure_depth(&writer->depths, &writer->pprof, from, count);
	return 0;
}

static void prepare_places(struct writer *writer)
{
	writer->places.has_first_lines = pprof_gives_first_lines(&writer->pprof);
	if (writer->places.has_first_lines)
		meta_write(
			writer->out, "warning",
			"Node's pprof gives the first line of each function unless it is asked for "
			"line numbers, so the cost is by function; for lines, record with node "
			"--cpu-prof");
	if (!pprof_prune_locations(&writer->pruning, &writer->pprof))
		meta_write(writer->out, "warning",
			   "the profile's patterns of frames to drop are of a kind that we cannot "
			   "apply, so all frames are shown; go tool pprof -proto applies them");
}

static int write_stream(struct writer *writer)
{
	const Pprof__Sample *sample;
	int rc;

	write_head(writer);
	prepare_places(writer);
	while ((rc = pprof_next_sample(&writer->pprof, &sample)) > 0)
		if (write_sample(writer, sample) < 0)
			return -1;
	if (rc < 0)
		return -1;
	if (!writer->any_cost)
		return msg_error("%s: the profile has no samples; profile for longer or, for Go's "
				 "mutex and block profiles, set their rate first",
				 writer->pprof.name);
	depths_write(&writer->depths, writer->out);
	stream_end(writer->out);
	return 0;
}

int pprof_convert(struct profile_file *file, struct out *out)
{
	struct writer writer = { .places = { &writer.pprof, file, out },
				 .out = out,
				 .counter = NOT_FOUND };

	return pprof_open(&writer.pprof, file) < 0 ? -1 : write_stream(&writer);
}

#include "callgrind.h"

#include <inttypes.h>

#include "callgrind_builds.h"
#include "callgrind_calls.h"
#include "common/stream/event.h"
#include "common/stream/eventname.h"
#include "common/stream/sample.h"

static const struct thread only_thread = { { 1 }, NONE, NONE };

struct writer {
	const struct callgrind *profile;
	const struct profile_file *file;
	struct out *out;
	struct numbering objects, keys;
	VEC(struct dso) dsos;
	struct buf scratch;
	bool with_arcs;
};

/* Addresses count only in the build that ran. Otherwise the file's own names and lines do. */
static const struct dso *dso_of(struct writer *writer, const struct callgrind_place *place)
{
	bool has_address = place->object && place->address != NONE;
	uint32_t index =
		numbering_intern(&writer->objects, pointer_key(place->object) * 2 + has_address);
	struct build build = { BUILD_UNKNOWN };

	if (index < writer->dsos.len)
		return &writer->dsos.at[index];
	if (has_address)
		build = callgrind_build(writer->profile, writer->file, place->object);
	if (build.fit == BUILD_OTHER)
		meta_write(writer->out, "warning",
			   intern_printf(
				   "%s is not the build that ran, or is newer than the counts, so "
				   "its lines lack inlined calls and instructions; count again, "
				   "and save a stream before rebuilding (--format tsv)",
				   place->object));
	vec_add(&writer->dsos,
		(struct dso){ { index + 1 },
			      text_or(place->object, intern_text(UNKNOWN_NAME)),
			      build.id,
			      build.fit == BUILD_FITS ? ADDRESS_VADDR : ADDRESS_NAMED });
	row_write(writer->out, ROW_DSO, vec_last(&writer->dsos));
	return vec_last(&writer->dsos);
}

static uint64_t key_of(struct writer *writer, const struct dso *dso,
		       const struct callgrind_place *place)
{
	uint32_t keys = writer->keys.count;
	struct sym sym = { dso, 0,    NONE, place->function,      NONE,       NONE, place->line,
			   0,   NONE, NONE, place->function_file, place->file };

	sym.line = place->first_line ? place->first_line : NONE;
	writer->scratch.len = 0;
	buf_printf(&writer->scratch, "%" PRIx64 "\n%s\n%s\n%s\n%s", MIN(sym.line, sym.running_line),
		   text_or(sym.name, ""), text_or(sym.file, ""), text_or(sym.running_file, ""),
		   dso->path);
	sym.start = hash_bytes(writer->scratch.at, writer->scratch.len) >> 1;
	if (numbering_intern(&writer->keys, sym.start) == keys)
		row_write(writer->out, ROW_SYM, &sym);
	return sym.start;
}

static void write_arc(struct writer *writer, const struct callgrind_cost *cost,
		      const struct dso *dso, uint64_t address)
{
	const struct event event = { .name = writer->profile->events.at[cost->event].name };

	row_write(writer->out, ROW_ARC,
		  &(struct arc){ &event, cost->amount, dso, address, cost->caller, cost->callee,
				 cost->target, cost->is_inner ? NESTING_INNER : NESTING_OUTERMOST,
				 &only_thread });
}

static void write_cost(struct writer *writer, const struct callgrind_cost *cost)
{
	const struct callgrind_event *event = &writer->profile->events.at[cost->event];
	const struct dso *dso = dso_of(writer, &cost->place);
	uint64_t address = dso->addresses == ADDRESS_VADDR ? cost->place.address
							   : key_of(writer, dso, &cost->place);

	if (writer->with_arcs)
		write_arc(writer, cost, dso, address);
	if (cost->callee != NONE)
		return;
	writer->scratch.len = 0;
	frames_add(&writer->scratch, dso->key.id, address);
	sample_write(writer->out,
		     &(struct sample){ str_of(event->name),
				       { cost->amount, event->is_exact ? cost->amount : 1 },
				       NONE,
				       NONE,
				       NONE,
				       NONE,
				       buf_view(&writer->scratch),
				       .thread = only_thread.key.id });
}

static void write_event(const struct callgrind_event *event, struct out *out)
{
	bool is_time = eventname_is_clock(event->name) || text_is(event->name, WALL_NAME);
	struct event row = event_described(event->name, is_time ? "ns" : "count");

	row.counts = event->is_exact ? COUNTS_EXACT : COUNTS_UNKNOWN;
	row_write(out, ROW_EVENT, &row);
	if (!event->is_exact)
		return;
	meta_write(out, "counted", event->name);
	meta_write(out, "precise", event->name);
}

static void write_stream(struct writer *writer)
{
	enum call_trust trust = callgrind_call_trust(writer->profile);
	struct out *out = writer->out;

	writer->with_arcs = trust == CALLS_SOUND;
	stream_begin(out);
	meta_write(out, "format", "callgrind");
	meta_write(out, "stacks", "arcs");
	if (writer->profile->command)
		meta_write(out, "command", writer->profile->command);
	if (trust == CALLS_MISLED)
		meta_write(
			out, "warning",
			"callgrind's costs of calls cannot be trusted here, as in any program that "
			"switches stacks (Go, coroutines); for those costs, record with perf");
	if (writer->profile->times_functions)
		meta_write(out, "warning",
			   intern_printf("%s gives the first line of each function and not the one "
					 "that ran, so the cost is by function; for lines, use a "
					 "profiler that samples",
					 writer->profile->times_functions));
	if (writer->profile->lost_processes)
		meta_write(out, "lost_processes",
			   intern_printf("%" PRIu64, writer->profile->lost_processes));
	vec_each(event, &writer->profile->events)
		if (event->sum)
			write_event(event, out);
	row_write(out, ROW_THREAD, &only_thread);
	vec_each(cost, &writer->profile->costs)
		if (cost->callee == NONE ||
		    (writer->with_arcs && writer->profile->events.at[cost->event].sum))
			write_cost(writer, cost);
	stream_end(out);
}

int callgrind_read(struct profile_file *file, struct out *out)
{
	struct callgrind profile = { 0 };
	struct writer writer = { &profile, file, out };

	if (callgrind_parse(&profile, &file->input) < 0)
		return -1;
	write_stream(&writer);
	return 0;
}

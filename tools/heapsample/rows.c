/* The stream of a recording. Declared in heap.h. */
#include <inttypes.h>
#include <math.h>

#include "common/binary/kept.h"
#include "common/io/path.h"
#include "common/stream/sample.h"
#include "heap.h"

enum heap_event { PEAK, ALLOCATIONS, ALLOCATED, TEMPORARY, LEAKED, GROWING, HEAP_EVENTS };

static const char *const events[HEAP_EVENTS][2] = {
	{ "peak", "bytes" },      { "allocations", "count" }, { "allocated", "bytes" },
	{ "temporary", "count" }, { "leaked", "bytes" },      { "growing", "bytes" },
};

/* Growth counts if it is beyond so many deviations of the noise, and that part of what is live. */
#define GROWTH_DEVIATIONS 3.0
#define GROWTH_MIN 0.05
/* Containers grow by at least about this factor at a time. */
#define REGROWTH_MIN 1.4

/* One stack of one process. */
struct place {
	const char *frames;
	uint64_t pid, thread;
	struct figure figures[HEAP_EVENTS];
};

struct writer {
	struct out *out;
	GROUPS(uint64_t) dsos; /* ids, by path and inode */
	VEC(struct place) places;
};

/* The file at the path may no longer be the one that ran. */
static void write_dso(struct out *out, uint64_t id, const char *path, uint64_t inode)
{
	struct binary *binary = inode ? binary_open(path) : NULL;
	struct dso dso = { { id }, path, .addresses = inode ? ADDRESS_OFFSET : ADDRESS_NONE };

	if (binary && binary->info.st_ino != inode)
		dso.path = intern_printf("%s%s", path, DELETED_MARK);
	else if (binary && (dso.build_id = binary->build_id))
		kept_store_build(binary);
	row_write(out, ROW_DSO, &dso);
	binary_close(binary);
}

/* `module` may be NULL. */
static uint64_t dso_id(struct writer *writer, const struct module_entry *module)
{
	const char *path = intern_text(module ? module->path : UNKNOWN_NAME);
	uint64_t inode = module ? module->inode : 0,
		 *id = group_of(&writer->dsos, KEY(path, inode), 0);

	if (!*id)
		write_dso(writer->out, *id = writer->dsos.len, path, inode);
	return *id;
}

/* A stack grows if it never fell, and either still gained or is a container that has regrown. */
static struct figure growth_of(const struct site_entry *site)
{
	const struct figure *first = site->earlier, *last = first + CHECKPOINTS - 1, none = { 0 },
			    growth = { last->sum - first->sum,
				       fabs(last->variance) + fabs(first->variance) };
	bool grows = last->sum > last[-1].sum && last[-1].sum > first->sum;

	for (const struct figure *at = first; at < last; at++) {
		if (at[1].sum < at->sum - GROWTH_DEVIATIONS * sqrt(fabs(at->variance)))
			return none;
		grows |= first->sum >= 1 && at[1].sum >= REGROWTH_MIN * at->sum;
	}
	return grows && growth.sum > fmax(GROWTH_DEVIATIONS * sqrt(growth.variance),
					  GROWTH_MIN * last->sum)
		       ? growth
		       : none;
}

/* Under sampling the peak's moment is only known to a grain, which any of its lines may lack. */
static struct figure peak_of(const struct process *process, const struct site_entry *site)
{
	struct figure figure = site_at_peak(process->ledger, site);
	double grain = LEAST_GRAIN + process->peak / GRAIN_ONE_IN;

	if (process->ledger->is_sampled)
		figure.variance += grain * grain * figure.sum / fmax(process->peak, grain);
	return figure;
}

static void add_places(struct writer *writer, const struct process *process, uint64_t thread)
{
	const struct ledger *ledger = process->ledger;
	GROUPS(const struct module_entry *) modules = { 0 }; /* by their place in the ledger */
	const struct figure nothing = { 0 };

	ledger_each(entry, ledger)
		if (entry->kind == ENTRY_MODULE)
			group_of(&modules, KEY((char *)entry - (const char *)ledger),
				 (void *)entry);
	site_each(site, ledger) {
		struct buf frames = { 0 };

		for (size_t i = 0; i < MAX(site->entry.depth, 1) && site->calls.sum > 0; i++) {
			uint64_t frame = site->entry.depth ? site->frames[i] : 0;

			frames_add(&frames,
				   dso_id(writer, *group_of(&modules,
							    KEY(frame >> FRAME_OFFSET_BITS), NULL)),
				   frame & ((UINT64_C(1) << FRAME_OFFSET_BITS) - 1));
		}
		if (frames.len)
			vec_add(&writer->places,
				(struct place){
					intern_buf(&frames),
					ledger->pid,
					thread,
					{ process->is_in_peak ? peak_of(process, site) : nothing,
					  site->calls, site->bytes, site->temporary,
					  process->was_replaced ? nothing : site->live,
					  process->was_replaced ? nothing : growth_of(site) } });
	}
	groups_release(&modules);
}

static void write_sample(struct out *out, enum heap_event event, const struct place *place,
			 struct amount amount)
{
	sample_write(out,
		     &(struct sample){ str_of(events[event][0]), amount, place->pid, NONE, NONE,
				       NONE, str_of(place->frames), NONE, place->thread });
}

/*
 * Later stages take a sum's variance for its square over its count. So a count is that of equal
 * samples which would be as noisy, and at most the row's part of the count for the whole event.
 */
static void write_samples(struct writer *writer, enum heap_event event, struct figure whole)
{
	double mean_weight = fmax(whole.variance / fmax(whole.sum, 1), 1), owed = 0.5;

	vec_each(place, &writer->places) {
		const struct figure figure = place->figures[event];
		double period = round(figure.sum), count;

		if (period < 1)
			continue;
		owed += period / fmax(figure.variance / period, mean_weight);
		owed -= count = floor(owed);
		write_sample(writer->out, event, place,
			     (struct amount){ (uint64_t)period, (uint64_t)count });
	}
	/* A diff must be able to show that it was nothing. */
	if (whole.sum < 1)
		write_sample(writer->out, event, writer->places.at, (struct amount){ 0 });
}

static void write_event(struct writer *writer, enum heap_event event, bool is_sampled)
{
	struct figure whole = { 0 };

	vec_each(place, &writer->places) {
		whole.sum += round(place->figures[event].sum);
		whole.variance += place->figures[event].variance;
	}
	row_write(writer->out, ROW_EVENT,
		  &(struct event){ .name = events[event][0],
				   events[event][1],
				   NONE,
				   MEASURE_MEMORY,
				   is_sampled ? COUNTS_SAMPLED : COUNTS_EXACT,
				   .rank = event == PEAK ? RANK_LEADS : RANK_FOLLOWS });
	write_samples(writer, event, whole);
}

/* A ledger's curve is of what the allocator held, so it is scaled to the peak that was asked for.
 */
static void add_curve(struct heap_changes *changes, const struct process *process)
{
	const struct ledger *ledger = process->ledger;
	uint64_t top = 1, time = ledger->started;
	double before = 0;

	for (size_t i = 0; i <= ledger->last_step; i++)
		top = MAX(top, ledger->curve[i]);
	for (size_t i = 0; i <= ledger->last_step && time < process->ended;
	     i++, time += ledger->step) {
		double bytes = round(fabs(process->peak) * (double)ledger->curve[i] / (double)top);

		vec_add(changes, (struct heap_change){ time, bytes - before });
		before = bytes;
	}
	vec_add(changes, (struct heap_change){ process->ended, -before });
}

/* The sum of all curves, in the steps of the first process, which span the run. */
static void write_curve(struct out *out, const struct processes *processes)
{
	const struct ledger *first = processes->all.at[0].ledger;
	struct heap_changes changes = { 0 };
	struct buf text = { 0 };
	double sum = 0;

	vec_each(process, &processes->all)
		add_curve(&changes, process);
	vec_rank(change, &changes, change->time, change->bytes > 0);
	buf_dec(&text, first->step);
	for (size_t i = 0, next = 0; i <= first->last_step && next < changes.len; i++) {
		uint64_t start = first->started + i * first->step;
		double most = changes.at[next].time > start ? sum : 0;

		while (next < changes.len && changes.at[next].time < start + first->step)
			most = fmax(most, sum += changes.at[next++].bytes);
		buf_printf(&text, "%c%.0f", i ? ',' : ':', most);
	}
	meta_write(out, "heap", intern_buf(&text));
}

static void write_facts(struct out *out, const struct outcome *outcome)
{
	const uint64_t *checkpoints = outcome->processes.largest->ledger->checkpoints;

	meta_write(out, "format", "heapsample");
	meta_write(out, "command", outcome->command);
	write_curve(out, &outcome->processes);
	if (outcome->stop_signal) {
		meta_write(out, "stopped", strsignal(outcome->stop_signal));
		meta_write(
			out, "growth_span",
			intern_printf("%" PRIu64, checkpoints[CHECKPOINTS - 1] - checkpoints[0]));
	}
	vec_each_ptr(warning, &outcome->warnings)
		meta_write(out, "warning", warning);
}

void rows_write(struct out *out, const struct outcome *outcome)
{
	const struct processes *processes = &outcome->processes;
	struct writer writer = { out };
	struct usage usage = outcome->usage;
	struct thread thread = { .tid = NONE };
	bool is_sampled = false;

	vec_each(process, &processes->all)
		ledger_advance(process->ledger, outcome->stopped);
	stream_begin(out);
	write_facts(out, outcome);
	vec_each(process, &processes->all) {
		thread.key.id++;
		thread.pid = process->ledger->pid;
		thread.name = process->ledger->name;
		row_write(out, ROW_THREAD, &thread);
		add_places(&writer, process, thread.key.id);
		is_sampled |= process->ledger->is_sampled != 0;
	}
	usage.thread = &thread;
	row_write(out, ROW_USAGE, &usage);
	for (enum heap_event event = PEAK; event < (outcome->stop_signal ? HEAP_EVENTS : GROWING);
	     event++)
		write_event(&writer, event, is_sampled);
}

#include "common/report/notes.h"

#include <inttypes.h>
#include <math.h>

#include "common/cost/decisions.h"
#include "common/cost/facts.h"
#include "common/cost/memory.h"
#include "common/cost/origin.h"
#include "common/cost/own.h"
#include "common/cost/runtimes.h"
#include "common/io/path.h"
#include "common/report/allocator.h"
#include "common/report/gaps.h"
#include "common/report/pool_lines.h"
#include "common/report/words.h"
#include "common/stream/eventname.h"
#include "common/stream/marks.h"

/* A shorter run is mostly its own start and end. */
enum { ELAPSED_MIN_NS = 250000000 };
/* In a second. Each takes some microseconds to record. */
enum { MANY_WAITS = 20000 };
/* With fewer, a share of a half is off by over ten points once in twenty times. */
enum { FEW_SAMPLES = 100 };
/* Sampling stops for the rest of a tick, which at a high rate is this many samples. */
enum { SAMPLES_PER_THROTTLING = 100 };

/* In percent of the CPU time. */
#define ALLOCATOR_NOTED_MIN 10.0

#define LESS_OFTEN "record again with a lower --freq"

/* For a note that matters whatever the figures are. */
#define CERTAIN 100.0

struct notes {
	GROUPS(const char *) texts;
	double least; /* in percent: what moves the figures less is left out */
};

/* `effect` is about how many percent of the figures it concerns. */
__attribute__((format(printf, 3, 4))) static void note(struct notes *notes, double effect,
						       const char *format, ...)
{
	struct buf buffer = { 0 };
	const char *text;
	va_list args;

	va_start(args, format);
	buf_vprintf(&buffer, format, args);
	va_end(args);
	text = intern_buf(&buffer);
	if (effect >= notes->least)
		group_of(&notes->texts, KEY(text), text);
}

/* It is not known which event lost them, so it may have been the one with the fewest. */
static double share_of_samples(const struct profile *profile, uint64_t count)
{
	double share = 0;

	vec_each_ptr(total, &profile->totals)
		share = MAX(share, percent(count, total->all.count + count));
	return share;
}

static void note_losses(const struct profile *profile, struct notes *notes)
{
	uint64_t samples = profile_meta_count(profile, "lost_samples"),
		 records = profile_meta_count(profile, "lost_records"),
		 throttled = profile_meta_count(profile, "throttled");

	if (samples >= records && samples)
		note(notes, share_of_samples(profile, samples),
		     "%" PRIu64
		     " samples were lost while recording and are in no figure; " LESS_OFTEN,
		     samples);
	else if (records)
		note(notes, share_of_samples(profile, records),
		     "%" PRIu64
		     " records were lost while recording (samples, perhaps mappings); " LESS_OFTEN,
		     records);
	if (throttled)
		note(notes, share_of_samples(profile, throttled * SAMPLES_PER_THROTTLING),
		     "the kernel throttled sampling %" PRIu64
		     " times, so busy stretches are undercounted; " LESS_OFTEN,
		     throttled);
}

static void note_lost_processes(const struct profile *profile, struct notes *notes)
{
	uint64_t lost = profile_meta_count(profile, "lost_processes");

	if (lost)
		note(notes, CERTAIN,
		     "the counts of %" PRIu64 " %s are missing, in whole or in part: "
		     "valgrind writes none for one that outlives the command, is "
		     "killed by SIGKILL or crashes valgrind itself; make the "
		     "command wait for its "
		     "children, and stop them with SIGTERM",
		     lost, lost == 1 ? "process" : "processes");
}

/* The time around an unpaired switch is that of the waits without a stack. */
static double share_without_stack(const struct profile *profile)
{
	const struct total *wall = profile_wall(profile);
	uint64_t period = 0;

	if (!wall)
		return 0;
	vec_each_ptr(gap, &profile_rows(profile, wall->event)->gaps)
		if (gap->reason == REASON_NO_STACK)
			period += gap->cost.self.period;
	return percent(period, wall->selected.period - MIN(wall->selected.period - 1,
							   idle_period(profile, wall->event)));
}

static void note_switches(const struct profile *profile, struct notes *notes)
{
	const struct total *wall = profile_wall(profile);
	uint64_t unpaired = profile_meta_count(profile, "unpaired_switches"),
		 elapsed = profile_meta_count(profile, "elapsed"),
		 count = MAX(profile_meta_count(profile, "switch_samples"),
			     wall ? wall->all.count + profile_meta_count(profile, "lost_samples")
				  : 0);
	double rate = elapsed ? (double)count * 1e9 / (double)elapsed : 0;
	bool is_ours = profile_is_accounted(profile);

	if (unpaired)
		note(notes, share_without_stack(profile),
		     "%" PRIu64
		     " context switches lack their other half, so the time around them is "
		     "under " NO_STACK_NAME " and may hold some running; record with %s",
		     unpaired, is_ours ? "--sampler ptrace" : "--call-graph fp");
	if (count > MANY_WAITS / 10 && rate > MANY_WAITS)
		note(notes, CERTAIN,
		     "the program made about %s switches a second; recording them slows it and "
		     "swells "
		     "its running time%s",
		     units_number((uint64_t)MIN(rate / 1000, 1e12) * 1000),
		     is_ours ? "" : ", less so with --call-graph fp");
}

#define PAST_THE_COPY                                                                              \
	"were deeper than their copy (record with --sampler ptrace, or compile with "              \
	"-fno-omit-frame-pointer, or for Rust -Cforce-frame-pointers=yes)"

/* No compiler's flag gives unwind tables to the code that a runtime makes. NULL without such code.
 */
static const char *words_for_generated_code(const struct profile *profile)
{
	const struct runtime *runtime = NULL;
	bool has_jit = false;

	vec_each_ptr(dso, &profile->dsos) {
		has_jit |= dso->addresses == ADDRESS_JIT;
		if (!runtime && dso_is_runtime(dso))
			runtime = runtime_of_program(dso->path);
	}
	return has_jit && runtime
		       ? intern_printf(
				 "stopped, most likely in code that the runtime generated (%s)",
				 runtime->advice)
		       : NULL;
}

static void note_cut_stacks(const struct profile *profile, struct notes *notes)
{
	/* The cure differs for stacksample, which has none of perf's options. */
	static const struct {
		const char *key, *words, *words_for_ours;
	} causes[] = {
		{ "cut_stacks_size",
		  "were deeper than their copy (record with --call-graph "
		  "dwarf,65528, the most there is)",
		  PAST_THE_COPY },
		{ "cut_stacks_limit",
		  "were deeper than any copy (compile with -fno-omit-frame-pointer, or for Rust "
		  "-Cforce-frame-pointers=yes, and record with --call-graph fp)",
		  PAST_THE_COPY },
		{ "cut_stacks_binary",
		  "reached a missing binary (give it to the reader with --sym-dir or --symfs)",
		  "reached a binary that the recorder could not read (record as its owner, or as "
		  "root)" },
		{ "cut_stacks_switch",
		  "left a goroutine's stack for the Go runtime's (record with --call-graph fp)",
		  "left a goroutine's stack for the Go runtime's (record with --sampler ptrace)" },
		{ "cut_stacks_depth", "end at the depth where their profiler seems to stop (raise "
				      "its limit, or record with hotlines -- COMMAND)" },
		{ "cut_stacks_rules",
		  "had no rule to go on (as during an exec, or in code compiled without "
		  "-fasynchronous-unwind-tables), or a copy that ended at an untouched page, as of "
		  "a large local array (record with --sampler ptrace)" },
	};
	uint64_t cut = profile_meta_count(profile, "cut_stacks"),
		 all = profile_meta_count(profile, "unwound_stacks");
	struct buf text = { 0 };

	if (!cut)
		return;
	buf_printf(&text,
		   "%" PRIu64 " of %" PRIu64
		   " stacks (%.2f%%) were cut short, so outer callers' totals are too low",
		   cut, all, percent(cut, all));
	for (size_t i = 0; i < COUNT_OF(causes); i++) {
		uint64_t count = profile_meta_count(profile, causes[i].key);
		const char *ours = profile_is_accounted(profile) ? causes[i].words_for_ours : NULL;

		if (text_is(causes[i].key, "cut_stacks_rules"))
			ours = words_for_generated_code(profile);
		if (count)
			buf_printf(&text, "; %" PRIu64 " %s", count,
				   text_or(ours, causes[i].words));
	}
	note(notes, percent(cut, all), "%s", buf_cstr(&text));
}

static void note_unframed(const struct profile *profile, const struct total *total,
			  struct notes *notes)
{
	const struct unframed *largest = NULL;
	uint64_t count = 0;

	vec_each_ptr(row, &profile_rows(profile, total->event)->unframed) {
		count += row->amount.count;
		if (!largest || row->amount.count > largest->amount.count)
			largest = row;
	}
	if (largest)
		note(notes, percent(count, total->selected.count),
		     "%.1f%% of the samples of %s may have lost callers in code "
		     "without frame pointers (most in %s), so totals may be "
		     "too low; record with --call-graph dwarf",
		     percent(count, total->selected.count), event_title(profile, total->event),
		     path_base(largest->path));
}

/* The first event whose cost in the kernel is in no figure, or NULL. */
static const struct event *user_only_event(const struct profile *profile)
{
	vec_each_ptr(total, &profile->totals)
		if (profile_lacks_kernel(profile, total->event))
			return total->event;
	return NULL;
}

static void note_user_only(const struct profile *profile, struct notes *notes)
{
	const struct event *event = user_only_event(profile);

	if (event)
		note(notes, CERTAIN,
		     "%s was recorded in user code only, so the cost of system "
		     "calls and page faults is in no figure; to see it, record "
		     "with plain hotlines -- COMMAND, or as root",
		     event_title(profile, event));
}

/* A gap of the clock is one of wall too, and is said once. */
static void note_large_gaps(const struct profile *profile, struct notes *notes)
{
	uint64_t unselected = gaps_unselected(profile);
	unsigned said = 0;

	vec_each_ptr(gap, &profile->gaps) {
		const struct event *event = gap->cost.event;

		if (!gap_has_note(profile, gap) || said & 1U << gap->reason)
			continue;
		said |= 1U << gap->reason;
		note(notes, CERTAIN, "%s of %s (%s) is on no line: %s",
		     units_share(gap->cost.self.period,
				 profile_total(profile, event)->selected.period),
		     event_is_cpu_time(event) ? "the CPU time" : event_title(profile, event),
		     units_amount(event, gap->cost.self.period),
		     text_or(gap->advice, reason_phrase(gap->reason)));
	}
	if (unselected)
		note(notes, CERTAIN,
		     "%s of CPU time has no samples, and may belong to this "
		     "selection; a report without it gives the cure",
		     units_time(unselected));
}

static const char *way_to_more_samples(const struct profile *profile)
{
	if (profile->usages.len)
		return profile->runs.len > 1 ? "a higher --runs or --freq gets more"
					     : "--runs 10 or a higher --freq gets more";
	return "to get more, record for longer, or with a higher --freq";
}

/* The interval is that of a share of a half, which is the widest, 19 times in 20. */
const char *notes_roughness(const struct profile *profile)
{
	const struct total *total = profile->totals.len ? profile->totals.at[0] : NULL;
	double points;

	if (!total || total->event->counts != COUNTS_SAMPLED || event_has_waits(total->event) ||
	    event_is_path(total->event) || total->selected.count >= FEW_SAMPLES)
		return NULL;
	points = MIN(98 / sqrt((double)total->selected.count), 50);
	if (!profile_is_heap(profile))
		return intern_printf(
			"with %s the shares are rough, give or take up to %.0f points; %s",
			units_count(total->selected.count, "sample"), points,
			way_to_more_samples(profile));
	if (!total->selected.period)
		return NULL;
	/* A heap's counts only stand for its variance, so they are not shown. */
	return intern_printf("the amounts are rough, give or take up to %.0f%% of the whole; %s "
			     "--runs narrows that",
			     points, profile->runs.len > 1 ? "a higher" : "repeating it with");
}

static void note_allocator(const struct profile *profile, struct notes *notes)
{
	const struct total *total = profile->totals.len ? profile->totals.at[0] : NULL;
	double share = total ? allocator_share(profile, total) : 0;

	if (share >= ALLOCATOR_NOTED_MIN)
		note(notes, CERTAIN,
		     "allocating and freeing take %.0f%% of the %s; to see which lines allocate, "
		     "record with hotlines --memory -- COMMAND",
		     share, event_title(profile, total->event));
}

/* NONE if no event tells it. Cycles sampled at a frequency come as regularly as a clock. */
static uint64_t cpu_time(const struct profile *profile)
{
	uint64_t frequency, time = NONE;

	if (!str_to_dec(str_of(text_or(profile_meta(profile, "cycles_hz"), "")), &frequency))
		frequency = 0;
	vec_each_ptr(total, &profile->totals) {
		if (event_is_cpu_time(total->event))
			return total->all.period;
		if (!frequency || total->event->measure != MEASURE_CPU)
			continue;
		/* Each kind of core has part of the time; other events have all of it again. */
		time = total->all.count * (1000000000 / frequency) +
		       (time != NONE && eventname_on_all_cores(total->event->name) ? time : 0);
	}
	return time;
}

static bool mostly_waited(uint64_t elapsed, uint64_t busy)
{
	return elapsed >= ELAPSED_MIN_NS && busy < elapsed / 2;
}

/* Time in the kernel or in the run queue is no wait. Only usage rows tell of the latter. */
static void note_waiting(const struct profile *profile, struct notes *notes)
{
	const struct usage usage = usage_mean(profile);
	uint64_t runs = MAX(profile->runs.len, 1);

	if (profile_wall(profile) || profile_meta(profile, "sliced_by") || profile_is_heap(profile))
		return;
	if (usage.elapsed != NONE) {
		if (mostly_waited(usage.elapsed, usage.user + usage.system + usage.queued))
			note(notes, CERTAIN, "the program mostly waited; to see where, %s",
			     text_is(profile_meta(profile, "waits"), "left out")
				     ? "open its perf.data with --wall"
				     : "record with hotlines --wall");
	} else if (!user_only_event(profile) &&
		   mostly_waited(profile_meta_count(profile, "elapsed") / runs,
				 cpu_time(profile) / runs)) {
		note(notes, CERTAIN,
		     "the samples cover less than half of the elapsed time, so "
		     "the program mostly waited, unless the machine was too busy to "
		     "run it; to see where, record with hotlines --wall");
	}
}

/* The CPU time that ptrace found in system calls. */
static uint64_t time_in_calls(const struct profile *profile)
{
	vec_each_ptr(row, &profile->byfunc)
		if (event_is_cpu_time(row->cost.event) && row->func &&
		    mark_is_system_call(row->func->dso, row->func->name))
			return row->cost.self.period;
	return 0;
}

/*
 * Unless the recorder can hold a thread in its place, any call catches a stop that is on its way.
 * The kernel's own figure has no such bias, but is noisy: it comes from the scheduler's ticks.
 */
static void note_caught_stops(const struct profile *profile, struct notes *notes)
{
	enum { TICK_NS = 4000000, DEVIATIONS = 3 };
	const struct usage usage = usage_mean(profile);
	const uint64_t calls = time_in_calls(profile) / MAX(profile->runs.len, 1);
	const uint64_t excess = calls - MIN(calls, usage.system), cpu = usage.user + usage.system;

	if ((double)excess > DEVIATIONS * sqrt((double)calls * TICK_NS))
		note(notes, percent(excess, cpu),
		     "lines that make system calls have too much: ptrace found %s of the CPU time "
		     "in calls, the kernel only %s; the rest is code just before them, so record "
		     "on one CPU (taskset -c 0 hotlines ...), or with --sampler events",
		     units_share(calls, cpu), units_share(usage.system, cpu));
}

static void note_hybrid(const struct profile *profile, struct notes *notes)
{
	struct numbering sums = { 0 };

	vec_each_ptr(total, &profile->totals) {
		const char *sum = eventname_on_all_cores(total->event->name);
		uint32_t seen = sums.count;
		struct str plain = text_bytes(sum);

		if (!sum || numbering_intern(&sums, (uintptr_t)sum) == seen)
			continue;
		note(notes, CERTAIN,
		     "each kind of core has an event of its own, so each table "
		     "holds only part of the program; add them up with --event %s",
		     intern(str_cut(&plain, ':')));
		break;
	}
}

const char *notes_selection(const struct profile *profile)
{
	const char *text = "";

	vec_each_ptr(select, &profile->selects)
		text = intern_printf("%s --%s%s%s", text, select->option, select->value ? " " : "",
				     text_or(select->value, ""));
	return text;
}

/* In a diff, a warning that both sides carry is said once. */
static void note_warning(const struct profile *profile, struct notes *notes, const char *warning)
{
	struct str rest = text_bytes(warning);
	bool is_shared = (str_skip(&rest, "old: ") || str_skip(&rest, "new: ")) &&
			 profile_has_meta(profile, "warning", intern_printf("old: %s", rest.at)) &&
			 profile_has_meta(profile, "warning", intern_printf("new: %s", rest.at));

	note(notes, CERTAIN, "%s%s", is_shared ? "old and new: " : "",
	     is_shared ? rest.at : warning);
}

static const char *optimizing_cure(const char *compiler)
{
	return text_is(compiler, "rustc") ? "use cargo's --release, or -O"
	       : text_is(compiler, "go")  ? "leave out -gcflags=-N"
					  : "compile with -O2, and keep -g";
}

/* The first event stands for all. */
static void note_builds(const struct profile *profile, struct notes *notes)
{
	enum { UNOPTIMIZED_PARTS_MAX = 20 };
	const struct dso *instrumented = NULL;

	vec_each_ptr(row, &profile->builts) {
		const struct total *total = profile_total(profile, row->cost.event);

		if (!total || row->cost.event != profile->builts.at[0]->cost.event)
			continue;
		if (row->optimization == OPTIMIZATION_OFF && !profile_is_heap(profile) &&
		    row->cost.self.period > total->selected.period / UNOPTIMIZED_PARTS_MAX)
			note(notes, CERTAIN,
			     "code in %s was built without optimization, so its "
			     "hot lines may not be those of a release; %s",
			     path_base(row->path), optimizing_cure(row->compiler));
		if (row->instrumentation && row->dso != instrumented)
			note(notes, CERTAIN,
			     "%s was built with %s, which adds cost of its "
			     "own everywhere; profile a build without",
			     path_base(row->path), row->instrumentation);
		instrumented = row->dso;
	}
}

/* The first event stands for all. Totals overlap, so the largest is the least that is at stake. */
static void note_guess(const struct profile *profile, struct notes *notes)
{
	enum { GUESSED_PARTS_MAX = 20 };
	GROUPS(const struct guess *) guesses = { 0 };
	const struct byfile *largest = NULL;
	const struct guess *guess;
	uint64_t self = 0;

	if (!profile->guesses.len || !profile->totals.len)
		return;
	vec_each_ptr(row, &profile->guesses)
		group_of(&guesses, KEY(row->file), row);
	vec_each_ptr(row, &profile_rows(profile, profile->totals.at[0]->event)->byfile) {
		if (!row->file || !group_find(&guesses, KEY(row->file)))
			continue;
		self += row->cost.self.period;
		if (!largest || row->cost.total.period > largest->cost.total.period)
			largest = row;
	}
	if (!largest || MAX(self, largest->cost.total.period) <=
				profile->totals.at[0]->selected.period / GUESSED_PARTS_MAX)
		return;
	guess = *group_of(&guesses, KEY(largest->file), NULL);
	if (file_is_own(profile, guess->file))
		note(notes, CERTAIN,
		     "%s was taken for your code, although its path is like a dependency's; if it "
		     "is "
		     "one, give it to --library",
		     guess->folder);
	else if (path_is_under(guess->file, guess->folder))
		note(notes, CERTAIN,
		     "%s was taken for a library's by a folder's name alone; if it is yours, give "
		     "it "
		     "and %s to --own",
		     path_folder(guess->file), guess->folder);
	else
		note(notes, CERTAIN,
		     "%s was taken for your project, and %s for a library's; if that is yours too, "
		     "give both to --own",
		     guess->folder, path_folder(guess->file));
}

/* For a profile that cannot have stacks. */
static void note_calls(const struct profile *profile, struct notes *notes)
{
	bool is_part = profile->foci.len || profile_selects(profile, "exclude") ||
		       profile_selects(profile, "dso") || profile_meta(profile, "sliced_by");

	if (!profile->has_arcs) {
		note(notes, CERTAIN,
		     "the cost of calls is not included: this kind of profile has no "
		     "call stacks, so a line has only its own cost and that of the "
		     "code inlined there%s",
		     is_part ? "; callgrind's sums of calls hold only for a whole "
			       "run, without --focus, --exclude or --dso"
			     : "");
		return;
	}
	note(notes, CERTAIN,
	     "calls come from callgrind's sums, not from stacks: a total may be "
	     "too low for code that can lead back to itself, and lines that "
	     "call a library which calls back share its cost by estimate");
	if (profile->loops.len)
		note(notes, CERTAIN, "the total of a loop leaves out the calls that it makes");
}

void warn_if_calls_are_lost(const struct profile *profile)
{
	if (profile->has_arcs)
		msg_warn("this format leaves out the cost of calls, for want of call stacks; the "
			 "text and JSON reports have it");
}

const char *notes_skid(const struct profile *profile)
{
	vec_each_ptr(total, &profile->totals)
		if (!profile_has_meta(profile, "precise", total->event->name))
			return "Without precise events a sample lands after the slow instruction, "
			       "so look just above a hot one.";
	return NULL;
}

static struct notes gather(const struct profile *profile, double least)
{
	struct notes notes = { .least = least };

	vec_each_ptr(meta, &profile->metas) {
		if (text_is(meta->key, "warning") && meta->value)
			note_warning(profile, &notes, meta->value);
		else if (text_is(meta->key, "sliced_by") && meta->value)
			note(&notes, CERTAIN,
			     "this stream was saved after %s, and holds "
			     "only those samples",
			     meta->value);
		else if (text_is(meta->key, "stacks") && text_is(meta->value, "none"))
			note(&notes, CERTAIN,
			     "the recording has no call stacks, so total leaves "
			     "out calls; record with --call-graph dwarf");
		else if (text_is(meta->key, "stacks") && text_is(meta->value, "arcs"))
			note_calls(profile, &notes);
	}
	note_large_gaps(profile, &notes);
	note_builds(profile, &notes);
	note_guess(profile, &notes);
	note_waiting(profile, &notes);
	note_caught_stops(profile, &notes);
	note_hybrid(profile, &notes);
	note_user_only(profile, &notes);
	/* What stacksample loses is a gap, or has a warning of its own. */
	if (!profile_is_accounted(profile)) {
		note_losses(profile, &notes);
		note_lost_processes(profile, &notes);
	}
	note_switches(profile, &notes);
	note_cut_stacks(profile, &notes);
	vec_each_ptr(total, &profile->totals)
		note_unframed(profile, total, &notes);
	return notes;
}

struct strings notes_on_recording(const struct profile *profile)
{
	struct notes notes = gather(profile, WARNED_MIN);

	return (struct strings){ notes.texts.at, notes.texts.len, notes.texts.cap };
}

struct strings notes_gather(const struct profile *profile, double least)
{
	struct notes notes = gather(profile, least);

	if (notes_roughness(profile))
		note(&notes, CERTAIN, "%s", notes_roughness(profile));
	note_allocator(profile, &notes);
	if (profile->runs.len > 1 && !profile->diffall.len)
		note(&notes, CERTAIN, "the figures are %s over %zu runs",
		     profile_is_heap(profile) ? "means" : "sums", profile->runs.len);
	return (struct strings){ notes.texts.at, notes.texts.len, notes.texts.cap };
}

const struct event *export_event(const struct profile *profile, const char *format)
{
	const struct total *chosen = profile->totals.at[0];

	if (chosen->event->rank == RANK_LEADS)
		return chosen->event;
	/* Periods of different events cannot be compared; counts can. */
	vec_each_ptr(total, &profile->totals)
		if (event_tells_speed(total->event) == event_tells_speed(chosen->event) &&
		    total->selected.count > chosen->selected.count)
			chosen = total;
	if (profile->totals.len > 1)
		msg_warn("%s holds one event, so this is %s, of %zu; pick another with --event "
			 "(periodagg)",
			 format, chosen->event->name, profile->totals.len);
	return chosen->event;
}

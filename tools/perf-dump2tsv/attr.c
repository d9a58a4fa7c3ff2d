#include "attr.h"

#include <inttypes.h>

#include "common/base/cursor.h"
#include "common/stream/eventname.h"

enum {
	SOFTWARE_TASK_CLOCK = 1,
	SOFTWARE_SWITCHES = 3,
	SOFTWARE_DUMMY = 9,
	SOFTWARE_BPF_OUTPUT = 10
};
enum {
	FLAG_INHERIT = 1 << 1,
	FLAG_NO_KERNEL = 1 << 5,
	FLAG_FREQUENCY = 1 << 10,
	FLAG_START_AT_EXEC = 1 << 12,
	FLAG_PRECISE = 3 << 15,
	FLAG_ID_ALL = 1 << 18,
	FLAG_SWITCH_RECORDS = 1 << 26
};

struct attr attr_decode(struct str bytes)
{
	uint64_t flags = word_at(bytes, 5);

	return (struct attr){
		.type = number_at(bytes, 0, 4),
		.config = word_at(bytes, 1),
		.interval = flags & FLAG_FREQUENCY ? NONE : word_at(bytes, 2),
		.frequency = flags & FLAG_FREQUENCY ? word_at(bytes, 2) : 0,
		.fields = word_at(bytes, 3),
		.read_format = word_at(bytes, 4),
		.branch_type = word_at(bytes, 9),
		.user_regs = word_at(bytes, 10),
		.ids_everywhere = flags & FLAG_ID_ALL,
		.inherits = flags & FLAG_INHERIT,
		.precise = flags & FLAG_PRECISE,
		.user_only = flags & FLAG_NO_KERNEL,
		.has_switch_records = flags & FLAG_SWITCH_RECORDS,
		.starts_at_exec = flags & FLAG_START_AT_EXEC,
		.decoded = true,
	};
}

struct attr *attrs_add(struct attrs *attrs, struct attr attr)
{
	struct attr *copy = allocate(1, sizeof(*copy));

	*copy = attr;
	vec_add(&attrs->all, copy);
	return copy;
}

void attrs_add_id(struct attrs *attrs, struct attr *attr, uint64_t id)
{
	if (numbering_intern(&attrs->ids, id) == attrs->by_id.len)
		vec_add(&attrs->by_id, attr);
}

struct attr *attrs_find(const struct attrs *attrs, uint64_t id)
{
	uint32_t index = numbering_find(&attrs->ids, id);

	return index == NO_INDEX ? NULL : attrs->by_id.at[index];
}

static const char *cache_event_name(uint64_t config)
{
	static const char *const caches[] = { "L1-dcache", "L1-icache", "LLC", "dTLB",
					      "iTLB",      "branch",    "node" };
	static const char *const actions[][2] = { { "loads", "load-misses" },
						  { "stores", "store-misses" },
						  { "prefetches", "prefetch-misses" } };
	uint64_t cache = config & 0xff, action = config >> 8 & 0xff, missed = config >> 16;

	if (cache >= COUNT_OF(caches) || action >= COUNT_OF(actions) || missed > 1)
		return intern_printf("cache-event-%" PRIx64, config);
	return intern_printf("%s-%s", caches[cache], actions[action][missed]);
}

/* For a recording that stores no name: the one that its profiler would print. */
static const char *made_up_name(const struct attr *attr, bool hiperf)
{
	static const char *const names[2][10][2] = {
		{ { "cycles", "cpu-cycles" },
		  { "instructions" },
		  { "cache-references" },
		  { "cache-misses" },
		  { "branches", "branch-instructions" },
		  { "branch-misses" },
		  { "bus-cycles" },
		  { "stalled-cycles-frontend" },
		  { "stalled-cycles-backend" },
		  { "ref-cycles", "ref-cpu-cycles" } },
		{ { "cpu-clock" },
		  { "task-clock" },
		  { "page-faults" },
		  { "context-switches" },
		  { "cpu-migrations" },
		  { "minor-faults", "page-faults-min" },
		  { "major-faults", "page-faults-maj" },
		  { "alignment-faults" },
		  { "emulation-faults" },
		  { "dummy" } },
	};

	if (attr->type <= TYPE_SOFTWARE && attr->config < COUNT_OF(names[0])) {
		const char *const *name = names[attr->type][attr->config];

		return hiperf ? intern_printf("%s-%s", attr->type ? "sw" : "hw",
					      text_or(name[1], name[0]))
			      : intern_text(name[0]);
	}
	if (attr->type == TYPE_TRACEPOINT)
		return intern_printf("tracepoint:%" PRIu64, attr->config);
	if (attr->type == TYPE_CACHE)
		return cache_event_name(attr->config);
	if (attr->type == TYPE_RAW)
		return intern_printf("r%" PRIx64, attr->config);
	return intern_printf("event-%" PRIu64 "-%" PRIx64, attr->type, attr->config);
}

bool attr_is_off_cpu(const struct attr *attr)
{
	return attr->type == TYPE_SOFTWARE && attr->config == SOFTWARE_BPF_OUTPUT &&
	       text_is(attr->name, OFF_CPU_EVENT);
}

bool attr_is_clock(const struct attr *attr)
{
	bool has_periods = (attr->fields & (HAS_PERIOD | HAS_READ)) || attr->interval != NONE;

	return attr->type == TYPE_SOFTWARE && attr->config <= SOFTWARE_TASK_CLOCK && has_periods;
}

bool attr_is_switch(const struct attr *attr)
{
	if (attr->type == TYPE_TRACEPOINT)
		return str_starts(text_bytes(attr->name), "sched:sched_switch");
	return attr->type == TYPE_SOFTWARE && attr->config == SOFTWARE_SWITCHES;
}

bool attr_is_waking(const struct attr *attr)
{
	return attr->type == TYPE_TRACEPOINT &&
	       str_starts(text_bytes(attr->name), "sched:sched_waking");
}

const char *attr_stack_method(const struct attr *attr)
{
	if (attr->fields & HAS_USER_STACK)
		return "dwarf";
	if ((attr->fields & HAS_BRANCHES) && (attr->branch_type & BRANCH_CALL_STACK))
		return "lbr";
	return (attr->fields & HAS_CALLCHAIN) || attr_is_off_cpu(attr) ? "fp" : "none";
}

/* The clocks accept :p and pay it no heed. The kernel's other events are always exact. */
static bool is_precise(const struct attr *attr)
{
	if (attr->type == TYPE_SOFTWARE)
		return attr->config > SOFTWARE_TASK_CLOCK;
	return attr->precise || attr->type == TYPE_TRACEPOINT;
}

static struct event event_of(const struct attr *attr)
{
	bool is_clock = attr->decoded ? attr_is_clock(attr) : eventname_is_clock(attr->name),
	     is_off_cpu = attr->decoded ? attr_is_off_cpu(attr)
					: !is_clock && eventname_counts_nanoseconds(attr->name);
	struct event event = event_described(attr->name, is_clock || is_off_cpu ? "ns" : "count");

	/* The user may have renamed it. */
	if (is_clock)
		event.measure = MEASURE_CPU;
	event.interval = attr->interval;
	return event;
}

static struct event_traits traits_of(const struct attr *attr)
{
	if (!attr->decoded)
		return (struct event_traits){ eventname_is_user_only(attr->name) };
	if (attr_is_off_cpu(attr))
		return (struct event_traits){ 0 };
	return (struct event_traits){ attr->user_only && attr->type != TYPE_TRACEPOINT,
				      is_precise(attr) };
}

static void announce(struct attr *attr, struct recording *recording)
{
	if (!attr->name || !*attr->name)
		attr->name = made_up_name(attr, recording->recorder == RECORDER_HIPERF);
	attr->spelling = recording_event(recording, event_of(attr), traits_of(attr));
	if (attr->frequency && strstr(attr->name, "cycles"))
		meta_write(recording->out, "cycles_hz", intern_printf("%" PRIu64, attr->frequency));
}

struct str attr_spelling(struct attrs *attrs, struct attr *attr, struct recording *recording)
{
	/* All events are announced together, so that their rows keep the recorder's order. */
	while (attrs->announced < attrs->all.len) {
		struct attr *next = attrs->all.at[attrs->announced++];

		if (!next->hidden &&
		    (next->type != TYPE_SOFTWARE || next->config != SOFTWARE_DUMMY))
			announce(next, recording);
	}
	if (!attr->spelling.at)
		announce(attr, recording);
	return attr->spelling;
}

bool attrs_were_attached(const struct attrs *attrs, const char *command)
{
	static const char *const long_options[] = { "--pid", "--tid", "--uid",   "--all-cpus",
						    "--cpu", "--app", "--attach" };
	bool attached = false;

	vec_each_ptr(attr, &attrs->all)
		if (attr->starts_at_exec)
			return false;
	for (struct str words = text_bytes(command); words.len && !attached;) {
		struct str word = str_cut(&words, ' '), name = str_cut(&word, '=');

		/* Letters may come together, as in -agp. */
		if (str_starts(name, "-") && !str_starts(name, "--"))
			attached = strpbrk(intern(name), "aptuC");
		for (size_t i = 0; i < COUNT_OF(long_options); i++)
			attached |= str_is(name, long_options[i]);
	}
	return attached;
}

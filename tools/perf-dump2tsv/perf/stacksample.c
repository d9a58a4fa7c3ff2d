/* What our own recorder adds to a perf.data: facts about the run, and marks. Declared in perf.h. */
#include "perf.h"

/* The events that time the waits mean nothing by themselves, and idle threads would lead them. */
static void leave_out_waits(struct perf *perf)
{
	vec_each_ptr(attr, &perf->attrs.all)
		if (attr_is_switch(attr) || attr_is_off_cpu(attr))
			perf->leaves_out_waits = attr->hidden = true;
}

static void take_fact(struct perf *perf, const char *key, struct str value)
{
	struct recording *recording = perf->recording;
	uint64_t count;

	if (text_is(key, "sampler")) {
		recording->sampler = intern(value);
		recording->stacks = "dwarf";
		if (!recording->options->wall)
			leave_out_waits(perf);
	} else if (text_is(key, "attached")) {
		recording->is_attached = true;
	} else if (text_is(key, "usage")) {
		perf->usage = intern(value);
	} else if (text_is(key, "warning")) {
		vec_add(&perf->warnings, intern(value));
	} else if (str_starts(str_of(key), "perf-") && value.len) {
		recording_file(recording, key)->text =
			(struct str){ arena_copy(&recording->arena, value.at, value.len),
				      value.len };
	} else if (meta_is_count(key) && str_to_dec(value, &count)) {
		recording_count(recording, key, count);
	}
}

void stacksample_read_facts(struct perf *perf, struct cursor *cursor)
{
	while (cursor->left.len) {
		const char *key = intern(str_cut(&cursor->left, '\0'));

		take_fact(perf, key, str_cut(&cursor->left, '\0'));
	}
}

/* The fact is "PID ELAPSED QUEUED USER SYSTEM PEAK". */
static void write_usage(struct perf *perf)
{
	struct str rest = text_bytes(perf->usage);
	struct thread thread = { 0 };
	struct usage usage = { &thread };
	uint64_t pid, *const fields[] = { &pid,        &usage.elapsed, &usage.queued,
					  &usage.user, &usage.system,  &usage.peak };

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		if (!str_to_dec(str_cut(&rest, ' '), fields[i]))
			return;
	thread.key.id = machine_thread(&perf->machine, pid, pid);
	row_write(perf->recording->out, ROW_USAGE, &usage);
}

void stacksample_finish(struct perf *perf)
{
	write_usage(perf);
	if (perf->leaves_out_waits)
		meta_write(perf->recording->out, "waits", "left out");
	vec_each(warning, &perf->warnings)
		recording_warn(perf->recording, "%s", *warning);
}

void perf_add_mark(struct perf *perf, struct buf *frames, enum mark mark)
{
	struct module **module = &perf->marks[mark];
	bool is_new = !*module;
	uint64_t address = mark + 1;

	if (is_new)
		*module = recording_module(perf->recording,
					   (struct dso){ .path = intern_text(mark_names[mark][0]),
							 .addresses = ADDRESS_NAMED },
					   0);
	recording_frame(perf->recording, frames, *module, address);
	if (is_new)
		row_write(perf->recording->out, ROW_SYM,
			  &(struct sym){ &(*module)->dso, address, NONE,
					 intern_text(mark_names[mark][1]), NONE, NONE, NONE, 0,
					 NONE, NONE });
}

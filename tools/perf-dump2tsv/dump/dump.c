#include "dump.h"

#include "features.h"
#include "frame.h"

static int bad_line(const struct dump *dump, struct str line)
{
	return msg_error_at(
		dump->in->name, dump->in->line,
		"cannot read '%.*s'; run hiperf dump again, or pass the perf.data itself",
		STR_SHOWN(str_trim(line)));
}

/* Takes "LABEL" and a number, and the comma that may follow. */
static bool take_field(struct str *rest, const char *label, uint64_t *value)
{
	bool negative, ok;

	if (!str_skip(rest, label))
		return false;
	negative = str_skip(rest, "-");
	ok = str_starts(*rest, "0x") ? str_take_hex(rest, value) : str_take_dec(rest, value);
	if (negative)
		*value = NONE;
	return ok && (!str_trim(*rest).len || str_skip(rest, ", ") || str_skip(rest, " "));
}

static void read_attr_ids(struct dump *dump, struct attr *attr, struct str ids)
{
	for (uint64_t id; ids = str_trim_start(ids), str_take_dec(&ids, &id);) {
		uint32_t named = numbering_find(&dump->named_ids, id);

		attrs_add_id(&dump->attrs, attr, id);
		if (named != NO_INDEX)
			attr->name = dump->id_names.at[named];
	}
}

static struct attr *add_attr(struct dump *dump)
{
	size_t position = dump->attrs.all.len;

	return attrs_add(&dump->attrs,
			 (struct attr){ .interval = NONE,
					.name = position < dump->event_names.len
							? dump->event_names.at[position]
							: NULL });
}

static void read_header_line(struct dump *dump, struct str line)
{
	struct attr *attr = dump->attrs.all.len ? *vec_last(&dump->attrs.all) : NULL;
	uint64_t size;

	if (str_starts(line, "attr ") && str_ends(str_trim(line), ":"))
		add_attr(dump);
	line = str_trim(line);
	if (!attr)
		return;
	if (take_field(&line, "type ", &attr->type) && take_field(&line, "size ", &size))
		take_field(&line, "config ", &attr->config);
	else if (str_skip(&line, "ids:"))
		read_attr_ids(dump, attr, line);
	else
		take_field(&line, "sample_period ", &attr->interval);
}

/* `hiperf dump -d` prints no attrs: then each id is an event, by whatever name is known. */
static struct attr *attr_for_id(struct dump *dump, uint64_t id)
{
	uint32_t named = numbering_find(&dump->named_ids, id);
	const char *name = named != NO_INDEX ? dump->id_names.at[named]
					     : intern_printf("id-%llu", (unsigned long long)id);
	struct attr *attr = NULL;

	vec_each_ptr(known, &dump->attrs.all)
		if (known->name == name)
			attr = known;
	if (!attr)
		attr = attrs_add(&dump->attrs, (struct attr){ .interval = NONE, .name = name });
	attrs_add_id(&dump->attrs, attr, id);
	return attr;
}

static struct attr *attr_of_sample(struct dump *dump)
{
	struct attr *attr = attrs_find(&dump->attrs, dump->sample.id);

	if (attr)
		return attr;
	if (dump->has_attrs)
		return dump->attrs.all.len == 1 ? dump->attrs.all.at[0] : NULL;
	return attr_for_id(dump, dump->sample.id);
}

static int end_sample(struct dump *dump)
{
	const struct dump_sample *sample = &dump->sample;
	struct attr *attr = attr_of_sample(dump);
	struct sample row = { .amount = { sample->period, 1 },
			      .pid = sample->pid,
			      .tid = sample->tid,
			      .time = sample->time,
			      .cpu = sample->cpu };

	if (!attr)
		return msg_error_at(
			dump->in->name, dump->record_line,
			"this sample's ID belongs to no attr above; run hiperf dump again");
	if (sample->frames_seen != sample->frames_due ||
	    (sample->period == NONE && (sample->fields & HAS_PERIOD)) ||
	    (sample->ip == NONE && !sample->frames_seen))
		return msg_error_at(dump->in->name, dump->record_line,
				    "this sample record is incomplete; the dump was cut short or "
				    "edited, so run hiperf dump again");
	if (sample->period == NONE)
		row.amount.period = attr->interval == NONE ? 1 : attr->interval;
	if (!dump->frames.len)
		dump_frame_at(dump, mode_of_misc(dump->misc), sample->ip);
	row.frames = buf_view(&dump->frames);
	row.event = attr_spelling(&dump->attrs, attr, dump->recording);
	row.thread = machine_thread(&dump->machine, row.pid, row.tid);
	recording_sample(dump->recording, &row);
	return 0;
}

static int end_record(struct dump *dump)
{
	bool was_sample = dump->state == IN_SAMPLE;

	dump->state = IN_OTHER;
	return was_sample ? end_sample(dump) : 0;
}

static int begin_record(struct dump *dump, struct str line)
{
	struct str rest = line, name = str_cut(&rest, ':');
	uint64_t type;

	if (dump->state == IN_HEADER)
		dump->has_attrs = dump->attrs.all.len;
	if (end_record(dump) < 0)
		return -1;
	if (!take_field(&rest, " type ", &type) || !take_field(&rest, "misc ", &dump->misc))
		return bad_line(dump, line);
	dump->record_line = dump->in->line;
	if (str_is(name, "record sample")) {
		dump->state = IN_SAMPLE;
		dump->sample = (struct dump_sample){ .ip = NONE,
						     .pid = NONE,
						     .tid = NONE,
						     .time = NONE,
						     .cpu = NONE,
						     .period = NONE };
		dump->frames.len = 0;
	} else if (str_starts(name, "record mmap")) {
		dump->state = IN_MMAP;
		dump->mmap =
			(struct mmap_event){ .mode = mode_of_misc(dump->misc), .executable = true };
	} else if (str_is(name, "record throttle")) {
		recording_count(dump->recording, "throttled", 1);
	} else {
		dump->state = str_is(name, "record comm")   ? IN_COMM
			      : str_is(name, "record fork") ? IN_FORK
			      : str_is(name, "record exit") ? IN_EXIT
			      : str_is(name, "record lost") ? IN_LOST
							    : IN_OTHER;
	}
	return 0;
}

/* The raw chain matters only for where the kernel's frames end. */
static void read_raw_entry(struct dump_sample *sample, struct str text)
{
	uint64_t address;

	if (!str_take_hex(&text, &address) || address <= 1)
		return;
	if (address < FIRST_MARKER)
		sample->kernel_frames++;
	else if (address != KERNEL_MARKER)
		sample->in_user_chain = true;
}

/* False for a field whose value cannot be read. Unknown lines are skipped. */
static bool read_sample_field(struct dump *dump, struct str text)
{
	struct dump_sample *sample = &dump->sample;

	if (str_starts(text, "sample_type: ")) {
		if (!take_field(&text, "sample_type: ", &sample->fields))
			return false;
		dump->recording->stacks = sample->fields & HAS_USER_STACK  ? "dwarf"
					  : sample->fields & HAS_CALLCHAIN ? "fp"
									   : "none";
	} else if (str_skip(&text, "ID ")) {
		return str_to_dec(str_trim_end(text), &sample->id);
	} else if (str_skip(&text, "ip ")) {
		return str_to_hex(str_trim_end(text), &sample->ip);
	} else if (str_starts(text, "pid ")) {
		return take_field(&text, "pid ", &sample->pid) &&
		       take_field(&text, "tid ", &sample->tid);
	} else if (str_skip(&text, "time ")) {
		return str_to_dec(str_trim_end(text), &sample->time);
	} else if (str_starts(text, "cpu ")) {
		return take_field(&text, "cpu ", &sample->cpu);
	} else if (str_skip(&text, "period ")) {
		return str_to_dec(str_trim_end(text), &sample->period);
	} else if (str_starts(text, "callchain nr=")) {
		sample->in_user_chain = mode_of_misc(dump->misc) != MODE_KERNEL;
	}
	return true;
}

static int read_sample_line(struct dump *dump, struct str line)
{
	struct dump_sample *sample = &dump->sample;
	struct str text = line;
	uint64_t number;

	if (str_skip(&text, "    ")) {
		if (!sample->in_user_chain)
			read_raw_entry(sample, text);
		return 0;
	}
	if (str_skip(&text, " callchain: ")) {
		if (!str_to_dec(str_trim_end(text), &sample->frames_due))
			return bad_line(dump, line);
		if (sample->frames_due >= STACK_MAX_FRAMES)
			return msg_error_at(
				dump->in->name, dump->in->line,
				"the stack passes the limit of %d frames; run hiperf dump again",
				STACK_MAX_FRAMES);
		return 0;
	}
	if (!str_skip(&text, "  "))
		return 0;
	if (sample->frames_seen < sample->frames_due && str_take_dec(&text, &number) &&
	    str_skip(&text, ":"))
		return dump_frame(dump, text) < 0 ? bad_line(dump, line) : 0;
	if (!str_starts(text, "callchain nr="))
		sample->in_user_chain = true; /* the deeper lines of other fields are no chain */
	return read_sample_field(dump, text) ? 0 : bad_line(dump, line);
}

static void read_mmap_line(struct dump *dump, struct str text)
{
	struct mmap_event *event = &dump->mmap;
	size_t name = str_find(text, "filename ");
	uint64_t tid;

	if (take_field(&text, "pid ", &event->pid) && take_field(&text, "tid ", &tid) &&
	    take_field(&text, "addr ", &event->start))
		take_field(&text, "len ", &event->len);
	if (name != NOT_FOUND)
		event->path = intern(str_from(text, name + strlen("filename ")));
	take_field(&text, "pgoff ", &event->pgoff);
	if (name != NOT_FOUND)
		machine_mmap(&dump->machine, event);
}

static void read_body_line(struct dump *dump, struct str text)
{
	uint64_t a, b, c, d;

	if (dump->state == IN_MMAP)
		read_mmap_line(dump, text);
	else if (dump->state == IN_COMM && take_field(&text, "pid ", &a) &&
		 take_field(&text, "tid ", &b) && str_skip(&text, "comm "))
		machine_rename(&dump->machine, a, b, intern(text));
	else if (dump->state == IN_FORK && take_field(&text, "pid ", &a) &&
		 take_field(&text, "ppid ", &b) && take_field(&text, "tid ", &c) &&
		 take_field(&text, "ptid ", &d))
		machine_fork(&dump->machine, a, b, c, d, true);
	else if (dump->state == IN_EXIT && take_field(&text, "pid ", &a) &&
		 take_field(&text, "ppid ", &b) && take_field(&text, "tid ", &c))
		machine_exit(&dump->machine, c);
	else if (dump->state == IN_LOST && take_field(&text, "id ", &a) &&
		 take_field(&text, "lost ", &b))
		recording_count(dump->recording, "lost_records", b);
}

/* Returns 1 at the line that closes the records, 0 at the end of the input, or -1. */
static int read_records(struct dump *dump)
{
	struct str line;
	int rc;

	while ((rc = input_line(dump->in, &line)) > 0) {
		if (str_starts(line, " ===="))
			return 1;
		if (str_starts(line, "record ") &&
		    (dump->state != IN_HEADER || str_has(line, ": type ")))
			rc = begin_record(dump, line);
		else if (dump->state == IN_SAMPLE)
			rc = read_sample_line(dump, line);
		else if (dump->state == IN_HEADER)
			read_header_line(dump, line);
		else
			read_body_line(dump, str_trim(line));
		if (rc < 0)
			break;
	}
	return rc;
}

static int read_all(struct dump *dump, struct profile_file *file)
{
	int rc;

	if (profile_file_make_seekable(file) < 0 || dump_read_features(dump, file) < 0)
		return -1;
	rc = read_records(dump);
	if (rc < 0 || end_record(dump) < 0)
		return -1;
	if (!rc && dump->recording->samples)
		recording_warn(dump->recording,
			       "the dump ends before its count of records, so samples, event names "
			       "and build ids may be missing; run hiperf dump again");
	return 0;
}

int dump_read(struct recording *recording, struct profile_file *file)
{
	struct dump dump = { .recording = recording,
			     .in = &file->input,
			     .machine.recording = recording };

	recording->recorder = RECORDER_HIPERF;
	recording->format = "hiperf dump";
	return read_all(&dump, file);
}

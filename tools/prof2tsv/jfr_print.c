#include "jfr_print.h"

#include <time.h>

#include "common/base/msg.h"
#include "common/io/json_input.h"

#define OTHER_JDK "read it with the jfr of the JDK that recorded it"
#define SECOND UINT64_C(1000000000)

const struct jfr_meaning jfr_kinds[JFR_KINDS] = {
	{ "jdk.ExecutionSample", "cpu", "ns" },
	{ "jdk.ObjectAllocationSample", "allocated", "bytes" },
	{ "jdk.JavaMonitorEnter", "monitor-enter", "ns" },
	{ "jdk.JavaMonitorWait", "monitor-wait", "ns" },
};

static enum jfr_kind kind_named(struct str type)
{
	enum jfr_kind kind = 0;

	while (kind < JFR_KINDS && !str_is(type, jfr_kinds[kind].type))
		kind++;
	return kind;
}

int jfr_read_metadata(struct jfr *jfr, struct input *text)
{
	uint64_t id = NONE;
	struct str line;
	int rc;

	jfr->sample_type = NONE;
	while ((rc = input_line(text, &line)) > 0)
		if (str_skip(&line, "// id: "))
			str_to_dec(line, &id);
		else if (str_starts(line, "@Name(\"jdk.ExecutionSample\")"))
			jfr->sample_type = id;
	return rc;
}

/* As in 2026-01-31T10:37:17.701688283Z, where the seconds may be left out. */
static uint64_t time_of(struct str text)
{
	uint64_t parts[5], seconds = 0;
	struct tm date;

	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		if (!str_take_dec(&text, &parts[i]) || parts[i] > 2200)
			return NONE;
		text = str_from(text, 1);
	}
	str_take_billionths(&text, &seconds);
	date = (struct tm){ .tm_year = (int)parts[0] - 1900,
			    .tm_mon = (int)parts[1] - 1,
			    .tm_mday = (int)parts[2],
			    .tm_hour = (int)parts[3],
			    .tm_min = (int)parts[4] };
	return parts[0] < 1970 ? NONE : (uint64_t)timegm(&date) * SECOND + seconds;
}

/* As in PT1M0.52S. */
static uint64_t duration_of(struct str text)
{
	uint64_t sum = 0, part;

	if (!str_skip(&text, "PT"))
		return NONE;
	while (str_take_billionths(&text, &part)) {
		sum += part * (str_starts(text, "H") ? 3600 : str_starts(text, "M") ? 60 : 1);
		text = str_from(text, 1);
	}
	return text.len ? 0 : sum; /* clocks that disagree give a negative one */
}

/* As in "20 ms". The JVM counts whole milliseconds. */
static void take_setting(struct jfr *jfr, const struct json_value *values)
{
	static const struct {
		const char *name;
		uint64_t nanoseconds;
	} units[] = { { "ns", 1 },
		      { "us", 1000 },
		      { "ms", 1000000 },
		      { "s", SECOND },
		      { "m", 60 * SECOND } };
	struct str text = json_as_text(json_member(values, "value"));
	uint64_t count;

	if (json_as_whole(json_member(values, "id")) != jfr->sample_type ||
	    !str_is(json_as_text(json_member(values, "name")), "period") ||
	    !str_take_dec(&text, &count) || !count)
		return;
	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (str_is(str_trim(text), units[i].name))
			jfr->period = MAX(count * units[i].nanoseconds / 1000000, 1U) * 1000000;
	if (!jfr->first_period)
		jfr->first_period = jfr->period;
}

static uint32_t thread_of(struct jfr *jfr, const struct json_value *from)
{
	const char *name = text_or(json_as_name(json_member(from, "javaName")),
				   json_as_name(json_member(from, "osName")));
	uint64_t tid = json_as_whole(json_member(from, "osThreadId"));

	/* A virtual thread has 0, and there may be millions of them. */
	return (uint32_t)group_of(&jfr->threads, KEY(tid, name), { jfr->threads.len + 1 }, NONE,
				  tid ? tid : NONE, name)
		->key.id;
}

static int take_event(struct jfr *jfr, enum jfr_kind kind, const struct json_value *values)
{
	struct jfr_event event = {
		time_of(json_as_text(json_member(values, "startTime"))), jfr->period,
		thread_of(jfr, json_member(values, kind == JFR_EXECUTION ? "sampledThread"
									 : "eventThread")),
		.kind = kind
	};

	if (kind == JFR_EXECUTION) {
		jfr->samples++;
		jfr->cut_samples += json_is(
			json_member(json_member(values, "stackTrace"), "truncated"), JSON_TRUE);
	} else if (kind == JFR_ALLOCATION) {
		event.amount = json_as_whole(json_member(values, "weight"));
	} else {
		event.amount = duration_of(json_as_text(json_member(values, "duration")));
	}
	if (event.amount > INT64_MAX)
		return msg_error("%s: event %zu, a %s, has no weight or duration; " OTHER_JDK,
				 jfr->name, jfr->events.len + 1, jfr_kinds[kind].type);
	vec_add(&jfr->events, event);
	return 1;
}

static int take(void *context, const char *list, size_t index, const struct json_value *item)
{
	const struct json_value *values = json_member(item, "values");
	struct str type = json_as_text(json_member(item, "type"));
	struct jfr *jfr = context;

	(void)index;
	if (!text_is(list, "recording/events"))
		return 1;
	if (str_is(type, "jdk.ActiveSetting"))
		take_setting(jfr, values);
	else if (str_is(type, "jdk.JVMInformation"))
		jfr->pid = json_as_whole(json_member(values, "pid"));
	return kind_named(type) == JFR_KINDS ? 1 : take_event(jfr, kind_named(type), values);
}

int jfr_read_values(struct jfr *jfr, struct input *json)
{
	struct json_input parser = { take, jfr };
	int rc = json_input_read(&parser, json, OTHER_JDK);

	json_value_release(&parser.root);
	json_input_release(&parser);
	if (rc == 0 && !jfr->events.len)
		return msg_error("%s: the recording has no samples; record for longer, with "
				 "-XX:StartFlightRecording=settings=profile",
				 jfr->name);
	return rc;
}

/* As in "a.b.Class.method(int, String) line: 12". Later JDKs may add more after the line. */
static struct jfr_frame parse_frame(struct str text)
{
	struct str after = str_from(text, str_find_last(text, ") line: "));
	uint64_t line;

	if (!str_skip(&after, ") line: ") || !str_take_dec(&after, &line) || !line ||
	    line > INT32_MAX)
		line = NONE;
	return (struct jfr_frame){ intern(str_first(text, str_find_last(text, "("))), line };
}

static void add_frame(struct jfr *jfr, struct str text, struct buf *frames)
{
	uint32_t index = table_intern(&jfr->frames.keys, text.at, text.len);

	if (index == jfr->frames.len)
		vec_add(&jfr->frames, parse_frame(text));
	buf_add(frames, &index, sizeof(index));
}

/* Reads to the end of an event. Returns 1, or 0 if the text ends first, or -1 after a message. */
static int read_stack(struct jfr *jfr, struct input *text, struct buf *frames)
{
	bool in_stack = false;
	struct str line;
	int rc;

	frames->len = 0;
	while ((rc = input_line(text, &line)) > 0 && !str_is(line, "}"))
		if (!in_stack || !str_skip(&line, "    "))
			in_stack = str_is(line, "  stackTrace = [");
		else if (str_has(line, "("))
			add_frame(jfr, line, frames);
	return rc;
}

int jfr_read_stacks(struct jfr *jfr, struct input *text)
{
	struct buf frames = { 0 };
	struct str line;
	size_t done = 0;
	int rc;

	while ((rc = input_line(text, &line)) > 0) {
		enum jfr_kind kind = str_chop(&line, " {") ? kind_named(line) : JFR_KINDS;

		if (kind == JFR_KINDS)
			continue;
		if (done == jfr->events.len || jfr->events.at[done].kind != kind ||
		    (rc = read_stack(jfr, text, &frames)) <= 0)
			break;
		jfr->events.at[done++].stack =
			table_intern(&jfr->stacks, buf_cstr(&frames), frames.len);
	}
	if (rc > 0 || (rc == 0 && done < jfr->events.len))
		return msg_error("%s: event %zu: jfr's text and JSON disagree; if the file is "
				 "still being written, give a copy",
				 jfr->name, done + 1);
	return rc;
}

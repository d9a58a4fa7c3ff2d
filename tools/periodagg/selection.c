#include "selection.h"

#include <inttypes.h>

#include "common/io/path.h"
#include "common/stream/eventname.h"

enum { LISTED_MAX = 12 };

static uint64_t take_id(const struct given_option *option, struct str *list)
{
	uint64_t id;

	if (!str_to_dec(str_cut(list, ','), &id))
		cli_usage_error("--%s: '%s' is not a number or a list of numbers", option->option,
				option->value);
	return id;
}

static const char *take_label(const char *text)
{
	if (*text == '=' || !strchr(text, '='))
		cli_usage_error("--label: '%s' is not KEY=VALUE", text);
	return text;
}

void selection_parse(struct selection *selection)
{
	bool has_focus = false;

	vec_each(given, &selection->given) {
		struct str list = text_bytes(given->value);

		has_focus |= text_is(given->option, "focus");
		if (text_is(given->option, "callee") && !has_focus)
			cli_usage_error("--callee needs a --focus before it, to name the caller");
		if (text_is(given->option, "event"))
			vec_add(&selection->events, given->value);
		else if (text_is(given->option, "comm"))
			vec_add(&selection->comms, given->value);
		else if (text_is(given->option, "label"))
			vec_add(&selection->labels, take_label(given->value));
		else if (text_is(given->option, "time"))
			time_selection_add(&selection->times, given->value);
		while (text_is(given->option, "pid") && list.len)
			vec_add(&selection->pids, take_id(given, &list));
		while (text_is(given->option, "tid") && list.len)
			vec_add(&selection->tids, take_id(given, &list));
	}
}

/* "cycles" also names "cycles:u", unless an event is called just that. */
static bool names_event(const struct profile *profile, const char *wanted, const char *name)
{
	struct str rest = text_bytes(name);

	if (!str_skip(&rest, wanted) ||
	    (rest.len && !str_starts(rest, ":") && !str_starts(rest, "/")))
		return false;
	vec_each_ptr(other, &profile->events)
		if (other->name == wanted)
			return name == wanted;
	return true;
}

const char *selection_sum_of(const struct selection *selection, const struct profile *profile,
			     const char *event)
{
	const char *sum = eventname_on_all_cores(event);

	return sum && vec_any(wanted, &selection->events, names_event(profile, *wanted, sum))
		       ? sum
		       : NULL;
}

static bool keeps_event(struct selection *selection, const struct profile *profile,
			const struct event *event)
{
	char *verdict;

	vec_extend(&selection->event_verdicts, event->key.index + 1);
	verdict = &selection->event_verdicts.at[event->key.index];
	if (*verdict == UNJUDGED)
		*verdict = vec_any(wanted, &selection->events,
				   names_event(profile, *wanted, event->name))
				   ? KEPT
				   : DROPPED;
	return *verdict == KEPT;
}

static bool has_label(const struct thread *thread, const char *wanted)
{
	label_each(label, thread)
	{
		struct str rest = text_bytes(wanted);

		if (str_skip(&rest, label->key) && str_skip(&rest, "=") &&
		    str_is(rest, text_or(label->value, "")))
			return true;
	}
	return false;
}

/* Every key must be there, with any of the values given for it. */
static bool keeps_labels(const struct selection *selection, const struct thread *thread)
{
	vec_each_ptr(wanted, &selection->labels) {
		size_t key_len = strcspn(wanted, "=") + 1;

		if (!vec_any_ptr(other, &selection->labels,
				 strncmp(wanted, other, key_len) == 0 && has_label(thread, other)))
			return false;
	}
	return true;
}

/* An option that was not given allows any value. */
#define ALLOWS(given, value) (!(given)->len || vec_any(one, given, *one == (value)))

bool selection_keeps(struct selection *selection, const struct profile *profile,
		     const struct sample *sample, const struct sample_refs *refs)
{
	if (selection->events.len && !keeps_event(selection, profile, refs->event))
		return false;
	return ALLOWS(&selection->pids, sample->pid) && ALLOWS(&selection->tids, sample->tid) &&
	       ALLOWS(&selection->comms, refs->thread ? refs->thread->name : NULL) &&
	       keeps_labels(selection, refs->labelled);
}

static void list_item(struct buf *text, size_t index, const char *heading, const char *item)
{
	if (index <= LISTED_MAX)
		buf_printf(text, "%s%s", index ? ", " : heading, index < LISTED_MAX ? item : "...");
}

/* Lists an item unless it is among those `listed`. */
static void list_once(struct buf *text, struct numbering *listed, const char *heading,
		      const char *item)
{
	uint32_t count = listed->count;

	if (numbering_intern(listed, pointer_key(item)) == count)
		list_item(text, count, heading, item);
}

static void list_threads(struct buf *text, const struct profile *profile)
{
	struct numbering listed = { 0 };

	vec_each_ptr(thread, &profile->threads)
		if (thread->name || thread->pid != NONE || thread->tid != NONE)
			list_once(text, &listed, "; the threads (pid/tid) are ",
				  intern_printf("%s %" PRId64 "/%" PRId64,
						text_or(thread->name, "-"), (int64_t)thread->pid,
						(int64_t)thread->tid));
}

static bool asks_for_key(const struct selection *selection, const char *key)
{
	vec_each_ptr(wanted, &selection->labels) {
		struct str rest = text_bytes(wanted);

		if (str_is(str_cut(&rest, '='), key))
			return true;
	}
	return false;
}

/* The list is cut short, so the keys that were asked for come first. */
static void list_labels(struct buf *text, const struct selection *selection,
			const struct profile *profile)
{
	struct numbering listed = { 0 };

	for (int pass = 0; pass < 2; pass++)
		vec_each_ptr(label, &profile->labels)
			if (pass || asks_for_key(selection, label->key))
				list_once(text, &listed, "; the labels are ",
					  intern_printf("%s=%s", label->key,
							text_or(label->value, "")));
	if (!listed.count)
		buf_text(text, "; the profile has no labels");
}

int selection_report_empty(const struct selection *selection, const struct profile *profile)
{
	struct buf text = { 0 };

	vec_each(given, &selection->given)
		if (given->value)
			buf_printf(&text, " --%s %s", given->option, given->value);
	if (selection->events.len)
		vec_each_ptr(event, &profile->events)
			list_item(&text, event->key.index, "; the events are ", event->name);
	if (selection->pids.len || selection->tids.len || selection->comms.len)
		list_threads(&text, profile);
	if (selection->labels.len)
		list_labels(&text, selection, profile);
	if (selection->times.options.len)
		buf_printf(&text, "; %s", time_selection_describe(&selection->times, profile));
	if (profile_selects(profile, "dso"))
		vec_each_ptr(dso, &profile->dsos)
			list_item(&text, dso->key.index, "; the DSOs are ", path_base(dso->path));
	msg_print("%s: no samples are left after%s; widen the selection", profile->name,
		  buf_cstr(&text));
	return -1;
}

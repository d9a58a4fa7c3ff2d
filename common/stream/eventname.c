#include "common/stream/eventname.h"

bool eventname_counts_nanoseconds(const char *name)
{
	struct str event = str_of(name);

	str_skip(&event, "sw-");
	return str_starts(event, "cpu-clock") || str_starts(event, "task-clock") ||
	       str_starts(event, OFF_CPU_EVENT);
}

/* The letters after the event, as in "cycles:ppp"; "" if there are none. */
static const char *modifiers_of(const char *name)
{
	const char *end = name + strlen(name), *modifiers = end;

	while (modifiers > name && strchr("ukhIGHpPSDWebR", modifiers[-1]))
		modifiers--;
	return modifiers > name && strchr(":/", modifiers[-1]) ? modifiers : end;
}

bool eventname_is_user_only(const char *name)
{
	const char *modifiers = modifiers_of(text_or(eventname_on_all_cores(name), name));

	return strchr(modifiers, 'u') && !strchr(modifiers, 'k');
}

const char *eventname_measured(const char *name)
{
	const char *modifiers = modifiers_of(name);
	struct str event = { name, (size_t)(modifiers - name) };

	/* The kernel's part alone, or a guest's, is another thing than the program's cost. */
	if (strchr(modifiers, 'G') || (strpbrk(modifiers, "kh") && !strchr(modifiers, 'u')))
		return intern_text(name);
	str_chop(&event, ":");
	return str_is(event, "task-clock")   ? intern_text("cpu-clock")
	       : str_is(event, "cpu-cycles") ? intern_text("cycles")
					     : intern(event);
}

const char *eventname_on_all_cores(const char *name)
{
	struct str rest = str_of(name), event;

	if (!str_skip(&rest, "cpu_core/") && !str_skip(&rest, "cpu_atom/") &&
	    !str_skip(&rest, "cpu_lowpower/"))
		return NULL;
	event = str_cut(&rest, '/');
	/* A raw code, such as event=0x3c, means something else on each kind of core. */
	if (!event.len || str_has(event, "event=") || str_has(event, "config="))
		return NULL;
	event = str_cut(&event, ',');
	str_skip(&rest, ":");
	return rest.len ? intern_printf("%s:%s", intern(event), intern(rest)) : intern(event);
}

bool eventname_is_clock(const char *name)
{
	return eventname_counts_nanoseconds(name) && !strstr(name, OFF_CPU_EVENT);
}

bool eventname_counts_work(const char *name)
{
	struct str event = str_of(text_or(eventname_on_all_cores(name), name));

	event = str_cut(&event, ':');
	str_skip(&event, "hw-");
	str_skip(&event, "cpu/");
	event = str_cut(&event, '/');
	return str_is(event, "cycles") || str_is(event, "cpu-cycles") ||
	       str_is(event, "ref-cycles") || str_is(event, "instructions") || str_is(event, "Ir");
}

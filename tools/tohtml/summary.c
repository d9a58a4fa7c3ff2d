/* What the page says about the profile as a whole. Declared in parts.h. */
#include "common/cost/memory.h"
#include "common/report/gaps.h"
#include "common/report/headline.h"
#include "common/report/notes.h"
#include "common/report/words.h"
#include "parts.h"

static void write_gaps(struct json *json, const struct profile *profile, const struct total *total)
{
	struct gap_groups groups = gaps_group(profile, total->event);

	json_open(json, "gaps", '[');
	vec_each(group, &groups) {
		json_open(json, NULL, '{');
		json_number(json, "period", group->affected);
		json_number(json, "own", group->hides_own);
		json_number(json, "count", group->count);
		json_text(json, "reason", reason_phrase(group->largest->reason));
		json_name(json, "subject", group->largest->subject);
		json_text(json, "advice", text_or(group->largest->advice, ""));
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void write_event(struct json *json, const struct profile *profile, const struct total *total)
{
	json_open(json, NULL, '{');
	json_number(json, "index", total->event->key.index);
	json_name(json, "name", total->event->name);
	json_name(json, "title", event_title(profile, total->event));
	json_text(json, "unit", text_or(total->event->unit, ""));
	json_raw(json, "hasWaits", "%s", event_has_waits(total->event) ? "true" : "false");
	json_raw(json, "isDuration", "%s", event_is_duration(total->event) ? "true" : "false");
	json_raw(json, "isSampled", "%s",
		 total->event->counts == COUNTS_SAMPLED && !profile_is_heap(profile) ? "true"
										     : "false");
	json_number(json, "runs", heap_runs(profile));
	json_number(json, "period", total->selected.period);
	json_number(json, "all", total->all.period);
	json_text(json, "coverage", gaps_coverage(profile, total));
	write_gaps(json, profile, total);
	json_close(json, '}');
}

void preamble_write(struct data *data)
{
	json_names(&data->json, "usage", usage_lines(data->profile));
	json_names(&data->json, "notes", notes_gather(data->profile, WARNED_MIN));
}

static void write_thresholds(struct json *json)
{
	json_open(json, "thresholds", '{');
	json_raw(json, "callShown", "%g", CALL_SHOWN_MIN);
	json_number(json, "callsShown", CALLS_SHOWN);
	json_raw(json, "callIsLine", "%g", CALL_IS_LINE_MIN);
	json_raw(json, "endPartly", "%g", END_PARTLY_MIN);
	json_raw(json, "endMostly", "%g", END_MOSTLY_MIN);
	json_number(json, "remarksShown", LOOP_REMARKS_SHOWN);
	json_close(json, '}');
}

void summary_write(struct data *data)
{
	const struct profile *profile = data->profile;
	struct json *json = &data->json;

	json_text(json, "command", text_or(headline_command(profile), ""));
	json_text(json, "selection", text_or(notes_selection(profile), ""));
	json_text(json, "skid", text_or(notes_skid(profile), ""));
	preamble_write(data);
	write_thresholds(json);
	json_open(json, "events", '[');
	vec_each_ptr(total, &profile->totals)
		write_event(json, profile, total);
	json_close(json, ']');
}

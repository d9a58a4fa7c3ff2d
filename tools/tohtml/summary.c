/* What the page says about the profile as a whole. Declared in parts.h. */
#include "common/report/gaps.h"
#include "common/report/notes.h"
#include "common/report/phrases.h"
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
		json_text(json, "advice", gaps_cure(group, total));
		json_close(json, '}');
	}
	json_close(json, ']');
	vec_release(&groups);
}

static void write_event(struct json *json, const struct profile *profile, const struct total *total)
{
	json_open(json, NULL, '{');
	json_number(json, "index", total->event->key.index);
	json_name(json, "name", total->event->name);
	json_text(json, "unit", text_or(total->event->unit, ""));
	json_raw(json, "hasWaits", "%s", event_has_waits(total->event) ? "true" : "false");
	json_raw(json, "isDuration", "%s", event_is_duration(total->event) ? "true" : "false");
	json_raw(json, "isSampled", "%s",
		 total->event->counts == COUNTS_SAMPLED ? "true" : "false");
	json_number(json, "period", total->selected.period);
	json_number(json, "all", total->all.period);
	json_text(json, "coverage", gaps_coverage(profile, total));
	write_gaps(json, profile, total);
	json_close(json, '}');
}

void summary_write(struct data *data)
{
	const struct profile *profile = data->profile;
	struct strings notes = notes_gather(profile);
	struct json *json = &data->json;

	json_text(json, "selection", text_or(notes_selection(profile), ""));
	json_text(json, "skid", text_or(notes_skid(profile), ""));
	json_open(json, "notes", '[');
	vec_each(note, &notes)
		json_text(json, NULL, *note);
	json_close(json, ']');
	json_open(json, "events", '[');
	vec_each_ptr(total, &profile->totals)
		write_event(json, profile, total);
	json_close(json, ']');
	vec_release(&notes);
}

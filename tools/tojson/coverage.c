/* What the figures leave out, which every layout but the viewers' has. Declared in formats.h. */
#include "common/report/gaps.h"
#include "common/report/notes.h"
#include "common/report/words.h"
#include "formats.h"

void open_cost_row(struct json *json, const struct cost *cost)
{
	json_open_row(json);
	json_name(json, "event", cost->event->name);
	json_number(json, "self", cost->self.period);
	json_number(json, "inlined", cost->inlined.period);
	json_number(json, "total", cost->total.period);
	json_number(json, "self_samples", cost->self.count);
	json_number(json, "total_samples", cost->total.count);
}

static void write_gaps(struct json *json, const struct profile *profile)
{
	json_open(json, "gaps", '[');
	vec_each_ptr(gap, &profile->gaps) {
		open_cost_row(json, &gap->cost);
		json_text(json, "reason", word_text(reason_words, gap->reason));
		json_name(json, "subject", gap->subject);
		json_name(json, "advice", gap->advice);
		json_close(json, '}');
	}
	json_close(json, ']');
}

void write_coverage(struct json *json, const struct profile *profile)
{
	struct strings notes = notes_gather(profile, 0);

	json_break(json);
	json_open(json, "coverage", '{');
	json_open(json, "percent_reached", '{');
	vec_each_ptr(total, &profile->totals)
		json_raw(json, total->event->name, "%g",
			 percent(gaps_reached(profile, total), total->selected.period));
	json_close(json, '}');
	json_open(json, "notes", '[');
	if (profile->diffall.len)
		json_text(json, NULL, basis_phrase(profile->diffall.at[0]));
	vec_each(note, &notes)
		json_name(json, NULL, *note);
	json_close(json, ']');
	write_gaps(json, profile);
	json_close(json, '}');
}

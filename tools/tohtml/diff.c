/* The rows of a diff. Declared in parts.h. */
#include <inttypes.h>

#include "common/cost/shown.h"
#include "parts.h"

static void write_change(struct json *json, const struct change *change)
{
	json_name(json, "event", change->event->name);
	json_raw(json, "change", "%" PRId64, change->change);
	json_raw(json, "noise", "%s", change->verdict == VERDICT_NOISE ? "true" : "false");
	json_number(json, "old", change->old.period);
	json_number(json, "new", change->new.period);
}

static void write_delta(struct json *json, const struct delta *delta)
{
	static const char *const pairings[] = { [PAIRING_NONE] = "",
						[PAIRING_SAME] = "",
						[PAIRING_EDITED] = "edited",
						[PAIRING_ADDED] = "added",
						[PAIRING_REMOVED] = "removed" };

	json_break(json);
	json_open(json, NULL, '{');
	write_change(json, &delta->change);
	json_raw(json, "totalChange", "%" PRId64, delta->total_change);
	json_text(json, "name", delta->function ? shown_row_name(NULL, delta->function) : "");
	json_text(json, "file", text_or(delta->file, text_or(delta->dso_path, "")));
	json_optional(json, "oldLine", delta->old_line);
	json_optional(json, "newLine", delta->new_line);
	json_text(json, "pairing", word_is_foreign(delta->pairing) ? "" : pairings[delta->pairing]);
	json_name(json, "text", delta->text);
	json_name(json, "oldText", delta->old_text);
	json_close(json, '}');
}

static void write_totals(struct json *json, const struct profile *profile)
{
	json_open(json, "totals", '[');
	vec_each_ptr(all, &profile->diffall) {
		json_open(json, NULL, '{');
		write_change(json, &all->change);
		json_text(json, "unit", text_or(all->change.event->unit, ""));
		json_text(json, "by", all->by == BASIS_SHARE ? "share" : "period");
		json_close(json, '}');
	}
	json_close(json, ']');
}

void diff_write(struct data *data)
{
	const struct profile *profile = data->profile;
	struct json *json = &data->json;

	write_totals(json, profile);
	json_open(json, "notes", '[');
	vec_each_ptr(meta, &profile->metas)
		if (text_is(meta->key, "warning") && meta->value)
			json_name(json, NULL, meta->value);
	json_close(json, ']');
	json_open(json, "functions", '[');
	vec_each_ptr(delta, &profile->difffunc)
		write_delta(json, delta);
	json_close(json, ']');
	json_open(json, "lines", '[');
	vec_each_ptr(delta, &profile->diffline)
		write_delta(json, delta);
	json_close(json, ']');
}

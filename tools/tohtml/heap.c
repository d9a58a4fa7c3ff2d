/* The headline, the curve and the tables of a profile of the heap. Declared in parts.h. */
#include "common/report/heap_words.h"
#include "common/view/views.h"
#include "parts.h"

void heap_write(struct data *data)
{
	const struct heap_curve curve = heap_curve(data->profile);
	struct report report = { data->profile };
	struct document tables = { 0 };
	struct json *json = &data->json;

	if (!profile_is_heap(data->profile))
		return;
	report_index(&report);
	view_heap(&tables, &report, data->profile->totals.at[0]);
	json_open(json, "heap", '{');
	json_name(json, "headline", heap_headline(data->profile));
	json_name(json, "remark", heap_curve_remark(data->profile, &curve));
	json_number(json, "step", curve.step);
	json_open(json, "bytes", '[');
	vec_each(bytes, &curve.bytes)
		json_number(json, NULL, *bytes);
	json_close(json, ']');
	document_write(json, "views", &tables);
	json_close(json, '}');
}

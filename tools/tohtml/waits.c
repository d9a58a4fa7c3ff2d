/* The stalls, and the waits with their causes. Declared in parts.h. */
#include "common/view/views.h"
#include "parts.h"

void waits_write(struct data *data)
{
	const struct total *wall = profile_wall(data->profile);
	struct report report = { data->profile };
	struct document tables = { 0 };

	if (!wall)
		return;
	report_index(&report);
	view_stalls(&tables, &report, wall);
	view_waits(&tables, &report, wall);
	document_write(&data->json, "waits", &tables);
}

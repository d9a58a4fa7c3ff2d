#include "heap_chart.h"

#include <math.h>

#include "common/base/msg.h"
#include "common/report/heap_words.h"
#include "common/text/layout.h"
#include "common/view/views.h"
#include "lanes.h"

enum { HEIGHT = 8, LABEL_WIDTH = 9, USUAL_COLUMNS = 64 };

/* The most of the steps that a column covers. */
static uint64_t bytes_in(const struct heap_curve *curve, size_t column, size_t columns)
{
	size_t first = column * curve->bytes.len / columns;
	uint64_t most = curve->bytes.at[first];

	for (size_t i = first; i < (column + 1) * curve->bytes.len / columns; i++)
		most = MAX(most, curve->bytes.at[i]);
	return most;
}

/* Row 0 is the lowest. Its label is the size at its top. */
static void write_row(struct screen *screen, const struct heap_curve *curve, size_t row,
		      size_t columns)
{
	if ((row + 1) % (HEIGHT / 2) == 0)
		put_format(screen, DIM, "%*s", LABEL_WIDTH - 1,
			   units_bytes(curve->most / (HEIGHT / (row + 1))));
	for (size_t i = 0; i < columns; i++) {
		double share = percent(bytes_in(curve, i, columns), curve->most) / 100,
		       level = ceil(share * HEIGHT * BAR_LEVELS) - (double)(row * BAR_LEVELS);

		if (level < 1)
			continue;
		move_to(screen, LABEL_WIDTH + i);
		put(screen, PLAIN, lane_bar(screen, (size_t)MIN(level, BAR_LEVELS)));
	}
	end_line(screen);
}

static void write_curve(struct screen *screen, const struct heap_curve *curve)
{
	size_t room = screen->width ? MAX(screen->width, 2 * (size_t)LABEL_WIDTH) - LABEL_WIDTH
				    : USUAL_COLUMNS,
	       columns = MIN(room, USUAL_COLUMNS / curve->bytes.len * curve->bytes.len);

	for (size_t row = HEIGHT; row--;)
		write_row(screen, curve, row, columns);
	move_to(screen, LABEL_WIDTH);
	put_format(screen, DIM, "0%*s", (int)columns - 1,
		   units_time(curve->step * curve->bytes.len));
	end_line(screen);
}

int write_heap_chart(struct screen *screen, const struct report *report)
{
	const struct heap_curve curve = heap_curve(report->profile);
	struct document opening = { 0 }, rest = { 0 };

	if (!curve.bytes.len)
		return msg_error(
			"%s: --timeline needs the heap's size over time, and the stream "
			"has no valid 'meta heap' row; record again with hotlines --memory",
			report->profile->name);
	view_overview(&opening, report);
	layout_document(screen, &opening);
	end_line(screen);
	put_heading(screen, "Heap", heap_curve_remark(report->profile, &curve));
	write_curve(screen, &curve);
	if (heap_total(report->profile, HEAP_PEAK))
		view_heap_part(&rest, report, heap_total(report->profile, HEAP_PEAK));
	view_notes(&rest, report);
	layout_document(screen, &rest);
	return 0;
}

#include "common/view/shares.h"

#include "common/report/thresholds.h"

void shares_add(struct shares *shares, const char *name, uint64_t period)
{
	group_of(&shares->all, KEY(name), name)->period += period;
}

void shares_rank(struct shares *shares)
{
	vec_rank(share, &shares->all, MOST(share->period), share->name);
}

bool view_add_end(struct view *view, size_t column, const char *callee, uint64_t period,
		  struct shares *ends)
{
	struct view_cell cells[VIEW_COLUMNS_MAX] = { 0 };
	struct scale rough = view->scale;
	const struct share *end;

	shares_rank(ends);
	end = ends->all.at;
	if (!end || !end->name || end->name == callee ||
	    percent(end->period, period) < END_PARTLY_MIN)
		return false;
	rough.is_fine = false;
	cells[column] = share_cell(rough, end->period);
	view_add(view, ROLE_END, .cells = cells,
		 percent(end->period, period) >= END_MOSTLY_MIN ? "mostly in" : "partly in",
		 end->name, .in_passing = true);
	return true;
}

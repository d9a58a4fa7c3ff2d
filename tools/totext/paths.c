#include "paths.h"

#include "common/cost/target.h"
#include "common/text/callers.h"
#include "common/text/summary.h"
#include "common/text/tree.h"

static void write_text(struct report *report, const struct paths_wanted *wanted,
		       const struct callers_query *query)
{
	write_overview(report);
	vec_each_ptr(total, &report->profile->totals) {
		if (wanted->callers)
			write_own_callers(report, query, total);
		if (wanted->tree)
			write_tree(report, query->zoom, total);
	}
	write_notes(report);
}

int write_paths(struct report *report, const struct paths_wanted *wanted)
{
	struct target target = { 0 };
	struct zoom zoom;
	int rc = target_reopen(&zoom, report->profile, wanted->callers ? "callers" : "tree");

	if (rc == 0 && wanted->callers)
		rc = target_of_callers(&zoom, wanted->callers, &target);
	if (rc == 0) {
		const struct callers_query query = { &zoom, wanted->callers, target.funcs };

		if (wanted->write_callers)
			wanted->write_callers(report, &query);
		else
			write_text(report, wanted, &query);
	}
	dispose(target.funcs);
	zoom_release(&zoom);
	return rc;
}

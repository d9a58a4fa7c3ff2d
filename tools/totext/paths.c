#include "paths.h"

#include "callers.h"
#include "common/cost/target.h"
#include "summary.h"
#include "tree.h"

int write_paths(struct report *report, const struct paths_wanted *wanted)
{
	struct target target = { 0 };
	struct zoom zoom;
	int rc = target_reopen(&zoom, report->profile, wanted->callers ? "callers" : "tree");

	if (rc == 0 && wanted->callers)
		rc = target_of_callers(&zoom, wanted->callers, &target);
	if (rc == 0) {
		write_overview(report);
		vec_each_ptr(total, &report->profile->totals) {
			if (wanted->callers)
				write_own_callers(report, &zoom, total, wanted->callers,
						  target.funcs);
			if (wanted->tree)
				write_tree(report, &zoom, total);
		}
		write_notes(report);
	}
	free(target.funcs);
	zoom_release(&zoom);
	return rc;
}

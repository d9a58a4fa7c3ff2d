#include "batch.h"

void batch_release(struct batch *batch)
{
	pool_release(&batch->pool);
	vec_each(job, &batch->jobs)
		if (*job)
			job_free(*job);
	vec_release(&batch->jobs);
	vec_release(&batch->locs);
	vec_release(&batch->source_maps);
	table_release(&batch->embedded);
	kallsyms_release(&batch->kallsyms);
	func_table_release(&batch->functions);
	finder_release(&batch->finder);
	profile_release(&batch->profile);
	out_release(&batch->out);
}

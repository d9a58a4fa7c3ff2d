/* perf.data, dump text and script text: the seeds decide which reader a run explores. */
#include "harness.h"

void fuzz(struct str input)
{
	run_tool(perf_dump2tsv_main, input.len % 2 ? "--fold" : "--only-sym-dirs", input);
}

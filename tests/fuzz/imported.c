/* The readers of pprof, callgrind and folded stacks. */
#include "harness.h"

void fuzz(struct str input)
{
	run_tool(prof2tsv_main, NULL, input);
}

/* The readers of prof2tsv, as the input's content chooses them. */
#include "harness.h"

void fuzz(struct str input)
{
	run_tool(prof2tsv_main, NULL, input);
}

/* The readers of V8's and JavaScriptCore's profiles. */
#include "harness.h"

void fuzz(struct str input)
{
	run_tool(jsprof2tsv_main, NULL, input);
}

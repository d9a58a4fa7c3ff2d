/* What the fuzz targets share. A tool's main is linked in under the name TOOL_main. */
#pragma once

#include "common/base/str.h"

typedef int tool_main(int argc, char **argv);
tool_main perf_dump2tsv_main, jsprof2tsv_main, prof2tsv_main, addrcollect_main, periodagg_main,
	totext_main, tojson_main, toprof_main, tohtml_main, symbatch_main, srcannot_main,
	perioddiff_main;

#define SAME_INPUT ""

/* Each target defines this. */
void fuzz(struct str input);

/* Runs a tool on a file that holds the input. `option` may be NULL, or SAME_INPUT. True if it
 * succeeded. */
bool run_tool(tool_main *tool, const char *option, struct str input);

/* The stream, through each tool that can do without binaries. The input's length chooses one. */
#include "common/base/alloc.h"
#include "harness.h"

void fuzz(struct str input)
{
	static const struct {
		tool_main *tool;
		const char *option;
	} runs[] = {
		{ addrcollect_main, NULL },
		{ addrcollect_main, "--fold" },
		{ periodagg_main, NULL },
		{ periodagg_main, "--focus=main" },
		{ periodagg_main, "--no-inline" },
		{ symbatch_main, "--only-sym-dirs" },
		{ srcannot_main, "--only-source-dirs" },
		{ perioddiff_main, SAME_INPUT },
		{ totext_main, NULL },
		{ tohtml_main, NULL },
		{ tojson_main, NULL },
		{ tojson_main, "--format=report" },
		{ tojson_main, "--format=wperf" },
		{ tojson_main, "--format=trace" },
		{ tojson_main, "--format=cpuprofile" },
		{ toprof_main, "--format=folded" },
		{ toprof_main, "--format=callgrind" },
		{ toprof_main, "--format=pprof" },
		{ toprof_main, "--format=systrace" },
	};
	size_t chosen = input.len % COUNT_OF(runs);

	run_tool(runs[chosen].tool, runs[chosen].option, input);
}

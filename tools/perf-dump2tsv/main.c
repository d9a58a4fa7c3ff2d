/* perf-dump2tsv: a native recording to sample rows. */
#include <unistd.h>

#include "common/io/cli.h"
#include "common/io/failure.h"
#include "formats.h"

int main(int argc, char **argv)
{
	struct reader_options reader = { 0 };
	bool identify = false, any = false;
	const char *kallsyms = NULL;
	const struct option_spec options[] = {
		FINDER_OPTIONS(reader.finder),
		{ "kallsyms", "FILE", "name kernel code from this copy of /proc/kallsyms",
		  OPTION_TEXT, &kallsyms },
		{ "perf-map", "FILE", "name JIT code from this perf-PID.map; may be repeated",
		  OPTION_LIST, &reader.perf_maps },
		{ "fold", NULL, "sum repeated samples early, for addrcollect --fold to finish",
		  OPTION_FLAG, &reader.fold },
		{ "wall", NULL, "add the event wall: each thread's time on a CPU and waiting",
		  OPTION_FLAG, &reader.wall },
		{ "may-be-empty", NULL,
		  "accept a recording without samples, as one of several runs", OPTION_FLAG,
		  &reader.may_be_empty },
		{ "identify", NULL, "only print what each input is, such as native or stream",
		  OPTION_FLAG, &identify },
		{ "any", NULL, "take one input of any kind: another profile or a stream too",
		  OPTION_FLAG, &any },
		{ "save-text", "FILE",
		  "with --any, copy a stream's source text for srcannot --saved", OPTION_TEXT,
		  &reader.text_path },
		{ 0 },
	};
	const struct tool tool = {
		"perf-dump2tsv",
		"[RECORDING]...",
		"Turn a recording (perf.data, hiperf dump, perf script) into sample rows.",
		"perf-dump2tsv perf.data | addrcollect | symbatch | periodagg | totext",
		schema_describe(STAGE_READER),
		options
	};
	struct strings paths = cli_parse(&tool, argc, argv);
	struct out out = out_to_stdout();

	failure_ends_stream = !identify;
	if (any && paths.len > 1)
		cli_usage_error("--any takes one input");
	if (kallsyms && kallsyms_load(&reader.kallsyms, kallsyms) < 0)
		return cli_status(-1);
	vec_each(map, &reader.perf_maps)
		if (access(*map, R_OK) < 0)
			return cli_status(
				msg_error("--perf-map %s: cannot read it; check the path", *map));
	for (size_t i = 0; i < MAX(paths.len, 1); i++) {
		const char *path = paths.len ? paths.at[i] : "-";
		USE_SCRATCH_MEMORY();

		if ((identify ? formats_identify(path, &out)
			      : formats_convert(path, &reader, any, &out)) < 0)
			return cli_status(-1);
	}
	return cli_status(out_finish(&out));
}

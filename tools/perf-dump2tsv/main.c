/* perf-dump2tsv: a native recording to sample rows. */
#include "common/cli.h"
#include "formats.h"

int main(int argc, char **argv)
{
	struct reader_options reader = { 0 };
	bool identify = false, any = false;
	const struct option_spec options[] = {
		{ "identify", NULL, "only print what each input is: native, javascript or stream",
		  OPTION_FLAG, &identify },
		{ "any", NULL, "also accept a saved stream, and pass it on", OPTION_FLAG, &any },
		{ 0 },
	};
	const struct tool tool = {
		"perf-dump2tsv",
		"[RECORDING]...",
		"Turn a recording (perf.data, or the text of hiperf dump) into sample rows.",
		"perf-dump2tsv perf.data | addrcollect | symbatch | periodagg | totext",
		STAGE_READER,
		options
	};
	struct strings paths = cli_parse(&tool, argc, argv);
	struct out out = out_to_stdout();
	int rc = 0;

	for (size_t i = 0; i < MAX(paths.len, 1) && rc == 0; i++) {
		const char *path = paths.len ? paths.at[i] : "-";

		rc = identify ? formats_identify(path, &out)
			      : formats_convert(path, &reader, any, &out);
	}
	if (rc == 0)
		rc = out_finish(&out);
	out_release(&out);
	finder_release(&reader.finder);
	vec_release(&reader.perf_maps);
	return cli_status(rc);
}

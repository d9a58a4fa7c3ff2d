/* addrcollect: name each distinct address and stack once, and merge streams. */
#include "common/io/cli.h"
#include "merge.h"

int main(int argc, char **argv)
{
	struct merge merge = { 0 };
	const struct option_spec options[] = {
		{ "fold", NULL,
		  "sum the samples of one event, thread and stack; drops time and cpu", OPTION_FLAG,
		  &merge.fold },
		{ 0 },
	};
	const struct tool tool = {
		"addrcollect",
		"[STREAM]...",
		"Name each distinct address and stack once, and merge streams.",
		"addrcollect --fold host1.tsv host2.tsv | symbatch | periodagg | totext",
		schema_describe(STAGE_ADDRCOLLECT),
		options
	};
	struct stream in = stream_over(cli_parse(&tool, argc, argv));
	struct row row = { 0 };
	int rc;

	merge.out = out_to_stdout();
	in.merging = true;
	stream_flush_before_reading(&in, &merge.out);
	while ((rc = stream_next(&in, &row)) > 0 && (rc = merge_row(&merge, &row)) == 0)
		continue;
	if (rc == 0)
		rc = merge_finish(&merge);
	stream_close(&in);
	merge_release(&merge);
	return cli_status(rc);
}

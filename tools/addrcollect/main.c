/* addrcollect: name each distinct address and stack once, and merge streams. */
#include "common/io/cli.h"
#include "samples.h"

static int collect(struct stream *in, struct merge *merge, struct samples *samples)
{
	struct row row = { 0 };
	int rc;

	while ((rc = stream_next(in, &row)) > 0) {
		if (merge->held_from && row.kind != ROW_LABEL)
			merge_held_thread(merge);
		if (samples->fold && row.kind == ROW_WAKE) /* no wait has a time to meet it */
			continue;
		if ((row.kind == ROW_SAMPLE ? samples_take(samples, merge, &row)
					    : merge_row(merge, &row)) < 0)
			return -1;
	}
	return rc < 0 || samples_finish(samples, merge) < 0 ? -1 : merge_finish(merge);
}

int main(int argc, char **argv)
{
	struct merge merge = { 0 };
	struct samples samples = { 0 };
	const struct option_spec options[] = {
		{ "fold", NULL,
		  "sum the samples of one event, thread and stack; drops time and cpu", OPTION_FLAG,
		  &samples.fold },
		{ "runs", NULL, "each stream is a repeat of one experiment; keep them apart",
		  OPTION_FLAG, &merge.runs.wanted },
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
	int rc;

	merge_open(&merge);
	in.merging = true;
	stream_flush_before_reading(&in, &merge.out);
	rc = collect(&in, &merge, &samples);
	stream_close(&in);
	return cli_status(rc);
}

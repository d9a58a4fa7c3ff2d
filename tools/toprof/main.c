/* toprof: an annotated stream in the formats of other profile viewers. */
#include "common/cost/load.h"
#include "common/io/cli.h"
#include "common/report/notes.h"
#include "common/report/oversize.h"
#include "formats.h"

enum format { FOLDED, CALLGRIND, PPROF, SYSTRACE, GO_CPU, SYSTRACE_LEGACY };

static int weigh_by_thread(void *threads, const struct row *row, const struct sample *sample,
			   const struct sample_refs *refs)
{
	struct sample_refs by_labels = *refs;

	(void)row;
	by_labels.thread = refs->labelled;
	threads_weigh(threads, sample, &by_labels);
	return 0;
}

static int write_format(enum format format, struct out *out, const struct profile *profile,
			struct timeline *timeline, const struct threads *threads)
{
	if (format == FOLDED)
		write_folded(out, profile);
	else if (format == CALLGRIND)
		write_callgrind(out, profile);
	else if (format == GO_CPU)
		return write_go_cpu(out, profile, threads);
	else
		return format == PPROF ? write_pprof(out, profile, threads)
				       : write_systrace(out, profile, timeline, format == SYSTRACE);
	return 0;
}

int main(int argc, char **argv)
{
	unsigned format = FOLDED;
	const struct option_spec options[] = {
		{ "format", "folded|callgrind|pprof|systrace|go-cpu|systrace-legacy",
		  "the format (default folded)", OPTION_CHOICE, &format },
		{ 0 },
	};
	const struct tool tool = { "toprof",
				   "[STREAM]",
				   "Write an annotated stream for another profile viewer.",
				   "periodagg run.tsv | toprof --format pprof >run.pb.gz",
				   NULL,
				   options };
	struct strings paths = cli_parse(&tool, argc, argv);
	const bool is_trace = format == SYSTRACE || format == SYSTRACE_LEGACY;
	struct profile profile = { 0 };
	struct timeline timeline = { &profile, "systrace" };
	struct threads threads = { 0 };
	const struct load load = {
		STAGE_SRCANNOT,
		.unused = format == CALLGRIND ? BREAKDOWNS & ~(KIND(ROW_BYSPOT) | KIND(ROW_BYCALL))
					      : BREAKDOWNS,
		.needs_samples = format != CALLGRIND,
		.on_sample = is_trace                              ? timeline_take
			     : format == PPROF || format == GO_CPU ? weigh_by_thread
								   : NULL,
		.context = is_trace ? (void *)&timeline : &threads
	};
	struct out out = out_to_stdout();
	int rc = profile_load(&profile, paths, &load);

	if (rc == 0)
		warn_if_calls_are_lost(&profile);
	if (rc == 0)
		rc = write_format(format, &out, &profile, &timeline, &threads) < 0
			     ? -1
			     : out_finish(&out);
	if (rc == 0 && is_trace)
		oversize_check_trace(&out, "a systrace");
	return cli_status(rc);
}

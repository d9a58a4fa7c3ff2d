/* prof2tsv: other profilers' files to sample rows. */
#include "callgrind.h"
#include "common/io/cli.h"
#include "common/io/progress.h"
#include "common/stream/stream.h"
#include "firefox.h"
#include "folded.h"
#include "jemalloc.h"
#include "jfr.h"
#include "pprof.h"
#include "speedscope.h"

/* Each writes a whole stream. It returns 0, or -1 after a message. */
static const struct reader {
	enum profile_format format;
	int (*convert)(struct profile_file *file, struct out *out);
} readers[] = {
	{ FORMAT_PPROF, pprof_convert },
	{ FORMAT_CALLGRIND, callgrind_read },
	{ FORMAT_FOLDED, folded_convert },
	{ FORMAT_JEMALLOC, jemalloc_convert },
	{ FORMAT_JFR, jfr_convert },
	{ FORMAT_SPEEDSCOPE, speedscope_convert },
	{ FORMAT_FIREFOX, firefox_convert },
	/* Its reader can say which line is amiss. */
	{ FORMAT_TEXT, folded_convert },
};

static int convert(struct profile_file *file, struct out *out)
{
	const char *name = file->input.name;

	progress_begin("reading", NULL);
	for (size_t i = 0; i < COUNT_OF(readers); i++)
		if (readers[i].format == file->format)
			return readers[i].convert(file, out);
	if (file->format == FORMAT_EMPTY)
		return msg_error("%s: the input is empty; check that the profiler ran", name);
	if (file->format == FORMAT_UTF16)
		return msg_error("%s: " UTF16_FAULT, name);
	return msg_error("%s: not pprof, callgrind, folded stacks or another format of this "
			 "tool's; give it to hotlines, which "
			 "chooses the reader",
			 name);
}

int main(int argc, char **argv)
{
	const struct option_spec options[] = { { 0 } };
	const struct tool tool = {
		"prof2tsv",
		"[PROFILE]...",
		"Turn pprof, callgrind, folded stacks, jemalloc, JFR, speedscope or samply files "
		"into sample rows.",
		"prof2tsv cpu.pb.gz | addrcollect | symbatch | periodagg | srcannot | totext",
		schema_describe(STAGE_READER),
		options
	};

	return cli_status(profile_files_convert(cli_parse(&tool, argc, argv), convert));
}

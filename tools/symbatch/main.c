/* symbatch: batch each DSO's addresses out to a symbolizer, and add loc rows. */
#include "common/io/cache.h"
#include "common/io/cli.h"
#include "symbolize.h"

static void serve_helpers(void *context, int fd)
{
	struct batch *batch = context;

	out_flush(&batch->out);
	crew_serve_until_readable(&batch->crew, fd);
}

static int run(struct batch *batch, struct stream *in)
{
	struct row row = { 0 };
	int rc;

	if (batch->symbolizer && !symbolizer_program(batch->symbolizer, NULL))
		return -1;
	/* The stream first: a trial of the options on no input must not drain a pipe of symbols. */
	if ((rc = stream_next(in, &row)) < 0)
		return -1;
	if (batch->kallsyms_path && kallsyms_load(&batch->kallsyms, batch->kallsyms_path) < 0)
		return -1;
	stream_begin(&batch->out);
	for (; rc > 0; rc = stream_next(in, &row))
		if (symbolize_row(batch, &row) < 0)
			return -1;
	return rc < 0 ? rc : symbolize_finish(batch);
}

/* Ends the helpers, and closes what libelf and libdw hold. */
static void close_all(struct batch *batch)
{
	crew_release(&batch->crew);
	vec_each(job, &batch->jobs)
		if (*job) {
			cfi_release(&(*job)->cfi);
			image_release(&(*job)->image);
		}
	finder_release(&batch->finder);
}

int main(int argc, char **argv)
{
	struct batch batch = { 0 };
	const struct option_spec options[] = {
		FINDER_OPTIONS(batch.finder),
		{ "kallsyms", "FILE", "name kernel code from this copy of /proc/kallsyms",
		  OPTION_TEXT, &batch.kallsyms_path },
		{ "source-map", "FILE",
		  "the source map of the script of that name; may be repeated", OPTION_LIST,
		  &batch.source_maps },
		{ "only-given-text", NULL, "take source text from no map but those of --source-map",
		  OPTION_FLAG, &batch.only_given_text },
		{ "symbolizer", "PROG", "use this llvm-symbolizer or addr2line", OPTION_TEXT,
		  &batch.symbolizer },
		{ "max-size", "SIZE", "give no lines for debug files larger than this", OPTION_SIZE,
		  &batch.max_size },
		CACHE_OPTION(batch.no_cache),
		CREW_OPTIONS(batch.crew),
		{ 0 },
	};
	const struct tool tool = {
		"symbatch",
		"[STREAM]",
		"Find the function, file and line of each address, through inlined calls.",
		"perf-dump2tsv perf.data | addrcollect | symbatch --sym-dir out/unstripped "
		">run.tsv",
		schema_describe(STAGE_SYMBATCH),
		options
	};
	struct stream in = stream_over(cli_parse(&tool, argc, argv));
	int status;

	batch.out = out_to_stdout();
	in.before_read = serve_helpers;
	in.context = &batch;
	status = cli_status(run(&batch, &in));
	stream_close(&in);
	close_all(&batch);
	return status;
}

#include "shell.h"

#include <inttypes.h>

#include "common/io/out.h"
#include "common/io/path.h"
#include "common/io/quote.h"
#include "common/proc/program.h"

static void write_arguments(struct buf *text, const struct strings *args)
{
	vec_each(word, args) {
		buf_char(text, ' ');
		buf_text(text, shell_quoted(*word));
	}
}

static void write_stage(struct buf *text, const struct stage *stage)
{
	const char *name = program_name(stage->program), *path = program_path(stage->program);
	const char *on_path = program_find(name);

	buf_text(text,
		 shell_quoted(!path || (on_path && path_real(on_path) == path_real(path)) ? name
											  : path));
	write_arguments(text, &stage->args);
}

static void write_stages(struct buf *text, const struct stages *stages, const char *between)
{
	vec_each(stage, stages) {
		buf_text(text, stage == stages->at ? "" : between);
		write_stage(text, stage);
	}
}

static void write_pipeline(struct buf *text, const struct pipeline *pipeline)
{
	bool several = pipeline->readers.len > 1;

	buf_text(text, several ? "{ " : "");
	write_stages(text, &pipeline->readers, " && ");
	/* A stream that starts and never ends keeps the inputs read so far from passing for all. */
	buf_text(text, several ? " || printf 'hotlines\\t1\\n'; }" : "");
	buf_text(text, pipeline->readers.len ? " | " : "");
	write_stages(text, &pipeline->filters, " | ");
}

/* With two pipelines, the old one arrives on descriptor 3, and 4 keeps our standard input. */
static void write_diff(struct buf *text, const struct plan *plan)
{
	const struct pipeline *old = &plan->sides[OLD], *new = &plan->sides[NEW];
	const struct stages *filters = &plan->main.filters;
	bool both = !old->stream && !new->stream;
	const char *operands[] = { text_or(old->stream, both ? "/dev/fd/3" : "-"),
				   text_or(new->stream, "-") };

	buf_text(text, both ? "{ " : "");
	write_pipeline(text, old);
	buf_text(text, both ? " | { { " : "");
	write_pipeline(text, new);
	buf_text(text, both ? "; } <&4" : "");
	buf_text(text, old->stream && new->stream ? "" : " | ");
	write_stage(text, filters->at);
	write_arguments(text, &(struct strings){ operands, SIDES });
	buf_text(text, both ? "; } 3<&0; } 4<&0" : "");
	for (size_t i = 1; i < filters->len; i++) {
		buf_text(text, " | ");
		write_stage(text, &filters->at[i]);
	}
}

static void write_nameless(struct buf *text, int fd)
{
	buf_printf(text, "file=$(mktemp) && exec %d>\"$file\" && rm \"$file\" || exit 1\n", fd);
}

/* Ends a round of the loop over the runs, as series.c does. */
static void write_look(struct buf *text, const struct plan *plan)
{
	struct plan look = *plan;

	look.main.filters.len = 1;
	buf_printf(text, "  [ $run -lt %" PRIu64 " ] || [ $(date +%%s) -lt $end ] || break\n",
		   plan->series.runs);
	buf_text(text, "  [ $run -eq $look ] || continue\n  look=$((2 * look))\n  { ");
	write_diff(text, &look);
	buf_printf(text, "; } 2>/dev/null | grep -q %s || break\n",
		   shell_quoted("^" UNSETTLED_ROW));
}

static void write_series(struct buf *text, const struct plan *plan, const struct request *request)
{
	const struct series *series = &plan->series;

	write_nameless(text, series->recording);
	for (size_t i = 0; i < series->count; i++)
		write_nameless(text, series->subjects[i].streams);
	buf_printf(text, "input=/dev/null%s\n",
		   text_is(request->old, "-") ? "" : "; [ ! -f /dev/stdin ] || input=/dev/stdin");
	if (series->seconds)
		buf_printf(text, "look=%d end=$(($(date +%%s) + %" PRIu64 "))\n", FIRST_LOOK_RUNS,
			   series->seconds);
	buf_printf(text, "for run in $(seq %" PRIu64 "); do\n",
		   series->seconds ? RUNS_MAX : series->runs);
	for (size_t i = 0; i < series->count; i++) {
		const struct subject *subject = &series->subjects[i];

		buf_text(text, "  ");
		write_stage(text, &subject->recorder);
		buf_text(text, " <$input >&2 &&\n    ");
		write_stage(text, &series->reader);
		buf_printf(text, " >&%d && : >/dev/fd/%d ||\n", subject->streams,
			   series->recording);
		buf_printf(text, "    { echo \"run $run%s failed\" >&2; exit 1; }\n",
			   subject->label);
	}
	if (series->seconds)
		write_look(text, plan);
	buf_text(text, "done\n");
}

int shell_print_plan(const struct plan *plan, const struct request *request)
{
	struct out out = out_to_stdout();

	/* In a subshell, so that pasting it neither ends the user's shell nor leaves files open. */
	if (plan->series.count) {
		buf_text(&out.buf, "(\n");
		write_series(&out.buf, plan, request);
	}
	if (plan->recorder.program) {
		write_stage(&out.buf, &plan->recorder);
		buf_text(&out.buf, " >&2\n");
	}
	if (plan->is_diff)
		write_diff(&out.buf, plan);
	else
		write_pipeline(&out.buf, &plan->main);
	if (request->page) {
		buf_text(&out.buf, " >");
		buf_text(&out.buf, shell_quoted(request->page));
	}
	buf_text(&out.buf, plan->series.count ? "\n)\n" : "\n");
	return out_finish(&out);
}

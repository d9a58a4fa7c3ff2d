#include "plan.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include "common/base/msg.h"
#include "common/stream/profile_file.h"

enum input_kind { NATIVE, JAVASCRIPT, IMPORTED, STREAM, ANNOTATED_STREAM, ANY };

/* The filters between addrcollect and the writer, in order. */
static const struct filter {
	enum program program;
	unsigned wanted_by; /* any of these traits; 0 if it always runs */
	unsigned barred_by;
	const char *option; /* one that does nothing but ask for it */
} filters[] = {
	{ SYMBATCH },
	{ WAITCHAIN, FOLLOWS_WAKES },
	{ PERIODAGG },
	{ SRCANNOT, NEEDS_SOURCE },
	{ ASMANNOT, NEEDS_ASSEMBLY | NEEDS_LOOPS, DIFFS | SUMMARIZES, "asm" },
	{ LOOPANNOT, NEEDS_ASSEMBLY | NEEDS_LOOPS, DIFFS | SUMMARIZES, "loops" },
	{ OPTANNOT, NEEDS_REMARKS, DIFFS },
};

static bool skip_to_row(struct input *in, const char *start)
{
	struct str line;

	while (input_line(in, &line) > 0)
		if (str_starts(line, start))
			return true;
	return false;
}

/* Only the reader of a native recording can add the waits. */
static int require_waits(struct request *request, struct profile_file *file, const char *path)
{
	if (file->format == FORMAT_JSON)
		return msg_error("%s: a JavaScript profile records no waits; leave out --wall",
				 path);
	if (format_is_for_prof2tsv(file->format))
		return msg_error(
			"%s: only a perf recording can be given its waits; leave out --wall", path);
	if (file->format != FORMAT_STREAM)
		return 0;
	request_take(request, "wall");
	/* A runtime's own sampler gives elapsed time under another name. */
	for (struct str line; input_line(&file->input, &line) > 0;)
		if (str_starts(line, "event\twall\t") || str_is(line, "meta\twaits\tincluded"))
			return 0;
	return msg_error("%s: this stream was saved without --wall, and holds no waits; record "
			 "again with: hotlines --wall --format tsv -- COMMAND",
			 path);
}

/* Events precede their samples, so a stream without waits is not read through. */
static bool has_wakes(const char *path)
{
	struct profile_file file;
	struct str line;
	bool found = false;

	if (profile_file_open(&file, path) == 0)
		while (!found && input_line(&file.input, &line) > 0 &&
		       !str_starts(line, "sample\t"))
			found = str_starts(line, "event\twall\t");
	found = found && skip_to_row(&file.input, "wake\t");
	profile_file_close(&file);
	return found;
}

static int identify_file(struct request *request, const char *path, enum input_kind *kind)
{
	struct profile_file file;
	int rc = profile_file_open(&file, path);

	if (rc == 0 && (request->traits & COUNTS_WAITS))
		rc = require_waits(request, &file, path);
	if (file.format == FORMAT_JSON)
		*kind = JAVASCRIPT;
	else if (format_is_for_prof2tsv(file.format))
		*kind = IMPORTED;
	else if (file.format == FORMAT_STREAM)
		*kind = request->old && skip_to_row(&file.input, "file\t") ? ANNOTATED_STREAM
									   : STREAM;
	profile_file_close(&file);
	if (rc == 0 && *kind == STREAM && !(request->traits & COUNTS_WAITS) && has_wakes(path))
		request_want_causes(request);
	return rc;
}

static bool is_recorded(const struct request *request, const char *path)
{
	return request->records && path == request->data;
}

/* Whether the path will hold the streams of runs that are yet to be recorded. */
static bool is_series(const struct request *request, const char *path)
{
	return request_records_series(request) &&
	       (request->compared[OLD] || path == request->inputs.at[0]);
}

static int identify(struct request *request, const char *path, enum input_kind *kind)
{
	struct stat info = { 0 };
	bool exists = stat(path, &info) == 0;

	*kind = is_series(request, path) ? STREAM : NATIVE;
	if (*kind == STREAM)
		return 0;
	if (is_recorded(request, path)) {
		*kind = request->traits & COUNTS_EXACTLY  ? IMPORTED
			: request_records_stream(request) ? ANY
							  : NATIVE;
		return 0;
	}
	/* Looking into a pipe would use it up: there the reader decides. */
	if (text_is(path, "-") || S_ISFIFO(info.st_mode))
		*kind = ANY;
	else if (S_ISREG(info.st_mode))
		return identify_file(request, path, kind);
	else if (!exists && !request->is_dry)
		return msg_error("%s: no such file; name a recording, or make one with: "
				 "hotlines -- COMMAND",
				 path);
	return 0;
}

/* Returns the stage's arguments, for more to be added. */
static struct strings *add_stage(struct stages *stages, enum program program,
				 struct request *request)
{
	vec_add(stages, (struct stage){ program });
	request_pass_on(request, program, &vec_last(stages)->args);
	return &vec_last(stages)->args;
}

static struct strings *add_reader(struct pipeline *pipeline, struct request *request,
				  const char *path, enum input_kind kind)
{
	static const enum program readers[] = {
		[NATIVE] = PERF_DUMP2TSV, [JAVASCRIPT] = JSPROF2TSV,        [IMPORTED] = PROF2TSV,
		[STREAM] = ADDRCOLLECT,   [ANNOTATED_STREAM] = ADDRCOLLECT, [ANY] = PERF_DUMP2TSV,
	};
	struct strings *args = add_stage(&pipeline->readers, readers[kind], request);

	if (kind == ANY)
		vec_add(args, "--any");
	vec_add(args, is_recorded(request, path) ? request->recording : path);
	return args;
}

/* A pipe cannot be read twice, so its reader sets the source text aside. Returns where, or NULL. */
static const char *set_text_aside(const struct request *request, struct strings *reader)
{
	int fd = request->is_dry ? -1 : memfd_create("source text", 0);
	const char *path = fd < 0 ? NULL : intern_printf("/dev/fd/%d", fd);

	if (!path)
		return NULL;
	vec_add(reader, "--save-text");
	vec_add(reader, path);
	return path;
}

/* `saved` is a file with the source text of the only input, or NULL. */
static void add_filters(struct pipeline *pipeline, struct request *request, const char *saved)
{
	for (const struct filter *filter = filters; filter < filters + COUNT_OF(filters);
	     filter++) {
		struct strings *args;

		if ((filter->wanted_by && !(request->traits & filter->wanted_by)) ||
		    (request->traits & filter->barred_by))
			continue;
		args = add_stage(&pipeline->filters, filter->program, request);
		if (filter->option)
			request_take(request, filter->option);
		/* The text that a stream was saved with counts, unless the user names the sources.
		 */
		if (filter->program == SRCANNOT && saved && !(request->traits & NAMES_SOURCES)) {
			vec_add(args, "--saved");
			vec_add(args, saved);
		}
	}
}

static void add_stages(struct pipeline *pipeline, struct request *request,
		       const struct strings *inputs, const enum input_kind *kinds)
{
	struct strings *collected = add_stage(&pipeline->filters, ADDRCOLLECT, request);
	bool are_runs = request->runs && (inputs == &request->inputs || request->compared[OLD]);
	bool all_streams = true;
	struct strings *reader = NULL;
	const char *saved = NULL;

	if (are_runs)
		vec_add(collected, "--runs");
	for (size_t i = 0; i < inputs->len; i++)
		all_streams &= kinds[i] == STREAM || kinds[i] == ANNOTATED_STREAM;
	for (size_t i = 0; i < inputs->len; i++) {
		if (all_streams)
			vec_add(collected, inputs->at[i]);
		else
			reader = add_reader(pipeline, request, inputs->at[i], kinds[i]);
	}
	if (inputs->len == 1 && !are_runs)
		saved = all_streams       ? inputs->at[0]
			: kinds[0] == ANY ? set_text_aside(request, reader)
					  : NULL;
	add_filters(pipeline, request, saved);
}

/* Plans the way from the inputs to an annotated stream. */
static int plan_analysis(struct pipeline *pipeline, struct request *request,
			 const struct strings *inputs)
{
	enum input_kind *kinds = allocate(inputs->len, sizeof(*kinds));
	int rc = 0;

	for (size_t i = 0; i < inputs->len && rc == 0; i++)
		rc = identify(request, inputs->at[i], &kinds[i]);
	/* A diff needs the text that each side was saved with: srcannot must not replace that. */
	if (inputs->len == 1 && kinds[0] == ANNOTATED_STREAM &&
	    !(request->traits & (SELECTS | FOLLOWS_WAKES)))
		pipeline->stream = inputs->at[0];
	else
		add_stages(pipeline, request, inputs, kinds);
	return rc;
}

static int plan_diff(struct plan *plan, struct request *request)
{
	plan->is_diff = true;
	add_stage(&plan->main.filters, PERIODDIFF, request);
	if (plan_analysis(&plan->sides[OLD], request, &(struct strings){ &request->old, 1 }) < 0)
		return -1;
	return plan_analysis(&plan->sides[NEW], request, &request->inputs);
}

static void add_writer(struct pipeline *pipeline, struct request *request)
{
	const struct format *format = request->format;
	struct strings *args;

	if (!format->writer)
		return;
	args = add_stage(&pipeline->filters, format->writer, request);
	if (format->is_named) {
		vec_add(args, "--format");
		vec_add(args, format->name);
	}
}

int plan_make(struct plan *plan, struct request *request)
{
	int rc = request->old ? plan_diff(plan, request)
			      : plan_analysis(&plan->main, request, &request->inputs);

	request_take(request, "fold"); /* it reaches the stages as a trait */
	add_writer(&plan->main, request);
	return rc;
}

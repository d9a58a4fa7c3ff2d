#include "collect.h"

#include <dirent.h>
#include <unistd.h>

#include "common/io/path.h"
#include "common/proc/program.h"
#include "common/stream/recorded.h"
#include "common/stream/stream.h"
#include "graft.h"

/* Runs one of our tools. Returns the path of its output, or NULL if it failed. */
static const char *convert(const struct session *session, const char *name, const char **argv,
			   int errors)
{
	const char *result = intern_printf("%s.tsv", name);
	int output = session_create(session, result);
	bool is_done;

	argv[0] = program_beside_us(argv[0]);
	is_done = output >= 0 && helper_run(argv, output, errors);
	close(output);
	return is_done ? path_join(session->folder, result) : NULL;
}

/* A thread that hardly ran leaves a file without samples, which its reader refuses. */
static struct strings sampled_streams(const struct session *session)
{
	struct strings streams = { 0 };
	struct dirent **entries = NULL;
	int count = scandir(session->folder, &entries, NULL, alphasort),
	    log = session_create(session, "readers.log");

	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name, *stream;
		const char *argv[] = { session->sampler->reader, path_join(session->folder, name),
				       NULL };

		if (str_ends(str_of(name), session->sampler->ending) &&
		    (stream = convert(session, name, argv, log)))
			vec_add(&streams, stream);
		free(entries[i]);
	}
	free(entries);
	close(log);
	return streams;
}

static uint64_t tid_in_name(const char *path)
{
	struct str name = str_of(path_base(path));
	uint64_t tid;

	str_cut(&name, '-');
	return str_take_dec(&name, &tid) ? tid : NONE;
}

static int join_with_native(const struct session *session, const struct strings *streams,
			    struct out *out)
{
	const char *argv[] = { "perf-dump2tsv", "--may-be-empty",
			       path_join(session->folder, NATIVE_RECORDING), NULL };
	const char *native = convert(session, NATIVE_RECORDING, argv, STDERR_FILENO);
	struct graft graft = { session, out };

	if (!native || graft_begin(&graft, native) < 0)
		return -1;
	vec_each(stream, streams)
		if (graft_learn(&graft, *stream, tid_in_name(*stream)) < 0)
			return -1;
	if (graft_finish(&graft, native) < 0)
		return -1;
	if (!graft.pids.keys.len)
		meta_write(
			out, "warning",
			intern_printf("%s gave no samples, so this shows the runtime itself; the "
				      "program may have been too short, or was killed",
				      session->runtime->sampler));
	return 0;
}

/* Waits and memory are the sampler's alone. */
static int merge(const struct session *session, const struct strings *streams, struct out *out)
{
	struct strings argv = { 0 };
	struct row row = { 0 };
	struct stream in;
	const char *merged;
	int rc;

	if (!streams->len)
		return msg_error(
			"%s gave no samples; let the program run longer and end by itself, "
			"or record the runtime with hotlines --native",
			session->runtime->sampler);
	vec_add(&argv, "addrcollect");
	vec_each(stream, streams)
		vec_add(&argv, *stream);
	vec_add(&argv, NULL);
	if (!(merged = convert(session, "merged", argv.at, STDERR_FILENO)))
		return -1;
	in = stream_over((struct strings){ &merged, 1 });
	while ((rc = stream_next(&in, &row)) > 0)
		if (row.kind != ROW_META || !str_starts(row.columns, "format\t"))
			row_copy(out, &row);
	stream_close(&in);
	return rc;
}

int collect(const struct session *session, struct out *out)
{
	struct strings streams;

	/* stacksample has said why. */
	if (!recorded_is_whole(path_join(session->folder, NATIVE_RECORDING)))
		return -1;
	streams = sampled_streams(session);
	stream_begin(out);
	meta_write(out, "format", "runtimesample");
	meta_write(out, "runtime", session->runtime->name);
	if (session->mode == MODE_WALL)
		meta_write(out, "waits", "included");
	if ((session->mode == MODE_CPU ? join_with_native : merge)(session, &streams, out) < 0)
		return -1;
	stream_end(out);
	out_flush(out);
	return out_check(out);
}

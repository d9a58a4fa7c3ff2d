/* Node: every thread loads preload/node.cjs, which drives V8's profiler from within. */
#include <inttypes.h>
#include <unistd.h>

#include "common/base/buf.h"
#include "session.h"

static int prepare(const struct session *session)
{
	const char *script = program_library("node.cjs");
	struct buf option = { 0 };

	if (!script)
		return -1;
	buf_text(&option, "--require \"");
	for (; *script; script++) {
		if (*script == '"' || *script == '\\')
			buf_char(&option, '\\');
		buf_char(&option, *script);
	}
	buf_char(&option, '"');
	environment_prepend("NODE_OPTIONS", intern_buf(&option), ' ');
	setenv("RUNTIMESAMPLE_FOLDER", session->folder, 1);
	return setenv("RUNTIMESAMPLE_FREQ",
		      session->mode == MODE_MEMORY ? "" : intern_printf("%" PRIu64, session->freq),
		      1);
}

/* A thread that is busy hears no signal, so the script watches for this file. */
static void interrupt(const struct session *session)
{
	close(session_create(session, "stop"));
}

const struct sampler node_sampler = { "node",           ".json", "jsprof2tsv",          999,
				      TIMING_STRETCHES, prepare, .interrupt = interrupt };

/* The JVM: Flight Recorder, started by the environment or, in a running process, by jcmd. */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/io/input.h"
#include "common/io/path.h"
#include "session.h"

#define SETTINGS "settings.jfc"

/* Only the event that is read: others would hold the arguments and the environment. */
static int write_settings(const struct session *session)
{
	struct out out = { .fd = session_create(session, SETTINGS), .name = SETTINGS };

	buf_text(&out.buf, "<?xml version=\"1.0\"?><configuration version=\"2.0\">");
	if (session->mode == MODE_MEMORY)
		buf_text(&out.buf, "<event name=\"jdk.ObjectAllocationSample\">"
				   "<setting name=\"stackTrace\">true</setting>"
				   "<setting name=\"throttle\">1000/s</setting>");
	else
		buf_printf(&out.buf,
			   "<event name=\"jdk.ExecutionSample\">"
			   "<setting name=\"period\">%" PRIu64 " ms</setting>",
			   session_period_ms(session));
	buf_text(&out.buf, "<setting name=\"enabled\">true</setting></event></configuration>\n");
	return out_finish(&out);
}

/* jcmd knocks with SIGQUIT, which would end a JVM that does not catch it. */
static bool catches_quit(pid_t pid)
{
	struct input status;
	uint64_t caught = 0;

	if (input_open(&status, intern_printf("/proc/%d/status", pid)) < 0)
		return false;
	for (struct str line; input_line(&status, &line) > 0;)
		if (str_skip(&line, "SigCgt:"))
			str_to_hex(str_trim(line), &caught);
	input_close(&status);
	return caught >> (SIGQUIT - 1) & 1;
}

static void ask(const struct session *session, const char *command)
{
	const char *argv[] = { "jcmd", intern_printf("%d", session->attached), command, NULL };
	int log = session_create(session, "jcmd.log");

	if (catches_quit(session->attached) && !helper_run(argv, log, log))
		msg_warn("jcmd could not reach process %d; run this as that process's user",
			 session->attached);
	close(log);
}

static int prepare(const struct session *session)
{
	const char *folder = session->folder;

	if (strpbrk(folder, " \t,'\""))
		return msg_error("%s: the JVM's options cannot name this folder; set TMPDIR to one "
				 "without spaces, commas and quotes",
				 folder);
	if (write_settings(session) < 0)
		return -1;
	if (session->attached)
		ask(session, intern_printf("JFR.start name=%s settings=%s/" SETTINGS
					   " filename=%s/attached.jfr",
					   path_base(folder), folder, folder));
	else
		environment_prepend(
			"JAVA_TOOL_OPTIONS",
			intern_printf("-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints "
				      "-Xlog:jfr*=error -XX:FlightRecorderOptions=stackdepth=2048 "
				      "-XX:StartFlightRecording:settings=%s/" SETTINGS
				      ",filename=%s,maxsize=0",
				      folder, folder),
			' ');
	return 0;
}

static void finish(const struct session *session)
{
	if (session->attached && kill(session->attached, 0) == 0)
		ask(session, intern_printf("JFR.stop name=%s", path_base(session->folder)));
}

const struct sampler java_sampler = { "java",         ".jfr",  "prof2tsv",      250,
				      TIMING_MOMENTS, prepare, .finish = finish };

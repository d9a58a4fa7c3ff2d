#include "jfr.h"

#include <errno.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/io/path.h"
#include "common/io/spool.h"
#include "common/proc/child.h"
#include "common/proc/program.h"
#include "jfr_rows.h"

#define LINK_NAME "recording.jfr"

enum { SILENCE_MS = 300000, GRACE_MS = 30000, COMPLAINT_MAX = 4096 };

/* One run of jfr. */
struct pass {
	const char *arguments[7];
	int (*read)(struct jfr *jfr, struct input *from);
	const char *name; /* of the recording */
	struct child child;
	struct buf complaint;
	bool has_ended;
};

/* The JDK's own words are on the line that names the program; the JVM may add others. */
static int end_pass(struct pass *pass)
{
	struct str text = buf_view(&pass->complaint);
	int status = child_finish(&pass->child, GRACE_MS);

	pass->has_ended = true;
	if (WIFEXITED(status) && !WEXITSTATUS(status))
		return 0;
	if (str_has(text, "jfr "))
		text = str_from(text, str_find(text, "jfr "));
	text = str_cut(&text, '\n');
	if (str_has(text, LINK_NAME ". "))
		text = str_from(text, str_find(text, LINK_NAME ". ") + strlen(LINK_NAME ". "));
	return msg_error("%s: jfr cannot read it: %.*s; use the jfr of the JDK that recorded it, "
			 "or record again",
			 pass->name, STR_SHOWN(text));
}

static void read_complaint(struct pass *pass)
{
	ssize_t got;

	while ((got = read(pass->child.errors, buf_room(&pass->complaint, COMPLAINT_MAX),
			   COMPLAINT_MAX)) > 0)
		if (pass->complaint.len < COMPLAINT_MAX)
			pass->complaint.len += (size_t)got;
}

/* The output ends only once jfr has succeeded. */
static long read_output(void *context, char *to, size_t room)
{
	struct pass *pass = context;

	while (!pass->has_ended) {
		struct pollfd ends[] = { { pass->child.output, POLLIN },
					 { pass->child.errors, POLLIN } };
		ssize_t got;

		if (!poll(ends, COUNT_OF(ends), SILENCE_MS))
			return msg_error(
				"%s: jfr printed nothing for %d s; check that jfr summary reads it",
				pass->name, SILENCE_MS / 1000);
		got = read(pass->child.output, to, room);
		if (got > 0)
			return got;
		if (got < 0 && errno != EAGAIN && errno != EINTR)
			got = 0;
		read_complaint(pass);
		if (got == 0)
			return end_pass(pass);
	}
	return 0;
}

/* The flags keep its output the same everywhere, and its start short. */
static int start_pass(struct pass *pass, const char *program, const char *path)
{
	const char *first[] = { program,
				"-J-Duser.timezone=UTC",
				"-J-Duser.language=en",
				"-J-Duser.country=US",
				"-J-Dfile.encoding=UTF-8",
				"-J-XX:+UseSerialGC",
				"-J-XX:TieredStopAtLevel=1",
				"-J-XX:-UsePerfData" };
	struct strings argv = { 0 };
	int error;

	for (size_t i = 0; i < COUNT_OF(first); i++)
		vec_add(&argv, first[i]);
	for (const char *const *argument = pass->arguments; *argument; argument++)
		vec_add(&argv, *argument);
	vec_add(&argv, path);
	error = child_start(&pass->child, &argv);
	return error ? msg_error("cannot run %s: %s; install a JDK", program, strerror(error)) : 0;
}

static int run_passes(struct jfr *jfr, const char *program, const char *path)
{
	const char *events = JFR_EVENTS;
	struct pass passes[] = {
		{ { "metadata", "--ids" }, jfr_read_metadata, jfr->name },
		{ { "print", "--json", "--stack-depth", "0", "--events", events },
		  jfr_read_values,
		  jfr->name },
		{ { "print", "--stack-depth", "2048", "--events", events },
		  jfr_read_stacks,
		  jfr->name },
	};
	size_t started = 0;
	int rc = 0;

	while (started < COUNT_OF(passes) &&
	       (rc = start_pass(&passes[started], program, path)) == 0)
		started++;
	for (size_t i = 0; i < started; i++) {
		struct input output = input_borrow(
			passes[i].child.output, intern_printf("%s, as jfr prints it", jfr->name));

		output.read = read_output;
		output.context = &passes[i];
		if (rc == 0)
			rc = passes[i].read(jfr, &output);
		if (!passes[i].has_ended)
			child_finish(&passes[i].child, 0);
		input_close(&output);
	}
	return rc;
}

/* jfr wants a name that ends in .jfr. A link gives one to any file, and to the copy of a pipe. */
static int run_on_link(struct jfr *jfr, const char *program, int fd)
{
	const char *folder = spool_folder(), *link;
	int rc;

	if (!folder)
		return -1;
	link = intern_printf("%s/" LINK_NAME, folder);
	rc = symlink(intern_printf("/proc/%d/fd/%d", (int)getpid(), fd), link) < 0
		     ? msg_error("cannot make %s: %s; set TMPDIR", link, strerror(errno))
		     : run_passes(jfr, program, link);
	unlink(link);
	rmdir(folder);
	return rc;
}

/* Each chunk starts with its mark, a version and its size. jfr does not say where a file is cut. */
static int check_chunks(const struct profile_file *file)
{
	enum { SIZE_AT = 8, HEADER_BYTES = 68 };
	struct buf header = { 0 };

	for (uint64_t at = 0, size; at < file->size; at += size) {
		size = header.len = 0;
		if (file->size - at >= HEADER_BYTES &&
		    profile_file_read_at(file, at, HEADER_BYTES, &header) < 0)
			return -1;
		for (size_t i = 0; header.len && i < sizeof(size); i++)
			size = size << 8 | (unsigned char)header.at[SIZE_AT + i];
		if (size < HEADER_BYTES || size > file->size - at ||
		    !str_starts(buf_view(&header), "FLR"))
			return msg_error("%s: byte %llu: the chunk that starts here is cut short "
					 "or damaged; copy the file again, or have the JVM finish "
					 "it with jcmd PID JFR.dump",
					 file->input.name, (unsigned long long)at);
	}
	return 0;
}

/* A JDK may have only its java on PATH. */
static const char *find_jfr(void)
{
	const char *home = getenv("JAVA_HOME"), *java = program_find("java"),
		   *found = program_find("jfr");

	if (!found && home)
		found = program_find(intern_printf("%s/bin/jfr", home));
	if (!found && java && path_real(java))
		found = program_find(path_join(path_folder(path_real(java)), "jfr"));
	return found;
}

int jfr_convert(struct profile_file *file, struct out *out)
{
	struct jfr jfr = { file->input.name };
	const char *program = find_jfr();

	if (profile_file_make_seekable(file) < 0 || check_chunks(file) < 0)
		return -1;
	if (!program)
		return msg_error("%s: a Flight Recorder file is read with the JDK's jfr, which is "
				 "not on PATH; install a JDK, such as default-jdk-headless",
				 jfr.name);
	if (run_on_link(&jfr, program, file->input.fd) < 0)
		return -1;
	jfr_write(&jfr, out);
	return 0;
}

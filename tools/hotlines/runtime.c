#include "runtime.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/cost/runtimes.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"
#include "common/proc/program.h"

enum { SHEBANG_BYTES = 256 };

/* Whether it may stand before the program: env, its options, and the setting of a variable. */
static bool is_preamble(const char *word)
{
	return !*word || *word == '-' || strchr(word, '=') || text_is(word, "exec") ||
	       text_is(path_base(word), "env");
}

/* The program of a #! line or of a simple shell command, or NULL. */
static const char *program_of_line(struct str line)
{
	while (line.len) {
		const char *word = intern(str_trim(str_cut(&line, ' ')));

		if (!is_preamble(word))
			return word;
	}
	return NULL;
}

static const char *interpreter_of(const char *program)
{
	const char *path = program_find(program);
	int fd = path && path_is_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	char text[SHEBANG_BYTES];
	struct str head = { text, (size_t)MAX(read(fd, text, sizeof(text)), 0) };

	close(fd);
	return str_skip(&head, "#!") ? program_of_line(str_cut(&head, '\n')) : NULL;
}

static const struct runtime *runtime_behind(const char *program)
{
	const struct runtime *runtime = program ? runtime_of_program(program) : NULL;
	const char *interpreter = program && !runtime ? interpreter_of(program) : NULL;

	return interpreter ? runtime_of_program(interpreter) : runtime;
}

/* Of a command such as `cd old && node app.js`, that of the first part which has one. */
static const struct runtime *runtime_of_shell(const char *command)
{
	const struct runtime *runtime = NULL;

	while (!runtime && *command) {
		size_t len = strcspn(command, ";&|(\n");

		runtime = runtime_behind(program_of_line((struct str){ command, len }));
		command += len + (command[len] != '\0');
	}
	return runtime;
}

static const struct runtime *detect(struct request *request, const char *attached)
{
	uint64_t pid;

	if (attached)
		return str_to_dec(str_of(attached), &pid) ? runtime_of_process(pid) : NULL;
	if (request->compared[NEW])
		return runtime_of_shell(request->compared[NEW]);
	vec_each(word, &request->command)
		if (!is_preamble(*word))
			return runtime_behind(*word);
	return NULL;
}

/* Why the runtime's sampler cannot make this recording, or NULL. */
static const char *obstacle(const struct runtime *runtime, struct request *request, bool attaches)
{
	unsigned traits = request->traits;
	enum mode mode = traits & SAMPLES_HEAP   ? MODE_MEMORY
			 : traits & COUNTS_WAITS ? MODE_WALL
						 : MODE_CPU;

	if (!runtime->has_mode[mode])
		return intern_printf("%s has no mode for --%s", runtime->sampler,
				     mode == MODE_WALL ? "wall" : "memory");
	if (request_take(request, "critical") || request_take(request, "stalls"))
		return intern_printf(
			"%s does not tell waits from work, as --critical and --stalls need",
			runtime->sampler);
	if (attaches && runtime->no_attach)
		return intern_printf("%s; %s", runtime->no_attach, runtime->advice);
	if (runtime->needs && !program_find(runtime->needs))
		return intern_printf(
			"%s is not on PATH; for your program's own lines, install it (%s)",
			runtime->needs, runtime->install);
	return NULL;
}

void runtime_choose(struct request *request)
{
	const char *attached, *why;
	const struct runtime *runtime;

	if (request_take(request, "native") || (request->traits & (NEEDS_PERF | COUNTS_EXACTLY)))
		return;
	attached = request_take(request, "attach");
	if (!(runtime = detect(request, attached)))
		return;
	if ((why = obstacle(runtime, request, attached))) {
		msg_warn("recording %s itself, since %s", runtime->name, why);
		return;
	}
	request->runtime = runtime->name;
	if (!request->is_dry)
		msg_print("recording with %s%s; --native records %s itself", runtime->sampler,
			  request->runs ? "" : intern_printf(", into the stream %s", request->data),
			  runtime->name);
}

#include "count.h"

#include "common/base/msg.h"
#include "common/proc/program.h"

/*
 * Each process writes files of its own, which are joined. A child inherits its parent's counts, so
 * they are written out and cleared before a fork. As with perf, the last recording stays as
 * FILE.old. This is shell so that --dry-run can print it.
 */
static const char script[] =
	"data=$1; shift; parts=$(mktemp -d) || exit; "
	"trap \"rm -rf \\\"\\$parts\\\"\" EXIT; trap : INT; trap exit HUP TERM; "
	"valgrind -q --tool=callgrind --vgdb=no --dump-instr=yes --trace-children=yes "
	"--dump-before=fork --callgrind-out-file=\"$parts/%p\" -- \"$@\"; status=$?; "
	"if [ -f \"$data\" ] && [ -s \"$data\" ]; then mv -f \"$data\" \"$data.old\" || exit; fi; "
	"find \"$parts\" -type f -exec cat {} + >\"$data\" && exit $status";

void count_plan(struct stage *recorder, const char *data, const struct strings *command)
{
	const char *const words[] = { "-c", script, "hotlines", data };

	recorder->program = SHELL;
	for (size_t i = 0; i < COUNT_OF(words); i++)
		vec_add(&recorder->args, words[i]);
	vec_each(word, command)
		vec_add(&recorder->args, *word);
}

int count_check(void)
{
	if (!program_find("valgrind"))
		return msg_error(
			"--count needs valgrind on PATH; install it (apt install valgrind)");
	return 0;
}

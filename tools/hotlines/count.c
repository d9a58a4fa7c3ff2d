#include "count.h"

#include "common/base/msg.h"
#include "common/proc/program.h"
#include "common/stream/profile_file.h"

/*
 * The recorder is shell, so that --dry-run can print it. Each process writes files of its own:
 * PID.log as it starts, PID.out.N for each dump of its counts on the way, and PID.out as it ends.
 */
#define PREPARE                                                                                    \
	"data=$1; shift; parts=$(mktemp -d) || exit; "                                             \
	"trap \"rm -rf \\\"\\$parts\\\"\" EXIT; trap : INT; trap exit HUP TERM; "

/*
 * The rule of recorded_keep, for the text of --dry-run, which writes to the file by its name: only
 * a recording or an empty file is replaced. The command may make the file, so it is checked twice.
 */
#define CHECK                                                                                      \
	"replaceable() { [ ! -f \"$1\" ] || [ ! -s \"$1\" ] || "                                   \
	"case $(head -c 18 <\"$1\" | tr -d \"\\\\000\") in PERFILE2* | \"# callgrind format\") "   \
	";; *) false ;; esac; }; "                                                                 \
	"check() { replaceable \"$data\" || { echo \"hotlines: $data: exists and is not a "        \
	"recording; "                                                                              \
	"choose another name for the new one, or remove it\" >&2; exit 1; }; }; check; "

/*
 * After an exec valgrind numbers the process's dumps from 1 again, so the earlier ones are moved
 * out of the way. It takes several rounds of this loop to start again.
 */
#define KEEP_DUMPS                                                                                 \
	"(cd \"$parts\" || exit; n=0; while [ ! -e ended ] && kill -0 $$; do sleep 0.02; "         \
	"set -- *.out.*; [ -e \"$1\" ] && mkdir $((n += 1)) && mv \"$@\" $n; done) "               \
	">/dev/null 2>&1 & "

/*
 * A child inherits its parent's counts, and an exec discards them, so they are dumped and cleared
 * before either. Go's preemption by signals crashes callgrind; of two settings, Go takes the later.
 */
#define VALGRIND                                                                                   \
	"GODEBUG=asyncpreemptoff=1${GODEBUG:+,$GODEBUG} "                                          \
	"valgrind -q --tool=callgrind --vgdb=no --dump-instr=yes --trace-children=yes "            \
	"--separate-recs=2 $(printf \" --dump-before=%s\" "                                        \
	"fork _Fork vfork __vfork clone __clone execve execveat fexecve "                          \
	"syscall.rawVforkSyscall syscall.rawVforkSyscall.abi0 syscall.Exec) "                      \
	"--log-file=\"$parts/%p.log\" --callgrind-out-file=\"$parts/%p.out\" -- \"$@\"; "          \
	"status=$?; : >\"$parts/ended\"; wait; "

/* As with perf, the last recording stays as FILE.old, unless some other file has that name. */
#define KEEP_OLD                                                                                   \
	"check; if [ -f \"$data\" ] && [ -s \"$data\" ] && replaceable \"$data.old\"; then "       \
	"mv -f \"$data\" \"$data.old\" || exit; fi; "

/* A process that was killed or still runs has a log, but no last file that reaches its totals. */
#define JOIN                                                                                       \
	"(cd \"$parts\" || exit; find . -name \"*.log\" -exec cat {} + >&2; "                      \
	"whole=$(grep -rl ^totals: . | sort); [ -n \"$whole\" ] || exit 0; "                       \
	"lost=$(($(ls | grep -c \"log$\") - $(echo \"$whole\" | grep -c \"out$\"))); "             \
	"echo \"$whole\" | xargs cat || exit; "                                                    \
	"[ $lost = 0 ] || echo \"" LOST_PROCESSES_MARK "$lost\") >\"$data\" && exit $status"

static const char script[] = PREPARE CHECK KEEP_DUMPS VALGRIND KEEP_OLD JOIN;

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

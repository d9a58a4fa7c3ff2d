#include "common/proc/family.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/proc/crew.h"

enum { GRACE_MS = 2000, GIVE_UP_MS = 3000, NAP_MICROSECONDS = 2000 };
enum { STATE_FIELD = 3, PARENT_FIELD = 4, FLAGS_FIELD = 9, FLAG_EXITING = 4 };

/* The file is "PID (NAME) STATE PARENT ...", and the name may hold any character. */
struct str family_stat_field(struct str stat, size_t number)
{
	const size_t name_end = str_find_last(stat, ") ");

	if (name_end == NOT_FOUND)
		return str_of("");
	stat = str_from(stat, name_end + strlen(") "));
	for (size_t field = STATE_FIELD; field < number; field++)
		str_cut(&stat, ' ');
	return str_cut(&stat, ' ');
}

bool family_look_up(pid_t pid, struct relative *relative)
{
	char bytes[512];
	struct str text = { bytes };
	uint64_t parent, flags;
	FILE *file;

	snprintf(bytes, sizeof(bytes), "/proc/%d/stat", pid);
	if (!(file = fopen(bytes, "re")))
		return false;
	text.len = fread(bytes, 1, sizeof(bytes), file);
	fclose(file);
	str_cut(&text, '(');
	if (!str_to_dec(family_stat_field(text, PARENT_FIELD), &parent))
		return false;
	*relative = (struct relative){ pid, (pid_t)parent, *family_stat_field(text, STATE_FIELD).at,
				       str_to_dec(family_stat_field(text, FLAGS_FIELD), &flags) &&
					       (flags & FLAG_EXITING),
				       intern(str_first(text, str_find_last(text, ") "))) };
	return true;
}

static int by_parent(const void *left, const void *right)
{
	const struct relative *a = left, *b = right;

	return a->parent != b->parent ? ORDER(a->parent, b->parent) : ORDER(a->pid, b->pid);
}

static struct family all_processes(void)
{
	DIR *folder = opendir("/proc");
	struct family all = { 0 };
	struct relative relative;
	uint64_t pid;

	for (const struct dirent *entry; folder && (entry = readdir(folder));)
		if (str_to_dec(str_of(entry->d_name), &pid) &&
		    family_look_up((pid_t)pid, &relative) && relative.state != 'Z')
			vec_add(&all, relative);
	if (folder)
		closedir(folder);
	vec_sort(&all, by_parent);
	return all;
}

struct family family_below(pid_t ancestor)
{
	struct family all = all_processes(), below = { 0 };

	/* The list is no snapshot, so ids that were used again could form a circle. */
	for (size_t next = 0; next <= below.len && below.len <= all.len; next++) {
		pid_t parent = next ? below.at[next - 1].pid : ancestor;

		for (size_t i = vec_count_leading(process, &all, process->parent < parent);
		     i < all.len && all.at[i].parent == parent; i++)
			vec_add(&below, all.at[i]);
	}
	vec_release(&all);
	return below;
}

void family_signal(pid_t ancestor, int signal_number)
{
	struct family below = family_below(ancestor);

	vec_each(relative, &below)
		kill(relative->pid, signal_number);
	vec_release(&below);
}

void family_end(void)
{
	uint64_t start = clock_ms();
	pid_t ended;

	if (waitpid(-1, NULL, WNOHANG) < 0)
		return;
	family_signal(getpid(), SIGTERM);
	family_signal(getpid(), SIGCONT);
	while ((ended = waitpid(-1, NULL, WNOHANG)) >= 0 && clock_ms() - start < GIVE_UP_MS) {
		if (clock_ms() - start > GRACE_MS)
			family_signal(getpid(), SIGKILL);
		if (!ended)
			usleep(NAP_MICROSECONDS);
	}
}

int family_status(int wait_status)
{
	return WIFSIGNALED(wait_status) ? SIGNALLED + WTERMSIG(wait_status)
					: WEXITSTATUS(wait_status);
}

void family_add_heard(sigset_t *set, const int *signals, size_t count)
{
	struct sigaction action;

	for (size_t i = 0; i < count; i++)
		if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			sigaddset(set, signals[i]);
}

sigset_t family_block_signals(sigset_t *before)
{
	static const int signals[] = { SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM };
	struct sigaction on_child;
	sigset_t heard;

	sigemptyset(&heard);
	/* Only where it is needed: this also discards a SIGCHLD that is already pending. */
	if (sigaction(SIGCHLD, NULL, &on_child) == 0 && on_child.sa_handler != SIG_DFL)
		signal(SIGCHLD, SIG_DFL);
	family_add_heard(&heard, signals, COUNT_OF(signals));
	sigprocmask(SIG_BLOCK, &heard, before);
	return heard;
}

bool family_insists(uint64_t *first)
{
	*first = *first ? *first : clock_ms();
	return clock_ms() - *first > ECHO_MS;
}

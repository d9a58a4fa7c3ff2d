#include "session.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/proc/family.h"

/* For what a command has left behind to end too, as the last stage of a pipeline does. */
enum { GRACE_NS = 100000000 };

void session_catch_signals(struct session *session, const int *also, size_t count)
{
	static const int of_writes[] = { SIGPIPE, SIGXFSZ };
	sigset_t set = family_block_signals(NULL);

	family_add_heard(&set, of_writes, COUNT_OF(of_writes));
	family_add_heard(&set, also, count);
	sigprocmask(SIG_SETMASK, &set, NULL);
	session->signals = signalfd(session->signals ? session->signals : -1, &set,
				    SFD_CLOEXEC | SFD_NONBLOCK);
}

void session_wait(struct session *session, struct pollfd *fds, size_t count, uint64_t until)
{
	const struct timespec timeout = timespec_of(until - MIN(until, clock_ns()));
	struct signalfd_siginfo info[4];
	ssize_t got;

	fds[0] = (struct pollfd){ session->signals, POLLIN };
	if (ppoll(fds, count, &timeout, NULL) <= 0 || !fds[0].revents)
		return;
	got = read(session->signals, info, sizeof(info));
	for (size_t i = 0; i < (size_t)MAX(got, 0) / sizeof(*info); i++) {
		uint32_t number = info[i].ssi_signo;

		session->was_told_to_stop |=
			number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
		if (number != SIGINT && number != SIGTERM && number != SIGHUP && number != SIGQUIT)
			continue;
		if (session->command.pid)
			command_interrupt(&session->command, (int)number, info[i].ssi_code);
		else if (!session->end)
			session->end = clock_ns();
	}
}

struct follower {
	struct session *session;
	int (*follow)(struct session *session, struct moment at);
	struct numbering seen;
	int error;
};

static void follow_process(struct follower *follower, uint32_t pid, bool is_root)
{
	struct tids threads = procfs_threads(pid);
	struct relative relative;

	vec_each(tid, &threads) {
		uint32_t known = follower->seen.count;
		int error;

		if (numbering_intern(&follower->seen, *tid) < known)
			continue;
		error = follower->follow(follower->session,
					 (struct moment){ pid, *tid, follower->session->start });
		if (!error || !family_look_up((pid_t)*tid, &relative) || relative.is_exiting)
			continue;
		if (is_root || (error != EPERM && error != EACCES))
			follower->error = error;
		else if (*tid == pid)
			session_warn(
				follower->session,
				intern_printf("its descendant %s (%u) is not ours to record, and "
					      "is in no figure; attach as root",
					      relative.name, pid));
		if (follower->error)
			break;
	}
	vec_release(&threads);
}

int session_follow_all(struct session *session,
		       int (*follow)(struct session *session, struct moment at))
{
	enum { PASSES_MAX = 8 }; /* those that are born later are followed from birth */
	struct follower follower = { session, follow };
	uint32_t known = NO_INDEX;

	if (session->command.pid)
		return follow(session, (struct moment){ session->roots.at[0], session->roots.at[0],
							session->start });
	for (int pass = 0; pass < PASSES_MAX && known != follower.seen.count; pass++) {
		known = follower.seen.count;
		vec_each(root, &session->roots) {
			struct family below = family_below((pid_t)*root);

			follow_process(&follower, *root, true);
			vec_each(relative, &below)
				if (!follower.error && relative->pid != getpid())
					follow_process(&follower, (uint32_t)relative->pid, false);
			vec_release(&below);
		}
	}
	return follower.error;
}

void session_warn(struct session *session, const char *text)
{
	datafile_fact(&session->file, "warning", str_of(text));
}

static bool is_over(struct session *session, uint64_t now)
{
	if (session->file.out.error)
		return true;
	if (!session->end && (session->command.has_ended ||
			      (session->duration && now - session->start >= session->duration) ||
			      (!session->command.pid && !session->tasks.live.len)))
		session->end = now;
	return session->end &&
	       (!session->command.pid || !command_has_children() || now - session->end > GRACE_NS);
}

/* Work that goes on after the command has ended is work that a gate has not seen. */
static void note_left_behind(struct session *session)
{
	struct family left = command_has_children() ? family_below(getpid()) : (struct family){ 0 };
	const struct relative *named = left.at;
	uint64_t busy = 0;

	vec_each(relative, &left)
		if (relative->state == 'R' && !busy++)
			named = relative;
	if (left.len)
		session_warn(
			session,
			intern_printf(
				"the command left %s%s running in the background, whose later "
				"work is in no figure; record that with --attach, or keep it in "
				"the foreground",
				named->name,
				left.len > 1 ? intern_printf(" and %zu more", left.len - 1) : ""));
	datafile_count(&session->file, "lost_processes", busy);
}

/* Time that is in the kernel's total and in no thread's account could be any thread's. */
static struct moment owner_of_rest(const struct session *session, struct moment first)
{
	return session->tasks.tids.count == 1
		       ? first
		       : (struct moment){ UINT32_MAX, UINT32_MAX, first.time };
}

static void write_usage(struct session *session, struct moment at)
{
	const struct spent usage = command_spent();
	uint64_t elapsed = session->end - session->start;

	account_balance(&session->account, owner_of_rest(session, at), usage.user + usage.system);
	datafile_fact(
		&session->file, "usage",
		str_of(intern_printf("%u %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64,
				     at.pid, elapsed, MIN(session->account.delay, elapsed),
				     usage.user, usage.system, usage.peak)));
}

static void conclude(struct session *session, uint64_t time)
{
	const struct moment last = { session->roots.at[0], session->roots.at[0], time };

	tasks_finish(&session->tasks, last.time);
	account_pass(&session->account, last.time, true);
	if (session->command.pid) {
		note_left_behind(session);
		write_usage(session, last);
	} else {
		account_balance(&session->account, owner_of_rest(session, last), 0);
		datafile_fact(&session->file, "attached", str_of("yes"));
	}
	datafile_end(&session->file, last);
	datafile_count(&session->file, "lost_time", session->account.lost_time);
	stacks_finish(&session->stacks);
}

/* What a source that could not start has begun is dropped. */
static void reset(struct session *session)
{
	tasks_release(&session->tasks);
	session->file.out.buf.len = session->file.facts.len = 0;
	session->account = (struct account){ &session->file };
	session->tasks = (struct tasks){ &session->file, &session->account };
	session->stacks.tasks = &session->tasks;
	session->account.window.start = session->start = clock_ns();
}

static const struct source *start_any(struct session *session, const struct source *const *sources,
				      size_t count)
{
	const char *refusals = NULL;

	for (size_t i = 0; i < count; i++) {
		const char *refusal;

		reset(session);
		refusal = sources[i]->start(session);
		if (!refusal && refusals && session->account.misses_kernel)
			session_warn(session,
				     intern_printf("%s, so system calls and waits are on no "
						   "line; to place them, record as root",
						   refusals));
		if (!refusal)
			return sources[i];
		refusals = refusals ? intern_printf("%s, and %s", refusals, refusal) : refusal;
	}
	msg_print("cannot record: %s; %s", refusals,
		  count == 1 ? "leave out --sampler events, so that ptrace is tried"
		  : session->command.pid
			  ? "allow that, or count instructions with hotlines --count"
			  : "attach as root or as its owner, or start it under hotlines");
	return NULL;
}

int session_record(struct session *session, const struct source *const *sources, size_t count)
{
	const struct source *source = start_any(session, sources, count);
	uint64_t over, stopped;

	if (!source)
		return -1;
	datafile_fact(&session->file, "sampler", str_of(source->name));
	if (session->command.pid) {
		session->start = clock_ns();
		command_let_go(&session->command);
	}
	while (!is_over(session, over = clock_ns()))
		source->step(session);
	stopped = source->stop(session);
	/* Once all threads have ended, time that is left over belongs to that moment. */
	conclude(session, session->tasks.live.len ? stopped : over);
	return 0;
}

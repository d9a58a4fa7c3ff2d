#include "records.h"

#include <linux/perf_event.h>
#include <sys/sysmacros.h>

#include "common/base/cursor.h"
#include "common/proc/family.h"
#include "wakeups.h"

static struct switched *switched_of(struct task *task)
{
	return (struct switched *)task->source;
}

static void change_state(struct task *task, uint64_t time, unsigned state)
{
	struct switched *switched = switched_of(task);
	uint64_t length = time - MIN(time, switched->since);

	switched->unread.cpu += switched->state == IS_RUNNING ? length : 0;
	switched->unread.queued += switched->state == IS_QUEUED ? length : 0;
	switched->since = time;
	switched->state = state;
	switched->has_moved = true;
}

/* The scheduler's figures are best, since they leave out what a virtual machine's host takes. */
static bool update_account(struct session *session, struct task *task, uint64_t time, bool ask)
{
	struct switched *switched = switched_of(task);
	struct times times = task->account.known;
	bool has_answer = ask && procfs_times(&task->files, &times);

	change_state(task, time, switched->state);
	if (!has_answer) {
		times.cpu += switched->unread.cpu;
		times.queued += switched->unread.queued;
	}
	account_see(&session->account, &task->account, times);
	switched->unread = (struct times){ 0 };
	switched->has_moved = false;
	return has_answer;
}

void records_settle(struct session *session, uint64_t time)
{
	for (size_t i = session->tasks.live.len; i--;) {
		struct task *task = session->tasks.live.at[i];
		const struct switched *switched = switched_of(task);

		if (!switched->has_moved && switched->state != IS_RUNNING &&
		    !task->account.is_hidden)
			continue;
		if (update_account(session, task, time, true) || !task->account.is_hidden)
			account_settle(&session->account, &task->account, moment_of(task, time));
		else
			tasks_end(&session->tasks, task, time);
	}
}

/* The record of its birth may have been lost. */
static struct task *task_at(struct session *session, struct moment at)
{
	struct task *task = tasks_find(&session->tasks, at.tid);

	return task ? task : tasks_adopt(&session->tasks, at);
}

static void add_words(struct chain *chain, struct str words)
{
	for (size_t i = 0; i < words.len / sizeof(uint64_t); i++)
		vec_add(chain, word_at(words, i));
}

/* Leaves the kernel's part in `chain`, and returns the user's, with its marker. */
static struct str cut_user_part(struct str *chain)
{
	size_t start = 0;
	struct str user;

	while (start < chain->len && number_at(*chain, start, 8) != (uint64_t)PERF_CONTEXT_USER)
		start += sizeof(uint64_t);
	user = str_from(*chain, start);
	chain->len = start;
	return user;
}

static void add_user_frames(struct session *session, const struct task *task, struct cursor *cursor,
			    struct str by_frame_pointer)
{
	struct thread_capture capture = { OWN_MACHINE, ALL_REGISTERS };
	uint64_t size;

	if (!ALL_REGISTERS || cursor_u64(cursor) != PERF_SAMPLE_REGS_ABI_64) {
		add_words(&session->stacks.chain, by_frame_pointer);
		return;
	}
	capture.regs = cursor_take_array(cursor, (uint64_t)__builtin_popcountll(ALL_REGISTERS), 8);
	capture.stack = cursor_take(cursor, size = cursor_u64(cursor));
	capture.stack = str_first(capture.stack, size ? cursor_u64(cursor) : 0);
	capture.is_full = capture.stack.len == size;
	/* It starts with the marker and the IP. */
	capture.chain = str_from(by_frame_pointer, 2 * sizeof(uint64_t));
	/* During an exec the registers are still those of the program that has gone. */
	if (task->process->space.root)
		session->stacks.ends[stacks_add_copied(&session->stacks, task, &capture)]++;
}

static void take_sample(struct session *session, struct cursor *cursor)
{
	uint64_t ip = cursor_u64(cursor);
	const struct moment at = { cursor_u32(cursor), cursor_u32(cursor), cursor_u64(cursor) };
	uint64_t period = cursor_u64(cursor);
	struct str kernel = cursor_take_array(cursor, cursor_u64(cursor), 8),
		   user = cut_user_part(&kernel);
	struct chain *chain = &session->stacks.chain;
	struct task *task = task_at(session, at);

	stacks_begin(&session->stacks, MARK_COUNT);
	add_words(chain, kernel);
	add_user_frames(session, task, cursor, user);
	if (chain->len < 2) {
		chain->len = 0;
		vec_add(chain, (uint64_t)PERF_CONTEXT_USER);
		vec_add(chain, ip);
	}
	/* It may have been running since before we attached. */
	change_state(task, at.time, IS_RUNNING);
	if (period == 1)
		datafile_sample(&session->file, WAIT_EVENT, at, period, chain);
	else
		account_sample(&session->account, &task->account, at,
			       account_trim(&session->account, period), chain);
}

static void take_map(struct session *session, struct cursor *cursor, struct moment at)
{
	struct mapped mapped = { at.pid };
	uint32_t major;

	cursor_u64(cursor); /* the ids again */
	mapped.start = cursor_u64(cursor);
	mapped.end = mapped.start + cursor_u64(cursor);
	mapped.offset = cursor_u64(cursor);
	major = cursor_u32(cursor);
	mapped.device = makedev(major, cursor_u32(cursor));
	mapped.inode = cursor_u64(cursor);
	mapped.generation = cursor_u64(cursor);
	cursor_u64(cursor); /* protection and flags */
	mapped.path = intern_to_nul(cursor->left);
	mapped_mark_if_changed(&mapped, at.time);
	tasks_map(&session->tasks, task_at(session, at)->process, at.time, &mapped);
}

static void take_name(struct session *session, struct cursor *cursor, uint64_t time, bool is_exec)
{
	const struct moment named = { cursor_u32(cursor), cursor_u32(cursor), time };
	struct task *task = task_at(session, named);

	tasks_rename(&session->tasks, task, time, intern_to_nul(cursor->left), is_exec);
	if (!is_exec)
		return;
	change_state(task, time, IS_RUNNING);
	task->account.is_hidden = false;
}

static void take_fork(struct session *session, struct cursor *cursor, struct moment parent)
{
	uint32_t pid = cursor_u32(cursor), tid = (cursor_u32(cursor), cursor_u32(cursor));
	struct task *namesake = tasks_find(&session->tasks, tid);

	if (namesake)
		tasks_end(&session->tasks, namesake, parent.time);
	change_state(tasks_fork(&session->tasks, (struct moment){ pid, tid, parent.time },
				task_at(session, parent)),
		     parent.time, IS_QUEUED);
}

/* The kernel takes its events from a process that gains privileges, as if it had ended. */
static void take_exit(struct session *session, struct moment at)
{
	struct task *task = tasks_find(&session->tasks, at.tid);
	struct relative relative;

	if (!task)
		return;
	wakeups_note_exit(at);
	update_account(session, task, at.time, false);
	if (at.pid != at.tid || task->process->threads > 1 ||
	    !family_look_up((pid_t)at.pid, &relative) || relative.is_exiting) {
		tasks_end(&session->tasks, task, at.time);
		return;
	}
	change_state(task, at.time, IS_BLOCKED);
	tasks_rename(&session->tasks, task, at.time, relative.name, false);
	session->account.has_hidden = task->account.is_hidden = true;
}

static void take_switch(struct session *session, uint16_t misc, struct moment at)
{
	struct task *task = tasks_find(&session->tasks, at.tid);

	if (task)
		change_state(task, at.time,
			     !(misc & PERF_RECORD_MISC_SWITCH_OUT)        ? IS_RUNNING
			     : misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? IS_QUEUED
									  : IS_BLOCKED);
	if (session->wall)
		datafile_switch(&session->file, at, misc);
}

/* The CPU time of lost samples becomes a gap. Maps and switches may have been lost with them. */
static void take_loss(struct session *session, uint64_t count, struct moment at)
{
	session->account.losses++;
	vec_each_ptr(task, &session->tasks.live) {
		*switched_of(task) = (struct switched){ .since = at.time, .has_moved = true };
		if (task->files.tid == task->process->pid)
			tasks_read_maps(&session->tasks, task, at.time);
	}
	if (session->wall)
		datafile_lost(&session->file, at, count);
}

void records_take(struct session *session, struct str record)
{
	struct cursor cursor = cursor_over(str_from(record, sizeof(struct perf_event_header)));
	struct perf_event_header header;
	struct moment at;

	memcpy(&header, record.at, sizeof(header));
	memcpy(&at, record.at + record.len - sizeof(at), sizeof(at));
	switch (header.type) {
	case PERF_RECORD_SAMPLE:
		take_sample(session, &cursor);
		break;
	case PERF_RECORD_MMAP2:
		take_map(session, &cursor, at);
		break;
	case PERF_RECORD_COMM:
		take_name(session, &cursor, at.time, header.misc & PERF_RECORD_MISC_COMM_EXEC);
		break;
	case PERF_RECORD_FORK:
		take_fork(session, &cursor, at);
		break;
	case PERF_RECORD_EXIT:
		take_exit(session, at);
		break;
	case PERF_RECORD_SWITCH:
		take_switch(session, header.misc, at);
		break;
	case PERF_RECORD_LOST:
		take_loss(session, word_at(cursor.left, 1), at);
		break;
	case PERF_RECORD_THROTTLE:
		session->account.losses++;
		break;
	default:
		break;
	}
}

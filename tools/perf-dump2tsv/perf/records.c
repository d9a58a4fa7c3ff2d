/* What each of the kernel's records does to the machine. Declared in perf.h. */
#include <sys/sysmacros.h>

#include "perf.h"

enum { MISC_DATA_MAP = 1 << 13, MISC_MADE_UP_FORK = 1 << 13, MISC_MAP_BUILD_ID = 1 << 14 };
enum { PROT_EXECUTE = 4, PROT_SIMPLEPERF_JIT = 0x4000 };

static struct file_id file_id_of(struct str identity)
{
	uint64_t generation = word_at(identity, 2);

	/* perf inject --jit makes up a generation of 1. */
	return (struct file_id){ makedev(number_at(identity, 0, 4), number_at(identity, 4, 4)),
				 word_at(identity, 1), generation == 1 ? 0 : generation };
}

static void read_mmap2_details(const struct record *record, struct cursor *cursor,
			       struct mmap_event *event)
{
	struct str identity = cursor_take(cursor, 24);
	uint32_t protection = cursor_u32(cursor);

	cursor_u32(cursor); /* flags */
	if ((record->misc & MISC_MAP_BUILD_ID) && identity.len)
		event->build_id = build_id_hex(identity.at + 4, MIN(number_at(identity, 0, 1), 20));
	else if (identity.len)
		event->file = file_id_of(identity);
	event->executable = protection & PROT_EXECUTE;
	event->absolute = protection & PROT_SIMPLEPERF_JIT;
}

static void read_mmap(struct perf *perf, const struct record *record, struct cursor *cursor)
{
	struct mmap_event event = { .pid = cursor_task_id(cursor),
				    .mode = mode_of_misc(record->misc),
				    .executable = !(record->misc & MISC_DATA_MAP) };

	cursor_u32(cursor); /* tid */
	event.start = cursor_u64(cursor);
	event.len = cursor_u64(cursor);
	event.pgoff = cursor_u64(cursor);
	if (record->type == RECORD_MMAP2)
		read_mmap2_details(record, cursor, &event);
	event.path = intern_to_nul(cursor->left);
	/* Modes above 2 are a hypervisor's or a guest's, whose addresses are not this machine's. */
	if (!cursor->overrun && (record->misc & 7) <= 2)
		machine_mmap(&perf->machine, &event);
}

static void read_comm(struct perf *perf, const struct record *record, struct cursor *cursor)
{
	uint64_t pid = cursor_task_id(cursor), tid = cursor_task_id(cursor);
	const char *name = intern_to_nul(cursor->left);

	if (record->misc & MISC_EXEC) {
		machine_exec(&perf->machine, pid);
		perf->recording->first_exec = text_or(perf->recording->first_exec, name);
	}
	machine_rename(&perf->machine, pid, tid, name);
}

static void read_fork(struct perf *perf, const struct record *record, struct cursor *cursor)
{
	uint64_t pid = cursor_task_id(cursor), parent_pid = cursor_task_id(cursor);
	uint64_t tid = cursor_task_id(cursor), parent_tid = cursor_task_id(cursor);

	machine_fork(&perf->machine, pid, parent_pid, tid, parent_tid,
		     !(record->misc & MISC_MADE_UP_FORK));
}

/* No figure depends on an exit, so one that is cut short is only passed over. */
static void read_exit(struct perf *perf, struct cursor cursor)
{
	uint64_t tid;

	cursor_take(&cursor, 8); /* pid, parent's pid */
	tid = cursor_task_id(&cursor);
	if (!cursor.overrun)
		machine_exit(&perf->machine, tid);
}

/* Code that the kernel makes at run time, such as a BPF program, is a DSO of one function. */
static void read_kernel_symbol(struct perf *perf, struct cursor *cursor)
{
	uint64_t start = cursor_u64(cursor), len = cursor_u32(cursor);
	bool removed = cursor_u32(cursor) >> 16 & 1;
	struct dso dso = { .path = intern_to_nul(cursor->left), .addresses = ADDRESS_JIT };

	if (removed || !len || start + len < start || cursor->overrun)
		return;
	symtab_add(&recording_file(perf->recording, dso.path)->symbols, start, len, dso.path, 0);
	machine_map(&perf->machine, NONE, MODE_KERNEL,
		    (struct map){ start, start + len - 1, 0,
				  recording_module(perf->recording, dso, NONE) });
}

int perf_deliver(void *context, struct str bytes, uint64_t offset)
{
	struct record record = record_of(bytes, offset);
	struct cursor cursor = cursor_over(record.body);
	struct perf *perf = context;

	if (perf->recording->options->wall && wall_read_record(perf, &record) < 0)
		return -1;
	switch (record.type) {
	case RECORD_SAMPLE:
		return perf_sample(perf, &record);
	case RECORD_MMAP:
	case RECORD_MMAP2:
		read_mmap(perf, &record, &cursor);
		break;
	case RECORD_COMM:
		read_comm(perf, &record, &cursor);
		break;
	case RECORD_FORK:
		read_fork(perf, &record, &cursor);
		break;
	case RECORD_EXIT:
		read_exit(perf, cursor);
		break;
	case RECORD_KSYMBOL:
		read_kernel_symbol(perf, &cursor);
		break;
	case RECORD_DEFERRED_CHAIN:
		deferred_read_chain(perf, &record, &cursor);
		break;
	case RECORD_LOST:
		cursor_u64(&cursor); /* id */
		recording_count(perf->recording, "lost_records", cursor_u64(&cursor));
		break;
	case RECORD_LOST_SAMPLES:
		recording_count(perf->recording, "lost_samples", cursor_u64(&cursor));
		break;
	case RECORD_THROTTLE:
		recording_count(perf->recording, "throttled", 1);
		break;
	default:
		break;
	}
	return cursor.overrun ? perf_error(perf, offset, "a record is too short for its fields")
			      : 0;
}

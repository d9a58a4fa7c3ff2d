#include "datafile.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <sys/sysmacros.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/stream/eventname.h"

enum { RECORD_FINISHED_ROUND = 68, RECORD_THREAD_MAP = 73, MISC_BUILD_ID = 1 << 14 };
enum { FEATURE_HOST = 3, FEATURE_RELEASE, FEATURE_ARCH = 6, FEATURE_COMMAND = 11, FEATURE_EVENTS };
enum { BUILD_ID_BYTES = 20, THREAD_NAME_BYTES = 16, PROTECTION_CODE = 5, MAP_IS_PRIVATE = 2 };
/* The size that every perf since 2015 reads. */
enum { ATTR_BYTES = PERF_ATTR_SIZE_VER5 };
/* A record may be written this long after its time. */
enum { ROUND_NS = 200000000 };

struct section {
	uint64_t offset, size;
};

struct header {
	char magic[8];
	uint64_t size, attr_size;
	struct section attrs, data, unused;
	uint64_t features[4];
};

static void put_u32(struct buf *to, uint32_t value)
{
	buf_add(to, &value, sizeof(value));
}

static void put_u64(struct buf *to, uint64_t value)
{
	buf_add(to, &value, sizeof(value));
}

static size_t padded_size(const char *text)
{
	return (strlen(text) + sizeof(uint64_t)) & ~(sizeof(uint64_t) - 1);
}

static void put_padded(struct buf *to, const char *text)
{
	buf_text(to, text);
	buf_repeat(to, '\0', padded_size(text) - strlen(text));
}

static void put_counted(struct buf *to, const char *text)
{
	put_u32(to, (uint32_t)padded_size(text));
	put_padded(to, text);
}

/* Returns where the record starts, for end_record. */
static size_t begin_record(struct datafile *file, uint32_t type, uint16_t misc)
{
	buf_add(&file->out.buf, &(struct perf_event_header){ type, misc },
		sizeof(struct perf_event_header));
	return file->out.buf.len - sizeof(struct perf_event_header);
}

static void end_record(struct datafile *file, size_t start)
{
	uint16_t size = (uint16_t)(file->out.buf.len - start);

	memcpy(file->out.buf.at + start + offsetof(struct perf_event_header, size), &size,
	       sizeof(size));
	out_step(&file->out);
}

/* Each of the kernel's records but a sample ends so. */
static void end_record_at(struct datafile *file, size_t start, struct moment at)
{
	buf_add(&file->out.buf, &at, sizeof(at));
	put_u64(&file->out.buf, CLOCK_EVENT);
	end_record(file, start);
}

static size_t event_count(const struct datafile *file)
{
	return file->waits ? 2 : 1;
}

static const char *event_name(const struct datafile *file, enum sampled_event event)
{
	return event == CLOCK_EVENT               ? "cpu-clock"
	       : file->waits == WAITS_AS_SWITCHES ? "context-switches"
						  : OFF_CPU_EVENT;
}

static void put_attr(struct buf *to, const struct datafile *file, enum sampled_event event)
{
	const struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = ATTR_BYTES,
		.config = event == CLOCK_EVENT               ? PERF_COUNT_SW_CPU_CLOCK
			  : file->waits == WAITS_AS_SWITCHES ? PERF_COUNT_SW_CONTEXT_SWITCHES
							     : PERF_COUNT_SW_BPF_OUTPUT,
		.sample_period = event == CLOCK_EVENT ? file->period : 1,
		.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
			       PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN,
		.sample_id_all = 1,
		.context_switch = event == CLOCK_EVENT && file->waits == WAITS_AS_SWITCHES,
	};

	buf_add(to, &attr, ATTR_BYTES);
}

static struct header header_of(const struct datafile *file)
{
	uint64_t attr_size = ATTR_BYTES + sizeof(struct section);

	return (struct header){ "PERFILE2",
				sizeof(struct header),
				attr_size,
				{ sizeof(struct header) + event_count(file) * sizeof(uint64_t),
				  event_count(file) * attr_size },
				{ file->data_start } };
}

/* So that perf report has the marks' names too. */
static void write_marks(struct datafile *file)
{
	for (enum mark mark = 0; mark < MARK_COUNT; mark++) {
		size_t start = begin_record(file, PERF_RECORD_KSYMBOL, 0);

		put_u64(&file->out.buf, mark_address(mark) - MARK_BYTES / 2);
		put_u32(&file->out.buf, MARK_BYTES);
		put_u32(&file->out.buf, 0);
		put_padded(&file->out.buf, mark_names[mark][1]);
		end_record_at(file, start, (struct moment){ 0 });
	}
}

void datafile_begin(struct datafile *file)
{
	struct header header = header_of(file);
	struct buf *to = &file->out.buf;

	header.data.offset = file->data_start = header.attrs.offset + header.attrs.size;
	buf_add(to, &header, sizeof(header));
	for (size_t i = 0; i < event_count(file); i++)
		put_u64(to, CLOCK_EVENT + i);
	for (size_t i = 0; i < event_count(file); i++) {
		put_attr(to, file, (enum sampled_event)(CLOCK_EVENT + i));
		put_u64(to, sizeof(header) + i * sizeof(uint64_t));
		put_u64(to, sizeof(uint64_t));
	}
	write_marks(file);
}

void datafile_name(struct datafile *file, struct moment at, const char *name, bool is_exec)
{
	size_t start =
		begin_record(file, PERF_RECORD_COMM, is_exec ? PERF_RECORD_MISC_COMM_EXEC : 0);

	put_u32(&file->out.buf, at.pid);
	put_u32(&file->out.buf, at.tid);
	put_padded(&file->out.buf, name);
	end_record_at(file, start, at);
}

static void write_task(struct datafile *file, uint32_t type, struct moment at, uint32_t parent_pid,
		       uint32_t parent_tid)
{
	const uint32_t ids[] = { at.pid, parent_pid, at.tid, parent_tid };
	size_t start = begin_record(file, type, 0);

	buf_add(&file->out.buf, ids, sizeof(ids));
	put_u64(&file->out.buf, at.time);
	end_record_at(file, start, at);
}

void datafile_fork(struct datafile *file, struct moment at, uint32_t parent_pid,
		   uint32_t parent_tid)
{
	write_task(file, PERF_RECORD_FORK, at, parent_pid, parent_tid);
}

void datafile_exit(struct datafile *file, struct moment at)
{
	write_task(file, PERF_RECORD_EXIT, at, at.pid, at.tid);
}

static void put_build_id(struct buf *to, const char *hex)
{
	size_t len = MIN(strlen(hex) / 2, BUILD_ID_BYTES);

	buf_char(to, (char)len);
	buf_repeat(to, '\0', 3);
	for (size_t i = 0; i < len; i++)
		buf_char(to, (char)(hex_digit(hex[2 * i]) * 16 + hex_digit(hex[2 * i + 1])));
	buf_repeat(to, '\0', BUILD_ID_BYTES - len);
}

void datafile_map(struct datafile *file, uint64_t time, const struct mapped *mapped,
		  const char *build_id)
{
	const struct moment at = { (uint32_t)mapped->pid, (uint32_t)mapped->pid, time };
	uint16_t mode = at.pid == UINT32_MAX ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
	size_t start = begin_record(file, PERF_RECORD_MMAP2, mode | (build_id ? MISC_BUILD_ID : 0));
	struct buf *to = &file->out.buf;

	put_u32(to, at.pid);
	put_u32(to, at.tid);
	put_u64(to, mapped->start);
	put_u64(to, mapped->end - mapped->start);
	put_u64(to, mapped->offset);
	if (build_id) {
		put_build_id(to, build_id);
	} else {
		put_u32(to, major(mapped->device));
		put_u32(to, minor(mapped->device));
		put_u64(to, mapped->inode);
		put_u64(to, mapped->generation);
	}
	put_u32(to, PROTECTION_CODE);
	put_u32(to, MAP_IS_PRIVATE);
	put_padded(to, mapped->path);
	end_record_at(file, start, at);
}

void datafile_sample(struct datafile *file, enum sampled_event event, struct moment at,
		     uint64_t period, const struct chain *chain)
{
	size_t start =
		begin_record(file, PERF_RECORD_SAMPLE,
			     chain->at[0] == (uint64_t)PERF_CONTEXT_KERNEL ? PERF_RECORD_MISC_KERNEL
									   : PERF_RECORD_MISC_USER);
	struct buf *to = &file->out.buf;

	put_u64(to, event);
	put_u64(to, chain->at[1]);
	buf_add(to, &at, sizeof(at));
	put_u64(to, period);
	put_u64(to, chain->len);
	buf_add(to, chain->at, chain->len * sizeof(*chain->at));
	end_record(file, start);
}

void datafile_switch(struct datafile *file, struct moment at, uint16_t misc)
{
	end_record_at(file, begin_record(file, PERF_RECORD_SWITCH, misc), at);
}

void datafile_wake(struct datafile *file, struct moment at, enum waker by, struct moment waker)
{
	const struct recorded_wake wake = { 0, WAKE_TAG, by, waker.pid, waker.tid };
	size_t start = begin_record(file, PERF_RECORD_LOST_SAMPLES, 0);

	buf_add(&file->out.buf, &wake, sizeof(wake));
	end_record_at(file, start, at);
}

void datafile_lost(struct datafile *file, struct moment at, uint64_t count)
{
	size_t start = begin_record(file, PERF_RECORD_LOST, 0);

	put_u64(&file->out.buf, CLOCK_EVENT);
	put_u64(&file->out.buf, count);
	end_record_at(file, start, at);
}

/* A count of no lost samples is the one record with a time that changes nothing. */
void datafile_end(struct datafile *file, struct moment at)
{
	size_t start = begin_record(file, PERF_RECORD_LOST_SAMPLES, 0);

	put_u64(&file->out.buf, 0);
	end_record_at(file, start, at);
}

void datafile_watch(struct datafile *file, uint32_t tid)
{
	size_t start = begin_record(file, RECORD_THREAD_MAP, 0);

	put_u64(&file->out.buf, 1);
	put_u64(&file->out.buf, tid);
	buf_repeat(&file->out.buf, '\0', THREAD_NAME_BYTES);
	end_record(file, start);
}

void datafile_pass(struct datafile *file, uint64_t time)
{
	if (time - file->last_round < ROUND_NS)
		return;
	file->last_round = time;
	end_record(file, begin_record(file, RECORD_FINISHED_ROUND, 0));
}

void datafile_fact(struct datafile *file, const char *key, struct str value)
{
	buf_add(&file->facts, key, strlen(key) + 1);
	buf_str(&file->facts, str_cut(&value, '\0'));
	buf_char(&file->facts, '\0');
}

void datafile_count(struct datafile *file, const char *key, uint64_t count)
{
	if (count)
		datafile_fact(file, key, str_of(intern_printf("%" PRIu64, count)));
}

static void put_event_names(struct buf *to, const struct datafile *file)
{
	put_u32(to, (uint32_t)event_count(file));
	put_u32(to, ATTR_BYTES);
	for (enum sampled_event event = CLOCK_EVENT; event <= event_count(file); event++) {
		put_attr(to, file, event);
		put_u32(to, 1);
		put_counted(to, event_name(file, event));
		put_u64(to, event);
	}
}

static void put_feature(struct buf *to, const struct datafile *file, unsigned feature)
{
	struct utsname machine = { 0 };

	uname(&machine);
	if (feature == FEATURE_COMMAND)
		put_u32(to, 1);
	if (feature == FEATURE_EVENTS)
		put_event_names(to, file);
	else if (feature == FEATURE_FACTS)
		buf_str(to, buf_view(&file->facts));
	else
		put_counted(to, feature == FEATURE_HOST      ? machine.nodename
				: feature == FEATURE_RELEASE ? machine.release
				: feature == FEATURE_ARCH    ? machine.machine
							     : file->program);
}

int datafile_finish(struct datafile *file)
{
	static const unsigned features[] = { FEATURE_HOST,    FEATURE_RELEASE, FEATURE_ARCH,
					     FEATURE_COMMAND, FEATURE_EVENTS,  FEATURE_FACTS };
	uint64_t end = file->out.written + file->out.buf.len;
	struct header header = header_of(file);
	struct buf bodies = { 0 };

	header.data.size = end - file->data_start;
	for (size_t i = 0; i < COUNT_OF(features); i++) {
		size_t start = bodies.len;

		put_feature(&bodies, file, features[i]);
		put_u64(&file->out.buf, end + COUNT_OF(features) * sizeof(struct section) + start);
		put_u64(&file->out.buf, bodies.len - start);
		header.features[features[i] / 64] |= UINT64_C(1) << features[i] % 64;
	}
	buf_str(&file->out.buf, buf_view(&bodies));
	out_flush(&file->out);
	if (!file->out.error && pwrite(file->out.fd, &header, sizeof(header), 0) < 0)
		file->out.error = errno;
	return out_check(&file->out);
}

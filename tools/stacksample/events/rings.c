#include "rings.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* The kernel gives each user this much for each CPU, before it counts against their limit. */
enum { FREE_BYTES = 512 << 10 };
enum { RING_BYTES_MIN = 128 << 10, RING_BYTES_MAX = 8 << 20, ALL_BYTES_MAX = 64 << 20 };
enum { TIME_IN_SAMPLE = 24 };

size_t rings_affordable(size_t cpus)
{
	struct rlimit lockable = { RLIM_INFINITY };
	size_t size = RING_BYTES_MAX;

	if (geteuid() != 0)
		getrlimit(RLIMIT_MEMLOCK, &lockable);
	while (size > FREE_BYTES && size * cpus > MIN(lockable.rlim_cur, ALL_BYTES_MAX))
		size /= 2;
	return size;
}

size_t rings_bytes(const struct rings *rings, enum lane lane)
{
	return lane == LANE_SAMPLES ? rings->wanted_bytes
				    : MAX(rings->wanted_bytes / 4, RING_BYTES_MIN);
}

/* Other recordings of this user's may hold some of the memory that can be locked. */
static int map_ring(struct rings *rings, struct ring *ring, size_t wanted, int fd)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);

	for (size_t size = wanted; size >= RING_BYTES_MIN; size /= 2) {
		char *memory = mmap(NULL, page + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

		if (memory != MAP_FAILED) {
			*ring = (struct ring){ (void *)memory, memory + page, size, fd };
			vec_add(&rings->polled, (struct pollfd){ fd, POLLIN });
			return 0;
		}
	}
	return ENOMEM;
}

int rings_add(struct rings *rings, enum lane lane, struct perf_event_attr attr, uint32_t tid)
{
	if (!rings->of_cpu) {
		rings->of_cpu = allocate(LANES * rings->cpus, sizeof(*rings->of_cpu));
		vec_extend(&rings->polled, 1);
	}
	for (size_t cpu = 0; cpu < rings->cpus; cpu++) {
		struct ring *ring = &rings->of_cpu[lane * rings->cpus + cpu];
		int fd = perf_events_open(&attr, (pid_t)tid, (int)cpu), error;

		if (fd < 0 && errno == ENODEV)
			continue; /* the CPU is offline */
		if (fd < 0)
			return errno;
		vec_add(&rings->events, fd);
		if (ring->control)
			error = ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) < 0 ? errno : 0;
		else
			error = map_ring(rings, ring, rings_bytes(rings, lane), fd);
		if (error)
			return error;
	}
	return 0;
}

/* Records are whole words, so a word never wraps around. */
static const void *word_in(const struct ring *ring, uint64_t offset)
{
	return ring->data + (ring->tail + offset) % ring->size;
}

/* Sets the time of the ring's next record; NONE if it has none. */
static void look_ahead(struct ring *ring)
{
	const struct perf_event_header *header = word_in(ring, 0);

	ring->next_time = NONE;
	if (ring->tail < ring->head)
		ring->next_time = *(const uint64_t *)word_in(
			ring, header->type == PERF_RECORD_SAMPLE ? TIME_IN_SAMPLE
								 : header->size - sizeof(uint64_t));
}

static struct str next_record(struct rings *rings, const struct ring *ring)
{
	const struct perf_event_header *header = word_in(ring, 0);
	size_t before_end = ring->size - ring->tail % ring->size;

	if (header->size <= before_end)
		return (struct str){ (const char *)header, header->size };
	rings->joined.len = 0;
	buf_add(&rings->joined, header, before_end);
	buf_add(&rings->joined, ring->data, header->size - before_end);
	return buf_view(&rings->joined);
}

/* What is later than `until` may depend on records that a ring got after we looked at it. */
void rings_drain(struct rings *rings, uint64_t until,
		 void (*take)(void *context, enum lane lane, struct str record), void *context)
{
	VEC(struct ring *) busy = { 0 };

	for (struct ring *ring = rings->of_cpu; ring && ring < rings->of_cpu + LANES * rings->cpus;
	     ring++) {
		if (!ring->control)
			continue;
		ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
		look_ahead(ring);
		if (ring->next_time <= until)
			vec_add(&busy, ring);
	}
	while (busy.len) {
		struct ring **first = busy.at;
		struct str record;

		vec_each(ring, &busy)
			first = (*ring)->next_time < (*first)->next_time ? ring : first;
		record = next_record(rings, *first);
		take(context, (enum lane)((size_t)(*first - rings->of_cpu) / rings->cpus), record);
		(*first)->tail += record.len;
		__atomic_store_n(&(*first)->control->data_tail, (*first)->tail, __ATOMIC_RELEASE);
		look_ahead(*first);
		if ((*first)->next_time > until)
			*first = busy.at[--busy.len];
	}
	vec_release(&busy);
	/* Once its thread has ended, a descriptor would always be ready. */
	vec_each(polled, &rings->polled)
		if (polled->revents & POLLHUP)
			polled->fd = -1;
}

void rings_release(struct rings *rings)
{
	for (struct ring *ring = rings->of_cpu; ring && ring < rings->of_cpu + LANES * rings->cpus;
	     ring++)
		if (ring->control)
			munmap(ring->control,
			       (size_t)(ring->data - (char *)ring->control) + ring->size);
	vec_each(fd, &rings->events)
		close(*fd);
	dispose(rings->of_cpu);
	vec_release(&rings->events);
	vec_release(&rings->polled);
	buf_release(&rings->joined);
	*rings = (struct rings){ 0 };
}

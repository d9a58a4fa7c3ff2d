/* System calls are made directly: in libc's wrappers, a thread could be cancelled with our lock. */
#include "book.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { ROOM_STEP = 64 << 10, FIRST_STEP_NS = 1000000 };

static int open_file(const char *path, int flags)
{
	return (int)syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0600);
}

/* A write to a mapped hole on a full disk would kill the program, and so would passing its limit.
 */
static bool make_room(struct book *book, uint64_t bytes)
{
	static const char zeros[ROOM_STEP];
	struct rlimit limit;
	int fd;

	if (bytes <= book->room)
		return true;
	if (book->room == LEDGER_MAX_BYTES || getrlimit(RLIMIT_FSIZE, &limit) < 0 ||
	    limit.rlim_cur < book->room + ROOM_STEP || (fd = open_file(book->path, O_WRONLY)) < 0)
		return false;
	if (syscall(SYS_lseek, fd, (long)book->room, SEEK_SET) >= 0 &&
	    syscall(SYS_write, fd, zeros, sizeof(zeros)) == ROOM_STEP)
		book->room += ROOM_STEP;
	syscall(SYS_close, fd);
	return bytes <= book->room;
}

static void *entry_at(const struct book *book, uint32_t place)
{
	return (char *)book->ledger + place;
}

/* `tail` follows the first `head` bytes. Returns the record's place, or 0 if there is no room. */
static uint32_t add_entry(struct book *book, struct entry entry, size_t head, const void *tail,
			  size_t tail_size)
{
	uint32_t place = (uint32_t)book->ledger->used;

	entry.size = (uint32_t)(head + tail_size + 7) & ~7U;
	if (!make_room(book, place + entry.size)) {
		book->ledger->was_full = 1;
		return 0;
	}
	memcpy(entry_at(book, place), &entry, sizeof(entry));
	memcpy((char *)entry_at(book, place) + head, tail, tail_size);
	__atomic_store_n(&book->ledger->used, place + entry.size, __ATOMIC_RELEASE);
	return place;
}

/* The lock lasts as long as the mapping, and so tells heapsample that the process is alive. */
static struct ledger *map_ledger(struct book *book)
{
	int fd = open_file(book->path, O_RDWR | O_CREAT | O_EXCL);
	void *map = MAP_FAILED;

	if (fd >= 0)
		syscall(SYS_flock, fd, LOCK_EX);
	if (fd >= 0 && make_room(book, sizeof(struct ledger)))
		map = mmap(NULL, LEDGER_MAX_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (fd >= 0)
		syscall(SYS_close, fd);
	return map == MAP_FAILED || madvise(map, LEDGER_MAX_BYTES, MADV_DONTFORK) < 0 ? NULL : map;
}

bool book_open(struct book *book, const char *folder, uint64_t now)
{
	if (book->ledger || book->has_failed)
		return !book->has_failed;
	snprintf(book->path, sizeof(book->path), "%s/%020llu-%d", folder, (unsigned long long)now,
		 (int)getpid());
	if (!(book->ledger = map_ledger(book))) {
		book->has_failed = errno != EMFILE;
		book->is_late = true;
		return false;
	}
	*book->ledger = (struct ledger){ sizeof(struct ledger), (uint64_t)getpid(), now,
					 .was_full = book->is_late, .step = FIRST_STEP_NS };
	snprintf(book->ledger->name, sizeof(book->ledger->name), "%s",
		 program_invocation_short_name);
	/* The first site has no frames. It takes the stacks that find no room. */
	add_entry(book, (struct entry){ ENTRY_SITE }, sizeof(struct site_entry), "", 0);
	return true;
}

static uint32_t module_of(struct book *book, uint64_t inode, const char *path)
{
	struct module_entry *module;
	uint32_t place;

	for (place = book->modules; place; place = module->entry.next) {
		module = entry_at(book, place);
		if (module->inode == inode && strcmp(module->path, path) == 0)
			return place;
	}
	place = add_entry(book, (struct entry){ ENTRY_MODULE, .next = book->modules },
			  sizeof(*module), path, strlen(path) + 1);
	if (place)
		((struct module_entry *)entry_at(book, book->modules = place))->inode = inode;
	return place;
}

/* The line is "START-END MODE OFFSET DEVICE INODE PATH". */
static void add_range(struct book *book, char *line)
{
	struct range range = { strtoul(line, &line, 16) };
	uint64_t offset, inode, module;

	range.end = strtoul(line + 1, &line, 16);
	if (line[3] != 'x' || book->range_count == RANGES_MAX)
		return;
	offset = strtoull(line + 5, &line, 16);
	inode = strtoull(strchr(line + 1, ' '), &line, 10);
	module = inode ? module_of(book, inode, line + strspn(line, " ")) : 0;
	range.frame = module << FRAME_OFFSET_BITS | (module ? offset : 0);
	book->ranges[book->range_count++] = range;
}

static void read_ranges(struct book *book)
{
	int fd = open_file("/proc/thread-self/maps", O_RDONLY);
	size_t held = 0;

	book->range_count = 0;
	for (long got; fd >= 0 && (got = syscall(SYS_read, fd, book->maps + held,
						 sizeof(book->maps) - held)) > 0;) {
		char *line = book->maps, *end = line + held + got;

		for (char *newline; (newline = memchr(line, '\n', (size_t)(end - line)));
		     line = newline + 1) {
			*newline = '\0';
			add_range(book, line);
		}
		memmove(book->maps, line, held = (size_t)(end - line));
	}
	if (fd >= 0)
		syscall(SYS_close, fd);
}

static const struct range *find_range(const struct book *book, uint64_t address)
{
	for (size_t low = 0, high = book->range_count; low < high;) {
		const struct range *middle = &book->ranges[(low + high) / 2];

		if (address < middle->start)
			high = (size_t)(middle - book->ranges);
		else if (address >= middle->end)
			low = (size_t)(middle - book->ranges) + 1;
		else
			return middle;
	}
	return NULL;
}

/* Code in no file is frame 0: its addresses would only multiply the stacks. */
static uint64_t frame_of(struct book *book, uint64_t address)
{
	const struct range *range = find_range(book, address);

	if (!range && book->range_count < RANGES_MAX) {
		read_ranges(book);
		range = find_range(book, address);
	}
	return range && range->frame ? range->frame + (address - range->start) : 0;
}

struct site_entry *book_site(struct book *book, uint64_t *addresses, size_t depth)
{
	size_t size = depth * sizeof(*addresses);
	struct site_entry *site;
	uint32_t *bucket, place;
	uint64_t hash = 0;

	for (size_t i = 0; i < depth; i++) {
		addresses[i] = frame_of(book, addresses[i]);
		hash = (hash + (hash >> 32) + addresses[i]) * 0x9e3779b97f4a7c15;
	}
	bucket = &book->sites[(hash >> 32) % SITE_BUCKETS];
	for (place = *bucket; place; place = site->entry.next) {
		site = entry_at(book, place);
		if (site->entry.depth == depth && memcmp(site->frames, addresses, size) == 0)
			return site;
	}
	place = add_entry(book, (struct entry){ ENTRY_SITE, 0, *bucket, (uint32_t)depth },
			  sizeof(*site), addresses, size);
	*bucket = place ? place : *bucket;
	return entry_at(book, place ? place : sizeof(struct ledger));
}

#include "owners.h"

#include <linux/futex.h>
#include <sys/syscall.h>

/* The start of glibc's pthread_mutex_t on 64-bit machines. */
struct mutex {
	uint32_t lock, count, owner, users, kind;
};

enum { LOCK_CONTENDED = 2, KIND_BITS = 0x3ff, KIND_ROBUST = 0x10 };

/*
 * Other locks wait on the same value, and keep anything in the bytes after it: Rust's always with a
 * bitset on the monotonic clock, which glibc's does only in pthread_mutex_clocklock.
 */
static uint32_t holder(const struct mutex *mutex, uint32_t operation, uint32_t value)
{
	if (operation == FUTEX_LOCK_PI)
		return mutex->lock & FUTEX_TID_MASK;
	if ((operation != FUTEX_WAIT && operation != (FUTEX_WAIT_BITSET | FUTEX_CLOCK_REALTIME)) ||
	    !mutex->users || (mutex->kind & ~KIND_BITS))
		return 0;
	if (mutex->kind & KIND_ROBUST)
		return mutex->owner == (mutex->lock & FUTEX_TID_MASK) ? mutex->owner : 0;
	return value == LOCK_CONTENDED && mutex->lock ? mutex->owner : 0;
}

const struct task *owner_of_wait(const struct tasks *tasks, const struct task *task,
				 const struct standstill *where)
{
	const uint32_t operation = (uint32_t)where->arguments[1],
		       value = (uint32_t)where->arguments[2];
	const bool is_private = operation & FUTEX_PRIVATE_FLAG;
	const struct task *owner;
	struct mutex mutex;

	if (where->call != SYS_futex || read_memory(task->files.tid, where->arguments[0], &mutex,
						    sizeof(mutex)) < sizeof(mutex))
		return NULL;
	/* A join waits for the kernel to clear the word that holds the thread's id. */
	owner = !is_private && mutex.lock == value ? tasks_find(tasks, value) : NULL;
	if (owner && owner != task && owner->process == task->process)
		return owner;
	owner = tasks_find(tasks, holder(&mutex, operation & ~FUTEX_PRIVATE_FLAG, value));
	return owner && owner != task && (!is_private || owner->process == task->process) ? owner
											  : NULL;
}

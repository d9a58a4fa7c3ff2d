/* The functions of C that we stand in for. Each calls the one that the program would have used. */
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

#include "next.h"
#include "sampler.h"

static struct {
	void *(*malloc)(size_t size), *(*valloc)(size_t size), *(*pvalloc)(size_t size);
	void *(*calloc)(size_t count, size_t size);
	void *(*realloc)(void *block, size_t size);
	void *(*memalign)(size_t alignment, size_t size);
	void *(*aligned_alloc)(size_t alignment, size_t size);
	int (*posix_memalign)(void **block, size_t alignment, size_t size);
	void (*free)(void *block);
	size_t (*malloc_usable_size)(void *block);
	int (*dlclose)(void *handle);
} next;

/* glibc on x86 keeps a block's size in the word before it, which is much quicker to read. */
static bool has_size_before;

static inline size_t held_by(void *block)
{
	return has_size_before ? ((const size_t *)block)[-1] & ~(size_t)7
			       : next.malloc_usable_size(block);
}

bool is_allocators(void *function)
{
	Dl_info its, mallocs;

	return dladdr(function, &its) && dladdr((void *)next.malloc, &mallocs) &&
	       its.dli_fbase == mallocs.dli_fbase;
}

/* The C and C++ libraries free what they keep for themselves on request, as for valgrind. */
static struct {
	void (*free_c)(void), (*free_cxx)(void);
	const unsigned *threads; /* how many are running */
} runtime;

static void keep(void *block)
{
	(void)block;
}

/* Their blocks only leave our books, since other threads may still be using them. */
static void release_runtime(int status, void *unused)
{
	(void)status, (void)unused;
	next.free = keep;
	self.last = NULL;
	if (runtime.free_cxx)
		runtime.free_cxx();
	/* This one also unloads locales and modules. */
	if (runtime.free_c && runtime.threads && *runtime.threads <= 1)
		runtime.free_c();
}

static void find_runtime(void)
{
	runtime.free_c = dlsym(RTLD_NEXT, "__libc_freeres");
	runtime.free_cxx = dlsym(RTLD_DEFAULT, "_ZN9__gnu_cxx9__freeresEv");
	runtime.threads = dlsym(RTLD_NEXT, "__nptl_nthreads");
}

/* Unlike atexit's, a handler that is set before main runs after the destructors of all libraries.
 */
__attribute__((constructor)) static void await_exit(void)
{
	int (*call_at_exit)(void (*handler)(int status, void *unused), void *unused) = NULL;

#ifdef __GLIBC__
	call_at_exit = on_exit;
#endif
	start();
	if (sampler && call_at_exit)
		call_at_exit(release_runtime, NULL);
}

void start(void)
{
	static bool has_begun;
	int error = errno;

	if (has_begun)
		return;
	has_begun = true;
	FIND(free);
	FIND(malloc);
	FIND(calloc);
	FIND(realloc);
	FIND(memalign);
	FIND(aligned_alloc);
	FIND(posix_memalign);
	FIND(valloc);
	FIND(pvalloc);
	FIND(malloc_usable_size);
	FIND(dlclose);
	find_runtime();
	exec_start();
	jemalloc_start();
	operators_start();
	/* The first call gives the error of a name that was not found, and the second frees it. */
	dlerror();
	dlerror();
	/* One allocator cannot measure another's blocks. */
	if (is_allocators((void *)next.malloc_usable_size)) {
		void *first = next.malloc(1);

		/* tcmalloc allocates when it first measures, which would lead back to it. */
		next.malloc_usable_size(first);
		next.free(first);
		sampler_start();
	}
#if defined(__x86_64__) && defined(__GLIBC__)
	has_size_before = sampler && is_allocators(dlsym(RTLD_NEXT, "gnu_get_libc_version"));
#endif
	errno = error;
}

/* False only while the loader allocates for `start`, which it can do without. */
#define IS_FOUND(name) (!UNLIKELY(!next.name) || (start(), next.name))

static inline void *noted(void *block, size_t size, uintptr_t place)
{
	if (block && sampler)
		sampler_allocated(block, size, held_by(block), place);
	return block;
}

/* Some allocators make one of these out of another, which has then noted the block already. */
#define NOTED_ONCE(name, size, ...)                                                                \
	__extension__({                                                                            \
		uint64_t before = self.random;                                                     \
		void *made = IS_FOUND(name) ? next.name(__VA_ARGS__) : NULL;                       \
		self.random == before ? noted(made, size, PLACE) : made;                           \
	})

void *allocate_for(uintptr_t place, size_t size, size_t alignment)
{
	start();
	return noted(alignment ? next.memalign(alignment, size) : next.malloc(size), size, place);
}

EXPORTED void *malloc(size_t size)
{
	return IS_FOUND(malloc) ? noted(next.malloc(size), size, PLACE) : NULL;
}

EXPORTED void *calloc(size_t count, size_t size)
{
	return NOTED_ONCE(calloc, count * size, count, size);
}

EXPORTED void *memalign(size_t alignment, size_t size)
{
	return NOTED_ONCE(memalign, size, alignment, size);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
	return NOTED_ONCE(aligned_alloc, size, alignment, size);
}

EXPORTED void *valloc(size_t size)
{
	return NOTED_ONCE(valloc, size, size);
}

#ifdef __GLIBC__
EXPORTED void *pvalloc(size_t size)
{
	return NOTED_ONCE(pvalloc, size, size);
}
#endif

EXPORTED int posix_memalign(void **block, size_t alignment, size_t size)
{
	uint64_t before = self.random;
	int error = IS_FOUND(posix_memalign) ? next.posix_memalign(block, alignment, size) : ENOMEM;

	if (!error && self.random == before)
		noted(*block, size, PLACE);
	return error;
}

/* Kept apart, so that the usual free needs no frame. */
__attribute__((noinline)) static void free_slowly(void *block, bool is_told)
{
	if (block && sampler && (is_told || sampler_freeing(block, held_by(block))))
		sampler_drop(block);
	if (IS_FOUND(free))
		next.free(block);
}

EXPORTED void free(void *block)
{
	if (UNLIKELY(!block || !has_size_before))
		free_slowly(block, false);
	else if (sampler_freeing(block, held_by(block)))
		free_slowly(block, true);
	else
		next.free(block);
}

void note_made(void *block, size_t size, uintptr_t place)
{
	noted(block, size, place);
}

struct leaving note_leaving(void *block)
{
	bool is_watched = block && sampler;
	struct leaving leaving = { is_watched ? held_by(block) : 0 };

	if (is_watched && sampler_freeing(block, leaving.held))
		leaving.dropped = sampler_drop(block);
	return leaving;
}

void note_staying(struct leaving leaving)
{
	self.drift += (int64_t)leaving.held;
	sampler_restore(leaving.dropped);
}

/* It counts as a free and an allocation. glibc's reallocarray comes here too. */
EXPORTED void *realloc(void *block, size_t size)
{
	const struct leaving leaving = note_leaving(block);
	void *moved = NOTED_ONCE(realloc, size, block, size);

	if (!moved && size)
		note_staying(leaving);
	return moved;
}

EXPORTED int dlclose(void *handle)
{
	int rc = IS_FOUND(dlclose) ? next.dlclose(handle) : -1;

	if (sampler)
		sampler_forget_code();
	return rc;
}

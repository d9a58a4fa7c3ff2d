/*
 * C++'s operators new and delete. Those of the C++ library call malloc, where we see them, and a
 * program's own may do anything, so calls are passed on to both. But jemalloc's and tcmalloc's go
 * straight to their heaps; for those, and where there are none yet, we call malloc and free.
 */
#include <dlfcn.h>
#include <stdlib.h>

#include "next.h"

#if SIZE_MAX > UINT32_MAX
#define SIZE "m"
#else
#define SIZE "j"
#endif
#define ALIGNED "St11align_val_t"
#define NOTHROW "RKSt9nothrow_t"

/* Each form has at most three arguments of a word each, so one type calls them all. */
typedef void *operator_new(size_t size, size_t second, size_t third);
typedef void operator_delete(void *block, size_t second, size_t third);

/* A name of ours and the mangled one; for new, also whether an alignment follows the size. */
#define EACH_NEW(f, kind, start)                                                                   \
	f(new_##kind, start SIZE, false) f(new_##kind##_nothrow, start SIZE NOTHROW, false)        \
		f(new_##kind##_aligned, start SIZE ALIGNED, true)                                  \
			f(new_##kind##_aligned_nothrow, start SIZE ALIGNED NOTHROW, true)
#define EACH_DELETE(f, kind, start)                                                                \
	f(delete_##kind, start) f(delete_##kind##_sized, start SIZE)                               \
		f(delete_##kind##_nothrow, start NOTHROW)                                          \
			f(delete_##kind##_aligned, start ALIGNED)                                  \
				f(delete_##kind##_sized_aligned, start SIZE ALIGNED)               \
					f(delete_##kind##_aligned_nothrow, start ALIGNED NOTHROW)
#define EACH_OPERATOR(for_new, for_delete)                                                         \
	EACH_NEW(for_new, one, "_Znw")                                                             \
	EACH_NEW(for_new, array, "_Zna")                                                           \
	EACH_DELETE(for_delete, one, "_ZdlPv") EACH_DELETE(for_delete, array, "_ZdaPv")

/* Out of memory, the real one must call the handler and throw. It may have come with the caller. */
static operator_new *real_new(const char *mangled, const void *caller)
{
	void *real = dlsym(RTLD_NEXT, mangled), *library;
	Dl_info info;

	if (!real && dladdr(caller, &info) &&
	    (library = dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD)))
		real = dlsym(library, mangled);
	if (!real)
		abort();
	return (operator_new *)real;
}

#define DEFINE_NEW(name, mangled, is_aligned)                                                      \
	static operator_new *next_##name;                                                          \
	EXPORTED operator_new name __asm__(mangled);                                               \
	void *name(size_t size, size_t second, size_t third)                                       \
	{                                                                                          \
		void *block;                                                                       \
                                                                                                   \
		if (next_##name || (start(), next_##name))                                         \
			return next_##name(size, second, third);                                   \
		block = allocate_for(PLACE, size, (is_aligned) ? second : 0);                      \
		return block ? block                                                               \
			     : real_new(mangled, __builtin_return_address(0))(size, second,        \
									      third);              \
	}

#define DEFINE_DELETE(name, mangled)                                                               \
	static operator_delete *next_##name;                                                       \
	EXPORTED operator_delete name __asm__(mangled);                                            \
	void name(void *block, size_t second, size_t third)                                        \
	{                                                                                          \
		if (next_##name)                                                                   \
			next_##name(block, second, third);                                         \
		else                                                                               \
			free(block);                                                               \
	}

EACH_OPERATOR(DEFINE_NEW, DEFINE_DELETE)

static void *passed_on_to(const char *mangled)
{
	void *next = dlsym(RTLD_NEXT, mangled);

	return next && !is_allocators(next) ? next : NULL;
}

#define FIND_NEW(name, mangled, is_aligned) next_##name = passed_on_to(mangled);
#define FIND_DELETE(name, mangled) next_##name = passed_on_to(mangled);

void operators_start(void)
{
	EACH_OPERATOR(FIND_NEW, FIND_DELETE)
}

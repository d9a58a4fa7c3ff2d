/*
 * An exec frees the whole heap. The old program must say so itself, since the new one may never
 * allocate, or not load us at all. libc's forms do not call each other where we could see it.
 */
#include <dlfcn.h>
#include <stdarg.h>
#include <unistd.h>

#include "next.h"
#include "sampler.h"

static struct {
	int (*execve)(const char *path, char *const argv[], char *const envp[]);
	int (*execvpe)(const char *file, char *const argv[], char *const envp[]);
	int (*fexecve)(int fd, char *const argv[], char *const envp[]);
} next;

void exec_start(void)
{
	FIND(execve);
	FIND(execvpe);
	FIND(fexecve);
}

/* A child of vfork sees the ledger of its parent, whose heap stays. */
static void set_replaced(bool is_replaced)
{
	struct ledger *ledger = sampler ? sampler->book.ledger : NULL;

	if (ledger && ledger->pid == (uint64_t)getpid())
		ledger->is_replaced = is_replaced;
}

/* An exec returns only if it failed. */
#define REPLACE(name, ...)                                                                         \
	(start(), set_replaced(true), next.name(__VA_ARGS__), set_replaced(false), -1)

EXPORTED int execve(const char *path, char *const argv[], char *const envp[])
{
	return REPLACE(execve, path, argv, envp);
}

EXPORTED int execvpe(const char *file, char *const argv[], char *const envp[])
{
	return REPLACE(execvpe, file, argv, envp);
}

EXPORTED int fexecve(int fd, char *const argv[], char *const envp[])
{
	return REPLACE(fexecve, fd, argv, envp);
}

EXPORTED int execv(const char *path, char *const argv[])
{
	return REPLACE(execve, path, argv, environ);
}

EXPORTED int execvp(const char *file, char *const argv[])
{
	return REPLACE(execvpe, file, argv, environ);
}

/* `form` is the letter that follows "execl". A child of vfork must not allocate the vector. */
static int exec_list(char form, const char *file, const char *first, va_list rest)
{
	size_t count = 1;
	va_list copy;
	char **argv, **envp;

	va_copy(copy, rest);
	for (const char *word = first; word; word = va_arg(copy, char *))
		count++;
	va_end(copy);
	argv = __builtin_alloca(count * sizeof(*argv));
	for (size_t i = 0; i < count; i++)
		argv[i] = i ? va_arg(rest, char *) : (char *)first;
	envp = form == 'e' ? va_arg(rest, char **) : environ;
	return form == 'p' ? REPLACE(execvpe, file, argv, envp) : REPLACE(execve, file, argv, envp);
}

#define DEFINE_LIST(name, form)                                                                    \
	EXPORTED int name(const char *file, const char *first, ...)                                \
	{                                                                                          \
		va_list rest;                                                                      \
		int rc;                                                                            \
                                                                                                   \
		va_start(rest, first);                                                             \
		rc = exec_list(form, file, first, rest);                                           \
		va_end(rest);                                                                      \
		return rc;                                                                         \
	}

DEFINE_LIST(execl, '\0')
DEFINE_LIST(execlp, 'p')
DEFINE_LIST(execle, 'e')

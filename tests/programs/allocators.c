/* Every way to allocate, each with a size of its own. Tests find each line by the word after it. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void *volatile kept;
static volatile size_t too_much = SIZE_MAX / 2;

static int family(void)
{
	void *block;

	errno = EDOM;
	kept = malloc(1001);                    /* malloc */
	kept = calloc(2, 501);                  /* calloc */
	kept = realloc(kept, 1003);             /* realloc */
	kept = reallocarray(NULL, 4, 251);      /* reallocarray */
	kept = memalign(64, 1005);              /* memalign */
	kept = aligned_alloc(64, 1024);         /* aligned_alloc */
	if (posix_memalign(&block, 4096, 1007)) /* posix_memalign */
		return 1;
	kept = valloc(1008);  /* valloc */
	kept = strdup("abc"); /* strdup */
	printf("errno %s, aligned %d\n", errno == EDOM ? "kept" : "changed",
	       (uintptr_t)block % 4096 == 0);
	return realloc(block, too_much) || errno != ENOMEM || dlerror();
}

static void *work(void *unused)
{
	for (int i = 0; i < 200000; i++) {
		void *volatile block = malloc(50); /* thread */

		free(block);
	}
	return unused;
}

/* Forks while other threads allocate. Each child frees what it inherited, and leaks. */
static int threads_and_forks(int has_peak)
{
	pthread_t threads[4];

	kept = malloc(5000); /* parent */
	for (int i = 0; i < 4; i++)
		pthread_create(&threads[i], NULL, work, NULL);
	if (has_peak) {
		usleep(3000);
		kept = malloc(500000000); /* brief */
		usleep(3000);
		free(kept);
	}
	for (int i = 0; i < 20 && !has_peak; i++) {
		if (fork() == 0) {
			clearenv();
			free(kept);
			kept = malloc(700); /* child */
			if (i % 2)
				execl("/bin/true", "true", NULL);
			_exit(0);
		}
		wait(NULL);
	}
	for (int i = 0; i < 4; i++)
		pthread_join(threads[i], NULL);
	return 0;
}

/* A heap of 10 MB, whose blocks are replaced many times over, beside a buffer that comes and goes.
 */
static int steady(void)
{
	static void *blocks[100000];

	for (int i = 0; i < 3000000; i++) {
		free(blocks[i % 100000]);
		blocks[i % 100000] = malloc(100); /* cache */
		if (i % 100 == 0) {
			kept = malloc(1000000); /* buffer */
			free(kept);
		}
	}
	return 0;
}

/* Each of four workers allocates once, and waits until it is killed: in turn, or all at the end. */
static int workers(int are_together, size_t size)
{
	pid_t pids[4];
	int ready[2];
	char byte;

	for (int i = 0; i < 4; i++) {
		if (pipe(ready) || (pids[i] = fork()) < 0)
			return 1;
		if (!pids[i]) {
			kept = malloc(size); /* worker */
			_exit(write(ready[1], "", 1) < 0 || pause());
		}
		if (read(ready[0], &byte, 1) < 0)
			return 1;
		if (!are_together && !kill(pids[i], SIGKILL))
			waitid(P_PID, pids[i], &(siginfo_t){ 0 }, WEXITED | WNOWAIT);
	}
	usleep(300000);
	for (int i = 0; i < 4; i++)
		kill(pids[i], SIGKILL);
	while (wait(NULL) > 0)
		continue;
	return 0;
}

/* Each form of exec runs a shell that checks its arguments and environment, and is not recorded. */
static int execs(void)
{
	char *argv[] = { "sh", "-c", "[ $WORD = $0 ]", "set", NULL },
	     *envp[] = { "WORD=set", NULL };
	int failed = 0, status;

	for (int form = 0; form < 8; form++) {
		if (fork() == 0) {
			kept = malloc(900); /* replaced */
			environ = form < 4 ? envp : NULL;
			_exit(form == 0   ? execv("/bin/sh", argv)
			      : form == 1 ? execvp("sh", argv)
			      : form == 2
				      ? execl("/bin/sh", argv[0], argv[1], argv[2], argv[3], NULL)
			      : form == 3 ? execlp("sh", argv[0], argv[1], argv[2], argv[3], NULL)
			      : form == 4 ? execle("/bin/sh", argv[0], argv[1], argv[2], argv[3],
						   NULL, envp)
			      : form == 5 ? execve("/bin/sh", argv, envp)
			      : form == 6 ? execvpe("sh", argv, envp)
					  : fexecve(open("/bin/sh", O_RDONLY), argv, envp));
		}
		failed |= wait(&status) < 0 || status;
	}
	kept = malloc(901); /* stays */
	failed |= execv("/no/such/program", argv) != -1 || errno != ENOENT;
	if (vfork() == 0)
		_exit(execve("/bin/sh", argv, envp));
	return failed || wait(&status) < 0 || status;
}

static int plugins(char **paths)
{
	for (; *paths; paths++) {
		void *plugin = dlopen(*paths, RTLD_NOW);

		((void (*)(void))dlsym(plugin, "run"))();
		dlclose(plugin);
	}
	return 0;
}

static int mapped(void)
{
	kept = malloc(1);
	return mmap(NULL, 100000000, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1,
		    0) == MAP_FAILED;
}

int main(int argc, char **argv)
{
	if (argc < 2)
		return family();
	if (!strcmp(argv[1], "threads"))
		return threads_and_forks(argc > 2);
	if (!strcmp(argv[1], "together") || !strcmp(argv[1], "in-turn"))
		return workers(!strcmp(argv[1], "together"), strtoul(argv[2], NULL, 10));
	if (!strcmp(argv[1], "execs"))
		return execs();
	if (!strcmp(argv[1], "steady"))
		return steady();
	return strcmp(argv[1], "mapped") ? plugins(argv + 1) : mapped();
}

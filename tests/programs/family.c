/* Works in two threads and a forked child, which then becomes the program named, if any. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 20000000, BYTES = 8 << 20 };

static char *volatile pages;

static void *work(void *result)
{
	volatile unsigned x = 1;
	char *fresh = malloc(BYTES);

	if (!fresh)
		abort();
	pages = memset(fresh, 1, BYTES);
	for (unsigned i = 0; i < ROUNDS; i++)
		x = x * 33 + i;
	free(fresh);
	return result;
}

int main(int argc, char **argv)
{
	pthread_t thread;
	int status;

	if (pthread_create(&thread, NULL, work, NULL) != 0)
		return EXIT_FAILURE;
	work(NULL);
	pthread_join(thread, NULL);
	if (argc < 2)
		return EXIT_SUCCESS;
	if (fork() == 0) {
		work(NULL);
		execv(argv[1], argv + 1);
		_exit(EXIT_FAILURE);
	}
	return wait(&status) > 0 && status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

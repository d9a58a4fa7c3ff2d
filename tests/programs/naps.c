/* naps MS IDLERS: computes, then sleeps for MS, beside IDLERS threads that wait to the end. */
#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static void *idle(void *unused)
{
	pause();
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc != 3)
		return 2;
	for (long count = strtol(argv[2], NULL, 10); count > 0; count--)
		if (pthread_create(&thread, NULL, idle, NULL))
			return 1;
	while (clock() < CLOCKS_PER_SEC / 25)
		for (volatile int i = 0; i < 100000; i++)
			continue;
	usleep((useconds_t)strtol(argv[1], NULL, 10) * 1000); /* the nap */
	return 0;
}

/* pingpong ROUNDS: two threads hand a byte back and forth, and the time taken is printed in ms. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static int there[2], back[2];

static void *answer(void *unused)
{
	char byte;

	while (read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
		continue;
	return unused;
}

static double now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int argc, char **argv)
{
	double start = now_ms();
	pthread_t other;
	char byte = 0;

	if (argc != 2 || pipe(there) || pipe(back) || pthread_create(&other, NULL, answer, NULL))
		return 1;
	for (long rounds = strtol(argv[1], NULL, 10); rounds > 0; rounds--)
		if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)
			return 1;
	printf("%.0f\n", now_ms() - start);
	return 0;
}

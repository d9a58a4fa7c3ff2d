/* With -DMORE, one line adds about 1% to the instructions. With an argument, it forks at its end.
 */
#include <sys/wait.h>
#include <unistd.h>

static volatile unsigned sink;

static inline __attribute__((always_inline)) void stir(unsigned value)
{
	sink += value; /* inlined */
}

static __attribute__((noinline)) void work(void)
{
	for (unsigned i = 0; i < 1000000; i++)
		stir(i); /* caller */
}

int main(int argc, char **argv)
{
	(void)argv;
	work();
#ifdef MORE
	for (unsigned i = 0; i < 10000; i++)
		sink += i; /* more */
#endif
	if (argc > 1 && fork() > 0)
		wait(NULL);
	return 0;
}

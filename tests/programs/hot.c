/* Nearly all of its time goes to one line of an inlined function, called from one line. */
#include <stdlib.h>

static inline __attribute__((always_inline)) unsigned long churn(unsigned long x, unsigned long m)
{
	return (x * x + 12345) % m % (m - 1) % (m - 2); /* HOT */
}

__attribute__((noinline)) unsigned long spin(unsigned long m)
{
	unsigned long x = 3;

	for (unsigned long i = 0; i < 5000000; i++)
		x = churn(x, m); /* SITE */
	return x;
}

int main(int argc, char **argv)
{
	(void)argv;
	if (argc > 5)
		abort();
	return spin(1000002 + (unsigned long)argc) == 1000003;
}

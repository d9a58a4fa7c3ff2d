/* Calls into a library, calls back from it, and two kinds of recursion. */
#include <stdlib.h>

enum { COUNT = 5000 };

static int numbers[COUNT];

static int compare(const void *left, const void *right)
{
	return *(const int *)left - *(const int *)right; /* compare */
}

static int fib(int n)
{
	return n < 2 ? n : fib(n - 1) + fib(n - 2); /* fib */
}

static int odd(int n);

static int even(int n)
{
	return n ? odd(n - 1) : rand();
}

static int odd(int n)
{
	return n ? even(n - 1) : fib(3);
}

int main(void)
{
	for (int i = 0; i < COUNT; i++)
		numbers[i] = even(i % 20);
	qsort(numbers, COUNT, sizeof(*numbers), compare); /* sort */
#ifdef MORE
	for (int i = 0; i < COUNT; i++)
		numbers[i] = rand(); /* more */
#endif
	return fib(20) < 0;
}

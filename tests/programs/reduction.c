/* The manual's floating-point sum, which a compiler may not reorder unless it is told to. */
#include <stdio.h>

enum { LENGTH = 2048, ROUNDS = 50000 };

/* Not inlined, so that the loop stays in a function of its own. */
__attribute__((noinline)) float dot(const float *x, const float *y, int n)
{
	float sum = 0;
	for (int i = 0; i < n; i++)
		sum += x[i] * y[i];
	return sum;
}

int main(int argc, char **argv)
{
	static float a[LENGTH], b[LENGTH];
	float total = 0;

	(void)argv;
	for (int round = 0; round < ROUNDS; round++) {
		a[round % LENGTH] = b[round % LENGTH] = (float)(round % 7);
		total += dot(a, b, LENGTH - argc + 1);
	}
	printf("%g\n", total);
	return 0;
}

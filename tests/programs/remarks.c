/* Loops and calls that compilers have something to say about. remarks.bats finds them by name. */
enum { COUNT = 4096 };
float a[COUNT], b[COUNT];

#define KEPT __attribute__((noinline))

KEPT void scale(float *v, int n)
{
	for (int i = 0; i < n; i++) /* scaling */
		v[i] *= 1.0001F;
}

KEPT float dot(const float *x, const float *y, int n)
{
	float sum = 0;

	for (int i = 0; i < n; i++) /* reducing */
		sum += x[i] * y[i]; /* adding */
	return sum;
}

KEPT float step(float x)
{
	return x / 3 + 1;
}

KEPT void walk(float *v, int n)
{
	for (int i = 1; i < n; i++)    /* walking */
		v[i] = step(v[i - 1]); /* stepping */
}

void never_run(float *v, int n)
{
	for (int i = 0; i < n; i++) /* unsampled */
		v[i] += 1;
}

int main(int argc, char **argv)
{
	float sum = 0;

	(void)argv;
	for (int i = 0; i < 40000; i++)
		scale(a, COUNT - argc);
	for (int i = 0; i < 5000; i++)
		sum += dot(a + i % 2, b, COUNT - argc);
	for (int i = 0; i < 1500; i++)
		walk(b, COUNT - argc);
	return sum == 1;
}

/* A nest, and after it a loop that calls another. */
enum { ROWS = 3000, COLUMNS = 7000 };

float cells[COLUMNS];
volatile unsigned divisor = 7;

__attribute__((noinline)) static float grid(void)
{
	float sum = 0;

	for (int row = 0; row < ROWS; row++) {
		cells[row] += 1;
		for (int column = 0; column < COLUMNS; column++)
			sum += cells[column];
	}
	return sum;
}

__attribute__((noinline)) static unsigned scramble(unsigned seed, int turns)
{
	for (int i = 0; i < turns; i++)
		seed = seed * 31 + seed / divisor;
	return seed;
}

int main(int argc, char **argv)
{
	unsigned seed = (unsigned)grid();

	for (int i = 0; i < 100 * argc; i++)
		seed = scramble(seed, 20000 + i);
	return seed == 1 && !argv;
}

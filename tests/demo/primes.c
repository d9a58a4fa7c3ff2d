/* The example that `make demo` profiles: it counts primes the slow way. */
#include <stdbool.h>
#include <stdio.h>

static inline bool divides(unsigned divisor, unsigned number)
{
	return number % divisor == 0;
}

__attribute__((noinline)) static bool is_prime(unsigned number)
{
	volatile unsigned tries = 0; /* a stack slot, so that this leaf keeps its frame */

	for (unsigned divisor = 2; divisor * divisor <= number; divisor++) {
		if (divides(divisor, number))
			return false;
		tries++;
	}
	return true;
}

__attribute__((noinline)) static unsigned count_primes(unsigned from, unsigned to)
{
	unsigned count = 0;

	for (unsigned number = from; number < to; number++)
		count += is_prime(number);
	return count;
}

int main(void)
{
	unsigned small = count_primes(2, 2000000);
	unsigned large = count_primes(2000000, 4000000);

	printf("%u small primes, %u large ones\n", small, large);
	return 0;
}

/* Copies its loop onto anonymous memory at the same address, as is done for huge pages. */
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096 };

static volatile long sum;

__attribute__((noinline, aligned(PAGE), section("moved"))) static void spin(long rounds)
{
	while (rounds--)
		sum += rounds;
}

int main(void)
{
	static char copy[PAGE];
	void *code = (void *)spin;

	memcpy(copy, code, PAGE);
	if (mmap(code, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
		 0) != code)
		return 1;
	memcpy(code, copy, PAGE);
	mprotect(code, PAGE, PROT_READ | PROT_EXEC);
	spin(60000000);
	return 0;
}

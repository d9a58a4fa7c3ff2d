/* jemalloc's own functions, which are looked for as a program does that can do without them. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#pragma weak mallocx
#pragma weak rallocx
#pragma weak xallocx
#pragma weak dallocx
#pragma weak sdallocx
void *mallocx(size_t size, int flags);
void *rallocx(void *block, size_t size, int flags);
size_t xallocx(void *block, size_t size, size_t extra, int flags);
void dallocx(void *block, int flags);
void sdallocx(void *block, size_t size, int flags);

enum { ALIGNED_256 = 8, ZEROED = 0x40 };

int main(void)
{
	char *block;

	sdallocx(malloc(2001), 2001, 0); /* sdallocx */
	dallocx(malloc(2002), 0);        /* dallocx */
	block = mallocx(2003, 0);        /* mallocx */
	strcpy(block, "kept");
	block = rallocx(block, 20004, ALIGNED_256 | ZEROED); /* rallocx */
	return rallocx(block, SIZE_MAX / 2, 0) || xallocx(block, 20004, 0, ALIGNED_256) < 20004 ||
	       strcmp(block, "kept") || block[20003] || (uintptr_t)block % 256;
}

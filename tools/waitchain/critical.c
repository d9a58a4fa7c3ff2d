#include "critical.h"

int critical_write(const struct threads *threads, struct out *out)
{
	(void)threads;
	(void)out;
	return 0;
}

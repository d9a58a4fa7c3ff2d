/* Reaches grind() in every way: directly, through a library, inlined, called back and recursing. */
#include "calls.h"

enum { ROUNDS = 20000 };

CALLED void odd(unsigned depth);

INLINED void store(unsigned rounds)
{
	append(rounds);
	for (unsigned i = 0; i < rounds; i++)
		sink = sink / 3 + 7;
}

CALLED void visit(unsigned rounds)
{
	store(rounds);
	reserve(rounds);
}

CALLED void down(unsigned depth)
{
	if (depth)
		down(depth - 1);
	store(ROUNDS / 4);
}

CALLED void even(unsigned depth)
{
	if (depth)
		odd(depth - 1);
	grind(ROUNDS / 2);
	sink++;
}

CALLED void odd(unsigned depth)
{
	even(depth - 1);
	append(ROUNDS / 2);
	sink++;
}

int main(void)
{
	for (int i = 0; i < 300; i++) {
		store(ROUNDS);
		store(2 * ROUNDS);
		each(visit, ROUNDS);
		down(4);
		even(4);
	}
	return 0;
}

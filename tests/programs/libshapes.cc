// The shared library of shapes.cc.
#include "shapes.h"

unsigned shapes::area(unsigned rounds)
{
	volatile unsigned seed = rounds;

	return stir(seed, rounds);
}

unsigned shapes::visit(unsigned (*visitor)(unsigned), unsigned depth)
{
	return visitor(depth) + area(2000000);
}

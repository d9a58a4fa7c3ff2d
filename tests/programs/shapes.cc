// Inlining, direct recursion, and recursion that passes through a shared library.
#include "shapes.h"

static volatile unsigned sink;

__attribute__((noinline)) unsigned descend(unsigned depth)
{
	unsigned below = depth ? descend(depth - 1) : shapes::area(15000000);

	sink = below;
	return shapes::stir(below, 3000000);
}

static INLINED unsigned through_library(unsigned (*visitor)(unsigned), unsigned depth)
{
	return shapes::visit(visitor, depth) + 1;
}

__attribute__((noinline)) unsigned bounce(unsigned depth)
{
	if (depth == 0)
		return shapes::stir(sink, 10000000);
	return through_library(bounce, depth - 1);
}

int main()
{
	sink = descend(5);
	sink = bounce(4);
	return 0;
}

// Inlined two deep into both the program and its library, so these lines gather cost from both.
#pragma once

#define INLINED inline __attribute__((always_inline))

namespace shapes
{
template <typename Number> INLINED Number scramble(Number x)
{
	x ^= x >> 13;
	x *= 0x5bd1e995u;
	return x ^ (x >> 15);
}

INLINED unsigned stir(unsigned x, unsigned rounds)
{
	for (unsigned i = 0; i < rounds; i++)
		x = scramble(x + i);
	return x;
}

unsigned area(unsigned rounds);
unsigned visit(unsigned (*visitor)(unsigned), unsigned depth);
} // namespace shapes

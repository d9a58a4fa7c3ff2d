/* The library of calls.c: inlined and called layers, and a way back into its user's code. */
static volatile unsigned sink;
static void *volatile frame;

#define CALLED static __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))

CALLED void grind(unsigned rounds)
{
	/* Asking for the frame makes the compiler set one up, without which the caller is lost. */
	frame = __builtin_frame_address(0);
	while (rounds--)
		sink = sink * 3 + 1;
}

INLINED void reserve(unsigned rounds)
{
	grind(rounds);
	sink++;
}

CALLED void append(unsigned rounds)
{
	reserve(rounds);
	sink++;
}

CALLED void each(void (*visit)(unsigned), unsigned rounds)
{
	visit(rounds);
	grind(rounds);
	sink++;
}

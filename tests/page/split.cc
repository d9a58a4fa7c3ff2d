// A program for the page's tests: gcc inlines the test of drain and splits off the rest, and a
// lambda is inlined beside its call.
#include <algorithm>
#include <cstdio>

volatile long sink;
int values[64];

static void drain(int count)
{
	if (__builtin_expect(count < 60, 1))
		return;
	for (int i = 0; i < count * 20; i++)
		sink = sink + i;
	if (sink == 1)
		std::printf("%d %ld %ld %ld\n", count, sink, sink, sink);
	if (sink == 2)
		std::printf("%ld %d %ld %ld\n", sink, count, sink, sink);
}

int main()
{
	for (int round = 0; round < 300000; round++) {
		drain(round % 64);
		drain(round % 61);
		std::for_each(values, values + 64, [](int value) { sink = sink + value; });
	}
}

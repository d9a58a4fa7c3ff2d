// A function that leans on the standard library, and a helper with two arms at two call sites.
#include <iostream>
#include <vector>

static std::vector<int> gVec;
static volatile unsigned sink;

static inline int computeValue()
{
	return static_cast<int>(sink % 7);
}

__attribute__((noinline)) void fun()
{
	auto value = computeValue();
	gVec.push_back(value);
	if (gVec.size() % 2048 == 0)
		std::cout << "Done" << std::endl;
}

static inline __attribute__((always_inline)) void helper(bool left, unsigned rounds)
{
	for (unsigned i = 0; i < rounds; i++) {
		if (left)
			sink = sink * 3 + 1; // LEFT ARM
		else
			sink = sink / 3 + 7; // RIGHT ARM
	}
}

__attribute__((noinline)) void work(unsigned rounds)
{
	helper(true, rounds);  // LEFT SITE
	helper(false, rounds); // RIGHT SITE
}

int main()
{
	for (int i = 0; i < 20000000; i++)
		fun();
	work(40000000);
}

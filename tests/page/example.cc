// A program for the page's tests: an inlined push_back, and a helper with an arm for each caller.
#include <iostream>
#include <vector>

std::vector<long> gVec;
volatile long sink;

static inline __attribute__((always_inline)) void churn(bool up)
{
	if (up) {
		for (int i = 0; i < 40; i++)
			sink = sink + i;
	} else {
		for (int i = 0; i < 20; i++)
			sink = sink / (i + 3);
	}
}

__attribute__((noinline)) long computeValue()
{
	churn(true);
	churn(false); // </script><script>document.title = "broken"</script><!--
	return sink;
}

__attribute__((noinline)) void fun()
{
	for (int i = 0; i < 20000; i++) {
		auto value = computeValue();
		gVec.push_back(value);
	}
	std::cout << "Done" << std::endl;
}

int main()
{
	for (int round = 0; round < 300; round++) {
		std::vector<long>().swap(gVec);
		fun();
	}
}

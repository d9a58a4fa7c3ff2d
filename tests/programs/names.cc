// Functions whose names compilers spell otherwise than people. released/names.tsv has these lines.
#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace geo
{
static inline unsigned mix(unsigned x)
{
	for (int i = 0; i < 9; i++)
		x = x * 31 + (x >> 3);
	return x;
}

namespace
{
struct Knot {
	unsigned turn;

	unsigned twist(unsigned x) const
	{
		for (int i = 0; i < 200; i++)
			x = x * turn + (x >> 5);
		return x;
	}
};
} // namespace

__attribute__((noinline)) unsigned order(std::vector<unsigned> &all)
{
	std::sort(all.begin(), all.end(), [](unsigned a, unsigned b) { return mix(a) < mix(b); });
	return all[0];
}
} // namespace geo

int main()
{
	std::vector<unsigned> all(50000);
	std::map<std::string, int> counts;
	geo::Knot knot = { unsigned(all.size()) | 1 };
	unsigned state = 1;

	for (unsigned &x : all) {
		x = state = knot.twist(state) | 1;
		counts["a word too long to lie within its string " + std::to_string(x % 999)]++;
	}
	return geo::order(all) == 0;
}

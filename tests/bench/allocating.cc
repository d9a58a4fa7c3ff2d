// usage: allocating COUNT ROUNDS [HELD [ADDED]]
// Makes COUNT strings of 20 to 275 bytes, of which a thousand live at a time, with ROUNDS of other
// work for each. Then it holds HELD small blocks, and ADDED more from another line.
#include <cstdlib>
#include <string>
#include <vector>

void *volatile kept;

int main(int argc, char **argv)
{
	std::vector<std::string> recent(1000);
	unsigned long state = 1;
	long rounds = atol(argv[2]);

	for (long i = atol(argv[1]); i > 0; i--) {
		for (long round = 0; round <= rounds; round++)
			state = (state ^ state >> 29) * 6364136223846793005UL + 1;
		std::string(20 + (state >> 56), 'x').swap(recent[i % 1000]);
	}
	for (long i = argc > 3 ? atol(argv[3]) : 0; i > 0; i--)
		kept = new char[100];
	for (long i = argc > 4 ? atol(argv[4]) : 0; i > 0; i--)
		kept = malloc(100); // added
}

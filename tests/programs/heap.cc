// usage: heap STRINGS BLOCKS LEAKS [hold|crash|grow]
// Its figures follow from its arguments. Tests find each line by the word after it.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <unistd.h>
#include <vector>

void *volatile kept;

__attribute__((noinline)) static void churn(long count)
{
	for (long i = 0; i < count; i++) {
		std::string text(99, 'x'); // strings
		kept = text.data();
	}
}

static void stop_here(const char *how)
{
	if (!strcmp(how, "crash"))
		raise(SIGSEGV);
	if (!strcmp(how, "hold") || !strcmp(how, "grow"))
		close(dup(fileno(fopen("ready", "w"))));
	for (bool grows = !strcmp(how, "grow"); grows || !strcmp(how, "hold"); usleep(1000))
		if (grows)
			kept = malloc(1000); // grows
}

int main(int argc, char **argv)
{
	churn(atol(argv[1]));
	{
		std::vector<std::vector<char>> blocks(atol(argv[2]));

		for (auto &block : blocks)
			block.resize(100000); // blocks
		stop_here(argc > 4 ? argv[4] : "");
	}
	for (long i = atol(argv[3]); i > 0; i--)
		kept = malloc(300); // leaks
}

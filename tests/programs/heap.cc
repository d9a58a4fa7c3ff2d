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

static volatile sig_atomic_t is_stopped;

static void stop_here(const char *how)
{
	std::vector<long> history;

	if (!*how)
		return;
	if (!strcmp(how, "crash"))
		raise(SIGSEGV);
	signal(SIGINT, [](int) { is_stopped = 1; });
	fclose(fopen("ready", "w"));
	for (; !is_stopped; usleep(1000)) {
		if (strcmp(how, "grow"))
			continue;
		kept = malloc(1000); // grows
		for (int i = 0; i < 100; i++)
			history.push_back(i); // regrows
	}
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

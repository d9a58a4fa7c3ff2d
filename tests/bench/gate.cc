// What the benchmarks of the gate and of the recorder run.
//   gate ROUNDS EXTRA SKIPPED   ten lines of equal work. The first does EXTRA percent of the whole
//                               besides; as a fast path, it spares the others SKIPPED rounds in ten
//   gate ROUNDS 0 0 IDLERS      the same beside that many threads that only wait
//   gate SEED                   the competing load, until it is killed or its parent ends
#include <algorithm>
#include <chrono>
#include <csignal>
#include <map>
#include <random>
#include <string>
#include <sys/prctl.h>
#include <thread>
#include <unistd.h>
#include <vector>

static volatile size_t sink;

// A macro, so that the cost belongs to the line that uses it.
#define WORK(times)                                                                                \
	for (int time = 0; time < (times); time++) {                                               \
		std::map<std::string, unsigned> counts;                                            \
		std::vector<unsigned> keys;                                                        \
		for (int i = 0; i < 40; i++)                                                       \
			keys.push_back(random() + counts[std::to_string(random() % 64)]++);        \
		std::sort(keys.begin(), keys.end());                                               \
		sink = keys[0];                                                                    \
	}

static void work(int rounds, int extra, int skipped)
{
	std::minstd_rand random;

	for (int round = 0; round < rounds; round++) {
		WORK(10 + extra)
		if (round % 10 < skipped)
			continue;
		WORK(10)
		WORK(10)
		WORK(10)
		WORK(10)
		WORK(10)
		WORK(10)
		WORK(10)
		WORK(10)
		WORK(10)
	}
}

// Bursts and pauses of about a run's length, so that runs meet different loads.
[[noreturn]] static void compete(int seed)
{
	using clock = std::chrono::steady_clock;
	std::minstd_rand random(seed);
	std::vector<char> memory(64 << 20);

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	for (;;) {
		auto end = clock::now() + std::chrono::milliseconds(random() % 600);

		while (clock::now() < end)
			for (int i = 0; i < 10000; i++)
				sink = memory[random() % memory.size()]++;
		std::this_thread::sleep_for(std::chrono::milliseconds(random() % 600));
	}
}

int main(int argc, char **argv)
{
	if (argc == 2)
		compete(std::stoi(argv[1]));
	if (argc != 4 && argc != 5)
		return 2;
	for (int idlers = argc == 5 ? std::stoi(argv[4]) : 0; idlers > 0; idlers--)
		std::thread(pause).detach();
	work(std::stoi(argv[1]), std::stoi(argv[2]), std::stoi(argv[3]));
}

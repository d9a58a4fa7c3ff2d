// A program that spends its time in the standard library, for the tour in the README.
#include <cstdio>
#include <map>
#include <string>
#include <vector>

static std::vector<std::string> make_words(int count)
{
	std::vector<std::string> words;
	unsigned state = 1;
	for (int i = 0; i < count; i++) {
		state = state * 1103515245 + 12345;
		words.push_back("a fairly long word number " + std::to_string(state % 50000));
	}
	return words;
}

static size_t count_words(const std::vector<std::string> &words)
{
	std::map<std::string, int> counts;
	for (const auto &word : words)
		counts[word]++;
	return counts.size();
}

static size_t last_length(const std::vector<std::string> &words)
{
	std::vector<std::string> copy = words;
	return copy.back().size();
}

int main()
{
	auto words = make_words(200000);
	size_t sum = 0;
	for (int round = 0; round < 8; round++)
		sum += count_words(words) + last_length(words);
	std::printf("%zu\n", sum);
}

// A wait for a std::mutex whose holder sleeps. A comment tags each line.
#include <chrono>
#include <mutex>
#include <thread>

static std::mutex lock;

static void take()
{
	std::lock_guard<std::mutex> guard(lock); /* lock */
}

int main()
{
	lock.lock();
	std::thread taker(take);
	std::this_thread::sleep_for(std::chrono::milliseconds(300)); /* holder */
	lock.unlock();
	taker.join();
}

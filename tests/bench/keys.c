/*
 * usage: keys WORDS STEPS COMMAND...
 * Runs the command on a terminal of 160x50, and prints "first SECONDS" when it has shown WORDS.
 * It then presses that many seeded keys, and prints "key NAME SECONDS" for each that is
 * answered, and "memory STEP KILOBYTES" every hundred. If STEPS is not a number, it is the keys
 * themselves, and each is awaited however long it takes.
 */
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ANSWER_MS = 250, QUIET_MS = 5, HELPER_MS = 20000, BLOCK = 1 << 16 };

static char shown[2 * BLOCK];

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Adds to `shown`. False if nothing came in that time. */
static bool read_more(int terminal, int wait_ms)
{
	size_t len = strlen(shown) < BLOCK ? strlen(shown) : 0;
	ssize_t got;

	if (poll(&(struct pollfd){ terminal, POLLIN, 0 }, 1, wait_ms) <= 0)
		return false;
	got = read(terminal, shown + len, BLOCK - 1);
	shown[len + (got > 0 ? (size_t)got : 0)] = '\0';
	return got > 0;
}

static long resident_kilobytes(pid_t pid)
{
	char text[64] = "";
	FILE *file;

	snprintf(text, sizeof(text), "/proc/%d/statm", pid);
	if (!(file = fopen(text, "r")) || !fgets(text, sizeof(text), file))
		exit(EXIT_FAILURE);
	fclose(file);
	return strtol(text + strcspn(text, " "), NULL, 10) * sysconf(_SC_PAGESIZE) / 1024;
}

/* The screen is drawn only once the key's work is done, so its first byte ends the wait. False if
 * none came. */
static bool press(int terminal, char key, int wait_ms)
{
	double start = now();

	*shown = '\0';
	if (write(terminal, &key, 1) != 1 || !read_more(terminal, wait_ms))
		return false;
	printf("key %s %.4f\n",
	       key == '\r'   ? "Enter"
	       : key == '\t' ? "Tab"
			     : (char[]){ key, 0 },
	       now() - start);
	while (read_more(terminal, QUIET_MS))
		continue;
	/* asmannot's later answer must not pass for that of the next key. */
	if (strstr(shown, "isassembling") && read_more(terminal, HELPER_MS))
		while (read_more(terminal, QUIET_MS))
			continue;
	return true;
}

int main(int argc, char **argv)
{
	static const char keys[] = "jjjjkn\r\r\r\r\rhhh\t\taasiucopGg";
	unsigned long seed = 1;
	double start = now();
	int terminal;
	pid_t pid = argc > 3 ? forkpty(&terminal, NULL, NULL, &(struct winsize){ 50, 160 }) : -1;

	if (pid == 0)
		execvp(argv[3], argv + 3);
	if (pid <= 0)
		return EXIT_FAILURE;
	while (!strstr(shown, argv[1]))
		if (!read_more(terminal, -1))
			return EXIT_FAILURE;
	printf("first %.4f\n", now() - start);
	while (read_more(terminal, QUIET_MS))
		continue;
	for (const char *key = argv[2] + strspn(argv[2], "0123456789"); *key; key++)
		if (!press(terminal, *key, -1))
			return EXIT_FAILURE;
	for (long step = 1; step <= strtol(argv[2], NULL, 10); step++) {
		seed = seed * 48271 % 2147483647;
		press(terminal, keys[seed % (sizeof(keys) - 1)], ANSWER_MS);
		if (step % 100 == 0)
			printf("memory %ld %ld\n", step, resident_kilobytes(pid));
	}
	kill(pid, SIGTERM);
	waitpid(pid, NULL, 0);
	return EXIT_SUCCESS;
}

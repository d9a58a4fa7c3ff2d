/*
 * restless SEED ROUNDS: makes every kind of call that a stop could spoil, in a seeded order, and
 * prints what each gave. It checks nothing itself: its output must be the same traced and untraced.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/sem.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { BYTES = 3 << 20 };

static char sent[BYTES], received[BYTES];
static int ends[2], nothing;
static volatile sig_atomic_t handled, is_over;
static pthread_t first_thread;

static void work(int amount)
{
	for (volatile int i = 0; i < amount; i++)
		continue;
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

static void say(const char *what, long result)
{
	printf("%s %ld %s\n", what, result, result < 0 ? strerror(errno) : "");
}

static void say_status(const char *what, pid_t child, int options)
{
	int status = 0;

	say(what, waitpid(child, &status, options) == child ? status : -1);
}

static void *drain(void *unused)
{
	size_t got = 0;

	for (ssize_t n; got < BYTES && (n = read(ends[0], received + got, 20000)) > 0; got += n)
		work(3000);
	return unused;
}

static void *fill(void *unused)
{
	for (size_t done = 0; done < BYTES; done += 1 << 15)
		work(5000 + (write(ends[1], sent + done, 1 << 15) < 0));
	return unused;
}

static void transfer(int way)
{
	struct iovec pieces[] = { { sent, 1000 },
				  { sent + 1000, 0 },
				  { sent + 1000, BYTES / 2 },
				  { sent + 1000 + BYTES / 2, BYTES / 2 - 1000 } };
	struct msghdr message = { .msg_iov = pieces, .msg_iovlen = 4 };
	pthread_t other;

	memset(received, 0, BYTES);
	if (way < 2 ? pipe(ends) : socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
		exit(2);
	pthread_create(&other, NULL, way == 5 ? fill : drain, NULL);
	say("transfer", way == 0 || way == 2 ? write(ends[1], sent, BYTES)
			: way == 1           ? writev(ends[1], pieces, 4)
			: way == 3           ? send(ends[1], sent, BYTES, 0)
			: way == 4           ? sendmsg(ends[1], &message, 0)
					     : recv(ends[0], received, BYTES, MSG_WAITALL));
	if (way != 5)
		close(ends[1]);
	else
		shutdown(ends[0], SHUT_RD);
	pthread_join(other, NULL);
	say("differs", memcmp(sent, received, BYTES) != 0);
	if (way == 5)
		close(ends[1]);
	close(ends[0]);
}

static void read_random(int way)
{
	int fd = open(way % 2 ? "/dev/urandom" : "/dev/zero", O_RDONLY);

	say("random", way < 2   ? read(fd, received, BYTES)
		      : way < 4 ? pread(fd, received, BYTES, 0)
				: getrandom(received, BYTES, 0));
	close(fd);
}

static void copy_file(int way)
{
	int from = memfd_create("from", 0), to = memfd_create("to", 0);
	off_t offset = 0, *at = way / 2 % 2 ? &offset : NULL;

	say("filled", pwrite(from, sent, BYTES, 0));
	say("copied", way % 2 ? sendfile(to, from, at, 2 * BYTES)
			      : copy_file_range(from, at, to, NULL, BYTES, 0));
	say("differs",
	    pread(to, received, BYTES, 0) != BYTES || memcmp(sent, received, BYTES) != 0);
	close(from);
	close(to);
}

/* Many short ones, so that a stop often finds the thread just going in. */
static void time_out(int way)
{
	const struct timespec brief = { 0, 200000 };
	int semaphore = semget(IPC_PRIVATE, 1, 0600), spoiled = 0;
	struct epoll_event event;
	sigset_t set;

	sigemptyset(&set);
	socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
	setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){ 0, 1000 },
		   sizeof(struct timeval));
	for (int i = 0; i < 10; i++) {
		work(20000);
		spoiled +=
			(way < 3    ? epoll_wait(nothing, &event, 1, 1)
			 : way == 3 ? sigtimedwait(&set, NULL, &brief)
			 : way == 4 ? semtimedop(semaphore, &(struct sembuf){ 0, -1, 0 }, 1, &brief)
				    : read(ends[0], received, 1)) < 0 &&
			errno == EINTR;
	}
	say("interrupted", spoiled);
	semctl(semaphore, 0, IPC_RMID);
	close(ends[0]);
	close(ends[1]);
}

static void *start_children(void *unused)
{
	while (!is_over) {
		pid_t child = vfork();

		if (!child) {
			execl("/bin/true", "true", NULL);
			_exit(9);
		}
		waitpid(child, NULL, 0);
		work(100000);
	}
	return unused;
}

/* Each child's end sends a signal that is ignored. If each began the wait anew, it would never end.
 */
static void wait_among_children(int unused)
{
	struct epoll_event event;
	double start = now();
	pthread_t other;

	is_over = 0 * unused;
	pthread_create(&other, NULL, start_children, NULL);
	say("waited", epoll_wait(nothing, &event, 1, 40));
	say("long enough", now() - start >= 0.04);
	is_over = 1;
	pthread_join(other, NULL);
}

static void handle(int signal_number)
{
	handled = signal_number;
}

static void *pester(void *unused)
{
	while (usleep(5000), !is_over)
		pthread_kill(first_thread, SIGUSR1);
	return unused;
}

/* A signal that is handled must still end a wait, and cut a write short. */
static void be_interrupted(int way)
{
	struct epoll_event event;
	pthread_t other;

	is_over = handled = 0;
	if (pipe(ends))
		exit(2);
	pthread_create(&other, NULL, pester, NULL);
	if (way % 2)
		say("signalled", epoll_wait(nothing, &event, 1, -1));
	else
		say("cut", write(ends[1], sent, BYTES) <= fcntl(ends[1], F_GETPIPE_SZ));
	is_over = 1;
	pthread_join(other, NULL);
	say("handled", handled);
	close(ends[0]);
	close(ends[1]);
}

static void control_child(int unused)
{
	pid_t child = fork();

	while (!child)
		work(1000 + unused);
	kill(child, SIGSTOP);
	say_status("stopped", child, WUNTRACED);
	kill(child, SIGCONT);
	say_status("continued", child, WCONTINUED);
	kill(child, SIGTERM);
	say_status("ended", child, 0);
}

static void *brief(void *number)
{
	work(20000);
	return number;
}

static void start_threads(int unused)
{
	pthread_t threads[100];
	long sum = 0 * unused;
	void *result;

	for (long i = 0; i < 100; i++)
		pthread_create(&threads[i], NULL, brief, (void *)i);
	for (int i = 0; i < 100; i++)
		sum += pthread_join(threads[i], &result) ? 0 : (long)result;
	say("threads", sum);
}

static void *leave(void *unused)
{
	execl("/bin/sh", "sh", "-c", "echo the end; exit 7", NULL);
	return unused;
}

int main(int argc, char **argv)
{
	void (*const acts[])(
		int way) = { transfer,     transfer,      read_random,         copy_file,
			     time_out,     start_threads, wait_among_children, be_interrupted,
			     control_child };
	pthread_t last;

	if (argc != 3)
		return 2;
	srand(atoi(argv[1]));
	for (size_t i = 0; i < BYTES; i++)
		sent[i] = (char)rand();
	setvbuf(stdout, NULL, _IOLBF, 0);
	signal(SIGPIPE, SIG_IGN);
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = handle }, NULL);
	first_thread = pthread_self();
	nothing = epoll_create1(0);
	for (int round = atoi(argv[2]); round > 0; round--) {
		int act = rand() % 8;

		acts[act](rand() % 6);
	}
	pthread_create(&last, NULL, leave, NULL);
	pause();
}

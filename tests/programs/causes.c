/* Waits whose causes take known times. The argument names the scene; a comment tags each line. */
#define _GNU_SOURCE
#include <netinet/in.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { NAP_US = 300000, CROWD = 4 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int ready;

static void spin(long microseconds)
{
	struct timespec start, now;

	clock_gettime(CLOCK_MONOTONIC, &start);
	do
		clock_gettime(CLOCK_MONOTONIC, &now);
	while ((now.tv_sec - start.tv_sec) * 1000000 + (now.tv_nsec - start.tv_nsec) / 1000 <
	       microseconds);
}

static void *take(void *unused)
{
	pthread_mutex_lock(&lock); /* lock */
	pthread_mutex_unlock(&lock);
	return unused;
}

static void hold(int takers, int is_busy)
{
	pthread_t threads[CROWD];

	pthread_mutex_lock(&lock);
	for (int i = 0; i < takers; i++)
		pthread_create(&threads[i], NULL, take, NULL);
	if (is_busy)
		spin(NAP_US); /* spinner */
	else
		usleep(NAP_US); /* holder */
	pthread_mutex_unlock(&lock);
	for (int i = 0; i < takers; i++)
		pthread_join(threads[i], NULL);
}

static void *announce(void *unused)
{
	usleep(NAP_US); /* announcer */
	pthread_mutex_lock(&lock);
	ready = 1;
	pthread_cond_signal(&changed);
	pthread_mutex_unlock(&lock);
	return unused;
}

static void listen_for_it(void)
{
	pthread_t thread;

	pthread_mutex_lock(&lock);
	pthread_create(&thread, NULL, announce, NULL);
	while (!ready)
		pthread_cond_wait(&changed, &lock); /* condition */
	pthread_mutex_unlock(&lock);
	pthread_join(thread, NULL);
}

static void *work(void *unused)
{
	spin(NAP_US); /* worker */
	return unused;
}

static void join(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, work, NULL);
	pthread_join(thread, NULL); /* join */
}

static int send_late(int from, int to)
{
	char byte = 0;

	if (!fork()) {
		usleep(NAP_US); /* writer */
		_exit(write(to, &byte, 1) != 1);
	}
	return read(from, &byte, 1) != 1 || wait(NULL) < 0; /* reader */
}

static int send_over_loopback(void)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
	socklen_t size = sizeof(address);
	int fd = socket(AF_INET, SOCK_DGRAM, 0);

	return bind(fd, (void *)&address, size) || getsockname(fd, (void *)&address, &size) ||
	       connect(fd, (void *)&address, size) || send_late(fd, fd);
}

int main(int argc, char **argv)
{
	const char *scene = argc > 1 ? argv[1] : "";
	int ends[2];

	if (!strcmp(scene, "pipe"))
		return pipe(ends) || send_late(ends[0], ends[1]);
	if (!strcmp(scene, "loopback"))
		return send_over_loopback();
	if (!strcmp(scene, "condition"))
		listen_for_it();
	else if (!strcmp(scene, "join"))
		join();
	else
		hold(strcmp(scene, "convoy") ? 1 : CROWD, !strcmp(scene, "busy"));
	return 0;
}

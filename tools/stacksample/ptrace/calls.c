#include "calls.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "tools/stacksample/stacks.h"

/* Older headers lack these, which have one number everywhere. */
enum {
	IO_URING_ENTER = 426,
	PIDFD_OPEN = 434,
	PIDFD_GETFD = 438,
	EPOLL_PWAIT2 = 441,
	FUTEX_WAITV = 449
};
/* The numbers of /dev/null, zero, full, random and urandom. */
enum { MEMORY_DEVICES = 1, FIRST_ENDLESS = 3, LAST_ENDLESS = 9 };
enum { TRANSFER_MAX = 0x7ffff000, VECTORS_MAX = 1024 };

static const struct fragile_call {
	uint64_t number;
	/* Where its time-out is: an argument of one of two types, or an option of its socket. */
	enum { FOREVER, MILLISECONDS, TIMESPEC, RECEIVING, SENDING } timeout;
	unsigned argument; /* that has the time-out, or a transfer's flags; 0 for none */
	int timed_out;     /* the errno, or 0 for a result of 0 */
	enum { NO_BYTES, BUFFER, VECTOR, MESSAGE, FROM_FILE, FILE_TO_FILE, RANDOM } bytes;
} fragile_calls[] = {
#ifdef SYS_epoll_wait
	{ SYS_epoll_wait, MILLISECONDS, 3 },
#endif
	{ SYS_epoll_pwait, MILLISECONDS, 3 },
	{ EPOLL_PWAIT2, TIMESPEC, 3 },
	{ SYS_rt_sigtimedwait, TIMESPEC, 2, EAGAIN },
	{ SYS_io_getevents, TIMESPEC, 4 },
	{ IO_URING_ENTER },
#ifdef SYS_semop
	{ SYS_semop },
	{ SYS_semtimedop, TIMESPEC, 3, EAGAIN },
#endif
	{ SYS_accept, RECEIVING, 0, EAGAIN },
	{ SYS_accept4, RECEIVING, 0, EAGAIN },
	{ SYS_connect, SENDING, 0, EINPROGRESS },
	{ SYS_recvmmsg, RECEIVING, 0, EAGAIN },
	{ SYS_sendmmsg, SENDING, 0, EAGAIN },
	{ SYS_read, RECEIVING, 0, EAGAIN, BUFFER },
	{ SYS_readv, RECEIVING, 0, EAGAIN, VECTOR },
	{ SYS_pread64, RECEIVING, 0, EAGAIN, BUFFER },
	{ SYS_preadv, RECEIVING, 0, EAGAIN, VECTOR },
	{ SYS_preadv2, RECEIVING, 0, EAGAIN, VECTOR },
	{ SYS_recvfrom, RECEIVING, 3, EAGAIN, BUFFER },
	{ SYS_recvmsg, RECEIVING, 2, EAGAIN, MESSAGE },
	{ SYS_write, SENDING, 0, EAGAIN, BUFFER },
	{ SYS_writev, SENDING, 0, EAGAIN, VECTOR },
	{ SYS_pwritev2, SENDING, 5, EAGAIN, VECTOR },
	{ SYS_sendto, SENDING, 3, EAGAIN, BUFFER },
	{ SYS_sendmsg, SENDING, 2, EAGAIN, MESSAGE },
	{ SYS_sendfile, SENDING, 0, EAGAIN, FROM_FILE },
	{ SYS_copy_file_range, .bytes = FILE_TO_FILE },
	{ SYS_getrandom, .bytes = RANDOM },
};

static const uint64_t restarted_calls[] = {
#ifdef SYS_poll
	SYS_poll,          SYS_select,          SYS_pause,
#endif
	SYS_futex,         FUTEX_WAITV,         SYS_nanosleep,    SYS_clock_nanosleep,
	SYS_ppoll,         SYS_pselect6,        SYS_wait4,        SYS_waitid,
	SYS_rt_sigsuspend, SYS_flock,           SYS_fcntl,        SYS_msgrcv,
	SYS_msgsnd,        SYS_mq_timedreceive, SYS_mq_timedsend, SYS_restart_syscall,
};

static const struct fragile_call *fragile_call(uint64_t number)
{
	for (size_t i = 0; i < COUNT_OF(fragile_calls); i++)
		if (fragile_calls[i].number == number)
			return &fragile_calls[i];
	return NULL;
}

enum call_fate call_fate(uint64_t number)
{
	for (size_t i = 0; i < COUNT_OF(restarted_calls); i++)
		if (restarted_calls[i] == number)
			return CALL_RESTARTED;
	return fragile_call(number) ? CALL_FRAGILE : CALL_UNKNOWN;
}

static uint64_t nanoseconds(uint64_t seconds, uint64_t more)
{
	return seconds > UINT32_MAX ? NONE : seconds * 1000000000 + more;
}

/* Some containers forbid borrowing the socket. Its time-out then starts anew after a stop. */
static uint64_t socket_timeout(uint32_t pid, int fd, int option)
{
	int process = (int)syscall(PIDFD_OPEN, pid, 0),
	    socket = (int)syscall(PIDFD_GETFD, process, fd, 0);
	struct timeval timeout = { 0 };

	getsockopt(socket, SOL_SOCKET, option, &timeout, &(socklen_t){ sizeof(timeout) });
	if (socket >= 0)
		close(socket);
	if (process >= 0)
		close(process);
	return timeout.tv_sec || timeout.tv_usec
		       ? nanoseconds((uint64_t)timeout.tv_sec, (uint64_t)timeout.tv_usec * 1000)
		       : NONE;
}

uint64_t call_timeout(uint32_t pid, struct system_call call, int64_t *result)
{
	const struct fragile_call *kind = fragile_call(call.number);
	uint64_t argument = call.arguments[kind->argument], time[2];

	*result = -kind->timed_out;
	switch (kind->timeout) {
	case MILLISECONDS:
		return (int)argument < 0 ? NONE : (uint64_t)(int)argument * 1000000;
	case TIMESPEC:
		return read_memory(pid, argument, time, sizeof(time)) == sizeof(time)
			       ? nanoseconds(time[0], time[1])
			       : NONE;
	case RECEIVING:
	case SENDING:
		return socket_timeout(pid, (int)call.arguments[0],
				      kind->timeout == SENDING ? SO_SNDTIMEO : SO_RCVTIMEO);
	default:
		return NONE;
	}
}

/* A range of bytes in the thread's memory, laid out as a struct iovec. */
struct span {
	uint64_t start, len;
};

/* What is left of the first of `count` spans at that address which `done` does not use up. */
static struct span rest_of_vector(uint32_t tid, uint64_t address, uint64_t count, uint64_t done)
{
	static struct span spans[VECTORS_MAX];

	count = read_memory(tid, address, spans, MIN(count, VECTORS_MAX) * sizeof(*spans)) /
		sizeof(*spans);
	for (size_t i = 0; i < count; done -= spans[i++].len)
		if (done < spans[i].len)
			return (struct span){ spans[i].start + done, spans[i].len - done };
	return (struct span){ 0 };
}

static struct span rest_of_bytes(uint32_t tid, const struct fragile_call *kind,
				 const uint64_t *arguments, uint64_t done)
{
	struct msghdr message;

	if (kind->bytes == BUFFER)
		return (struct span){ arguments[1] + done, arguments[2] - MIN(done, arguments[2]) };
	if (kind->bytes == VECTOR)
		return rest_of_vector(tid, arguments[1], arguments[2], done);
	/* A descriptor that arrives ends the bytes that come with it. */
	if (read_memory(tid, arguments[1], &message, sizeof(message)) < sizeof(message) ||
	    (kind->timeout == RECEIVING && message.msg_controllen))
		return (struct span){ 0 };
	return rest_of_vector(tid, (uintptr_t)message.msg_iov, message.msg_iovlen, done);
}

enum channel { OTHER_FILE, ENDLESS_DEVICE, PIPE_OR_TERMINAL, STREAM_SOCKET, OTHER_SOCKET };

static enum channel channel_of(uint32_t tid, uint64_t fd)
{
	char path[64], protocol[32] = "";
	struct stat info;

	snprintf(path, sizeof(path), "/proc/%u/fd/%d", tid, (int)fd);
	if (stat(path, &info) < 0)
		return OTHER_FILE;
	if (S_ISCHR(info.st_mode) && major(info.st_rdev) == MEMORY_DEVICES &&
	    minor(info.st_rdev) >= FIRST_ENDLESS && minor(info.st_rdev) <= LAST_ENDLESS)
		return ENDLESS_DEVICE;
	if (!S_ISSOCK(info.st_mode))
		return S_ISFIFO(info.st_mode) || S_ISCHR(info.st_mode) ? PIPE_OR_TERMINAL
								       : OTHER_FILE;
	getxattr(path, "system.sockprotoname", protocol, sizeof(protocol) - 1);
	return strstr(protocol, "TCP") || strstr(protocol, "STREAM") ? STREAM_SOCKET : OTHER_SOCKET;
}

static bool sending_rest(enum channel channel, uint64_t fd, uint64_t flags, struct span span,
			 struct system_call *rest)
{
	/* Had the peer gone during the whole call, that would have returned its count, and no
	 * signal. */
	if (channel >= STREAM_SOCKET)
		*rest = (struct system_call){ SYS_sendto,
					      { fd, span.start, span.len, flags | MSG_NOSIGNAL } };
	else
		*rest = (struct system_call){ SYS_write, { fd, span.start, span.len } };
	return channel != OTHER_FILE && !(flags & ~(uint64_t)(MSG_NOSIGNAL | MSG_MORE));
}

static bool receiving_rest(enum channel channel, uint64_t fd, uint64_t flags, struct span span,
			   struct system_call *rest)
{
	if (channel == ENDLESS_DEVICE)
		*rest = (struct system_call){ SYS_read, { fd, span.start, span.len } };
	else
		*rest = (struct system_call){ SYS_recvfrom, { fd, span.start, span.len, flags } };
	return channel == ENDLESS_DEVICE || (channel == STREAM_SOCKET && flags == MSG_WAITALL);
}

/* Takes the bytes that are done off a call's argument of length. False if none are left. */
static bool shorten(uint64_t *length, uint64_t done)
{
	*length = MIN(*length, TRANSFER_MAX) - done;
	return *length > 0;
}

bool call_rest(uint32_t tid, struct system_call call, uint64_t done, struct system_call *rest)
{
	const struct fragile_call *kind = fragile_call(call.number);
	uint64_t fd = call.arguments[0];
	struct span span;

	*rest = call;
	if (!kind || !kind->bytes || done >= TRANSFER_MAX)
		return false;
	if (kind->bytes == RANDOM) {
		rest->arguments[0] += done;
		return shorten(&rest->arguments[1], done);
	}
	/* These have moved their own offsets on. Into a pipe, sendfile stops when that is full. */
	if (kind->bytes == FILE_TO_FILE)
		return shorten(&rest->arguments[4], done);
	if (kind->bytes == FROM_FILE)
		return shorten(&rest->arguments[3], done) &&
		       channel_of(tid, fd) != PIPE_OR_TERMINAL;
	span = rest_of_bytes(tid, kind, call.arguments, done);
	return span.len &&
	       (kind->timeout == SENDING ? sending_rest : receiving_rest)(
		       channel_of(tid, fd), fd,
		       kind->argument ? (uint32_t)call.arguments[kind->argument] : 0, span, rest);
}

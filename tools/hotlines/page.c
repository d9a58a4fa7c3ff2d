#include "page.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <strings.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"
#include "common/proc/program.h"
#include "same_file.h"

enum { MOST_LINKS = 40, HEAD_BYTES = 512, COPY_BYTES = 1 << 30 };

/* The last name of a chain of links, which need not exist. NULL if it names an open descriptor. */
static const char *follow_links(const char *path)
{
	char target[PATH_MAX];

	path = path_as_argument(path);
	for (int links = 0; links < MOST_LINKS; links++) {
		ssize_t len = readlink(path, target, sizeof(target) - 1);

		if (len < 0)
			return path;
		if (path_is_under(text_or(path_real(path_folder(path)), ""), "/proc"))
			return NULL;
		target[len] = '\0';
		path = target[0] == '/' ? intern_text(target)
					: intern_printf("%s/%s", path_folder(path), target);
	}
	return NULL; /* opening it will report the circle */
}

static bool starts_in_any_case(struct str text, const char *start)
{
	return text.len >= strlen(start) && strncasecmp(text.at, start, strlen(start)) == 0;
}

static bool is_html(const char *path, struct str head)
{
	const char *suffix = text_or(strrchr(path, '.'), "");

	str_skip_bom(&head);
	while (head.len && (unsigned char)head.at[0] <= ' ')
		head = str_from(head, 1);
	return strcasecmp(suffix, ".html") == 0 || strcasecmp(suffix, ".htm") == 0 ||
	       starts_in_any_case(head, "<!doctype html") || starts_in_any_case(head, "<html");
}

static int check_replaceable(const struct page *page)
{
	char bytes[HEAD_BYTES];
	struct str head = { bytes, 0 };
	struct stat info;
	int fd;

	if (stat(page->path, &info) < 0 || info.st_size == 0)
		return 0;
	if ((fd = open_regular(page->path, &info)) >= 0) {
		ssize_t got = read(fd, bytes, sizeof(bytes));

		head.len = (size_t)MAX(got, 0);
		close(fd);
	}
	if (str_starts(head, "PERFILE2"))
		return msg_error(
			"%s: is a recording; name the file to write, and then the recording",
			page->name);
	if (!is_html(page->path, head))
		return msg_error("%s: exists and is not a page; give --html the file to write, "
				 "such as report.html",
				 page->name);
	return 0;
}

static bool is_input(const char *path, const struct request *request)
{
	bool found =
		same_file(path, request->old) ||
		(request->command.len && same_file(path, program_find(request->command.at[0])));

	vec_each(input, &request->inputs)
		found |= same_file(path, text_is(*input, "-") ? "/dev/stdin" : *input);
	return found;
}

/* Makes a file beside the page, and puts its name in `name`. Returns a descriptor, or -1. */
static int open_beside(const struct page *page, char name[PATH_MAX])
{
	snprintf(name, PATH_MAX, "%s/.hotlines-XXXXXX", path_folder(page->path));
	return mkostemp(name, O_CLOEXEC);
}

static int cannot_write(const struct page *page)
{
	return msg_error("%s: cannot write: %s; choose another place for the page", page->name,
			 strerror(errno));
}

int page_open(struct page *page, const struct request *request)
{
	char name[PATH_MAX];
	struct stat info;

	*page = (struct page){ -1, request->page, follow_links(request->page) };
	if (is_input(page->name, request))
		return msg_error("%s: is an input too; choose another name for the output",
				 page->name);
	if (!page->path ||
	    (stat(page->path, &info) < 0 ? errno != ENOENT : !S_ISREG(info.st_mode))) {
		page->path = NULL;
		page->fd = open(page->name, O_WRONLY | O_APPEND | O_CLOEXEC);
		return page->fd < 0 ? cannot_write(page) : 0;
	}
	if (check_replaceable(page) < 0)
		return -1;
	if ((page->fd = open_beside(page, name)) < 0)
		return cannot_write(page);
	/* While the stages work the file has no name, so that even SIGKILL leaves nothing behind.
	 */
	unlink(name);
	return 0;
}

/* Those of the page that it replaces, or else those of any new file. */
static void set_permissions(int fd, const char *path)
{
	mode_t mask = umask(0);
	struct stat old;

	umask(mask);
	if (stat(path, &old) < 0)
		old.st_mode = 0666 & ~mask;
	else if (fchown(fd, old.st_uid, old.st_gid) < 0 && fchown(fd, (uid_t)-1, old.st_gid) < 0)
		old.st_mode &= ~(mode_t)S_IRWXG | old.st_mode << 3; /* our group gains nothing */
	fchmod(fd, old.st_mode & 0777);
}

static int copy_into_place(const struct page *page)
{
	char name[PATH_MAX];
	int fd = open_beside(page, name), rc = 0;
	off_t offset = 0;
	ssize_t copied;

	if (fd < 0)
		return cannot_write(page);
	while ((copied = sendfile(fd, page->fd, &offset, COPY_BYTES)) > 0)
		continue;
	if (copied == 0)
		set_permissions(fd, page->path);
	if (close(fd) < 0 || copied < 0 || rename(name, page->path) < 0) {
		rc = cannot_write(page);
		unlink(name);
	}
	return rc;
}

int page_keep(const struct page *page)
{
	sigset_t all, before;
	int rc;

	if (!page->path)
		return 0;
	/* The recorded command may have made a file of that name. */
	if (check_replaceable(page) < 0)
		return -1;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	rc = copy_into_place(page);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return rc;
}

/* The file of --html. It replaces only an earlier page, and only once it is whole. */
#pragma once

#include "request.h"

struct page {
	int fd;           /* for the writer */
	const char *name; /* as the user gave it */
	const char
		*path; /* past any symbolic links; NULL for a device or a pipe, written directly */
};

/* These return 0, or -1 after a message. Until page_keep, no file has changed. */
int page_open(struct page *page, const struct request *request);
int page_keep(const struct page *page);

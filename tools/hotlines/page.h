/* The file of --html. It replaces only an earlier page, and only once it is whole. */
#pragma once

#include "common/io/replacement.h"
#include "request.h"

/* These return 0, or -1 after a message. Until page_keep, no file has changed. */
int page_open(struct replacement *page, const struct request *request);
int page_keep(const struct replacement *page);

#include "page.h"

#include <strings.h>

#include "common/base/msg.h"
#include "common/proc/program.h"
#include "same_file.h"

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

static int check_replaceable(const struct replacement *page)
{
	const char *head = page->path ? replacement_head(page->path) : NULL;

	if (str_starts(text_bytes(head), "PERFILE2"))
		return msg_error(
			"%s: is a recording; name the file to write, and then the recording",
			page->name);
	if (head && !is_html(page->path, text_bytes(head)))
		return msg_error("%s: exists and is not a page; give --html the file to write, "
				 "such as report.html",
				 page->name);
	return 0;
}

static bool is_input(const char *path, const struct request *request)
{
	bool found =
		same_file(path, request->old) || same_file(path, request->data) ||
		(request->command.len && same_file(path, program_find(request->command.at[0])));

	vec_each(input, &request->inputs)
		found |= same_file(path, text_is(*input, "-") ? "/dev/stdin" : *input);
	return found;
}

int page_open(struct replacement *page, const struct request *request)
{
	if (is_input(request->page, request))
		return msg_error("%s: is an input too; choose another name for the output",
				 request->page);
	return replacement_open(page, request->page) < 0 ? -1 : check_replaceable(page);
}

int page_keep(const struct replacement *page)
{
	/* The recorded command may have made a file of that name. */
	return check_replaceable(page) < 0 ? -1 : replacement_keep(page, 0666, NULL);
}

/* hotlines: assemble the pipeline from a recording to a report, and run it. */
#include <unistd.h>

#include "alike.h"
#include "browse.h"
#include "common/io/failure.h"
#include "launch.h"
#include "page.h"
#include "pager.h"
#include "process.h"
#include "record.h"
#include "runtime.h"
#include "series.h"
#include "shell.h"

/* Returns an exit status, as do the next two. */
static int record(struct plan *plan, struct request *request)
{
	int status = launch_option_checks(plan);

	if (status)
		return status;
	if (record_check(request) < 0)
		return EXIT_FAILURE;
	return cli_status(plan->series.count ? series_run(plan, request)
					     : record_once(plan, request));
}

static int report(const struct plan *plan, struct request *request, const struct replacement *page)
{
	struct outcome outcome;

	if (request->traits & BROWSES)
		browse_prepare(request);
	if ((request->traits & FOR_TERMINAL) && request->may_page && pager_is_possible())
		return pager_run(plan, request);
	outcome = launch_plan(plan, page->fd);
	if (outcome.is_whole && page_keep(page) < 0)
		return EXIT_FAILURE;
	return outcome.status;
}

/* All that can be found wrong is found before anything is recorded. */
static int carry_out(struct plan *plan, struct request *request)
{
	struct replacement page = { STDOUT_FILENO };
	int status;

	if (request->records && request->old)
		alike_imply(request);
	if (request->records)
		runtime_choose(request);
	if (request_records_series(request) && series_plan(&plan->series, request) < 0)
		return cli_status(-1);
	if (request->records && !plan->series.count)
		record_plan_once(plan, request);
	if (plan_make(plan, request) < 0)
		return cli_status(-1);
	request_review(request);
	if (request->is_dry)
		return cli_status(shell_print_plan(plan, request));
	if ((request->traits & BROWSES) && browse_check() < 0)
		return cli_status(-1);
	if (request->page && page_open(&page, request) < 0)
		return cli_status(-1);
	status = request->records ? record(plan, request) : 0;
	return status ? status : report(plan, request, &page);
}

int main(int argc, char **argv)
{
	struct request request = { 0 };
	struct plan plan = { 0 };

	process_prepare();
	cli_begin("hotlines");
	request_parse(&request, argc, argv);
	failure_ends_stream = !request.format->writer && !request.is_dry;
	return carry_out(&plan, &request);
}

#include "common/cost/through.h"

#include "common/binary/kallsyms.h"
#include "common/cost/funcname.h"

const char *called_through(const struct loc *site, const struct loc *callee)
{
	struct str rest;

	if (!site->calls || callee->outer || site->calls == callee->function ||
	    text_is(callee->function, UNKNOWN_NAME))
		return NULL;
	/* An interrupt may come at a call, and then the kernel's frames follow it. */
	if (dso_is_kernel(callee->addr->dso) && !dso_is_kernel(site->addr->dso))
		return NULL;
	/* The body of an async fn has its function's name, but is called as a closure of it. */
	rest = str_of(funcname_plain(site->calls));
	if (str_skip(&rest, funcname_plain(callee->function)) &&
	    (!rest.len || str_starts(rest, "::{")))
		return NULL;
	return site->calls;
}

#include "common/report/shorten.h"

#include "common/cost/funcname.h"

const char *shorten_name(const char *function, size_t room)
{
	const char *name = function, *scope;

	if (strlen(name) > room)
		name = funcname_without_parameters(function);
	if (strlen(name) > room)
		name = funcname_label(function);
	if (strlen(name) > room)
		name = funcname_plain(function);
	/* The last parts of a name say the most. */
	while (strlen(name) > room && (scope = strstr(name, "::")))
		name = scope + 2;
	return name;
}

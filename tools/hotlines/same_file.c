#include "same_file.h"

#include <sys/stat.h>

#include "common/base/intern.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"

static const char *real_folder(const char *path)
{
	return path_real(path_folder(path_as_argument(path)));
}

bool same_file(const char *a, const char *b)
{
	struct stat first, second;

	if (!a || !b)
		return false;
	if (stat(a, &first) == 0 && stat(b, &second) == 0)
		return is_same_inode(&first, &second);
	return text_is(path_base(a), path_base(b)) && real_folder(a) &&
	       real_folder(a) == real_folder(b);
}

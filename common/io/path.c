#include "common/io/path.h"

const char *path_base(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

const char *path_file_name(const char *path)
{
	struct str name = str_of(path_base(path));
	size_t bang = str_find_last(name, "!");

	str_chop(&name, " (deleted)");
	return intern(bang == NOT_FOUND ? name : str_from(name, bang + 1));
}

const char *path_folder(const char *path)
{
	size_t len = (size_t)(path_base(path) - path);

	return len ? intern((struct str){ path, MAX(len - 1, 1) }) : intern_text(".");
}

const char *path_join(const char *folder, const char *rest)
{
	struct str head = str_of(folder);

	while (str_chop(&head, "/"))
		continue;
	return intern_printf("%.*s/%s", (int)head.len, head.at, rest + strspn(rest, "/"));
}

static bool is_windows_path(struct str path)
{
	if (path.len > 2 && path.at[1] == ':' && (path.at[2] == '\\' || path.at[2] == '/'))
		return true;
	return str_starts(path, "\\\\") || str_starts(path, ".\\") || str_starts(path, "..\\");
}

/* `floor` is the length that ".." cannot take away: the root, or earlier "..". */
static void add_component(struct buf *path, size_t *floor, struct str component)
{
	bool up = str_is(component, "..");

	if (!component.len || str_is(component, ".") || (up && str_is(buf_view(path), "/")))
		return;
	if (up && path->len > *floor) {
		while (path->len > *floor && path->at[--path->len] != '/')
			continue;
		return;
	}
	if (path->len && path->at[path->len - 1] != '/')
		buf_char(path, '/');
	buf_str(path, component);
	if (up)
		*floor = path->len;
}

static const char *normalize(struct str path)
{
	struct buf clean = { 0 };
	size_t floor;

	if (str_starts(path, "/"))
		buf_char(&clean, '/');
	floor = clean.len;
	while (path.len)
		add_component(&clean, &floor, str_cut(&path, '/'));
	if (!clean.len)
		buf_char(&clean, '.');
	return intern_buf(&clean);
}

const char *path_with_slashes(struct str path)
{
	struct buf turned = { 0 };
	const char *name;

	for (size_t i = 0; i < path.len; i++)
		buf_add(&turned, path.at[i] == '\\' ? "/" : &path.at[i], 1);
	name = normalize(buf_view(&turned));
	buf_release(&turned);
	return name;
}

const char *path_normalize(struct str path)
{
	return is_windows_path(path) ? path_with_slashes(path) : normalize(path);
}

bool path_split_line(const char *text, struct str *file, uint64_t *line)
{
	size_t colon = str_find_last(str_of(text), ":");

	*file = str_first(str_of(text), colon);
	return colon != NOT_FOUND && colon && text[colon - 1] != ':' &&
	       str_to_dec(str_of(text + colon + 1), line);
}

const char *path_real(const char *path)
{
	char *real = realpath(path, NULL);
	const char *name = intern_text(real);

	free(real);
	return name;
}

const char *path_as_argument(const char *path)
{
	return path[0] == '/' ? path : intern_printf("./%s", path);
}

bool path_is_under(const char *path, const char *folder)
{
	size_t len = strlen(folder);

	return len && strncmp(path, folder, len) == 0 &&
	       (!path[len] || path[len] == '/' || folder[len - 1] == '/');
}

bool path_has_extension(const char *path, const char *extensions)
{
	const char *dot = path ? strrchr(path, '.') : NULL;

	for (struct str rest = str_of(extensions); dot && rest.len;)
		if (str_is(str_cut(&rest, ' '), dot + 1))
			return true;
	return false;
}

bool path_is_cxx(const char *path)
{
	return path_has_extension(path, "cc cpp cxx c++ C hh hpp hxx tcc");
}

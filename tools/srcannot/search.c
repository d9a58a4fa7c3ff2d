/* Where a compiled file is now. Roots are probed, never walked. Declared in sources.h. */
#include "common/io/path.h"
#include "common/io/regular_file.h"
#include "sources.h"
#include "vendored.h"

/* A match by the user's map, or by the very path, outranks any match by suffix. */
#define CERTAIN SIZE_MAX
/* How many folders a binary may lie below the top of its tree. */
enum { BUILD_DEPTH_MAX = 5 };

static bool is_confined(const struct sources *sources, const char *path)
{
	const char *real = path_real(path);

	vec_each(root, &sources->roots) {
		const char *real_root = path_real(*root);

		if (real && real_root && path_is_under(real, real_root))
			return true;
	}
	return false;
}

static struct candidate probe(const struct sources *sources, const char *path, size_t matched)
{
	struct candidate candidate = { path, .matched = matched };

	if (stat(path, &candidate.info) < 0 || !S_ISREG(candidate.info.st_mode) ||
	    (sources->only_roots && !is_confined(sources, path)))
		candidate.path = NULL;
	return candidate;
}

static bool is_same_file(const struct candidate *a, const struct candidate *b)
{
	return a->path && b->path && is_same_inode(&a->info, &b->info);
}

static bool have_same_text(const struct candidate *a, const struct candidate *b)
{
	struct buf left = { 0 }, right = { 0 };
	bool same = is_same_file(a, b) || (a->info.st_size == b->info.st_size &&
					   read_regular(a->path, SOURCE_MAX_BYTES, &left) == 0 &&
					   read_regular(b->path, SOURCE_MAX_BYTES, &right) == 0 &&
					   str_equal(buf_view(&left), buf_view(&right)));

	buf_release(&left);
	buf_release(&right);
	return same;
}

/* Of the maps that lead to a file, the one with the longest FROM. */
static struct candidate by_path_map(const struct sources *sources, const char *name)
{
	struct candidate best = { 0 };
	size_t longest = 0;

	vec_each(map, &sources->path_maps) {
		struct str to = str_of(*map);
		const char *from = path_with_slashes(str_cut(&to, '='));
		bool relative = text_is(from, ".") && name[0] != '/';
		struct candidate mapped;

		if ((!relative && !path_is_under(name, from)) || strlen(from) <= longest)
			continue;
		mapped = probe(sources,
			       text_is(name, from)
				       ? intern(to)
				       : path_join(to.len ? intern(to) : ".",
						   relative ? name : name + strlen(from)),
			       CERTAIN);
		if (mapped.path) {
			best = mapped;
			longest = strlen(from);
		}
	}
	return best;
}

static size_t count_parts(const char *path)
{
	size_t count = 1;

	for (; (path = strchr(path, '/')); path++)
		count++;
	return count;
}

static void probe_roots(const struct sources *sources, struct source_file *file, const char *name,
			const char *suffix)
{
	for (size_t root = 0; root < sources->roots.len; root++) {
		struct candidate next = probe(sources, path_join(sources->roots.at[root], suffix),
					      count_parts(suffix));

		if (!next.path)
			continue;
		next.root = root;
		next.relative = intern_text(suffix);
		next.prefix = intern((struct str){ name, (size_t)(suffix - name) });
		if (!file->found.path) {
			file->found = next;
		} else if (next.matched == 1 && !have_same_text(&file->found, &next)) {
			file->rival =
				intern_printf("only its base name matches, and both %s and %s do",
					      file->found.path, next.path);
			return;
		}
	}
}

/* Where the folder of a crate, module or package starts in a library's path, or NOT_FOUND. */
static size_t package_start(struct str path)
{
	size_t modules = str_find_last(path, "node_modules/"), src = str_find_last(path, "/src/");

	if (str_has(path, "@v") && str_ends(path, ".go"))
		return str_find_last(str_first(path, str_find_last(path, "@v")), "/") + 1;
	if (modules != NOT_FOUND)
		return modules + strlen("node_modules/");
	return src != NOT_FOUND && str_ends(path, ".rs")
		       ? str_find_last(str_first(path, src), "/") + 1
		       : NOT_FOUND;
}

/* A project's util.h or src/lib.rs is never a library's: the match must say which library. */
static bool tells_library(const char *name, const char *suffix, bool is_whole)
{
	struct str rest = str_of(suffix);

	if ((size_t)(suffix - name) > package_start(str_of(name)))
		return false;
	if (!is_whole && !str_skip(&rest, "src/") && !str_skip(&rest, "include/"))
		str_skip(&rest, "lib/");
	return str_has(rest, "/");
}

static void by_suffix(const struct sources *sources, struct source_file *file, const char *name)
{
	const char *whole = name + strspn(name, "/");

	while (str_starts(str_of(whole), "../"))
		whole += 3;
	for (const char *suffix = whole; !file->found.path;) {
		const char *slash = strchr(suffix, '/');

		if (file->own || tells_library(name, suffix, suffix == whole))
			probe_roots(sources, file, name, suffix);
		if (!slash)
			break;
		suffix = slash + 1;
	}
}

/* A binary usually lies in the tree that it was built from, as in target/release/deps. */
static struct candidate around_binary(const struct sources *sources, const struct source_file *file,
				      struct candidate (*look_in)(const struct sources *,
								  const char *folder,
								  const char *name))
{
	const char *folder = file->binary ? path_real(file->binary) : NULL;
	struct candidate found = { 0 };

	for (size_t up = 0; folder && !found.path && up < BUILD_DEPTH_MAX; up++) {
		folder = path_folder(folder);
		found = look_in(sources, folder, file->name);
	}
	return found;
}

static struct candidate below(const struct sources *sources, const char *folder, const char *name)
{
	return probe(sources, path_normalize(str_of(path_join(folder, name))), CERTAIN);
}

/* It is certain because the version is checked. */
static struct candidate vendored(const struct sources *sources, const char *root, const char *name)
{
	const char *relative = vendored_path(root, name);
	struct candidate found =
		relative ? below(sources, root, relative) : (struct candidate){ 0 };

	found.relative = found.path ? relative : NULL;
	return found;
}

/*
 * A relative path starts in the binary's tree, or else in the current folder. That is not where a
 * system library's paths start, and it cannot be the tree of both sides of a diff.
 */
static struct candidate as_compiled(const struct sources *sources, const struct source_file *file)
{
	struct candidate here = probe(sources, file->name, CERTAIN), there;

	if (file->name[0] == '/')
		return here;
	if (!file->own)
		return (struct candidate){ 0 };
	if (!file->binary)
		return here;
	there = around_binary(sources, file, below);
	return is_same_file(&here, &there) || (!there.path && !sources->as_built) ? here : there;
}

static void find_first_choice(const struct sources *sources, struct source_file *file)
{
	const char *name = path_with_slashes(text_bytes(file->name));
	struct candidate in_place = as_compiled(sources, file);
	bool is_mapped;

	if (file->embedded)
		return;
	file->found = by_path_map(sources, name);
	is_mapped = file->found.path;
	vec_each(root, &sources->roots)
		if (!file->found.path)
			file->found = vendored(sources, *root, name);
	by_suffix(sources, file, name);
	/* Both sides of a diff are given the same roots, which can be only one side's tree. */
	if (sources->as_built && !is_mapped && in_place.path &&
	    !is_same_file(&file->found, &in_place))
		file->found.path = file->rival = NULL;
	if (!file->found.path)
		file->found = in_place.path ? in_place : around_binary(sources, file, vendored);
	else if (is_same_file(&file->found, &in_place) && !file->rival)
		file->found.matched = CERTAIN;
}

NAMED_VEC(claimants, const struct source_file *);

/* The files on disk that were chosen for compiled files. */
struct claims {
	GROUPS(struct claimants) claimants; /* by file on disk */
	/* How many take one root for one prefix; and how many of those chose one file on disk. */
	GROUPS(size_t) by_root, by_root_and_file;
};

#define ON_DISK(found) (found)->info.st_dev, (found)->info.st_ino

static void add_claim(struct claims *claims, const struct source_file *file)
{
	const struct candidate *found = &file->found;
	struct claimants *claimants = group_of(&claims->claimants, KEY(ON_DISK(found)), 0);

	vec_add(claimants, file);
	++*group_of(&claims->by_root, KEY(found->root, found->prefix), 0);
	++*group_of(&claims->by_root_and_file, KEY(found->root, found->prefix, ON_DISK(found)), 0);
}

/* How many matches with other files on disk agree that this root stands for this prefix. */
static size_t support(struct claims *claims, const struct candidate *found)
{
	return *group_of(&claims->by_root, KEY(found->root, found->prefix), 0) -
	       *group_of(&claims->by_root_and_file, KEY(found->root, found->prefix, ON_DISK(found)),
			 0);
}

static bool loses_to(struct claims *claims, const struct candidate *ours,
		     const struct candidate *theirs)
{
	if (ours->matched != theirs->matched)
		return ours->matched < theirs->matched;
	return support(claims, ours) <= support(claims, theirs);
}

/* One file on disk is the text of one compiled file at most. */
static void settle_claim(struct claims *claims, struct source_file *file)
{
	const struct claimants *claimants =
		group_find(&claims->claimants, KEY(ON_DISK(&file->found)));

	vec_each_ptr(other, claimants) {
		if (file->rival || file->found.matched == CERTAIN)
			return;
		if (other != file && loses_to(claims, &file->found, &other->found))
			file->rival = intern_printf("%s matches %s at least as well",
						    file->found.path, other->name);
	}
}

void sources_search(struct sources *sources, const struct profile *profile)
{
	size_t sampled = sources->files.len;
	struct claims claims = { 0 };

	vec_each(file, &sources->files)
		find_first_choice(sources, file);
	/* A file that was compiled but never sampled has its claim too. */
	sources_survey(sources, profile);
	for (size_t i = sampled; i < sources->files.len; i++)
		find_first_choice(sources, &sources->files.at[i]);
	vec_each(file, &sources->files)
		if (file->found.path)
			add_claim(&claims, file);
	for (size_t i = 0; i < sampled; i++)
		if (sources->files.at[i].found.path)
			settle_claim(&claims, &sources->files.at[i]);
	sources->files.len = sampled;
	vec_each(file, &sources->files)
		if (file->rival)
			file->found = as_compiled(sources, file);
}

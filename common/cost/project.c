#include "common/cost/project.h"

#include <sys/stat.h>

#include "common/cost/facts.h"
#include "common/cost/origin.h"
#include "common/io/path.h"

static void add_once(struct strings *list, const char *path)
{
	if (path && !vec_any_ptr(known, list, known == path))
		vec_add(list, path);
}

/* The first of the folders that holds the path, or NULL. */
static const char *holder_of(const struct strings *folders, const char *path)
{
	return vec_find_ptr(folder, folders, path_is_under(path, folder));
}

/* `start` is empty, or ends in a slash. */
static bool any_within(const struct strings *paths, struct str start)
{
	return vec_any_ptr(path, paths,
			   str_equal(str_first(str_of(path_join(path, "")), start.len), start));
}

static size_t files_within(const struct project *project, struct str start)
{
	return vec_count_leading(file, &project->files, strncmp(*file, start.at, start.len) <= 0) -
	       vec_count_leading(file, &project->files, strncmp(*file, start.at, start.len) < 0);
}

/* The first folder of an absolute path, or the first below a user's home. */
static const char *top_folder(const char *file)
{
	const char *folder = path_folder(file);
	struct str rest = str_of(folder + 1);

	if (str_skip(&rest, "home/") || str_skip(&rest, "Users/"))
		str_cut(&rest, '/');
	else
		str_skip(&rest, "root/");
	return intern((struct str){ folder, (size_t)(rest.at - folder) + strcspn(rest.at, "/") });
}

static void guess_homes(struct project *project)
{
	project->guessed = (struct strings){ 0 };
	vec_each_ptr(file, &project->mains)
		if (file[0] == '/' && !holder_of(&project->homes, file))
			add_once(&project->guessed, top_folder(file));
}

static bool starts_program(const struct func *func, const struct funcs *funcs)
{
	return func_is_main(func) && !vec_any_ptr(other, funcs, binder_rules_out(other, func));
}

struct project project_from_stream(const struct profile *profile, const struct strings *files,
				   const struct funcs *funcs)
{
	struct project project = { .has_main = allocate(profile->dsos.len + 1, sizeof(bool)) };
	const struct strings saved = profile_metas(profile, PROJECT_KEY);

	vec_each_ptr(func, funcs) {
		add_once(&project.trees, toolchain_tree_of(func));
		if (dso_is_executable(func->dso))
			add_once(&project.programs, func->dso->path);
		if (!starts_program(func, funcs))
			continue;
		add_once(&project.mains, func->file);
		if (func->file[0] == '/')
			project.any_has_main = project.has_main[func->dso->key.index] = true;
	}
	vec_each_ptr(file, files)
		if (!file_is_system(file))
			vec_add(&project.files, file);
		else if (file[0] != '/')
			vec_add(&project.lookalikes, file);
	vec_rank_ptr(file, &project.files, file);
	vec_each(home, &saved)
		add_once(&project.homes, *home);
	guess_homes(&project);
	return project;
}

/* Stops at the first whole checkout. A submodule, whose .git is a file, is part of another. */
static void add_checkouts(struct strings *homes, const char *folder)
{
	static const char *const marks[] = { ".git", ".hg", ".jj", ".svn" };
	struct stat info;

	for (; folder && folder[0] == '/' && folder[1]; folder = path_folder(folder))
		for (size_t i = 0; i < COUNT_OF(marks); i++) {
			if (stat(path_join(folder, marks[i]), &info) != 0)
				continue;
			add_once(homes, folder);
			if (S_ISDIR(info.st_mode))
				return;
		}
}

/* A folder may be only the project's src. It must not replace a wider guess at a main's home. */
static bool would_narrow(const struct project *known, const struct strings *checkouts,
			 const char *folder)
{
	return vec_any_ptr(file, &known->mains,
			   path_is_under(file, folder) && !holder_of(checkouts, file) &&
				   !holder_of(&known->homes, file) &&
				   !path_is_under(top_folder(file), folder));
}

/* A prefix map makes the user's libio/work.c look like glibc's, but only one of them is here. */
static void add_lookalikes(struct project *project, const char *root)
{
	struct stat info;

	vec_each_ptr(file, &project->lookalikes) {
		const char *path = path_join(root, file);

		if (stat(path, &info) == 0 && !file_is_system(path) &&
		    !project_vendors(project, file))
			add_once(&project->homes, file);
	}
}

struct project project_with_disk(const struct project *known, const struct strings *source_dirs)
{
	struct project project = *known;
	struct strings found = { 0 }, real = { 0 };
	const char *here = path_real(".");

	project.homes = (struct strings){ 0 };
	vec_each_ptr(home, &known->homes)
		vec_add(&project.homes, home);
	vec_each_ptr(file, &known->mains)
		add_checkouts(&found, path_folder(file));
	vec_each_ptr(program, &known->programs)
		add_checkouts(&found, path_folder(program));
	add_checkouts(&found, here);
	vec_each_ptr(given, source_dirs) {
		const char *folder = path_real(given);

		if (folder && !would_narrow(known, &found, folder))
			add_once(&found, folder);
	}
	if (here && holder_of(&found, here))
		add_lookalikes(&project, here);
	vec_each_ptr(home, &found) {
		add_lookalikes(&project, home);
		add_once(&real, path_real(home));
		if (files_within(known, str_of(path_join(home, ""))))
			add_once(&project.homes, home);
	}
	/* A build may reach one checkout by several paths. */
	vec_each_ptr(file, &known->files) {
		const char *resolved = real.len && file[0] == '/' && !holder_of(&found, file)
					       ? path_real(file)
					       : NULL;

		if (resolved && holder_of(&real, resolved) &&
		    !any_within(&known->mains, str_of(path_join(path_folder(file), ""))))
			add_once(&project.homes, path_folder(file));
	}
	guess_homes(&project);
	return project;
}

static bool is_home(const struct project *project, const char *path)
{
	return vec_any_ptr(home, &project->homes, home == path);
}

/* A toolchain's sources are the user's when they are the project itself. */
static bool is_home_tree(const struct project *project, const char *tree)
{
	return is_home(project, tree) || any_within(&project->mains, str_of(path_join(tree, "")));
}

static const char *home_of_main(const struct project *project)
{
	const char *home = NULL;

	vec_each_ptr(file, &project->mains)
		home = text_or(home, text_or(holder_of(&project->homes, file),
					     holder_of(&project->guessed, file)));
	return home;
}

/* The project's folder, if one is known and `parent` is neither in it nor around main. */
static const char *home_apart_from(const struct project *project, struct str parent)
{
	if (!str_starts(parent, "/") || any_within(&project->mains, parent) ||
	    holder_of(&project->homes, path_normalize(parent)))
		return NULL;
	return text_or(home_of_main(project), project->homes.len ? project->homes.at[0] : NULL);
}

/*
 * A folder such as third_party holds outside code if the project is around it or elsewhere, and not
 * in it. `parent` and `folder` are starts of the file's path.
 */
static struct verdict_on_file judge_vendored(const struct project *project, const char *file,
					     struct str parent, struct str folder,
					     bool is_ambiguous)
{
	size_t name = strcspn(file + folder.len, "/");
	bool is_loose = !file[folder.len + name];
	struct str package = { file, is_loose ? folder.len : folder.len + name + 1 };
	const char *doubt = home_apart_from(project, parent);

	if (any_within(&project->mains, package) || any_within(&project->homes, package))
		return (struct verdict_on_file){ true };
	if (project->mains.len ? any_within(&project->mains, folder)
			       : files_within(project, parent) == files_within(project, folder))
		return (struct verdict_on_file){ true, path_normalize(package) };
	/* With no folder for each package, it may be the user's code about outside things. */
	if (!doubt && (is_loose || is_ambiguous))
		doubt = text_or(holder_of(&project->homes, file), path_normalize(parent));
	return (struct verdict_on_file){ false, doubt };
}

/* The first folder that is surely for outside code decides, or else the first that may be. */
static struct verdict_on_file judge_folders(const struct project *project, const char *file)
{
	struct verdict_on_file verdict = { true }, next;

	for (const char *name = file, *end; (end = strchr(name, '/')); name = end + 1) {
		enum vendoring kind =
			folder_vendoring((struct str){ name, (size_t)(end - name) }, file);

		if (kind == VENDORING_NO)
			continue;
		next = judge_vendored(project, file, (struct str){ file, (size_t)(name - file) },
				      (struct str){ file, (size_t)(end + 1 - file) },
				      kind == VENDORING_MAYBE);
		if (!next.is_own && !next.doubt)
			return next;
		if (verdict.is_own)
			verdict = next;
	}
	return verdict;
}

bool project_vendors(const struct project *project, const char *path)
{
	return !judge_folders(project, path).is_own;
}

/* Only a main tells where the project ends. A relative path beside it is from another's build. */
static bool is_outside(const struct project *project, const struct own *place)
{
	bool is_shared = place->file[0] == '/' && !dso_is_executable(place->dso);

	return (is_shared ? project->any_has_main : project->has_main[place->dso->key.index]) &&
	       !holder_of(&project->homes, place->file) &&
	       !holder_of(&project->guessed, place->file);
}

struct verdict_on_file project_judge(const struct project *project, const struct own *place)
{
	const char *tree = holder_of(&project->trees, place->file);
	struct verdict_on_file verdict;

	/* An interpreter is the user's work only if it was built in their checkout. */
	if (dso_is_runtime(place->dso) && !holder_of(&project->homes, place->file))
		return (struct verdict_on_file){ false };
	if (tree ? !is_home_tree(project, tree) || file_is_in_package_store(place->file)
		 : file_is_system(place->file) && !is_home(project, place->file))
		return (struct verdict_on_file){ false };
	verdict = judge_folders(project, place->file);
	if (verdict.is_own && is_outside(project, place))
		return (struct verdict_on_file){ false, home_of_main(project) };
	return verdict;
}

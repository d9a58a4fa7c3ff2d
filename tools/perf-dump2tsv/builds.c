#include "builds.h"

#include <inttypes.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/binary/kept.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"

static bool is_same_file(struct file_id a, struct file_id b)
{
	return a.device == b.device && a.inode == b.inode &&
	       (!a.generation || !b.generation || a.generation == b.generation);
}

/* Zeroed if there is no such file. */
static struct file_id id_on_disk(const char *path, struct stat *info)
{
	int fd = open_regular(path, info);
	long generation = 0;

	if (fd < 0)
		return (struct file_id){ 0 };
	if (ioctl(fd, FS_IOC_GETVERSION, &generation) < 0)
		generation = 0;
	close(fd);
	return (struct file_id){ info->st_dev, info->st_ino, (uint32_t)generation };
}

static const char *build_id_at(const char *path)
{
	struct binary *binary = binary_open(path);
	const char *id = binary ? binary->build_id : NULL;

	binary_close(binary);
	return id;
}

/* perf reads build ids as it ends, by path: a file that was replaced gets its successor's. */
static bool was_replaced(const struct recording *recording, const struct mmap_event *event)
{
	const struct file_info *listed = recording_find_file(recording, event->path);
	struct stat info;
	struct file_id now = id_on_disk(event->path, &info);

	if (!now.inode || now.device != event->file.device || is_same_file(now, event->file) ||
	    !is_later_by(0, recording->file->written, info.st_ctim))
		return false;
	return !listed || !listed->build_id ||
	       build_id_equal(listed->build_id, build_id_at(event->path));
}

/* Notes the file as its path's latest, and returns what is known of it. */
static struct file_version *version_of(struct recording *recording, const struct mmap_event *event)
{
	uint32_t index = numbering_intern(&recording->mapped_paths, (uintptr_t)event->path);
	struct file_version **link, *version;

	vec_extend(&recording->versions, index + 1);
	link = &recording->versions.at[index];
	while (*link && !is_same_file((*link)->id, event->file))
		link = &(*link)->earlier;
	if ((version = *link)) {
		*link = version->earlier;
	} else {
		version = arena_alloc(&recording->arena, sizeof(*version));
		version->id = event->file;
		version->replaced = recording_is_local(recording) && was_replaced(recording, event);
	}
	version->earlier = recording->versions.at[index];
	version->superseded = false;
	if (version->earlier)
		version->earlier->superseded = true;
	return recording->versions.at[index] = version;
}

struct module *builds_module(struct recording *recording, const struct mmap_event *event,
			     struct dso dso, uint64_t tag)
{
	const struct file_version *version;
	struct module *module;

	if (!event->file.inode)
		return recording_module(recording, dso, tag);
	version = version_of(recording, event);
	/* Only mappings that were there before the recording began lack a generation. */
	if (!event->file.generation)
		dso.file =
			kept_find((struct kept_key){ event->pid, event->start, event->file.inode });
	if (dso.file)
		dso.build_id = build_id_at(dso.file);
	else if (version->replaced)
		dso.path = intern_printf("%s" DELETED_MARK, dso.path);
	module = recording_module(recording, dso, (uintptr_t)version);
	module->version = version;
	return module;
}

static bool is_deleted(const struct module *module)
{
	return str_ends(str_of(module->dso.path), DELETED_MARK);
}

static bool is_lost(struct recording *recording, const struct module *module)
{
	(void)recording;
	return is_deleted(module) && !module->dso.build_id && !module->dso.file;
}

static bool may_be_successor(struct recording *recording, const struct module *module)
{
	(void)recording;
	return module->version && module->version->superseded && !is_deleted(module) &&
	       !module->dso.file && module->dso.build_id;
}

/* With no build id, a binary is known to be right only if it is the very file that was mapped. */
static bool is_unverified(struct recording *recording, const struct module *module)
{
	const struct binary *found;
	struct stat info;

	if (!module->version || module->dso.build_id || module->dso.file || is_deleted(module))
		return false;
	found = finder_find(&recording->options->finder, &module->dso, NULL).code;
	return found && !(recording_is_local(recording) &&
			  is_same_file(id_on_disk(found->path, &info), module->version->id));
}

static bool is_moved_library(struct recording *recording, const struct module *module)
{
	(void)recording;
	return module->moved;
}

static const struct doubt {
	bool (*applies)(struct recording *recording, const struct module *module);
	const char *text;
} doubts[] = {
	{ is_lost, "the file was replaced or removed as it ran, and has no build id in the "
		   "recording, so a namesake from --sym-dir is used unchecked; record again with "
		   "hotlines --attach (as root, for a library) or perf record --buildid-mmap" },
	{ may_be_successor,
	  "another file was later mapped from the same path, and the recording has one build id "
	  "for both, so names and lines may be the other's; record with perf record "
	  "--buildid-mmap, and give the builds with --sym-dir" },
	{ is_unverified, "the recording has no build id for it, so the file that was found cannot "
			 "be checked, and if it is another build its names and lines are wrong; "
			 "link with --build-id, and record to a file without -z or -B" },
	{ is_moved_library,
	  "anonymous memory took the place of its code, and is read as a copy of it, as for huge "
	  "pages; if it is JIT code, give its names with --perf-map" },
};

static void warn_of(struct recording *recording, const struct doubt *doubt, uint64_t all)
{
	const struct module *largest = NULL;
	uint64_t samples = 0, others = 0;

	vec_each_ptr(module, &recording->modules) {
		if (!module->samples || !doubt->applies(recording, module))
			continue;
		others += largest != NULL;
		samples += module->samples;
		if (!largest || module->samples > largest->samples)
			largest = module;
	}
	if (largest)
		recording_warn(recording, "%s%s, %" PRIu64 " of %" PRIu64 " samples (%.2f%%): %s",
			       largest->dso.path,
			       others ? intern_printf(" and %" PRIu64 " more", others) : "",
			       samples, all, 100.0 * (double)samples / (double)all, doubt->text);
}

void builds_warn(struct recording *recording)
{
	uint64_t all = 0;

	vec_each_ptr(module, &recording->modules)
		all += module->samples;
	for (size_t i = 0; i < COUNT_OF(doubts); i++)
		warn_of(recording, &doubts[i], all);
}

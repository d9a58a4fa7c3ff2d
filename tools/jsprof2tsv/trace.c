#include "trace.h"

static struct traced_profile *profile_of(struct trace *trace, const struct json_value *event,
					 bool is_whole)
{
	const struct json_value *id = json_member(event, "id");
	uint64_t pid = json_as_whole(json_member(event, "pid"));
	struct traced_profile *profile = group_of(&trace->profiles,
						  KEY(pid, json_as_name(id), json_as_whole(id),
						      is_whole ? trace->profiles.len + 1 : 0),
						  .start = 0);

	if (!profile->reader.tree) {
		profile->reader.tree = tree_new(trace->name);
		profile->reader.tree->pid = pid;
	}
	return profile;
}

/* `before` is how many items the earlier chunks had. */
static int take_list(struct cpuprofile *reader, const struct json_value *holder, const char *key,
		     size_t before)
{
	const struct json_value *list = json_member(holder, key);

	for (size_t i = 0; i < json_length(list); i++)
		if (cpuprofile_take(reader, key, before + i, json_item(list, i)) < 0)
			return -1;
	return 0;
}

static int take_chunk(struct cpuprofile *reader, const struct json_value *data)
{
	const struct json_value *chunk = json_member(data, "cpuProfile"),
				*lines = json_member(data, "lines");

	for (size_t i = 0; i < MIN(json_length(lines), json_length(json_member(chunk, "samples")));
	     i++) {
		uint64_t line = json_as_whole(json_item(lines, i));

		vec_extend(&reader->lines, reader->samples + i + 1);
		reader->lines.at[reader->samples + i] = line < INT32_MAX ? (uint32_t)line : 0;
	}
	if (take_list(reader, chunk, "nodes", 0) < 0 ||
	    take_list(reader, chunk, "samples", reader->samples) < 0)
		return -1;
	return take_list(reader, json_member(data, "timeDeltas") ? data : chunk, "timeDeltas",
			 reader->deltas);
}

/* Chunks come from the profiler's own thread. The event that starts them names the profiled one. */
int trace_take(struct trace *trace, const struct json_value *event)
{
	const struct json_value *args = json_member(event, "args"),
				*data = json_member(args, "data");
	struct str name = json_as_text(json_member(event, "name"));
	uint64_t pid = json_as_whole(json_member(event, "pid")),
		 tid = json_as_whole(json_member(event, "tid"));
	bool is_whole = str_is(name, "CpuProfile"), starts = is_whole || str_is(name, "Profile");
	struct traced_profile *profile;

	if (str_is(name, "thread_name"))
		group_of(&trace->thread_names, KEY(pid, tid), NULL)->text =
			json_as_name(json_member(args, "name"));
	if (!starts && !str_is(name, "ProfileChunk"))
		return 1;
	profile = profile_of(trace, event, is_whole);
	if (starts) {
		profile->reader.tree->tid = tid;
		read_scaled(
			json_member(is_whole ? json_member(data, "cpuProfile") : data, "startTime"),
			1, &profile->start);
	}
	return take_chunk(&profile->reader, data) < 0 ? -1 : 1;
}

int trace_finish(struct trace *trace, struct trees *trees)
{
	vec_each(profile, &trace->profiles) {
		struct tree *tree = profile->reader.tree;
		const struct thread_name *name =
			group_find(&trace->thread_names, KEY(tree->pid, tree->tid));

		if (!profile->reader.samples)
			continue;
		tree->thread = name ? name->text : NULL;
		if (cpuprofile_finish_chunks(&profile->reader, profile->start) < 0)
			return -1;
		vec_add(trees, tree);
	}
	if (trees->len)
		return 0;
	return msg_error("%s: this trace holds no CPU profile; record in the Performance panel of "
			 "DevTools, or with the category disabled-by-default-v8.cpu_profiler",
			 trace->name);
}

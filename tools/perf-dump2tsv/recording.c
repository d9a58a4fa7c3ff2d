#include "recording.h"

#include <inttypes.h>
#include <sys/utsname.h>

#include "common/base/group.h"
#include "common/io/path.h"
#include "common/io/progress.h"
#include "common/proc/program.h"

enum { THREAD_NAME_MAX = 15 };

/* Arguments may be secret. Only an exec tells which word is the program; else it is the recorder.
 */
static const char *program_alone(const struct recording *recording)
{
	struct str words = text_bytes(recording->command), first = str_cut(&words, ' ');

	while (recording->first_exec && !recording->sampler && words.len) {
		const char *name = path_base(intern(str_cut(&words, ' ')));

		/* The kernel keeps only the start of a long name. */
		if (str_is(str_first(str_of(name), THREAD_NAME_MAX), recording->first_exec))
			return name;
	}
	return recording->sampler ? recording->command : path_base(intern(first));
}

static void write_facts(const struct recording *recording)
{
	const char *const facts[][2] = {
		{ "format", recording->format },   { "command", program_alone(recording) },
		{ "arch", recording->arch },       { "host", recording->host },
		{ "kernel", recording->release },  { "stacks", recording->stacks },
		{ "sampler", recording->sampler },
	};

	for (size_t i = 0; i < COUNT_OF(facts); i++)
		if (facts[i][1] && *facts[i][1])
			meta_write(recording->out, facts[i][0], facts[i][1]);
}

static struct out *begin(struct recording *recording)
{
	if (!recording->begun) {
		stream_begin(recording->out);
		write_facts(recording);
	}
	recording->begun = true;
	return recording->out;
}

struct file_info *recording_file(struct recording *recording, const char *path)
{
	uint32_t index = table_intern(&recording->file_paths, path, strlen(path));

	if (index == recording->files.len)
		vec_add(&recording->files, allocate(1, sizeof(struct file_info)));
	return recording->files.at[index];
}

struct file_info *recording_find_file(const struct recording *recording, const char *path)
{
	uint32_t index = table_find(&recording->file_paths, path, strlen(path));

	return index == NO_INDEX ? NULL : recording->files.at[index];
}

struct module *recording_module(struct recording *recording, struct dso wanted, uint64_t pid)
{
	const char *file = wanted.addresses == ADDRESS_OFFSET ? wanted.file : NULL;
	uint32_t index = table_intern(&recording->module_keys, KEY(wanted.path, wanted.build_id,
								   file, wanted.addresses, pid));

	if (index == recording->modules.len)
		vec_add(&recording->modules,
			arena_copy(&recording->arena, &(struct module){ .dso = wanted, .pid = pid },
				   sizeof(struct module)));
	return recording->modules.at[index];
}

struct module *recording_unknown(struct recording *recording)
{
	if (!recording->unknown)
		recording->unknown =
			recording_module(recording,
					 (struct dso){ .path = intern_text(UNKNOWN_NAME),
						       .addresses = ADDRESS_NONE },
					 0);
	return recording->unknown;
}

bool recording_is_local(const struct recording *recording)
{
	struct utsname machine;

	return uname(&machine) == 0 && text_is(recording->host, machine.nodename) &&
	       text_is(recording->release, machine.release);
}

/* Pipes and compressed recordings list no build ids, but this machine knows its own kernel's. */
static const char *local_build_id(const struct module *module)
{
	struct binary *vdso =
		text_is(module->dso.path, OWN_VDSO) && !module->pid ? binary_open(OWN_VDSO) : NULL;
	const char *id = vdso ? vdso->build_id : NULL;

	binary_close(vdso);
	return module->dso.addresses == ADDRESS_KERNEL ? kernel_build_id(NULL) : id;
}

void recording_identify(const struct recording *recording, struct module *module)
{
	struct dso *dso = &module->dso;

	if (!module->info)
		module->info = recording_find_file(recording, text_or(dso->file, dso->path));
	if (!dso->build_id && module->info)
		dso->build_id = module->info->build_id;
	if (!dso->build_id && recording_is_local(recording))
		dso->build_id = local_build_id(module);
}

/* Without a build id only its age can tell, unless the user says where the binaries are. */
static void warn_if_rebuilt(struct recording *recording, const struct dso *dso)
{
	const struct finder *finder = &recording->options->finder;

	if (!dso->build_id && dso->addresses == ADDRESS_OFFSET && !finder->sym_dirs.len &&
	    !finder->symfs && recording_is_local(recording) &&
	    profile_file_predates(recording->file, dso->path))
		recording_warn(recording,
			       "%s is newer than the recording, which has no build id for it; if "
			       "it was built again, its names and lines are wrong, so give the "
			       "recorded build's folder with --sym-dir",
			       dso->path);
}

const struct kallsyms *recording_kallsyms(const struct recording *recording,
					  const struct module *module)
{
	const struct kallsyms *given = &recording->options->kallsyms,
			      *list = given->entries.len ? given : &recording->kallsyms;

	return dso_is_kernel(&module->dso) && list->entries.len ? list : NULL;
}

static bool may_have_symbols(const struct recording *recording, const struct module *module)
{
	return module->dso.addresses != ADDRESS_NAMED &&
	       (module->info || module->dso.addresses == ADDRESS_JIT ||
		recording_kallsyms(recording, module));
}

void recording_frame(struct recording *recording, struct buf *frames, struct module *module,
		     uint64_t address)
{
	if (!module->dso.key.id) {
		recording_identify(recording, module);
		vec_add(&recording->written, module);
		module->dso.key.id = recording->written.len;
		module->keeps_hits = may_have_symbols(recording, module);
		row_write(begin(recording), ROW_DSO, &module->dso);
		warn_if_rebuilt(recording, &module->dso);
	}
	if (module->keeps_hits && numbering_intern(&module->hit_set, address) == module->hits.len)
		vec_add(&module->hits, address);
	frames_add(frames, module->dso.key.id, address);
}

uint64_t recording_thread(struct recording *recording, uint64_t pid, uint64_t tid, const char *name)
{
	const uint64_t key[] = { pid, tid, (uintptr_t)name };
	uint32_t count = table_count(&recording->thread_keys);
	uint32_t index = table_intern(&recording->thread_keys, key, sizeof(key));

	if (index == count)
		row_write(begin(recording), ROW_THREAD,
			  &(struct thread){ { index + 1 }, pid, tid, name, recording->host });
	return index + 1;
}

struct str recording_event(struct recording *recording, struct event event,
			   struct event_traits traits)
{
	const char *name = event.name;
	struct buf spelling = { 0 };

	for (unsigned copy = 2; !table_add(&recording->event_names, event.name, strlen(event.name));
	     copy++)
		event.name = intern_printf("%s#%u", name, copy);
	row_write(begin(recording), ROW_EVENT, &event);
	if (traits.precise)
		meta_write(recording->out, "precise", event.name);
	if (traits.user_only)
		meta_write(recording->out, "user_only", event.name);
	value_escape(&spelling, text_bytes(event.name));
	return text_bytes(intern_buf(&spelling));
}

void recording_sample(struct recording *recording, const struct sample *sample)
{
	size_t id = 0;

	/* The first frame's DSO. We wrote the digits, and checking them would cost every sample. */
	for (size_t i = 0; i < sample->frames.len && sample->frames.at[i] != ':'; i++)
		id = id * 10 + (size_t)(sample->frames.at[i] - '0');
	if (id)
		recording->written.at[id - 1]->samples += sample->amount.count;
	sample_write(recording->out, sample);
	progress_set(progress_count + sample->amount.count);
	/* Early samples go out at once, so that the symbolizers can start loading. */
	if (++recording->samples <= 1024 && !(recording->samples & (recording->samples - 1)))
		out_flush(recording->out);
}

void recording_count(struct recording *recording, const char *key, uint64_t count)
{
	uint32_t index;

	if (!count)
		return;
	index = table_intern(&recording->count_keys, key, strlen(key));
	vec_extend(&recording->counts, index + 1);
	recording->counts.at[index] += MIN(count, UINT64_MAX - recording->counts.at[index]);
}

void recording_warn(struct recording *recording, const char *format, ...)
{
	struct buf text = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	msg_warn("%s: %s", recording->name, buf_cstr(&text));
	meta_write(begin(recording), "warning", text.at);
	buf_release(&text);
}

bool recording_is_hongmeng(const struct recording *recording)
{
	return str_has(text_bytes(recording->release), "HongMeng");
}

bool recording_is_arm(const struct recording *recording)
{
	struct str arch = text_bytes(recording->arch);

	return str_starts(arch, "arm") || str_starts(arch, "aarch64");
}

/* A process may also be named after a script, or have renamed itself, so the link must be seen. */
static void write_other_name(struct recording *recording, const struct module *module)
{
	const char *name = module->started_as, *path = module->dso.path, *real;

	if (!name || strchr(name, '/') || text_is(name, path_base(path)) ||
	    !(real = path_real(path)))
		return;
	if (path_real(path_join(path_folder(path), name)) == real ||
	    path_real(text_or(program_find(name), "")) == real)
		meta_write(recording->out, "started_as", intern_printf("%s=%s", name, path));
}

void recording_end(struct recording *recording)
{
	begin(recording);
	vec_each_ptr(module, &recording->written)
		write_other_name(recording, module);
	if (recording->is_attached)
		meta_write(recording->out, "attached", "yes");
	for (uint32_t i = 0; i < recording->counts.len; i++)
		meta_write(recording->out, recording->count_keys.keys.at[i],
			   intern_printf("%" PRIu64, recording->counts.at[i]));
	stream_end(recording->out);
}

#include "frame.h"

/* Marks an address that only stands for a name: no file has code there. */
#define NAME_ONLY (UINT64_C(1) << 63)

enum { CACHE_BYTES = 16 << 20 };

static struct module *module_of(struct dump *dump, struct str path)
{
	size_t original = str_has(path, "/libadlt") ? str_find_last(path, ".so:") : NOT_FOUND;
	struct module *module;

	/* "merged.so:original.so": the address belongs to the merged file. */
	if (original != NOT_FOUND)
		path.len = original + strlen(".so");
	module = recording_module(dump->recording,
				  (struct dso){ .path = intern(path), .addresses = ADDRESS_VADDR },
				  0);
	if (!module->info)
		module->info = recording_file(dump->recording, module->dso.path);
	return module;
}

/* The rank makes the furthest offset seen the size of a symbol that the features lack. */
static void note_symbol(struct module *module, uint64_t start, uint64_t offset, struct str name)
{
	symtab_add(&module->info->symbols, start, offset + 1, intern(name),
		   (uint32_t)MIN(offset, UINT32_MAX - 1));
}

static void name_only(struct dump_frame *frame, struct str name)
{
	frame->address = hash_bytes(name.at, name.len) | NAME_ONLY;
	frame->has_address = false;
	note_symbol(frame->module, frame->address, 0, name);
}

static void chop_index(struct str *text)
{
	size_t end = text->len;

	while (end && is_digit(text->at[end - 1]))
		end--;
	if (end && end < text->len && text->at[end - 1] == ':')
		text->len = end - 1;
}

/* NAME[0xSTART:0xFUNC][+0xOFF]@PATH */
static bool parse_symbol(struct dump *dump, struct str text, struct dump_frame *frame)
{
	size_t plus = str_find_last(text, "][+0x");
	size_t open = plus == NOT_FOUND ? NOT_FOUND : str_find_last(str_first(text, plus), "[0x");
	struct str rest = str_from(text, open);
	uint64_t start, function, offset;

	if (!str_skip(&rest, "[") || !str_take_hex(&rest, &start) || !str_skip(&rest, ":") ||
	    !str_take_hex(&rest, &function) || !str_skip(&rest, "][+") ||
	    !str_take_hex(&rest, &offset) || !str_skip(&rest, "]@"))
		return false;
	frame->module = module_of(dump, rest);
	frame->address = function + offset;
	note_symbol(frame->module, function, offset, str_first(text, open));
	return true;
}

/* PATH+0xVADDR@PATH */
static bool parse_offset(struct dump *dump, struct str text, struct dump_frame *frame)
{
	size_t plus = str_find_last(text, "+0x");
	struct str rest = str_from(text, plus);

	if (!str_skip(&rest, "+") || !str_take_hex(&rest, &frame->address) || !str_skip(&rest, "@"))
		return false;
	frame->module = module_of(dump, rest);
	return true;
}

/* COMM@0xIP@COMM */
static bool parse_unmapped(struct dump *dump, struct str text, struct dump_frame *frame)
{
	struct str rest = str_from(text, str_find_last(text, "@0x"));

	if (!str_skip(&rest, "@") || !str_take_hex(&rest, &frame->address) ||
	    !str_starts(rest, "@"))
		return false;
	frame->module = recording_unknown(dump->recording);
	return true;
}

/* NAME@PATH. The oldest shape adds where the function starts, and leaves the rest to the maps. */
static bool parse_name(struct dump *dump, struct str text, uint64_t function,
		       struct dump_frame *frame)
{
	size_t at = MIN(str_find(text, "@/"), str_find(text, "@["));
	const struct map *map;

	at = at != NOT_FOUND ? at : str_find_last(text, "@");
	if (at == NOT_FOUND)
		return false;
	frame->module = module_of(dump, str_from(text, at + 1));
	map = machine_find(&dump->machine, machine_space(&dump->machine, dump->sample.pid),
			   MODE_USER, frame->ip);
	if (map && map->module == frame->module)
		frame->address = frame->ip + map->bias;
	else
		frame->address = frame->module->info->placed
					 ? NONE
					 : frame->ip; /* the kernel's are run-time addresses */
	if (function != NONE && frame->address != NONE && frame->address - function < UINT32_MAX)
		note_symbol(frame->module, function, frame->address - function,
			    str_first(text, at));
	else
		name_only(frame, str_first(text, at));
	return true;
}

static bool parse(struct dump *dump, struct str text, struct dump_frame *frame)
{
	uint64_t function = NONE;

	*frame = (struct dump_frame){ .has_address = true, .old_shape = !str_starts(text, "0x") };
	text = str_trim(text);
	if (str_skip(&text, "va: ") && (!str_take_hex(&text, &function) || !str_skip(&text, "(")))
		return false;
	str_skip(&text, "ip: ");
	if (!str_take_hex(&text, &frame->ip) || (function != NONE && !str_skip(&text, ")")) ||
	    !str_skip(&text, " : "))
		return false;
	chop_index(&text);
	if (function != NONE)
		return parse_name(dump, text, function, frame);
	return parse_symbol(dump, text, frame) || parse_offset(dump, text, frame) ||
	       parse_unmapped(dump, text, frame) || parse_name(dump, text, NONE, frame);
}

void dump_forget_frames(struct dump *dump)
{
	table_release(&dump->frame_lines);
	vec_release(&dump->known_frames);
	arena_release(&dump->spellings);
}

/* A line seen before is not parsed again. NULL if the line is no frame. */
static struct dump_frame *find_frame(struct dump *dump, struct str text)
{
	struct str key = text;
	uint32_t index;

	if (str_starts(text, "va:")) {
		const struct space *space = machine_space(&dump->machine, dump->sample.pid);

		/* This shape's meaning depends on the maps. */
		dump->scratch.len = 0;
		buf_dec(&dump->scratch, space ? space->generation : 0);
		buf_str(&dump->scratch, text);
		key = buf_view(&dump->scratch);
	}
	if (dump->frame_lines.arena.used > CACHE_BYTES)
		dump_forget_frames(dump);
	index = table_intern(&dump->frame_lines, key.at, key.len);
	if (index == dump->known_frames.len) {
		vec_extend(&dump->known_frames, index + 1);
		if (!parse(dump, text, &dump->known_frames.at[index]))
			return NULL;
	}
	return &dump->known_frames.at[index];
}

/* True if the frame holds a return address that nobody has stepped back yet. */
static bool is_return_address(const struct dump *dump, const struct dump_frame *frame)
{
	const struct dump_sample *sample = &dump->sample;

	if (!sample->frames_seen || sample->frames_seen == sample->kernel_frames ||
	    !frame->has_address || dump->hongmeng)
		return false;
	if (sample->frames_seen < sample->kernel_frames || !(sample->fields & HAS_USER_STACK))
		return true;
	/* Old releases subtracted 1 when unwinding, which in Thumb code only cleared bit 0. */
	return frame->old_shape && dump->arm && frame->ip <= UINT32_MAX && !(frame->ip & 1);
}

static struct str spell(struct dump *dump, struct dump_frame *frame, bool stepped)
{
	struct str *spelling = &frame->spellings[stepped];
	struct buf *text = &dump->scratch;

	if (!spelling->len) {
		text->len = 0;
		recording_frame(dump->recording, text, frame->module,
				stepped && frame->address > 1 ? step_back(frame->address, dump->arm)
							      : frame->address);
		*spelling = (struct str){ arena_copy(&dump->spellings, text->at, text->len),
					  text->len };
	}
	return *spelling;
}

void dump_frame_at(struct dump *dump, enum cpu_mode mode, uint64_t ip)
{
	const struct map *map = machine_find(
		&dump->machine, machine_space(&dump->machine, dump->sample.pid), mode, ip);

	if (mode == MODE_KERNEL && (!map || map == &dump->machine.kernel))
		recording_frame(dump->recording, &dump->frames,
				module_of(dump, str_of(KERNEL_PATH)), ip);
	else
		recording_frame(dump->recording, &dump->frames,
				map ? map->module : recording_unknown(dump->recording),
				map ? ip + map->bias : ip);
}

int dump_frame(struct dump *dump, struct str text)
{
	struct dump_sample *sample = &dump->sample;
	struct dump_frame *frame = find_frame(dump, text);
	struct str spelling;

	if (!frame)
		return -1;
	/* The recorder may have removed the kernel's frames, the sampled one with them. */
	if (!sample->frames_seen && !sample->kernel_frames &&
	    mode_of_misc(dump->misc) == MODE_KERNEL && sample->ip != NONE &&
	    frame->ip != sample->ip)
		dump_frame_at(dump, MODE_KERNEL, sample->ip);
	spelling = spell(dump, frame, is_return_address(dump, frame));
	if (dump->frames.len)
		buf_char(&dump->frames, ';');
	buf_str(&dump->frames, spelling);
	sample->frames_seen++;
	return 0;
}

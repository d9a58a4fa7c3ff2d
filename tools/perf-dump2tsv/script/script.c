/*
 * What an address in this text means varies between versions of perf, so a frame is known by its
 * symbol and offset. Each distinct one becomes sym rows, and its address is their key.
 */
#include "script.h"
#include "common/stream/eventname.h"
#include "header.h"

struct script {
	struct recording *recording;
	const struct input *in;
	bool open;             /* a sample is being gathered */
	bool has_headers;      /* so a blank line is not what ends a sample */
	bool has_sure_headers; /* so a line with neither time nor event opens none */
	bool tabbed; /* the frames of this sample start with a tab, so other lines are none */
	uint64_t last_line; /* the last that was not blank */
	struct script_header header;
	VEC(struct script_frame) frames;
	struct buf spelled, key;
	struct numbering events, keys;
	VEC(struct str) event_spellings;
};

static bool is_kernel(const struct script_frame *frame)
{
	struct str dso = text_bytes(frame->dso);

	return str_starts(dso, "[kernel") || str_has(dso, "vmlinux") || str_has(dso, ".ko") ||
	       frame->address >> 56 == 0xff;
}

static uint64_t key_of(struct script *script, const struct script_frame *frames, size_t count,
		       const struct sym *place)
{
	const struct script_frame *holder = &frames[count - 1];

	script->key.len = 0;
	/* Below a page, the address is the same in every process. */
	buf_printf(&script->key, "%s\n%llx\n%llx", text_or(holder->dso, ""),
		   (unsigned long long)place->offset,
		   (unsigned long long)(holder->symbol ? place->printed % 4096 : place->printed));
	for (size_t i = 0; i < count; i++) {
		buf_printf(&script->key, "\n%s", text_or(frames[i].symbol, ""));
		if (frames[i].file)
			buf_printf(&script->key, "\t%s:%llu", frames[i].file,
				   (unsigned long long)frames[i].line);
	}
	return hash_bytes(script->key.at, script->key.len) >> 1;
}

/* The frames are one address: its inlined functions, and last the one that holds it. */
static void add_address(struct script *script, const struct script_frame *frames, size_t count,
			bool is_caller)
{
	const struct script_frame *holder = &frames[count - 1];
	struct module *module = recording_module(
		script->recording,
		(struct dso){ .path = holder->dso ? holder->dso : intern_text(UNKNOWN_NAME),
			      .addresses = ADDRESS_NAMED },
		0);
	/* perf has lowered an unwound caller by one, but no call is shorter than two bytes. */
	bool steps = is_caller && holder->offset && holder->offset != NONE;
	struct sym sym = {
		&module->dso,           0, NONE, NULL, NONE, NONE, NONE, 0, holder->offset - steps,
		holder->address - steps
	};
	uint32_t known = script->keys.count;

	sym.start = key_of(script, frames, count, &sym);
	recording_frame(script->recording, &script->spelled, module, sym.start);
	if (numbering_intern(&script->keys, sym.start) < known)
		return;
	for (; sym.depth < count; sym.depth++) {
		sym.name = frames[sym.depth].symbol;
		sym.running_file = frames[sym.depth].file;
		sym.running_line = sym.running_file ? frames[sym.depth].line : NONE;
		row_write(script->recording->out, ROW_SYM, &sym);
	}
}

static void spell_frames(struct script *script)
{
	const struct script_frame *frames = script->frames.at;

	script->spelled.len = 0;
	for (size_t first = 0, last; first < script->frames.len; first = last + 1) {
		for (last = first; frames[last].inlined && last + 1 < script->frames.len &&
				   frames[last + 1].address == frames[first].address &&
				   last - first < INLINE_MAX_DEPTH - 1;)
			last++;
		add_address(script, frames + first, last - first + 1,
			    first && is_kernel(&frames[first - 1]) == is_kernel(&frames[last]));
	}
}

static const char *event_name(const struct script_header *header)
{
	return header->event.len ? intern(header->event) : intern_text("samples");
}

static struct str event_spelling(struct script *script, const char *name)
{
	uint32_t index = numbering_intern(&script->events, (uintptr_t)name);

	if (index == script->event_spellings.len) {
		bool is_time = script->header.period != NONE && eventname_counts_nanoseconds(name);

		vec_add(&script->event_spellings,
			recording_event(script->recording,
					event_described(name, is_time ? "ns" : "count"),
					(struct event_traits){ eventname_is_user_only(name) }));
	}
	return script->event_spellings.at[index];
}

static bool is_unmistakable(const struct script_frame *frame)
{
	return frame->padded || frame->offset != NONE || frame->inlined ||
	       (frame->dso && strpbrk(frame->dso, "/[."));
}

/* Much other text has a word with a colon, or a number; the first sample must show more. */
static bool is_from_perf(const struct script *script)
{
	const struct script_header *header = &script->header;

	/* A table of "label: text:   number" can be padded just as an address is. */
	if (header->time == NONE && header->tid == NONE && str_has(header->comm, ": "))
		return false;
	vec_each(frame, &script->frames)
		if (is_unmistakable(frame))
			return true;
	if (header->has_frame && is_unmistakable(&header->frame))
		return true;
	if (header->time != NONE)
		return header->tid != NONE || header->event.len || script->frames.len;
	return header->tid != NONE && header->event.len && script->frames.len;
}

static void end_sample(struct script *script)
{
	const struct script_header *header = &script->header;
	struct sample row = { .amount = { header->period == NONE ? 1 : header->period, 1 },
			      .pid = header->pid,
			      .tid = header->tid,
			      .time = header->time,
			      .cpu = header->cpu };
	/* A title can look like a header, but it has no time and no frames. */
	bool is_sample =
		script->frames.len || header->has_frame || header->time != NONE ||
		(header->event.len &&
		 numbering_find(&script->events, (uintptr_t)event_name(header)) != NO_INDEX);

	if (script->open && is_sample && (script->recording->samples || is_from_perf(script))) {
		if (!script->recording->stacks)
			script->recording->stacks =
				script->frames.len || !header->has_frame ? "text" : "none";
		if (!script->frames.len)
			vec_add(&script->frames, header->has_frame
							 ? header->frame
							 : (struct script_frame){ .offset = NONE });
		spell_frames(script);
		row.frames = buf_view(&script->spelled);
		row.event = event_spelling(script, event_name(header));
		row.thread = recording_thread(script->recording, row.pid, row.tid,
					      header->comm.len ? header->comm.at : NULL);
		recording_sample(script->recording, &row);
	}
	script->open = script->tabbed = false;
	script->frames.len = 0;
}

static void begin_sample(struct script *script, struct script_header header)
{
	end_sample(script);
	/* The line will not outlast the next read. */
	header.comm = text_bytes(header.comm.len ? intern(header.comm) : NULL);
	header.event = text_bytes(header.event.len ? intern(header.event) : NULL);
	script->header = header;
	script->open = !header.is_record;
}

static int add_frame(struct script *script, const struct script_frame *frame)
{
	if (script->frames.len == STACK_MAX_FRAMES)
		return msg_error_at(script->in->name, script->in->line,
				    "the stack passes the limit of %d frames; keep the lines that "
				    "separate samples",
				    STACK_MAX_FRAMES);
	if (!script->open && !script->has_sure_headers)
		begin_sample(script, (struct script_header){ .pid = NONE,
							     .tid = NONE,
							     .cpu = NONE,
							     .time = NONE,
							     .period = NONE });
	if (script->open)
		vec_add(&script->frames, *frame);
	return 0;
}

static void read_comment(struct recording *recording, struct str line)
{
	if (str_skip(&line, "# hostname : "))
		recording->host = intern(str_trim(line));
	else if (str_skip(&line, "# os release : "))
		recording->release = intern(str_trim(line));
	else if (str_skip(&line, "# arch : "))
		recording->arch = intern(str_trim(line));
	else if (str_skip(&line, "# cmdline : "))
		recording->command = intern(str_trim(line));
}

static bool names_something(const struct script_frame *frame, struct str line)
{
	return frame->dso || frame->inlined || frame->offset != NONE || str_has(line, UNKNOWN_NAME);
}

/* A line that starts with a hex word, and has no time, can be a frame or a header. */
static bool is_frame(const struct script *script, struct str line,
		     const struct script_header *header, struct script_frame *frame)
{
	if (script->tabbed || header->time != NONE || header->is_record ||
	    !script_parse_frame(line, frame))
		return false;
	if (header->event.len)
		return !header->has_frame && names_something(frame, line);
	if (header->has_frame && !script->has_sure_headers)
		return script->open && !script->header.has_frame && script->has_headers &&
		       header->tid == NONE && script->in->line == script->last_line + 1 &&
		       script->header.tid != NONE;
	return script->has_sure_headers || names_something(frame, line);
}

/* -F +srcline puts a line after each frame, and moves "(inlined)" there. */
static bool take_srcline(struct script *script, struct str line)
{
	struct script_frame *frame =
		script->frames.len ? vec_last(&script->frames) : &script->header.frame;

	if (!str_starts(line, "  ") || !(script->frames.len || script->header.has_frame))
		return false;
	/* Where the line is not known, perf prints an address or a symbol; a padded line is a
	 * sample. */
	return script_parse_srcline(line, frame) || script->frames.len || !str_starts(line, "   ");
}

/* The instructions between branches, as "<tab>ADDRESS<tab>...", would pass for callers. */
static bool is_branch_instruction(struct str line)
{
	uint64_t address;

	return str_skip(&line, "\t0") && str_has(line, "\t") &&
	       str_to_hex(str_cut(&line, '\t'), &address);
}

static int read_line(struct script *script, struct str line)
{
	struct script_header header;
	struct script_frame frame;
	bool sure;

	if (script->open && is_branch_instruction(line))
		return msg_error_at(script->in->name, script->in->line,
				    "we do not read the fields brstackinsn, brstackinsnlen and "
				    "brstackdisasm; run perf script without them");
	/* Two tabs start the instruction of -F +disasm. */
	if (script->tabbed && str_starts(line, "\t\t") && !str_has(line, " (/") &&
	    !str_has(line, " (["))
		return 0;
	if (str_starts(line, "\t") && script_parse_frame(line, &frame)) {
		int rc = add_frame(script, &frame);

		script->tabbed = script->open;
		return rc;
	}
	/* The lines of -F +srccode and +metric. */
	if (str_starts(line, "|") || str_has(line, "\tmetric:"))
		return 0;
	/* After a stack, the closing fields take the place of the blank line. */
	if (!(line = script_without_tail(line)).len) {
		end_sample(script);
		return 0;
	}
	sure = script_parse_header(line, &header);
	if (is_frame(script, line, &header, &frame))
		return add_frame(script, &frame);
	if (!sure && header.tid == NONE && (script->frames.len || !header.has_frame) &&
	    take_srcline(script, line))
		return 0;
	if (sure || !script->has_sure_headers) {
		begin_sample(script, header);
		script->has_headers = true;
		script->has_sure_headers |=
			header.time != NONE || (sure && script->recording->samples);
	}
	return 0;
}

static int read_lines(struct script *script, struct input *in)
{
	struct str line;
	int rc;

	while ((rc = input_line(in, &line)) > 0) {
		line = str_trim_end(line);
		if (str_starts(line, "#"))
			read_comment(script->recording, line);
		else if (!line.len && !script->has_sure_headers && script->frames.len)
			end_sample(script);
		else if (line.len && read_line(script, line) < 0)
			return -1;
		script->last_line = line.len ? in->line : script->last_line;
	}
	if (rc == 0)
		end_sample(script);
	if (rc == 0 && !script->recording->samples)
		return msg_error(
			"%s: not a recording that we know, or one with no samples; " FORMATS_READ,
			in->name);
	return rc;
}

int script_read(struct recording *recording, struct profile_file *file)
{
	struct script script = { recording, &file->input };

	recording->format = "perf script";
	return read_lines(&script, &file->input);
}

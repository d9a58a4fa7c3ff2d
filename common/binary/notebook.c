/* In the cache: the texts, then each question with the offset of its answer, then the answers. */
#include "common/binary/notebook.h"

#include "common/io/cache.h"
#include "common/io/path.h"

static void add_varint(struct buf *to, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		buf_char(to, (char)(value | 0x80));
	buf_char(to, (char)value);
}

/* 0 stands for NULL. Equal texts must have one number, since loading makes them one. */
static uint32_t number_of_text(struct notebook *notebook, const char *text)
{
	uint32_t index = numbering_find(&notebook->text_numbers, pointer_key(text));

	if (text && index == NO_INDEX) {
		text = intern(text_bytes(text));
		index = numbering_intern(&notebook->text_numbers, pointer_key(text));
	}
	if (index == notebook->texts.len)
		vec_add(&notebook->texts, text);
	return text ? index + 1 : 0;
}

static void load(struct notebook *notebook, struct cursor file)
{
	for (uint64_t left = cursor_varint(&file); left && !file.overrun; left--) {
		const char *text = intern(cursor_take(&file, cursor_varint(&file)));

		number_of_text(notebook, text);
	}
	for (uint64_t left = cursor_varint(&file); left && !file.overrun; left--) {
		const uint64_t question = cursor_varint(&file), offset = cursor_varint(&file);

		numbering_intern(&notebook->questions, question);
		vec_add(&notebook->starts, (struct notebook_start){ question, (size_t)offset });
	}
	buf_str(&notebook->answers, file.left);
}

/* dwz moves what several files share into another, which may be installed later. */
static const char *shared_file_stamp(const struct binary *debug)
{
	Elf_Scn *section = binary_section(debug, ".gnu_debugaltlink", &(GElf_Shdr){ 0 });
	const Elf_Data *link = section ? elf_getdata(section, NULL) : NULL;
	const char *path, *folder;

	if (!link || !link->d_buf)
		return "-";
	path = intern_to_nul((struct str){ link->d_buf, link->d_size });
	folder = path_folder(text_or(path_real(debug->path), debug->path));
	return cache_stamp_at(path[0] == '/' ? path : path_join(folder, path));
}

void notebook_open(struct notebook *notebook, const struct binary *debug, const char *topic)
{
	struct buf room = { 0 };
	struct stat program;

	/* Another build of the tool may work things out differently, or lay them out so. */
	if (!debug->build_id || stat("/proc/self/exe", &program) < 0)
		return;
	notebook->key = intern_printf("%s %s %s %s %s", cache_stamp(&program), debug->build_id,
				      cache_stamp(&debug->info), shared_file_stamp(debug), topic);
	load(notebook, cursor_over(cache_load(notebook->key, &room)));
	buf_release(&room);
}

void notebook_save(struct notebook *notebook)
{
	struct buf file = { 0 };

	if (!notebook->key || !notebook->has_news)
		return;
	add_varint(&file, notebook->texts.len);
	vec_each_ptr(text, &notebook->texts) {
		add_varint(&file, text_bytes(text).len);
		buf_str(&file, text_bytes(text));
	}
	add_varint(&file, notebook->starts.len);
	vec_each(start, &notebook->starts) {
		add_varint(&file, start->question);
		add_varint(&file, start->offset);
	}
	buf_str(&file, buf_view(&notebook->answers));
	cache_store(notebook->key, buf_view(&file));
	buf_release(&file);
}

void notebook_release(struct notebook *notebook)
{
	numbering_release(&notebook->questions);
	vec_release(&notebook->starts);
	buf_release(&notebook->answers);
	vec_release(&notebook->texts);
	numbering_release(&notebook->text_numbers);
	*notebook = (struct notebook){ 0 };
}

struct notebook_answer notebook_answer(struct notebook *notebook, uint64_t question)
{
	uint32_t index = numbering_intern(&notebook->questions, question);

	if (index < notebook->starts.len)
		return (struct notebook_answer){ notebook, false,
						 cursor_over(str_from(
							 buf_view(&notebook->answers),
							 notebook->starts.at[index].offset)) };
	vec_add(&notebook->starts, (struct notebook_start){ question, notebook->answers.len });
	notebook->has_news = true;
	return (struct notebook_answer){ notebook, true };
}

void notebook_wide_number(struct notebook_answer *answer, uint64_t *number)
{
	if (answer->is_new)
		add_varint(&answer->notebook->answers, *number);
	else
		*number = cursor_varint(&answer->rest);
}

void notebook_number(struct notebook_answer *answer, uint32_t *number)
{
	uint64_t wide = *number;

	notebook_wide_number(answer, &wide);
	*number = (uint32_t)wide;
}

void notebook_text(struct notebook_answer *answer, const char **text)
{
	const struct strings *texts = &answer->notebook->texts;
	uint32_t number = answer->is_new ? number_of_text(answer->notebook, *text) : 0;

	notebook_number(answer, &number);
	*text = number && number <= texts->len ? texts->at[number - 1] : NULL;
}

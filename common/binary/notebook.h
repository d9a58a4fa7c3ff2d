/*
 * What a tool has worked out from one file of debug information, by question, such as an address.
 * It is kept in the user's cache, so an answer must not depend on which others were asked for.
 *
 * One function serves to write an answer and to read it, so the two cannot disagree:
 *
 *	static void transfer(struct notebook_answer *answer, struct spot *spot)
 *	{
 *		notebook_text(answer, &spot->file);
 *		notebook_number(answer, &spot->line);
 *	}
 */
#pragma once

#include "common/base/cursor.h"
#include "common/binary/binary.h"

struct notebook_start {
	uint64_t question;
	size_t offset; /* of its answer */
};

/* Zeroed, it is empty, and lives in memory only. */
struct notebook {
	const char *key;
	bool has_news;
	struct numbering questions;
	VEC(struct notebook_start) starts;
	struct buf answers;
	struct strings texts;
	struct numbering text_numbers;
};

struct notebook_answer {
	struct notebook *notebook;
	bool is_new; /* it is being written */
	struct cursor rest;
};

/*
 * Loads what earlier runs of this very program kept about this very file. `topic` is the rest of
 * the key: the kind of question, and whatever else the answers depend on. A file without a build id
 * gets a notebook in memory only.
 */
void notebook_open(struct notebook *notebook, const struct binary *debug, const char *topic);
/* Stores it in the cache, if it has new answers. */
void notebook_save(struct notebook *notebook);
void notebook_release(struct notebook *notebook);

static inline bool notebook_has(const struct notebook *notebook, uint64_t question)
{
	return numbering_find(&notebook->questions, question) != NO_INDEX;
}

/* The question's answer, to be read; or, if it has none, a new one to be written whole at once. */
struct notebook_answer notebook_answer(struct notebook *notebook, uint64_t question);
/* These write the value to a new answer, or set it from an old one. */
void notebook_wide_number(struct notebook_answer *answer, uint64_t *number);
void notebook_number(struct notebook_answer *answer, uint32_t *number);
/* The text may be NULL. Afterwards it is interned. */
void notebook_text(struct notebook_answer *answer, const char **text);

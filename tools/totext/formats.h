/* The formats of totext. Each writes any document; text is common/text/layout.h. */
#pragma once

#include "common/text/screen.h"
#include "common/view/report.h"

struct output {
	struct screen screen;
	const struct report *report;
	const char *link_prefix;
};

/* Tables for a comment on a pull request, within the length that one may have. */
void write_markdown(struct output *output, const struct document *document);
/* Rows with a place as a compiler's messages, for an editor. The rest goes to standard error. */
void write_quickfix(struct output *output, const struct document *document);
/* Every row and sentence as TSV, with exact figures. */
void write_table(struct output *output, const struct document *document);

struct format {
	const char *name;
	void (*write)(struct output *output, const struct document *document);
	bool lists_source;
	bool is_one_list;  /* it has one table of one event, since its order is that of cost */
	bool for_programs; /* it also has the tables that other formats say in words, or leave out
			    */
};

/* Views, for the page to lay out. Declared in parts.h. */
#include "parts.h"

static void write_view(struct json *json, const struct view *view)
{
	json_open(json, NULL, '{');
	json_name(json, "event", view->scale.event ? view->scale.event->name : NULL);
	json_name(json, "title", view->title);
	json_name(json, "remark", view->remark);
	json_open(json, "columns", '[');
	for (const struct view_column *column = view->columns; column->type; column++) {
		json_open(json, NULL, '{');
		json_text(json, "title", column->title);
		json_number(json, "isFigure", is_figure(column->type));
		json_close(json, '}');
	}
	json_close(json, ']');
	json_open(json, "rows", '[');
	vec_each(row, &view->rows) {
		json_open_row(json);
		json_number(json, "isEntry", row->role == ROLE_ENTRY);
		json_name(json, "file", row->topic.file);
		json_number(json, "line", row->topic.line == NONE ? 0 : row->topic.line);
		if (row->topic.range)
			json_name(json, "range", row->topic.range);
		json_name(json, "words", view_phrase(view, row, intern_text, intern_text));
		json_open(json, "cells", '[');
		for (size_t i = 0; row->cells && view->columns[i].type; i++) {
			json_open(json, NULL, '[');
			json_name(json, NULL, cell_text(row, i));
			json_number(json, NULL, row->cells[i].tone);
			json_raw(json, NULL, "%.9g", row->cells[i].percent);
			json_close(json, ']');
		}
		json_close(json, ']');
		json_close(json, '}');
	}
	json_close(json, ']');
	json_close(json, '}');
}

void document_write(struct json *json, const char *key, const struct document *document)
{
	json_open(json, key, '[');
	vec_each_ptr(view, &document->views)
		write_view(json, view);
	json_close(json, ']');
}

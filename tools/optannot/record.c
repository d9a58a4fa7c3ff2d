#include "record.h"

#include <yaml.h>

/* A record nests four deep: itself, its Args, one of those, and that one's DebugLoc. */
enum {
	DEPTH_RECORD = 1,
	DEPTH_PLACE = 2,
	DEPTH_ARGUMENT = 3,
	DEPTH_ARGUMENT_PLACE = 4,
	DEPTH_MAX = 8
};

struct record {
	struct buf pass, file, function, text, caller_file;
	struct message message;
	bool in_caller; /* the argument being read is the Caller */
	size_t depth;
	struct level {
		struct buf key;
		bool is_mapping, has_key;
	} levels[DEPTH_MAX + 1];
};

static bool key_is(const struct record *record, size_t depth, const char *key)
{
	return str_is(buf_view(&record->levels[depth].key), key);
}

static void take_value(struct record *record, struct str value)
{
	size_t depth = record->depth;

	if (depth == DEPTH_RECORD && key_is(record, depth, "Pass")) {
		buf_str(&record->pass, value);
	} else if (depth == DEPTH_RECORD && key_is(record, depth, "Function")) {
		buf_str(&record->function, value);
	} else if (depth == DEPTH_PLACE && key_is(record, DEPTH_RECORD, "DebugLoc")) {
		if (key_is(record, depth, "File"))
			buf_str(&record->file, value);
		else if (key_is(record, depth, "Line"))
			str_to_dec(value, &record->message.line);
		else if (key_is(record, depth, "Column"))
			str_to_dec(value, &record->message.column);
	} else if (depth == DEPTH_ARGUMENT) {
		record->in_caller = key_is(record, depth, "Caller");
		buf_str(&record->text, value);
	} else if (depth == DEPTH_ARGUMENT_PLACE && record->in_caller) {
		if (key_is(record, depth, "File"))
			buf_str(&record->caller_file, value);
		else if (key_is(record, depth, "Line"))
			str_to_dec(value, &record->message.function_line);
	}
}

static void take_scalar(struct record *record, struct str text)
{
	struct level *level = &record->levels[record->depth];

	if (!level->is_mapping)
		return;
	if (level->has_key) {
		take_value(record, text);
	} else {
		level->key.len = 0;
		buf_str(&level->key, text);
	}
	level->has_key = !level->has_key;
}

static enum remark_verdict verdict_of(const char *tag)
{
	if (text_is(tag, "!Passed"))
		return REMARK_DONE;
	return text_is(tag, "!Missed") || text_is(tag, "!Failure") ? REMARK_MISSED : REMARK_NOTE;
}

/* Returns NULL, or what is wrong. */
static const char *take_event(struct record *record, const yaml_event_t *event)
{
	bool is_mapping = event->type == YAML_MAPPING_START_EVENT;

	if (event->type == YAML_SCALAR_EVENT) {
		take_scalar(record, (struct str){ (const char *)event->data.scalar.value,
						  event->data.scalar.length });
	} else if (is_mapping || event->type == YAML_SEQUENCE_START_EVENT) {
		if (record->depth == DEPTH_MAX)
			return "it is nested too deeply";
		if (is_mapping && !record->depth)
			record->message.verdict =
				verdict_of((const char *)event->data.mapping_start.tag);
		record->levels[record->depth++].has_key = false;
		record->levels[record->depth].is_mapping = is_mapping;
		record->levels[record->depth].has_key = false;
	} else if (event->type == YAML_MAPPING_END_EVENT ||
		   event->type == YAML_SEQUENCE_END_EVENT) {
		record->depth--;
	}
	return NULL;
}

static const char *read_events(struct record *record, struct str document)
{
	const char *fault = NULL;
	yaml_parser_t parser;
	yaml_event_t event;

	if (!yaml_parser_initialize(&parser))
		return "memory ran out";
	yaml_parser_set_input_string(&parser, (const unsigned char *)document.at, document.len);
	for (bool more = true; more && !fault; yaml_event_delete(&event)) {
		if (!yaml_parser_parse(&parser, &event)) {
			fault = text_or(parser.problem, "it is not YAML");
			break;
		}
		more = event.type != YAML_DOCUMENT_END_EVENT && event.type != YAML_STREAM_END_EVENT;
		fault = take_event(record, &event);
	}
	yaml_parser_delete(&parser);
	return fault;
}

const char *record_parse(struct str document, struct listener *listener)
{
	USE_SCRATCH_MEMORY();
	struct record record = { 0 };
	struct message *message = &record.message;
	const char *fault = read_events(&record, document);

	message->pass = buf_view(&record.pass);
	message->file = buf_view(&record.file);
	message->function = buf_view(&record.function);
	message->text = buf_view(&record.text);
	if (!str_equal(message->file, buf_view(&record.caller_file)))
		message->function_line = 0;
	region_enter(scratch.outer); /* for what the listener keeps */
	listener_note_file(listener, message->file);
	if (!fault && llvm_explains_cost(message))
		listener->on_message(listener->context, message);
	return fault;
}

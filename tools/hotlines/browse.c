#include "browse.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/io/quote.h"
#include "process.h"

int browse_check(void)
{
	int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);

	if (terminal < 0)
		return msg_error("--browse: there is no terminal; leave it out, and totext writes "
				 "the report");
	close(terminal);
	return 0;
}

/* totui adds the path and the event itself, and a recording that was kept need not be made again.
 */
static bool is_repeated(const struct request *request, const struct option_row *row)
{
	static const char *const own[] = { "browse", "compare", "event", "focus", "callee" };
	static const char *const of_recording[] = { "for", "data", "count", "memory" };
	bool repeated = true, keeps_recording = !request_records_series(request);

	/* A diff's stream does not say what its sides were focused on. */
	for (size_t i = 0; i < (request->is_diff ? 2 : COUNT_OF(own)); i++)
		repeated &= !text_is(row->spec.name, own[i]);
	for (size_t i = 0; keeps_recording && i < COUNT_OF(of_recording); i++)
		repeated &= !text_is(row->spec.name, of_recording[i]);
	return repeated && !(keeps_recording && option_is_for_samplers(row));
}

static void add_words(struct buf *text, const char *lead, const char *const *words, size_t count)
{
	buf_text(text, lead);
	for (size_t i = 0; i < count; i++)
		buf_printf(text, " %s", shell_quoted(words[i]));
}

void browse_prepare(const struct request *request)
{
	struct buf options = { 0 }, inputs = { 0 };

	vec_each(given, &request->options)
		if (!given->is_replaced && is_repeated(request, given->row))
			add_words(&options, intern_printf(" --%s", given->row->spec.name),
				  &given->value, given->value != NULL);
	if (request->compared[OLD])
		add_words(&inputs, " --compare", request->compared, SIDES);
	else if (!request_records_series(request))
		add_words(&inputs, "", request->inputs.at, request->inputs.len);
	else if (request->command.len)
		add_words(&inputs, " --", request->command.at, request->command.len);
	setenv("HOTLINES_OPTIONS", intern_buf(&options), 1);
	setenv("HOTLINES_INPUTS", intern_buf(&inputs), 1);
	/* Ctrl-C may be meant for the editor; otherwise it ends totui, and with it hotlines. */
	process_outlive_interrupt();
}

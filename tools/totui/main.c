/* totui: browse a stream in the terminal. */
#include "command.h"
#include "common/base/msg.h"
#include "common/cost/load.h"
#include "common/io/cache.h"
#include "common/io/cli.h"
#include "common/io/progress.h"
#include "common/io/spool.h"
#include "cursor.h"
#include "frame.h"
#include "keys.h"
#include "tabs.h"
#include "views.h"

static int load(struct browser *browser, struct strings paths)
{
	struct profile *profile = &browser->profile;
	struct out *copy = &browser->disassembler.stream;
	const struct load load = { STAGE_WRITER, copy,
				   .unused = KIND(ROW_BYADDR) | KIND(ROW_BYCALL),
				   .takes_diff = true, .for_people = true };

	if (spool_open(copy) < 0 || profile_load(profile, paths, &load) < 0)
		return -1;
	progress_end();
	browser->is_diff = profile->diffall.len;
	if (!browser->is_diff && !profile->any_sample)
		return msg_error("%s holds costs but no samples; give it a stream that has its "
				 "sample rows, or read it with totext",
				 profile->name);
	stream_end(copy);
	return spool_rewind(copy);
}

static void prepare(struct browser *browser)
{
	browser->disassembler.profile = &browser->profile;
	browser->screen = screen_open(COLOR_ALWAYS);
	browser->report =
		(struct report){ &browser->profile, ALL_ROWS, .percent = PERCENT_BY_FOCUS };
	report_index(&browser->report);
	browser->shown_event = NOT_FOUND;
	browser->place.tab = tab_first(browser);
	browser->place.top = NOT_FOUND;
}

/* Keys that have piled up are all acted on before anything is drawn. */
static struct press next_press(struct browser *browser)
{
	struct press press = terminal_read(false);

	if (press.key != PRESS_NOTHING)
		return press;
	frame_draw(browser);
	if (!browser->disassembler.running)
		return terminal_read(true);
	browser->is_stale |= disassembler_serve(&browser->disassembler, terminal_fd());
	return press;
}

static int browse(struct browser *browser)
{
	struct press press;

	if (terminal_start(browser->screen.unicode) < 0)
		return -1;
	do {
		frame_measure(browser);
		if (browser->is_stale) {
			view_make(browser, keys_write_list);
			cursor_settle(browser);
			browser->is_stale = false;
		}
		if ((press = next_press(browser)).key == PRESS_GONE)
			return msg_error("the terminal has gone; run it again in another");
	} while (keys_act(browser, press));
	terminal_leave();
	return 0;
}

static int run(struct browser *browser, struct strings paths)
{
	struct out *out = &browser->screen.out;

	if (terminal_open() < 0 || load(browser, paths) < 0)
		return -1;
	prepare(browser);
	if (browse(browser) < 0)
		return -1;
	command_write(&out->buf, browser, paths);
	return out_finish(out);
}

static void pass_on(struct strings *options, const char *name, const char *value)
{
	if (value)
		vec_add(options, intern_printf("--%s=%s", name, value));
}

int main(int argc, char **argv)
{
	static struct browser browser;
	const char *objdump = NULL, *symbolizer = NULL;
	bool intel = false, no_cache = false;
	const struct option_spec options[] = {
		{ "intel", NULL, "Intel syntax on x86", OPTION_FLAG, &intel },
		{ "objdump", "PROG", "use this GNU objdump or llvm-objdump", OPTION_TEXT,
		  &objdump },
		{ "symbolizer", "PROG", "use this llvm-symbolizer or addr2line", OPTION_TEXT,
		  &symbolizer },
		CACHE_OPTION(no_cache),
		{ 0 },
	};
	const struct tool tool = {
		"totui",
		"[STREAM]",
		"Browse an annotated stream, or a diff, in the terminal; ? lists the keys.",
		"periodagg run.tsv | srcannot | totui",
		NULL,
		options
	};
	struct strings paths = cli_parse(&tool, argc, argv);
	int rc;

	if (intel)
		vec_add(&browser.disassembler.options, "--intel");
	if (no_cache)
		vec_add(&browser.disassembler.options, "--no-cache");
	pass_on(&browser.disassembler.options, "objdump", objdump);
	pass_on(&browser.disassembler.options, "symbolizer", symbolizer);
	rc = run(&browser, paths);
	terminal_close();
	disassembler_release(&browser.disassembler);
	return cli_status(rc);
}

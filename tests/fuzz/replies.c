/* What llvm-symbolizer, addr2line and objdump print. */
#include "common/binary/symbolizer.h"
#include "common/binary/symbolizer_output.h"
#include "harness.h"
#include "tools/asmannot/listing.h"

static const uint64_t questions[] = { 0x1000, 0x1001, 0x1002 };

static void symbolize(const char *program, bool verbose, struct str reply)
{
	struct symbolizer symbolizer;

	symbolizer_init(&symbolizer, program, &(struct binary){ .path = "/app" }, NULL, verbose);
	for (size_t i = 0; i < COUNT_OF(questions); i++)
		symbolizer_ask(&symbolizer, questions[i]);
	symbolizer_close(&symbolizer);
	while (reply.len && symbolizer_parse(&symbolizer.task, str_cut(&reply, '\n')) == 0)
		continue;
	for (size_t i = 0; i < COUNT_OF(questions); i++)
		symbolizer_answer(&symbolizer, questions[i]);
	symbolizer_release(&symbolizer);
}

static void disassemble(unsigned machine, struct str listing)
{
	struct instruction instruction;
	struct buf text = { 0 };

	while (listing.len)
		syntax_parse(machine, str_cut(&listing, '\n'), &instruction, &text);
	buf_release(&text);
}

void fuzz(struct str input)
{
	symbolize("llvm-symbolizer", false, input);
	symbolize("llvm-symbolizer", true, input);
	symbolize("addr2line", false, input);
	disassemble(EM_X86_64, input);
	disassemble(EM_AARCH64, input);
}

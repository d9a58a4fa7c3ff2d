#include "producer.h"

#include <dwarf.h>

/* So many functions of a unit are enough to judge it by, and this many of them must agree. */
enum { FUNCTIONS_JUDGED = 64, AGREEING_PERCENT = 70, NESTING_MAX = 16 };

struct vote {
	unsigned functions, on_stack;
	bool lists_calls;
};

/* Without optimization, a parameter has one home on the stack for the whole function. */
static bool lives_on_stack(Dwarf_Die *parameter)
{
	Dwarf_Attribute location;
	Dwarf_Op *steps;
	size_t count;

	return dwarf_attr(parameter, DW_AT_location, &location) &&
	       dwarf_getlocation(&location, &steps, &count) == 0 && count &&
	       (steps[0].atom == DW_OP_fbreg ||
		(steps[0].atom >= DW_OP_breg0 && steps[0].atom <= DW_OP_breg31)) &&
	       steps[count - 1].atom != DW_OP_stack_value;
}

static void judge_function(Dwarf_Die *function, struct vote *vote)
{
	unsigned variables = 0, on_stack = 0;
	Dwarf_Die child;

	vote->lists_calls |= dwarf_hasattr(function, DW_AT_call_all_calls) ||
			     dwarf_hasattr(function, DW_AT_GNU_all_call_sites);
	for (int rc = dwarf_child(function, &child); rc == 0;
	     rc = dwarf_siblingof(&child, &child)) {
		if (dwarf_tag(&child) != DW_TAG_formal_parameter &&
		    dwarf_tag(&child) != DW_TAG_variable)
			continue;
		variables++;
		on_stack += lives_on_stack(&child);
	}
	vote->functions += variables > 0;
	vote->on_stack += variables && 2 * on_stack > variables;
}

static void judge_functions(Dwarf_Die *scope, struct vote *vote, unsigned nesting)
{
	Dwarf_Die child;

	for (int rc = nesting < NESTING_MAX ? dwarf_child(scope, &child) : 1;
	     rc == 0 && vote->functions < FUNCTIONS_JUDGED && !vote->lists_calls;
	     rc = dwarf_siblingof(&child, &child)) {
		if (dwarf_tag(&child) == DW_TAG_namespace)
			judge_functions(&child, vote, nesting + 1);
		else if (dwarf_tag(&child) == DW_TAG_subprogram &&
			 dwarf_hasattr(&child, DW_AT_low_pc))
			judge_function(&child, vote);
	}
}

/* LLVM records no options by default, but its unoptimized code looks the part. */
static enum optimization judge_by_variables(Dwarf_Die *unit)
{
	struct vote vote = { 0 };

	judge_functions(unit, &vote, 0);
	if (vote.lists_calls)
		return OPTIMIZATION_ON;
	if (!vote.functions)
		return OPTIMIZATION_UNKNOWN;
	return 100 * vote.on_stack >= AGREEING_PERCENT * vote.functions ? OPTIMIZATION_OFF
									: OPTIMIZATION_ON;
}

/* The last -O counts. Under link-time optimization the options are the linker's, and may lack it.
 */
static enum optimization judge_by_options(struct str producer)
{
	size_t level = str_find_last(producer, " -O");

	if (level != NOT_FOUND)
		return str_starts(str_from(producer, level), " -O0") ? OPTIMIZATION_OFF
								     : OPTIMIZATION_ON;
	return str_has(producer, " -") && !str_has(producer, "GIMPLE") ? OPTIMIZATION_OFF
								       : OPTIMIZATION_UNKNOWN;
}

/* The first word after `mark` that is made like "12.2.0". */
static const char *version_after(struct str producer, const char *mark)
{
	for (struct str rest = str_from(producer, str_find(producer, mark)); rest.len;) {
		struct str word = str_cut(&rest, ' ');

		str_skip(&word, "go");
		str_chop(&word, ";");
		if (word.len && is_digit(word.at[0]) && str_has(word, "."))
			return intern(word);
	}
	return NULL;
}

void producer_read(Dwarf_Die *unit, struct built *built)
{
	/* rustc calls itself clang too. */
	static const char *const marks[][2] = {
		{ "rustc", "rustc" }, { "clang", "clang" }, { "GNU ", "gcc" }, { "Go cmd", "go" }
	};
	Dwarf_Attribute attribute;
	struct str producer =
		str_of(text_or(dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute)), ""));

	for (size_t i = 0;
	     i < COUNT_OF(marks) && !built->compiler && !str_starts(producer, "GNU AS"); i++) {
		if (str_has(producer, marks[i][0])) {
			built->compiler = intern_text(marks[i][1]);
			built->version = version_after(producer, marks[i][0]);
		}
	}
	if (text_is(built->compiler, "gcc"))
		built->optimization = judge_by_options(producer);
	else if (text_is(built->compiler, "go"))
		built->optimization = str_has(producer, " -N") ? OPTIMIZATION_OFF : OPTIMIZATION_ON;
	else if (built->compiler)
		built->optimization = judge_by_variables(unit);
}

/* Adds a bit for each mark that starts the name of a symbol in the table. */
static unsigned find_marks(const struct binary *binary, const char *table,
			   const char *const (*marks)[2], size_t count)
{
	GElf_Shdr header;
	Elf_Scn *section = binary_section(binary, table, &header);
	Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
	unsigned found = 0;
	GElf_Sym symbol;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		const char *name =
			text_or(elf_strptr(binary->elf, header.sh_link, symbol.st_name), "");

		for (size_t mark = 0;
		     mark < count && name[0] == '_' && GELF_ST_BIND(symbol.st_info) != STB_WEAK;
		     mark++)
			found |= (unsigned)str_starts(str_of(name), marks[mark][0]) << mark;
	}
	return found;
}

const char *producer_instrumentation(const struct binary *binary)
{
	/* The runtimes of the first four bring that of the fifth along. */
	static const char *const marks[][2] = {
		{ "__asan_init", "AddressSanitizer" },
		{ "__hwasan_init", "HWAddressSanitizer" },
		{ "__tsan_init", "ThreadSanitizer" },
		{ "__msan_init", "MemorySanitizer" },
		{ "__ubsan_handle_", "UndefinedBehaviorSanitizer" },
		{ "__gcov_init", "coverage" },
		{ "__llvm_gcov_ctr", "coverage" },
		{ "__llvm_profile_write_file", "coverage" },
	};
	enum { SANITIZERS = 5 };
	unsigned found = find_marks(binary, ".symtab", marks, COUNT_OF(marks)) |
			 find_marks(binary, ".dynsym", marks, COUNT_OF(marks));
	const char *sanitizer = found % (1U << SANITIZERS) ? marks[__builtin_ctz(found)][1] : NULL,
		   *coverage = found >> SANITIZERS ? marks[SANITIZERS][1] : NULL;

	return sanitizer && coverage ? intern_printf("%s and %s", sanitizer, coverage)
				     : intern_text(text_or(sanitizer, coverage));
}

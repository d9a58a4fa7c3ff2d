#include "common/report/remarks.h"

struct remark_list remarks_index(const struct profile *profile)
{
	struct remark_list index = { 0 };

	vec_each_ptr(remark, &profile->remarks)
		vec_add(&index, remark);
	vec_rank_ptr(remark, &index, pointer_key(remark->file), remark->line);
	return index;
}

struct remark_list remarks_between(const struct remark_list *index, const char *file,
				   uint64_t first, uint64_t last)
{
	size_t start = vec_count_leading(
		at, index, (*at)->file != file ? (*at)->file < file : (*at)->line < first);
	size_t end = vec_count_leading(
		at, index, (*at)->file != file ? (*at)->file < file : (*at)->line <= last);

	return end > start ? (struct remark_list){ index->at + start, end - start }
			   : (struct remark_list){ 0 };
}

struct remark_list remarks_on_line(const struct remark_list *index, const char *file, uint64_t line)
{
	struct remark_list all = remarks_between(index, file, line, line);
	GROUPS(const struct remark *) distinct = { 0 };

	vec_each_ptr(remark, &all)
		group_of(&distinct, KEY(remark->text), remark);
	return (struct remark_list){ distinct.at, distinct.len, distinct.cap };
}

const char *remark_words(const struct remark *remark)
{
	return remark->fit == FIT_NO ? intern_printf("(of another build?) %s", remark->text)
				     : remark->text;
}

const char *remark_at_line(const struct profile *profile, const struct remark *remark)
{
	if (remark->kind == REMARK_VECTORIZE && remark->verdict == REMARK_DONE &&
	    !profile->loops.len)
		return intern_printf("%s (--loops checks this against the code)",
				     remark_words(remark));
	return remark_words(remark);
}

/* That of the costliest code in the function's binary, or NULL. */
static const char *compiler_of(const struct profile *profile, const struct func *func)
{
	const struct built *costliest = NULL;

	vec_each_ptr(built, &profile->builts)
		if (built->dso == func->dso && built->compiler &&
		    (!costliest || built->cost.self.period > costliest->cost.self.period))
			costliest = built;
	return costliest ? costliest->compiler : NULL;
}

#define GCC_FLAG "-fopt-info-vec-inline-optimized-missed=remarks.txt"
#define CLANG_FLAG "-fsave-optimization-record"

const char *remarks_advice(const struct profile *profile, const struct func *func)
{
	static const struct {
		const char *compiler, *how;
	} ways[] = {
		{ "gcc", GCC_FLAG " and add --remarks remarks.txt" },
		{ "clang", CLANG_FLAG " and add --remarks with the build's folder" },
		{ "rustc", "-C remark=loop-vectorize 2>build.log and add --remarks build.log" },
	};
	const char *compiler = compiler_of(profile, func);

	if (!compiler)
		return intern_text("For the compiler's reasons, build with " GCC_FLAG
				   " (gcc) or " CLANG_FLAG
				   " (clang), and name the file or its folder with --remarks.");
	for (size_t i = 0; i < COUNT_OF(ways); i++)
		if (text_is(compiler, ways[i].compiler))
			return intern_printf("For %s's reasons, build with %s", compiler,
					     ways[i].how);
	return NULL;
}

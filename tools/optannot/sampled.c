#include "sampled.h"

#include "common/cost/own.h"

static struct source *source_of(const struct sampled *sampled, const char *path)
{
	return group_find(&sampled->sources, KEY(path));
}

/* What is needed only while the scopes are made. */
struct builder {
	struct sampled *sampled;
	const struct profile *profile;
	GROUPS(size_t) positions; /* where each scope is among those of its source */
	VEC(uint64_t) last_lines; /* by func index */
};

/* Adds a scope of a file, or widens the one that differs from it only in its lines. */
static struct source *add_scope(struct builder *builder, const char *file, struct scope scope)
{
	struct source *source = group_of(&builder->sampled->sources, KEY(file), file);
	size_t at = *group_of(&builder->positions,
			      KEY(file, scope.func, scope.func ? 0 : scope.first, scope.host,
				  scope.own.file, scope.own.line),
			      source->scopes.len);
	struct scope *known;

	if (at == source->scopes.len)
		vec_add(&source->scopes, scope);
	known = &source->scopes.at[at];
	known->first = MIN(known->first, scope.first);
	known->last = MAX(known->last, scope.last);
	return source;
}

static bool is_place(const char *file, uint64_t line)
{
	return file && line && line != NONE;
}

static void add_loc(struct builder *builder, const struct loc *loc)
{
	struct scope scope = { loc->line, loc->line, loc->func, loc_outermost(loc)->func };
	const struct loc *own = loc;

	if (!is_place(loc->file, loc->line) || !scope.func || !scope.host)
		return;
	if (loc->outer)
		table_add(&builder->sampled->inlinings, KEY(scope.func->name, scope.host->name));
	while (own && !own->own)
		own = own->outer;
	if (own && own != loc)
		scope.own = (struct own_line){ own->file, own->line };
	if (loc->func->file == loc->file) {
		scope.first = MIN(scope.first, loc->func->line);
		scope.last = MAX(scope.last, builder->last_lines.at[loc->func->key.index]);
	}
	numbering_intern(&add_scope(builder, loc->file, scope)->sampled_lines, loc->line);
}

/* The line that the compiler gives a library's loop may have no sample, but has instructions. */
static void add_insn(struct builder *builder, const struct insn *insn)
{
	const struct site first = { .outer = insn->site, .file = insn->file, .line = insn->line };
	const struct site *own = &first;

	while (own && !file_is_own(builder->profile, own->file))
		own = own->outer;
	if (!own || !insn->func || !is_place(own->file, own->line))
		return;
	for (const struct site *site = &first; site != own; site = site->outer)
		if (is_place(site->file, site->line))
			add_scope(builder, site->file,
				  (struct scope){ site->line,
						  site->line,
						  NULL,
						  insn->func,
						  { own->file, own->line } });
}

static void add_scopes(struct sampled *sampled, const struct profile *profile)
{
	struct builder builder = { sampled, profile };

	vec_extend(&builder.last_lines, profile->funcs.len + 1);
	vec_each_ptr(extent, &profile->extents)
		if (extent->file == extent->func->file)
			builder.last_lines.at[extent->func->key.index] = extent->last;
	vec_each_ptr(loc, &profile->locs)
		add_loc(&builder, loc);
	vec_each_ptr(insn, &profile->insns)
		add_insn(&builder, insn);
	groups_release(&builder.positions);
}

static void index_scopes(struct source *source)
{
	for (size_t i = 0, count = source->scopes.len; i < count; i++) {
		struct scope scope = source->scopes.at[i];

		scope.under = scope.host->name;
		vec_add(&source->scopes, scope);
		if (scope.func && scope.func->file == source->path && scope.func->line != NONE)
			vec_add(&source->funcs, scope.func);
	}
	vec_rank_ptr(func, &source->funcs, func->name);
	vec_rank(scope, &source->scopes, pointer_key(scope->under), scope->first);
	vec_each(scope, &source->scopes)
		scope->reach = scope != source->scopes.at && scope->under == scope[-1].under
				       ? MAX(scope->last, scope[-1].reach)
				       : scope->last;
}

struct scopes source_scopes(const struct source *source, uint64_t line, const char *function)
{
	size_t start = vec_count_leading(scope, &source->scopes,
					 scope->under == function ? scope->reach < line
								  : pointer_key(scope->under) <
									    pointer_key(function));
	size_t end = vec_count_leading(scope, &source->scopes,
				       scope->under == function
					       ? scope->first <= line
					       : pointer_key(scope->under) < pointer_key(function));

	return (struct scopes){ source->scopes.at + start, end - start };
}

void sampled_index(struct sampled *sampled, const struct profile *profile)
{
	struct source *source;

	add_scopes(sampled, profile);
	vec_each(each, &sampled->sources)
		index_scopes(each);
	vec_each_ptr(func, &profile->funcs)
		table_add(&sampled->function_names, func->name, strlen(func->name));
	vec_each_ptr(file, &profile->files)
		if ((source = source_of(sampled, file->file)))
			source->file = file;
	vec_each_ptr(src, &profile->srcs)
		if ((source = source_of(sampled, src->file)) &&
		    numbering_intern(&source->text_lines, src->line) == source->texts.len)
			vec_add(&source->texts, text_or(src->text, ""));
}

bool sampled_is_inlined(const struct sampled *sampled, const char *function, const char *host)
{
	return table_find(&sampled->inlinings, KEY(function, host)) != NO_INDEX;
}

bool source_is_trusted(const struct source *source)
{
	return source->file &&
	       (source->file->state == FILE_OK || source->file->state == FILE_VERIFIED);
}

const char *source_text(const struct source *source, uint64_t line)
{
	uint32_t at = numbering_find(&source->text_lines, line);

	return at != NO_INDEX && source_is_trusted(source) ? source->texts.at[at] : NULL;
}

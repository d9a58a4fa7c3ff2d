#include "pprof_prune.h"

#include <regex.h>

#include "common/base/intern.h"

enum fate { KEPT, CALLEES_DROPPED, DROPPED };
/* regcomp copies what a + repeats, so that nested ones take exponential memory. */
enum { PATTERN_MAX_BYTES = 4096, REPEATED_GROUPS_MAX = 4 };

/* RE2's escape, after its backslash. */
static bool translate_escape(struct buf *to, char c, bool in_set)
{
	const char *class = c == 'd'   ? "0-9"
			    : c == 'w' ? "[:alnum:]_"
			    : c == 's' ? "[:space:]"
				       : NULL;

	if (class)
		buf_printf(to, in_set ? "%s" : "[%s]", class);
	else if ((is_word(c) && c != '$' && c != '_') || (in_set && strchr("[]^-", c)))
		return false;
	else
		buf_printf(to, !in_set && strchr(".[]()*+?{}|^$\\", c) ? "\\%c" : "%c", c);
	return true;
}

/* From RE2's syntax to that of POSIX. False for flags, counted repeats and the rarer escapes. */
static bool translate(struct buf *to, const char *from)
{
	size_t repeated_groups = 0;
	bool in_set = false;

	for (const char *at = from; *at; at++) {
		if (*at == '\\') {
			if (!*++at || !translate_escape(to, *at, in_set))
				return false;
			continue;
		}
		buf_char(to, *at);
		if (in_set || *at == '[') {
			in_set = *at != ']';
			continue;
		}
		/* Neither a group's capture nor a repeat's greed changes what matches in whole. */
		if (*at == '(' && at[1] == '?' && at[2] == ':')
			at += 2;
		else if (strchr("*+?", *at) && at[1] == '?')
			at++;
		repeated_groups += *at == ')' && at[1] == '+';
		if (*at == '{' || (strchr("(*+?", *at) && at[1] && strchr("*+?", at[1])))
			return false;
	}
	return repeated_groups <= REPEATED_GROUPS_MAX;
}

static bool compile(regex_t *regex, const char *pattern)
{
	struct buf text = { 0 };

	buf_text(&text, "^(");
	if (strlen(pattern) > PATTERN_MAX_BYTES || !translate(&text, pattern))
		return false;
	buf_text(&text, ")$");
	return regcomp(regex, buf_cstr(&text), REG_EXTENDED | REG_NOSUB) == 0;
}

/* Patterns are for a name without its parameters. */
static const char *bare_name(const char *function)
{
	struct str name = str_of(function + (*function == '.')), rest = name;

	while (rest.len) {
		if (str_skip(&rest, "(anonymous namespace)") || str_skip(&rest, "operator()"))
			continue;
		if (rest.at[0] == '(')
			break;
		rest = str_from(rest, 1);
	}
	return intern(str_first(name, name.len - rest.len));
}

static struct numbering dropped_functions(const struct pprof *pprof, const regex_t *drop,
					  const regex_t *keep)
{
	struct numbering ids = { 0 };

	vec_each(message, &pprof->functions.messages) {
		const Pprof__Function *function = *message;
		const char *name = pprof->texts.at[function->name_text];

		if (name && regexec(drop, name = bare_name(name), 0, NULL, 0) == 0 &&
		    !(keep && regexec(keep, name, 0, NULL, 0) == 0))
			numbering_intern(&ids, function->id);
	}
	return ids;
}

static enum fate prune_location(Pprof__Location *location, const struct numbering *dropped)
{
	size_t first = location->n_lines; /* the innermost line that stays */

	while (first && numbering_find(dropped, location->lines[first - 1]->function) == NO_INDEX)
		first--;
	if (!first)
		return KEPT;
	if (first == location->n_lines)
		return DROPPED;
	location->lines += first;
	location->n_lines -= first;
	return CALLEES_DROPPED;
}

bool pprof_prune_locations(struct pruning *pruning, struct pprof *pprof)
{
	struct numbering dropped;
	regex_t drop, keep;

	if (!pprof->drop_frames)
		return true;
	if (!compile(&drop, pprof->drop_frames))
		return false;
	if (pprof->keep_frames && !compile(&keep, pprof->keep_frames)) {
		regfree(&drop);
		return false;
	}
	dropped = dropped_functions(pprof, &drop, pprof->keep_frames ? &keep : NULL);
	vec_each(location, &pprof->locations.messages)
		vec_add(&pruning->fates, (uint8_t)prune_location(*location, &dropped));
	regfree(&drop);
	if (pprof->keep_frames)
		regfree(&keep);
	return true;
}

/* As in pprof, nothing is dropped until a frame has been kept, so that no stack ends up empty. */
Pprof__Sample pprof_prune(const struct pruning *pruning, const struct pprof *pprof,
			  const Pprof__Sample *sample)
{
	Pprof__Sample pruned = *sample;
	bool any_kept = false;

	for (size_t i = pruning->fates.len ? sample->n_locations : 0; i--;) {
		enum fate fate =
			pruning->fates
				.at[numbering_find(&pprof->locations.ids, sample->locations[i])];

		if (fate != KEPT && any_kept) {
			pruned.locations += i + (fate == DROPPED);
			pruned.n_locations -= i + (fate == DROPPED);
			break;
		}
		any_kept |= fate == KEPT;
	}
	return pruned;
}

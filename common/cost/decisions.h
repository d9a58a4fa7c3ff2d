/*
 * What is decided once about a loaded profile, before any cost is asked for: which functions are
 * one, whose code each is, and what --dso and --no-inline leave to be seen. periodagg writes the
 * decisions into the stream, so that every later stage agrees with it.
 *
 * A func row is one compiled function. What a user calls a function is a definition: all the
 * instantiations and copies, its members, of one piece of source. The first member stands for it.
 */
#pragma once

#include "common/cost/profile.h"
#include "common/cost/sum.h"

/* Call it once, when every row has been read. */
void profile_decide(struct profile *profile);
/* Gives the member, own and guess rows. */
void decisions_put(const struct profile *profile, struct row_sink sink);

/* True if periodagg was given the option, which is named without its dashes. */
bool profile_selects(const struct profile *profile, const char *option);
/* True if --dso leaves the DSO's frames to be broken down. */
bool profile_breaks_down(const struct profile *profile, const struct dso *dso);
/* Makes the meta row that tells later stages of an option. False if it drops no samples. */
bool select_as_meta(const struct select *select, struct meta *meta);

/* Under --no-inline an address has only its outermost loc. */
static inline const struct loc *profile_innermost(const struct profile *profile,
						  const struct addr *addr)
{
	return profile->no_inline ? loc_outermost(addr->loc) : addr->loc;
}

/* Whether the profile holds only a selected part of its events, by this periodagg or an earlier
 * one. */
bool profile_is_selection(const struct profile *profile);

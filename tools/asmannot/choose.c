/* Which functions to disassemble, and where their code is. Declared in listing.h. */
#include "common/cost/facts.h"
#include "common/cost/naming.h"
#include "common/cost/shown.h"
#include "listing.h"

struct ranked {
	const struct func *func;
	/* Its largest shares of any event: by self cost, plus 1 where it holds the focus; the total
	 * of one instruction; and the sum of those totals, in which recursion counts again. */
	double held, total, passing;
};

static const struct func *holder_of(const struct addr *addr)
{
	return loc_outermost(addr->loc)->func;
}

/* A function that was inlined leads to the functions that hold its copies. */
static int choose_named(struct listing *listing, const char *name)
{
	const struct profile *profile = &listing->profile;
	bool *named = allocate(profile->funcs.len, sizeof(*named)), any = false;

	funcs_named(profile, name, NULL, named);
	for (int inlined = 0; inlined <= 1 && !any; inlined++)
		vec_each_ptr(cost, &profile->byaddr)
			loc_each(loc, cost->addr)
				if (named[loc->func->key.index] && (inlined || !loc->outer))
					any = listing->chosen.at[holder_of(cost->addr)->key.index] =
						true;
	dispose(named);
	return any ? 0
		   : msg_error("--function %s: no sampled function has that name; grep ^byfunc "
			       "lists them",
			       name);
}

/* Under a focus, the code that the user is looking at comes first. */
static bool holds_focus(const struct table *focused, const struct addr *addr)
{
	loc_each(loc, addr)
		if (table_find(focused, KEY(loc->func->definition)) != NO_INDEX)
			return true;
	return false;
}

static void add_shares(const struct profile *profile, const struct total *total,
		       const struct table *focused, struct ranked *ranks)
{
	uint64_t *held = allocate(profile->funcs.len, sizeof(*held));
	double *passing = allocate(profile->funcs.len, sizeof(*passing));
	double whole = (double)MAX(total->selected.period, 1);

	vec_each_ptr(cost, &profile_rows(profile, total->event)->byaddr) {
		const struct func *func = holder_of(cost->addr);
		struct ranked *rank = &ranks[func->key.index];

		if (!func->dso->bin || !func->dso->bin->binary ||
		    (text_is(func->name, UNKNOWN_NAME) && !is_known_by_offset(func)))
			continue;
		held[func->key.index] += holds_focus(focused, cost->addr)
						 ? cost->cost.total.period + total->selected.period
						 : cost->cost.self.period;
		passing[func->key.index] += (double)cost->cost.total.period / whole;
		*rank = (struct ranked){ func,
					 MAX(rank->held, (double)held[func->key.index] / whole),
					 MAX(rank->total, (double)cost->cost.total.period / whole),
					 MAX(rank->passing, passing[func->key.index]) };
	}
	dispose(held);
	dispose(passing);
}

static void choose_top(struct listing *listing)
{
	const struct profile *profile = &listing->profile;
	VEC(struct ranked) ranks = { 0 };
	struct table focused = { 0 };

	vec_each_ptr(focus, &profile->foci)
		table_intern(&focused, KEY(focus->func->definition));
	vec_extend(&ranks, profile->funcs.len);
	vec_each_ptr(total, &profile->totals)
		add_shares(profile, total, &focused, ranks.at);
	vec_rank(rank, &ranks, MOST(rank->held), MOST(rank->total),
		 rank->func ? rank->func->name : NULL);
	for (size_t i = 0; i < ranks.len && ranks.at[i].func; i++) {
		const struct ranked *rank = &ranks.at[i];
		bool on_hot_path = listing->paths && 100 * rank->passing >= (double)listing->paths;

		/* A function of the user's that only calls may hold a hot loop; _start does not. */
		if ((i < listing->top || on_hot_path) &&
		    (rank->held > 0 || ranks.at[0].held == 0 || rank->func->owner == OWNER_USER))
			listing->chosen.at[rank->func->key.index] = true;
	}
}

/* NULL unless the file is still the build that symbatch used. */
static const struct binary *open_checked(struct listing *listing, const char *path,
					 const struct bin *bin)
{
	struct binary *binary = path ? binary_open(path) : NULL;

	if (!binary)
		return NULL;
	vec_add(&listing->finder.kept, binary);
	return !bin->build_id || build_id_equal(bin->build_id, binary->build_id) ? binary : NULL;
}

static void open_unit(struct listing *listing, struct unit *unit, const struct dso *dso)
{
	const struct bin *bin = dso->bin;
	struct found files = { 0 };

	unit->opened = true;
	/* symbatch has said why there is no file; the running kernel's vdso is in none. */
	if (!bin || !bin->binary || text_is(bin->binary, OWN_VDSO) ||
	    bin->reason == REASON_TOO_LARGE || !dso_has_file(dso))
		return;
	files.code = open_checked(listing, bin->binary, bin);
	files.debug =
		bin->debug == bin->binary ? files.code : open_checked(listing, bin->debug, bin);
	if (!files.code) {
		unit->failure = intern_printf(
			"%s is gone or has another build id since symbatch ran; run symbatch "
			"again, with --sym-dir if the recorded build has moved",
			bin->binary);
		return;
	}
	image_open(&unit->image, dso, files);
	vec_each_ptr(sym, &unit->syms)
		image_add_recorded(&unit->image, sym);
	symtab_finish(&unit->image.recorded);
}

/* The unit has its files; `func` may be NULL. */
static void want_address(struct unit *unit, const struct addr *addr, uint64_t vaddr,
			 const struct func *func)
{
	struct symbol symbol;

	if (vaddr == NONE || !image_symbol(&unit->image, addr->address, vaddr, &symbol) ||
	    group_find(&unit->wanted, KEY(symbol.entry)))
		return;
	group_of(&unit->wanted, KEY(symbol.entry), func);
	if (!symtab_find(&unit->image.symbols, vaddr))
		vec_add(&unit->pieces, (struct piece){ symbol, func });
}

/* The address's unit, or NULL if that has no code. */
static struct unit *unit_for(struct listing *listing, struct units *units, const struct addr *addr)
{
	struct unit *unit = &units->at[addr->dso->key.index];

	if (!unit->opened)
		open_unit(listing, unit, addr->dso);
	return unit->image.files.code ? unit : NULL;
}

static void make_units(const struct profile *profile, struct units *units)
{
	vec_extend(units, profile->dsos.len);
	vec_each_ptr(sym, &profile->syms)
		vec_add(&units->at[sym->dso->key.index].syms, sym);
}

static void gather_pieces(struct unit *unit)
{
	vec_each(symbol, &unit->image.symbols.symbols) {
		const struct func **func = group_find(&unit->wanted, KEY(symbol->entry));

		if (func)
			vec_add(&unit->pieces, (struct piece){ *symbol, *func });
	}
	vec_rank(piece, &unit->pieces, piece->symbol.start);
	/* Each instruction belongs to one piece, even where symbols nest. */
	for (size_t i = 1; i < unit->pieces.len; i++) {
		struct symbol *before = &unit->pieces.at[i - 1].symbol;

		before->size = MIN(before->size, unit->pieces.at[i].symbol.start - before->start);
	}
}

int listing_choose(struct listing *listing)
{
	const struct profile *profile = &listing->profile;
	bool all = !listing->functions.len && !listing->top;
	struct unit *unit;

	make_units(profile, &listing->units);
	vec_extend(&listing->chosen, profile->funcs.len);
	vec_each(name, &listing->functions)
		if (choose_named(listing, *name) < 0)
			return -1;
	if (listing->top)
		choose_top(listing);
	vec_each(chosen, &listing->chosen)
		*chosen |= all;
	vec_each_ptr(cost, &profile->byaddr)
		if (listing->chosen.at[holder_of(cost->addr)->key.index] &&
		    (unit = unit_for(listing, &listing->units, cost->addr)))
			want_address(unit, cost->addr, cost->addr->loc->vaddr,
				     holder_of(cost->addr));
	vec_each(each, &listing->units)
		gather_pieces(each);
	return 0;
}

void listing_choose_early(struct listing *listing)
{
	struct unit *unit;

	make_units(&listing->profile, &listing->early);
	vec_each_ptr(addr, &listing->profile.addrs)
		if ((unit = unit_for(listing, &listing->early, addr)))
			want_address(unit, addr, image_vaddr(&unit->image, addr->address), NULL);
	vec_each(each, &listing->early)
		gather_pieces(each);
}

uint64_t unit_bytes(const struct unit *unit)
{
	uint64_t bytes = 0;

	vec_each(piece, &unit->pieces)
		bytes += piece->symbol.size;
	return bytes;
}

const struct piece *unit_piece_at(const struct unit *unit, uint64_t vaddr)
{
	size_t count = vec_count_leading(next, &unit->pieces, next->symbol.start <= vaddr);
	const struct piece *piece = count ? &unit->pieces.at[count - 1] : NULL;

	return piece && vaddr - piece->symbol.start < piece->symbol.size ? piece : NULL;
}

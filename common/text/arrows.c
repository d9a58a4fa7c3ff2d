#include "common/text/arrows.h"

#include "common/base/intern.h"

enum { UP = 1, DOWN = 2, RIGHT = 4, LEFT = 8 };

static size_t span(const struct jump *jump)
{
	return MAX(jump->from, jump->to) - MIN(jump->from, jump->to);
}

static bool claim(struct arrows *arrows, size_t lane, size_t top, size_t bottom)
{
	for (size_t row = top; row <= bottom; row++)
		if (arrows->rows.at[row].lanes[lane])
			return false;
	for (size_t row = top; row <= bottom; row++)
		arrows->rows.at[row].lanes[lane] =
			(row > top ? UP : RIGHT) | (row < bottom ? DOWN : RIGHT);
	arrows->lanes = MAX(arrows->lanes, lane + 1);
	return true;
}

void arrows_lay_out(struct arrows *arrows, size_t rows)
{
	vec_extend(&arrows->rows, rows);
	vec_rank(jump, &arrows->jumps, span(jump), jump->from);
	/* Backward jumps go first: they are the loops. */
	for (int backward = 1; backward >= 0; backward--) {
		vec_each(jump, &arrows->jumps) {
			if ((jump->to <= jump->from) != backward)
				continue;
			arrows->rows.at[jump->from].leaves = arrows->rows.at[jump->to].arrives =
				true;
			for (size_t lane = 0;
			     lane < LANES_MAX && !claim(arrows, lane, MIN(jump->from, jump->to),
							MAX(jump->from, jump->to));)
				lane++;
		}
	}
}

static const char *glyph(unsigned sides, bool unicode)
{
	static const char *const glyphs[][2] = {
		[UP | DOWN] = { "|", "\u2502" },
		[DOWN | RIGHT] = { ",", "\u256d" },
		[UP | RIGHT] = { "`", "\u2570" },
		[RIGHT] = { "-", "\u2500" },
		[LEFT | RIGHT] = { "-", "\u2500" },
		[LEFT | RIGHT | DOWN] = { "+", "\u252c" },
		[LEFT | RIGHT | UP] = { "+", "\u2534" },
		[LEFT | RIGHT | UP | DOWN] = { "|", "\u253c" },
	};

	return text_or(glyphs[sides][unicode], " ");
}

const char *arrows_draw(const struct arrows *arrows, size_t row, bool between, bool unicode)
{
	const struct arrow_row *cells = &arrows->rows.at[row];
	struct buf text = { 0 };
	bool joined = false;

	for (size_t lane = arrows->lanes; lane--;) {
		unsigned sides = cells->lanes[lane];

		buf_text(&text, glyph(between ? (sides & UP ? UP | DOWN : 0)
					      : sides | (joined ? LEFT | RIGHT : 0),
				      unicode));
		joined |= sides & RIGHT;
	}
	buf_text(&text, between          ? " "
			: cells->arrives ? ">"
					 : glyph(joined || cells->leaves ? RIGHT : 0, unicode));
	return intern_buf(&text);
}

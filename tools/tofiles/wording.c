/* The figures and sentences that several of the files hold. Declared in files.h. */
#include <inttypes.h>

#include "common/report/gaps.h"
#include "common/report/notes.h"
#include "common/report/words.h"
#include "files.h"

const char *figure(const struct files *files, const struct total *total, uint64_t period)
{
	double share = percent(period, total->selected.period);

	return files->raw_period ? intern_printf("%.2f%% (%" PRIu64 ")", share, period)
				 : intern_printf("%.2f%%", share);
}

const char *figures(const struct files *files, const struct total *total, const struct cost *cost)
{
	return intern_printf("Total %s, Self %s", figure(files, total, cost->total.period),
			     figure(files, total, cost->self.period + cost->inlined.period));
}

void put_line(struct buf *to, const char *text)
{
	buf_printable(to, str_of(text));
	buf_char(to, '\n');
}

void put_gaps(const struct files *files, const struct total *total, const char *lead,
	      struct buf *to)
{
	struct gap_groups groups = gaps_group(&files->profile, total->event);

	vec_each(group, &groups)
		put_line(to,
			 intern_printf(
				 "%s%s of %s: %s: %s%s; %s", lead,
				 figure(files, total, group->affected), total->event->name,
				 reason_phrase(group->largest->reason), group->largest->subject,
				 group->count > 1 ? intern_printf(" and %zu more", group->count - 1)
						  : "",
				 group->largest->advice));
}

const char *reached(const struct files *files, const struct total *total)
{
	return intern_printf("%s of %s reached a source line",
			     figure(files, total, gaps_reached(&files->profile, total)),
			     total->event->name);
}

void put_notes(const struct files *files, const char *lead, struct buf *to)
{
	struct strings notes = notes_gather(&files->profile, WARNED_MIN);

	/* Only a gap is worth a departure from the files of HiPerf's script. */
	vec_each(note, &notes)
		if (*note != notes_roughness(&files->profile))
			put_line(to, intern_printf("%s%s", lead, *note));
	vec_each_ptr(file, &files->profile.files)
		if (file_doubt(file->state))
			put_line(to, intern_printf("%s%s: %s", lead, file->found,
						   file_doubt(file->state)));
}

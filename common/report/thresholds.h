/* What is worth showing, for every format. The page gets the same values. Shares are in percent. */
#pragma once

/* What cannot move a figure by this much gets no warning in a report for people. */
#define WARNED_MIN 1.0

/* Beneath a line stand its largest library calls, if each is this much of the line. */
#define CALL_SHOWN_MIN 15.0
enum { CALLS_SHOWN = 2 };
/* A call that is this much of its line needs no figure of its own. */
#define CALL_IS_LINE_MIN 90.0
/* A call is "partly in" the function where this much of it ends up, or "mostly in" it. */
#define END_PARTLY_MIN 25.0
#define END_MOSTLY_MIN 50.0

enum { LOOP_REMARKS_SHOWN = 3 };

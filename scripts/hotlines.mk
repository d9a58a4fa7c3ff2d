# Rules that turn a recording, NAME.data, into reports. In another project's Makefile:
#
#     include path/to/hotlines.mk
#
#     make perf.txt         the report for reading
#     make perf.json        the same as JSON
#     make perf.tsv         the stream, for awk or for slicing again
#     make perf.html        one page
#     make perf.quickfix    your lines, for an editor
#     make perf.markdown    the first screen, for a pull request
#     make perf.gate        the diff against a saved perf.baseline.tsv; fails if anything grew by more
#                           than HOTLINES_FAIL_OVER percent, and then prints the diff instead
#
# And from a program, here app, which is run with HOTLINES_ARGS:
#
#     make app.runs.tsv     the stream of HOTLINES_RUNS runs; copy it to app.baseline.tsv
#     make app.verdict      the diff of new runs against that; fails if the whole is slower by more
#                           than HOTLINES_FAIL_SLOWER percent, and then prints the diff instead
#
# HOTLINES is the command and HOTLINESFLAGS its options, such as --asm or --source-dir src.
# This file sets no SHELL, no default goal and no special target, so the rest of the including
# Makefile behaves as before.
HOTLINES ?= hotlines
HOTLINESFLAGS ?=
HOTLINES_FAIL_OVER ?= 5
HOTLINES_FAIL_SLOWER ?= 5
HOTLINES_RUNS ?= 5
HOTLINES_ARGS ?=

# hotlines fails when any of its stages does. The output gets its name only once it is whole, and
# a failure removes the previous one too, so that nobody reads it as the new recording's report.
hotlines_recipe = trap 'rm -f "$@.tmp"' EXIT; trap 'exit 1' HUP INT TERM; rm -f "$@"; \
	$(HOTLINES) $(HOTLINESFLAGS) $(1) $(or $(2),"$<") >"$@.tmp" && mv -f "$@.tmp" "$@"

%.tsv: %.data
	$(call hotlines_recipe,--format tsv)

%.txt: %.data
	$(call hotlines_recipe,)

%.json: %.data
	$(call hotlines_recipe,--json)

%.html: %.data
	$(call hotlines_recipe,--format html)

%.markdown: %.data
	$(call hotlines_recipe,--format markdown)

%.quickfix: %.data
	$(call hotlines_recipe,--format quickfix)

%.gate: %.data %.baseline.tsv
	$(call hotlines_recipe,--diff "$*.baseline.tsv" --fail-over $(HOTLINES_FAIL_OVER)) || { cat "$@.tmp"; exit 1; }

%.runs.tsv: %
	$(call hotlines_recipe,--format tsv --fold --runs $(HOTLINES_RUNS),-- "$(<D)/$(<F)" $(HOTLINES_ARGS))

%.verdict: %.runs.tsv %.baseline.tsv
	$(call hotlines_recipe,--diff "$*.baseline.tsv" --fail-slower $(HOTLINES_FAIL_SLOWER)) || { cat "$@.tmp"; exit 1; }

#!/usr/bin/env bats
# What a slow run says, how many helpers it keeps, and what a second run is spared.
load helpers

setup_file() {
	can_record || return 0
	cd "$SHARED" || return
	record_shapes
}

setup() {
	need_perf
	enter_scratch
	cp "$SHARED/perf.data" .
}

@test "a report on a saved stream starts no symbolizer" {
	wrap_symbolizer "touch '$PWD/started'"
	hotlines --format tsv >saved.tsv
	rm started
	hotlines --no-cache --focus main saved.tsv | has main
	[ ! -e started ]
}

@test "slow work shows progress on a terminal" {
	need_terminal
	wrap_symbolizer 'sleep 2'
	perf-dump2tsv perf.data | addrcollect >collected.tsv
	on_terminal 'symbatch -j 8 collected.tsv >out.tsv' | has 'symbatch: .*, 1 s'
	[ "$(tail -n 1 out.tsv)" = end ]
}

@test "no more helpers live at once than -j allows" {
	wrap_symbolizer "pgrep -c -P \$PPID >>'$PWD/live'"
	symbolized perf.data -j 1 >out.tsv
	[ "$(wc -l <live)" -ge 2 ]
	[ "$(sort -u live)" = 1 ]
}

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

# Puts an llvm-symbolizer in ./bin that runs these shell commands before the real one.
wrap_symbolizer() {
	mkdir bin
	printf '#!/bin/sh\n%s\nexec "%s" "$@"\n' "$1" "$(command -v llvm-symbolizer)" >bin/llvm-symbolizer
	chmod +x bin/llvm-symbolizer
	PATH=$PWD/bin:$PATH
}

@test "a report on a saved stream starts no symbolizer" {
	wrap_symbolizer "touch '$PWD/started'"
	hotlines --format tsv >saved.tsv
	rm started
	hotlines --focus main saved.tsv | has main
	[ ! -e started ]
}

@test "after a slow symbolizer, hotlines gives a command that saves the stream" {
	wrap_symbolizer 'sleep 2'
	hotlines -j 8 >first.txt 2>said
	run ! grep -F $'\r' said
	sed -n 's/.*report on that: //p' said >save.sh
	bash save.sh
	hotlines run.tsv | diff first.txt -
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

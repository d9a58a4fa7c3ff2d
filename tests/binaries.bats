#!/usr/bin/env bats
# A binary or a source file that has moved, changed or gone since the recording.
load helpers

setup_file() {
	can_record || return 0
	mkdir "$SHARED/live"
	cd -P "$SHARED/live" || return
	record_shapes
	symbolized perf.data | periodagg >../before.tsv
	cp -a . ../recorded
}

setup() {
	need_perf
	enter_scratch
	LIVE=$SHARED/live
	cp -a "$SHARED"/recorded/* "$LIVE"
}

rebuild() {
	(cd "$LIVE" && build_shapes -O2)
}

# Runs every filter with symbatch's options given, into after.tsv and warnings.
annotate() {
	{ symbolized "$LIVE/perf.data" "$@" | periodagg | srcannot | asmannot; } >after.tsv 2>warnings
}

cost_is_kept() {
	costs bydso after.tsv | same_rows <(costs bydso "$SHARED/before.tsv") -
	self_sums_to_total after.tsv
}

@test "a rebuilt binary is never used" {
	rebuild
	annotate
	grep 'libshapes.so.*build' warnings
	run ! grep -E '^(loc|byline|src|insn).*shapes\.(cc|h)' after.tsv
	run ! grep -E '^insn.*shapes' after.tsv
	cost_is_kept
}

@test "--sym-dir finds the recorded build of a rebuilt binary" {
	rebuild
	annotate --sym-dir "$SHARED/recorded"
	costs byline after.tsv | same_rows <(costs byline "$SHARED/before.tsv") -
}

@test "a binary rebuilt after symbatch is not disassembled" {
	rebuild
	asmannot "$SHARED/before.tsv" >after.tsv 2>warnings
	grep shapes warnings
	run ! grep -E '^insn.*shapes' after.tsv
}

@test "a missing binary is one warning, and its cost stays in every sum" {
	rm "$LIVE/libshapes.so"
	annotate
	[ "$(grep -c libshapes.so warnings)" -eq 1 ]
	cost_is_kept
}

@test "a missing source file is one warning, and its cost stays in every sum" {
	rm "$LIVE/shapes.h"
	annotate
	[ "$(grep -c 'shapes\.h' warnings)" -eq 1 ]
	costs byline after.tsv | same_rows <(costs byline "$SHARED/before.tsv") -
}

@test "a missing llvm-symbolizer fails, and is named" {
	perf-dump2tsv "$LIVE/perf.data" | addrcollect >in.tsv
	fails_with llvm-symbolizer "PATH=$PWD '$(command -v symbatch)' in.tsv"
}

@test "a perf.data cut inside its header fails" {
	head -c 50 "$LIVE/perf.data" >cut.data
	fails_with cut.data 'perf-dump2tsv cut.data'
}

@test "a recording with no samples fails, and says so" {
	record idle.data -e cpu-clock:u -c 10000000000 true
	fails_with 'no samples' 'hotlines idle.data'
}

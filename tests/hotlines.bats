#!/usr/bin/env bats
# The hotlines command, and the rules that hotlines.mk gives other Makefiles.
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
	# shellcheck disable=SC2016 # these are make's variables
	printf 'include %s\nfirst:\n\t@echo $@ $(SHELL)\n' "$TESTS/../scripts/hotlines.mk" >Makefile
}

stages() {
	symbolized perf.data | periodagg "$@" | srcannot
}

# Makes a copy of the tools, in ./bin, in which one stage does all its work and then fails.
break_stage() {
	local real

	real=$(command -v "$1")
	cp -R "$(dirname "$real")" bin
	printf '#!/bin/sh\n"%s" "$@"\nexit 1\n' "$real" >"bin/$1"
}

@test "with no argument, hotlines reports on ./perf.data" {
	hotlines >report
	stages | totext | cmp report -
}

@test "with no argument and no perf.data, it says how to record" {
	rm perf.data
	fails_with 'perf.data.*(record|hotlines --)' hotlines
}

@test "- is standard input" {
	hotlines - <perf.data | grep -F 'shapes.h:'
}

@test "on a terminal, the report goes through the pager" {
	need_terminal
	PAGER='sed s/^/paged:/' on_terminal hotlines | grep '^paged:.*shapes.h:'
}

@test "in a pipe, there is no pager" {
	PAGER=false hotlines | grep shapes.h:
}

@test "hotlines -- COMMAND records to ./perf.data, then reports" {
	rm perf.data
	hotlines -- "$SHARED/shapes" | grep -F 'x *= 0x5bd1e995u'
	[ -s perf.data ]
}

@test "--json is tojson's output" {
	hotlines --json | jq .sampling | cmp <(stages | tojson | jq .sampling) -
}

@test "--asm adds the instructions" {
	hotlines --asm --json | jq -e '.disassembly | length > 0'
	[ "$(hotlines --asm | wc -l)" -gt "$(hotlines | wc -l)" ]
}

@test "a stage's option reaches that stage" {
	hotlines --no-inline --dso libshapes.so | cmp <(stages --no-inline --dso libshapes.so | totext) -
}

@test "--dry-run prints a pipeline that gives the same report" {
	mv perf.data "it's a recording"
	hotlines --dry-run "it's a recording" >pipeline
	grep perf-dump2tsv pipeline
	sh pipeline | cmp <(hotlines "it's a recording") -
}

@test "--dry-run records nothing" {
	rm perf.data
	hotlines --dry-run -- "$SHARED/shapes" | grep 'stacksample -o perf.data -- '
	[ ! -e perf.data ]
}

@test "a stream saved by --format tsv is an input like any other" {
	hotlines --format tsv >saved.tsv
	hotlines saved.tsv | cmp <(hotlines) -
	hotlines --dso libshapes.so saved.tsv | cmp <(hotlines --dso libshapes.so) -
}

@test "hotlines fails when any stage fails" {
	for stage in perf-dump2tsv addrcollect symbatch periodagg srcannot asmannot totext; do
		break_stage "$stage"
		PATH=$PWD/bin:$PATH run -1 hotlines --asm
		rm -r bin
	done
}

@test "hotlines.mk makes the stream, the text and the JSON" {
	make perf.tsv perf.txt perf.json
	hotlines --format tsv | cmp perf.tsv -
	hotlines | cmp perf.txt -
	hotlines --json | cmp perf.json -
}

@test "hotlines.mk passes HOTLINESFLAGS on" {
	make perf.tsv HOTLINESFLAGS='--comm shapes'
	pick select 2,3 perf.tsv | rows_are 'comm shapes'
}

@test "hotlines.mk: a failed stage fails the target and leaves no file, not even an old one" {
	break_stage symbatch
	for target in perf.tsv perf.txt perf.json; do
		touch -t 200001010000 "$target"
		PATH=$PWD/bin:$PATH run -2 make "$target" HOTLINES=bin/hotlines
		printf '%s\n' perf.* | rows_are perf.data
	done
}

@test "hotlines.mk leaves the default goal and the shell alone" {
	make -s | rows_are 'first /bin/sh'
}

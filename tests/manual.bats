#!/usr/bin/env bats
# The README and the manual: their commands run as printed, and they agree with --help.
load helpers

TOP=$TESTS/..
MAN=$TOP/man

setup_file() {
	can_record || return 0
	cd "$SHARED" || return
	record_shapes
}

# blocks PAGE SECTION: writes each display of that section to block.1, block.2..., without roff's
# escapes. Fails if there is none.
blocks() {
	rm -f block.*
	sed 's/\\&//g; s/\\e/\\/g' "$MAN/$1" | awk -v wanted=".Sh $2" '
		/^\.Sh / { within = $0 == wanted }
		!within { next }
		/^\.Dl / { print substr($0, 5) >("block." ++count) }
		/^\.Ed/ { inside = 0 }
		inside { print >("block." count) }
		/^\.Bd/ { inside = 1; count++ }
		END { exit !count }'
}

run_block() {
	bash -eo pipefail "block.$1"
}

# The cycles of small.tsv, as run.tsv: 700 in square, 200 in walk and 100 in a library without lines.
small_run() {
	small_report --event cycles >run.tsv
}

# A program called app that runs in a moment.
an_app() {
	need_perf
	cp "$SHARED/shapes" app
}

@test "the README's tour prints what it shows" {
	takes_tour "$TESTS/demo"
}

# The commands among the first 24 lines of standard input.
jobs_shown() {
	sed -n -E '1,24s/^ *(hotlines .* # )/\1/p'
}

@test "--help and the README open on the same jobs" {
	hotlines --help >help
	jobs_shown <help | diff - <(jobs_shown <"$TOP/README.md")
	jobs_shown <help | sed 's/.*# //' | diff - <(printf '%s\n' 'find the line' 'see why it is slow' \
		'find the memory' 'find the waits' 'check the change' 'guard it in CI')
	run -1 grep -E '.{81}' help
}

@test "the command of each job runs" {
	need_perf
	mkdir old new
	echo 'int *kept = new int;' | cat "$TESTS/programs/hot.c" - >app.cc
	g++ -O2 -g -o app app.cc
	cp app old
	cp app new
	hotlines --help | jobs_shown | sed 's/--compare/--runs 2 &/; s/slower 5/slower 1000/' >commands
	bash -e commands >printed
	grep 'app\.cc:[0-9].*HOT' printed
	grep '^Hottest loops' printed
	grep '^At the peak' printed
	grep 'elapsed; main thread' printed
	[ "$(grep -c '^Old: ' printed)" -eq 2 ]
}

@test "--no-cache goes to each stage that has a cache" {
	hotlines --dry-run --no-cache | tr '|' '\n' | awk '/--no-cache/ { print $1 }' | rows_are symbatch srcannot
}

@test "the README's commands for a C++ program and its pipeline run" {
	need_perf
	cp "$TESTS/programs/hot.c" app.cc
	sed -n '/^g++ /,$p' "$TOP/README.md" | grep -E '^(g\+\+ |hotlines --|perf-dump2tsv )' >commands
	bash -eo pipefail commands >printed
	[ "$(grep -c '^Your lines' printed)" -ge 3 ]
	grep '^Timeline' printed
	grep '^Hottest loops' printed
	grep 'app\.cc:[0-9].*HOT' printed
}

@test "the README's command for a Rust program gives lines" {
	need_perf
	need cargo
	export RUSTUP_HOME=${RUSTUP_HOME:-$USER_HOME/.rustup}
	cargo --version >/dev/null 2>&1 || skip "cargo has no toolchain"
	mkdir src
	cp "$TESTS/programs/hot.rs" src/main.rs
	printf '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n' >Cargo.toml
	grep 'cargo build' "$TOP/README.md" >commands
	bash -e commands | has 'main\.rs:[0-9].*HOT'
}

@test "the README's links lead to files, and its table has every manual page" {
	local link page

	grep -o '](.[^)]*' "$TOP/README.md" | cut -c 3- >links
	while read -r link; do
		ls "$TOP/$link"
	done <links
	for page in "$MAN"/*; do
		page=${page##*/}
		grep "^|.*\`${page%.*}(${page##*.})\`" "$TOP/README.md"
	done
}

@test "the recipes for grep and sort" {
	small_run
	blocks hotlines.7 RECIPES
	diff <(run_block 1 | head -n 3) <(printf '%s\t%s\t%s\n' 700 /src/small.c 4 200 /src/small.c 9 100 - -)
	diff <(run_block 2) <(printf '%s\t%s\n' 1000 main 900 walk 700 square 100 touch)
	run_block 3 | has -P '^100\tno-line\t/opt/libtouch.so\t.'
}

@test "the recipes for awk" {
	small_run
	blocks hotlines.7 RECIPES
	run_block 4 | rows_are '/src/small.c:4: 70.0%' '/src/small.c:9: 20.0%'
	sed -i '/^sample.cycles.400/s/\t0\t@/\t1\t@/' run.tsv
	run_block 5 | has '600 cycles, 3 samples'
}

@test "the recipes for jq" {
	need jq
	small_run
	blocks hotlines.7 RECIPES
	run_block 6 | rows_are '900 main:21 called walk' '900 walk:9 called walk' \
		'700 walk:11 inlined square' '100 main:21 called touch'
	run -1 run_block 7
	small_report --event faults >run.tsv
	run_block 7
}

@test "the recipe for make" {
	an_app
	blocks hotlines.7 RECIPES
	mv block.8 Makefile
	make -I "$TOP/scripts" perf.html baseline
	make -I "$TOP/scripts" perf.gate
	grep -q shapes.cc perf.html
	awk '$1 != "sample" || !(++seen % 10)' perf.tsv | periodagg | srcannot >perf.baseline.tsv
	run -2 make -I "$TOP/scripts" perf.gate
	[[ $output == *grew* ]]
}

@test "the recipe for make with repeated runs" {
	an_app
	blocks hotlines.7 RECIPES
	mv block.9 Makefile
	[ ! -e block.10 ] # a new recipe needs a case
	make -I "$TOP/scripts" app-baseline HOTLINES_RUNS=2
	pick run 2 app.baseline.tsv | rows_are 1 2
	make -I "$TOP/scripts" app.verdict HOTLINES_RUNS=2 HOTLINES_FAIL_SLOWER=1000
	[ -s app.verdict ]
}

@test "the CI job posts a report if there is one, and keeps the status" {
	local ending

	blocks hotlines.7 'A GATE IN CI'
	sed '1,/run: |/d' block.1 >step
	mkdir bin
	# shellcheck disable=SC2016 # for the stand-ins
	printf '#!/bin/sh\necho "$*" >asked; [ $ENDING = 1 ] || echo report; exit $ENDING\n' >bin/hotlines
	# shellcheck disable=SC2016
	printf '#!/bin/sh\ncat "$5" >posted.$ENDING\n' >bin/gh
	chmod +x bin/*
	for ending in 0 1 3; do
		run -$ending env PATH="$PWD/bin:$PATH" ENDING=$ending PR=1 bash -e step
	done
	grep report posted.* | rows_are posted.{0,3}:report
	xargs hotlines --dry-run <asked | has 'perioddiff --fail-slower 5'
}

@test "the recipe for leaving it on keeps a file a turn, of which some may be idle" {
	an_app
	blocks hotlines.7 'LEAVING IT ON'
	sed -i 's/--for 60/--for 1/; s/%T/14:%M:%S/' block.1
	sh -c 'sleep 1.5; timeout 1 sh -c "while ./app; do :; done"; touch stop' >/dev/null 3>&- &
	pid=$! run_block 1
	files=(*.data)
	((${#files[@]} >= 2))
	cp "${files[-1]}" 2026-01-01T09:00:00.data
	cp "${files[1]}" 2026-01-01T09:01:00.data
	run_block 2 | has 'shapes\.h:[0-9]'
}

@test "the other commands of hotlines(7)" {
	an_app
	blocks hotlines.7 'WHY ARE THERE NO LINES?'
	run_block 1 | has 'shapes\.h:[0-9]'
	cp "$SHARED/perf.data" .
	blocks hotlines.7 DESCRIPTION
	run_block 1 | has '"disassembly"'
	blocks hotlines.7 'SAVING A STREAM'
	run_block 1 | has '^Focus: main'
}

@test "the command for a stranger's recording keeps other source out of the page" {
	mkdir src
	sed "s|/src/small.c|$PWD/small.c|" "$TESTS/small/small.tsv" >perf.data
	sed '4s/$/ SECRET/' "$TESTS/small/small.c" >small.c
	hotlines --format html perf.data | has SECRET
	blocks hotlines.7 'WHAT A REPORT HOLDS'
	run_block 1
	run -1 grep -c SECRET run.html
}

@test "the reader and the filter of hotlines-tsv(5)" {
	small_run
	blocks hotlines-tsv.5 EXAMPLES
	run_block 1 >printed
	grep -E '^ +75.0% +75.0% +parse' printed
	grep -E '^ +25.0% +100.0% +main' printed
	run_block 2 | has -E '^ +50.0% +50.0% +square'
}

# example PAGE: each of its examples succeeds, and prints something or makes a file.
example() {
	local block before

	blocks "$1" EXAMPLES
	for block in block.*; do
		cat "$block"
		rm -rf work
		cp -R given work
		before=$(find work -type f -size +0 | sort)
		(cd work && bash -eo pipefail "../$block" >printed)
		[ "$(find work -type f -size +0 | sort)" != "$before" ]
	done
}

@test "the examples of the filters and writers" {
	local name page

	need_perf
	need jq less
	mkdir -p given/{out,src,lib.unstripped}
	cp "$SHARED"/{shapes,libshapes.so} given/lib.unstripped
	cp "$SHARED"/*.{cc,h} given/src
	cp "$SHARED/perf.data" given
	hotlines --format tsv given/perf.data | sed 's/\tcpu-clock:u\t/\tcycles\t/' >run.tsv
	for name in host1 host2 first second before after old new; do
		cp run.tsv given/$name.tsv
	done
	for page in "$MAN"/*.1; do
		page=${page##*/}
		cp run.tsv given
		case $page in
		hotlines.1 | jsprof2tsv.1 | json2trace.1) continue ;;
		prof2tsv.1) continue ;; # they need Go and py-spy, whose own test files run them
		stacksample.1) continue ;; # stacksample.bats records and attaches
		waitchain.1) continue ;; # it needs the right to record the kernel
		runtimesample.1) continue ;; # runtimes.bats records
		totui.1) continue ;; # it needs a terminal, which browse.bats has
		symbatch.1) rm given/run.tsv ;;
		heapsample.1) g++ -g -x c++ -o given/app - <<<'int *p; int main() { p = new int; }' ;;
		esac
		example "$page"
	done
}

@test "the examples of hotlines(1)" {
	an_app
	mkdir given
	mv app given/worker
	printf '#!/bin/sh\nexec ./worker\n' >given/server
	chmod +x given/server
	example hotlines.1
	grep '^Selected with --comm worker' work/printed
}

@test "the examples for JavaScript" {
	need node
	mkdir given
	echo 'for (const end = Date.now() + 100; Date.now() < end; ); globalThis.kept = Array.from({ length: 2e5 }, () => ({}));' >given/app.js
	example jsprof2tsv.1
	grep 'app\.js:1' work/printed
	cp work/*.cpuprofile given/profile.json
	example json2trace.1
}

commands() {
	local main

	for main in "$TOP"/tools/*/main.c; do
		basename "${main%/*}"
	done
	sed -n 's/^SCRIPTS = //p' "$TOP/Makefile" | tr ' ' '\n'
}

# The options that COMMAND --help lists, each after the command's name.
help_options() {
	"$1" --help | sed -n -E '/^Example/q; s/^  (-([^ ]| [^ ])*).*/ \1/p' |
		grep -oE '[ (]--?[a-z][a-z_-]*' | sed "s/^./$1 /"
}

# The same from its page: those that head an item and, in hotlines(1), those listed under a stage.
page_options() {
	awk '/^\.It Fl / || under_stage { for (i = 1; i < NF; i++) {
			if ($i ~ /^\.?Fl$/ || (under_stage && $i == ",")) print name " -" $(i + 1) } }
		{ under_stage = /^\.It Xr / }' name="$1" "$MAN/$1.1" | grep -v ' --$'
}

@test "every command has a page, and every page a command" {
	same_rows <(commands) <(basename -s .1 "$MAN"/*.1)
}

@test "--help and the page list the same options" {
	local command

	for command in $(commands); do
		same_rows <(help_options "$command" | sort -u) <(page_options "$command" | sort -u)
	done
}

@test "each option that hotlines(1) gives to a stage is that stage's" {
	local stage

	awk '/^\.It Xr / { stage = $3; getline; for (i = 2; i <= NF; i += 2) print stage " -" $i }' \
		"$MAN/hotlines.1" | sort >claimed
	for stage in $(cut -d ' ' -f 1 claimed | uniq); do
		help_options "$stage"
	done | sort -u | comm -12 - claimed | same_rows claimed -
}

@test "--help and hotlines-tsv(5) list the same rows and columns" {
	local command change

	for command in $(commands); do
		"$command" --help | sed -n '/^Rows added/,/^$/{/^  [a-z]/p}'
	done | tr -s ' ' | sort -u >helped
	change=$(sed -n '/^CHANGE is$/{n;s/^.Ar \(.*\) \.$/\1/p}' "$MAN/hotlines-tsv.5")
	sed -n '/^\.Sh ROWS/,/^\.Sh EXAMPLES/s/^\.It Li\( .* Ar \)/\1/p' "$MAN/hotlines-tsv.5" |
		sed "s/ No / /g; s/ Ar / /g; s/CHANGE/$change/; s/INTERVAL/adjusted margin/" | same_rows helped -
}

@test "hotlines(7) explains every reason for a gap" {
	sed -n '/reason_words\[\] =/,/NULL/p' "$TOP/common/stream/schema.c" | grep -oE '[a-z]+(-[a-z]+)*",' | tr -d '",' >reasons
	sed -n '/^\.Sh WHY/,/^\.Sh LIMITS/s/^\.It Li //p' "$MAN/hotlines.7" | same_rows reasons -
}

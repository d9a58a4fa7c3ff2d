#!/usr/bin/env bats
# Each export in its real readers, whose names and totals must be ours. Run `make check-consumers`.
load ../helpers

# A real recording's stacks, on one thread at exactly 250 us a sample, so that times equal periods.
# Without inlining, the few readers that drop inlined frames agree with the rest.
setup_file() {
	cd "$SHARED" || return
	can_record || return 0
	cc -O1 -g -fno-omit-frame-pointer -o primes "$TESTS/demo/primes.c"
	record perf.data -e cpu-clock:u -e page-faults:u -c 250000 -g ./primes
	perf-dump2tsv perf.data | awk -F '\t' -v OFS='\t' '$1 == "sample" { $7 = sprintf("%.0f", 1e9 + 250000 * n++) } 1' |
		addrcollect | symbatch | periodagg --event cpu-clock --dso primes | srcannot | asmannot >run.tsv
	periodagg --dso primes --no-inline run.tsv >outer.tsv
}

setup() {
	enter_scratch
	need_perf
	RUN=$SHARED/run.tsv
}

# ours COLUMN DIVISOR [STREAM]: each function's figure, if it has one.
ours() {
	awk -F '\t' -v column="$1" -v unit="$2" '$1 == "byfunc" && $column { printf "%s\t%.0f\n", $9, $column / unit }' "${3:-$RUN}"
}

SELF=3 TOTAL=5 SELF_SAMPLES=6

read_with() {
	node "$BATS_TEST_DIRNAME/read.js" "$@"
}

@test "wperf JSON is valid against WindowsPerf's schema, with and without disassembly" {
	need_corpus
	for stream in "$RUN" "$SHARED/outer.tsv"; do
		tojson --format wperf "$stream" >out.json
		read_with ajv out.json "$HOTLINES_CORPUS/windowsperf/wperf.sample.schema" | same_rows <(ours $SELF_SAMPLES 1 "$SHARED/outer.tsv") -
	done
	tojson --format wperf "$RUN" | jq -e '.sampling.events[0].annotate[0].source_code[0] |
		.instruction_address as $address | .disassembled_line.disassemble | any(.address == $address)'
}

@test "DevTools reads both .cpuprofile layouts" {
	for format in cpuprofile cpuprofile-legacy; do
		tojson --format $format "$RUN" >out.cpuprofile
		read_with devtoolsProfile out.cpuprofile | same_rows <(ours $SELF 1000) -
	done
}

@test "DevTools reads the trace" {
	tojson --format trace "$RUN" >out.json
	read_with devtoolsTrace out.json | same_rows <(ours $TOTAL 1000) -
}

@test "trace-viewer reads the trace and systrace" {
	[ -x "${PYTHON2:-}" ] || skip "trace-viewer needs Python 2; name it with PYTHON2=PATH"
	mkdir bin
	ln -s "$PYTHON2" bin/python
	PATH=$PWD/bin:$PATH
	tojson --format trace "$RUN" >out.json
	toprof --format systrace "$RUN" >out.txt
	for file in out.json out.txt; do
		read_with traceViewer $file | same_rows <(ours $TOTAL 1000) -
	done
}

@test "speedscope reads .cpuprofile, the trace, folded stacks, callgrind and pprof" {
	tojson --format cpuprofile "$RUN" >out.cpuprofile
	tojson --format cpuprofile-legacy "$RUN" >legacy.cpuprofile
	tojson --format trace "$RUN" >out.json
	for file in out.cpuprofile legacy.cpuprofile out.json; do
		read_with speedscope $file | same_rows <(ours $SELF 1000) -
	done
	toprof --format folded "$RUN" >folded.txt
	toprof --format callgrind "$RUN" >callgrind.out
	for file in folded.txt callgrind.out; do
		read_with speedscope $file | same_rows <(ours $SELF 1) -
	done
	toprof --format pprof "$RUN" >out.pb.gz
	read_with speedscope out.pb.gz | same_rows <(ours $SELF 1 "$SHARED/outer.tsv") -
}

@test "go tool pprof reads self and total, by function and by line" {
	toprof --format pprof "$RUN" >out.pb.gz
	top() {
		go tool pprof -symbolize=none -top -nodefraction=0 -unit=ns "$@" out.pb.gz | sed '1,/flat%/d; s/ns / /g'
	}
	top | awk '{ print $6, $1, $4 }' | same_rows <(pick byfunc 9,3,5 "$RUN") -
	top -lines | awk '$7 ~ /:[0-9]+$/ { print $7, $1, $4 }' | same_rows <(pick byline 9,10,3,5 "$RUN" | grep -v ' - ' | sed 's/ /:/') -
}

@test "callgrind_annotate reads self and inclusive costs" {
	toprof --format callgrind "$RUN" >callgrind.out
	functions() {
		callgrind_annotate --auto=no --threshold=100 --show-percs=no "$@" callgrind.out |
			sed -n '/file:function/,$s/^ *\([0-9,]*\)  *[^:]*:\([^ ]*\) .*/\2\t\1/p' | tr -d , | grep -v $'\t0*$' | sort -u
	}
	functions | same_rows <(ours $SELF 1) -
	functions --inclusive=yes | same_rows <(ours $TOTAL 1) -
}

@test "a TypeScript program, bundled by esbuild, is annotated on its original source" {
	mkdir src
	cat >src/churn.ts <<-'END'
		interface Unused { note: string }

		export function churn(rounds: number): number {
		  let x: number = 1;
		  for (let i = 0; i < rounds; i++) {
		    x += Math.sin(x) * String(i).length;
		  }
		  return x;
		}
	END
	printf 'import { churn } from "./churn";\nfor (let i = 0; i < 40; i++) churn(200000);\n' >src/main.ts
	"$BATS_TEST_DIRNAME/node_modules/.bin/esbuild" src/main.ts --bundle --sourcemap --outfile=out/app.js --log-level=error
	node --cpu-prof --no-opt out/app.js
	rm -r src
	hotlines --format tsv ./*.cpuprofile >run.tsv
	[ "$(pick byspot 9,10,11 run.tsv | sed -n 1p)" = "$PWD/src/churn.ts 6 churn" ]
	grep '^src' run.tsv | has 'export function churn(rounds: number): number'
	totext run.tsv | has 'let x: number = 1;'
}

@test "callgrind_annotate counts direct and mutual recursion once" {
	printf '%s\n' 'hotlines 1' 'event clock ns 1' 'dso 1 /bin/app - vaddr' 'func 1 1 main /m.c 1' 'func 2 1 rec /m.c 10' \
		'func 3 1 odd /m.c 20' 'func 4 1 even /m.c 30' 'addr 1 1 10' 'addr 2 1 20' 'addr 3 1 30' 'addr 4 1 40' \
		'stack 1 2;2;2;2;1' 'stack 2 2;1' 'stack 3 3;4;3;4;3;1' 'stack 4 4;3;1' 'loc 1 0 main /m.c 2 - 1' \
		'loc 2 0 rec /m.c 11 - 2' 'loc 3 0 odd /m.c 21 - 3' 'loc 4 0 even /m.c 31 - 4' 'sample clock 100 1 7 8 1 0 @1 -' \
		'sample clock 20 1 7 8 2 0 @2 -' 'sample clock 400 1 7 8 3 0 @3 -' 'sample clock 3 1 7 8 4 0 @4 -' end |
		tr ' ' '\t' | periodagg | toprof --format callgrind >callgrind.out
	callgrind_annotate --auto=no --threshold=100 --show-percs=no --inclusive=yes callgrind.out |
		sed -n '/file:function/,$s/^ *\([0-9]*\)  *[^:]*:\([^ ]*\) .*/\2 \1/p' | sort -u |
		rows_are 'main 523' 'rec 120' "rec'2 100" 'odd 403' "odd'2 400" 'even 403' "even'2 400"
}

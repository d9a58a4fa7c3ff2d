#!/usr/bin/env bats
# The exports of a stream whose figures are set by hand. tests/consumers has their real readers.
load helpers

# Thread 8 runs main, main>NAME twice, sleeps, and runs main; thread 9 and "faults" have one sample.
stream() {
	{
		printf '%s\n' 'hotlines 1' 'event clock ns 1000' 'event faults count 1' 'thread 1 7 8 worker' 'thread 2 7 9 other' \
			'dso 1 /bin/app ab12 vaddr' 'func 1 1 main /m.c 3' "func 2 1 NAME /m.c 9" 'func 3 1 [unknown] - -' \
			'addr 1 1 10' 'addr 2 1 20' 'addr 3 1 3f' 'stack 1 1' 'stack 2 2' 'stack 3 3;1' \
			'loc 1 0 main /m.c 4 - 1' 'loc 2 0 NAME /m.c 10 - 2' 'loc 2 1 main /m.c 5 - 1' 'loc 3 0 [unknown] - - - 3' \
			'sample clock 1000 1 7 8 2000 0 @2 1' 'sample clock 1000 1 7 8 1000 0 @1 1' 'sample clock 1000 1 7 8 3000 0 @2 1' \
			'sample clock 1000 1 7 9 2500 0 @3 2' 'sample clock 1000 1 7 8 90000 0 @1 1' 'sample faults 5 1 7 8 1500 0 @2 1' end |
			tr ' ' '\t' | NAME=${name:-mix} awk '{ while (i = index($0, "NAME")) $0 = substr($0, 1, i - 1) ENVIRON["NAME"] substr($0, i + 4) } 1'
	} | periodagg "$@"
}

@test "folded stacks weigh by period, take the largest event, and name the option for another" {
	stream | toprof 2>log | rows_are 'main 2000' 'main;mix 2000' 'main;[unknown] 1000'
	grep -q 'clock.*--event' log
	stream --event faults --no-inline | toprof | rows_are 'main 5'
}

@test "a trace has Perfetto's mark for each sample, and slices that end when the thread sleeps" {
	stream --event clock | tojson --format trace >trace.json
	jq -e '[.traceEvents[] | select(.ph == "I")] | length == 5 and .[2] == {ph: "I", name: "StackCpuSampling",
		cat: "disabled_by_default-cpu_profiler", scope: "t", pid: 7, tid: 9, ts: 2,
		args: {frames: "main - app [ab12]\n0x3f - app [ab12]\n"}}' trace.json
	jq -e '[.traceEvents[] | select(.ph == "X" and .tid == 8) | [.name, .ts, .dur]] ==
		[["main", 1, 3], ["mix", 2, 2], ["main", 90, 1]]' trace.json
}

@test "a .cpuprofile holds the largest thread, with line ticks and idle samples at gaps" {
	stream --event clock | tojson --format cpuprofile 2>log >out.json
	grep -q 'worker (tid 8).*--tid' log
	jq -e '.samples == [2, 3, 3, 4, 2, 4] and .timeDeltas == [0, 1, 1, 1, 86, 1] and
		.nodes[2].positionTicks == [{line: 10, ticks: 2}] and .nodes[2].callFrame.lineNumber == 8' out.json
}

@test "both .cpuprofile layouts read back to the same costs" {
	for format in cpuprofile cpuprofile-legacy; do
		stream --event clock --tid 8 | tojson --format $format | hotlines --format tsv - 2>/dev/null |
			pick byfunc 9,3,5,12 | rows_are 'main 2000 4000 3' 'mix 2000 2000 9' '(idle) 86000 86000 -'
	done
}

@test "a legacy .cpuprofile's bounds, multiplied back to microseconds, hold its samples" {
	for start in $(seq 1000250 250 1005000); do
		stream --event clock --tid 8 | awk -F '\t' -v OFS='\t' -v start="$start" '$1 == "sample" { $7 += start * 1000 - 1000 } 1' |
			tojson --format cpuprofile-legacy | jq -e --argjson start "$start" '.timestamps[0] == $start and
				($start - .startTime * 1e6 | . >= 0 and . < 1e-6) and (.endTime * 1e6 - .timestamps[-1] | . >= 0 and . < 1e-6)'
	done
}

@test "systrace marks nest and never go back in time" {
	[ "$(stream --event clock | toprof --format systrace | sed -E -e 1d -e 's/-. .* 0\.0*([0-9]+)00000: .* (.)\|7\|/:\1:\2:/' | xargs)" = \
		'worker:10:B:main worker:20:B:mix other:25:B:main other:25:B:[unknown] other:35:E:[unknown] other:35:E:main worker:40:E:mix worker:40:E:main worker:900:B:main worker:910:E:main' ]
}

@test "systrace starts with the line by which Perfetto tells it, and the legacy one does not" {
	stream --event clock >run.tsv
	diff <(toprof --format systrace run.tsv) <(echo '# tracer: nop' && toprof --format systrace-legacy run.tsv)
}

@test "a format that needs times refuses a folded stream" {
	stream | addrcollect --fold | periodagg >folded.tsv
	for writer in 'tojson --format trace' 'tojson --format cpuprofile' 'toprof --format systrace'; do
		fails_with 'needs each sample.s time.*--fold' "$writer folded.tsv"
	done
}

@test "quotes, separators, newlines and bytes that are not UTF-8 leave every output valid" {
	name='a"b;c|d\ne\xff 12'
	for format in report trace cpuprofile cpuprofile-legacy; do
		stream | tojson --format $format 2>/dev/null | iconv -f UTF-8 -t UTF-8 | jq -e '[.. | strings | select(contains("a\"b;c|d\ne"))] != []'
	done
	stream --event faults | toprof | rows_are 'main;a"b:c|d\x0ae\xff_12 5'
	stream --event faults | toprof --format systrace | awk -F '|' 'NR > 1 && NF != 3 { exit 1 } END { exit NR != 5 }'
	stream | toprof --format callgrind | has -F ') a"b;c|d\x0ae\xff 12'
}

@test "hotlines --format reaches every export" {
	stream >run.tsv
	for format in wperf trace cpuprofile cpuprofile-legacy folded callgrind systrace; do
		hotlines --format $format run.tsv 2>/dev/null | has main
	done
	hotlines --format pprof run.tsv 2>/dev/null | gzip -dc | has -a mix
}

# Thread 8 computes in main, sleeps twice in nap, is preempted, and computes; thread 9 sleeps twice, far apart.
waits() {
	printf '%s\n' 'hotlines 1' 'event cpu-clock ns 1000000' 'event wall ns -' 'thread 1 7 8 worker' 'thread 2 7 9 other' \
		'dso 1 /bin/app ab12 vaddr' 'dso 2 [waiting] - named' 'func 1 1 main /m.c 3' 'func 2 1 nap /m.c 9' \
		'func 3 2 [blocked] - -' 'func 4 2 [runnable] - -' 'addr 1 1 10' 'addr 2 1 20' 'addr 3 2 1' 'addr 4 2 2' \
		'stack 1 1' 'stack 2 3;2;1' 'stack 3 4;1' \
		'loc 1 0 main /m.c 4 - 1' 'loc 2 0 nap /m.c 10 - 2' 'loc 3 0 [blocked] - - - 3' 'loc 4 0 [runnable] - - - 4' \
		sample\ {cpu-clock,wall}\ 1000000\ 1\ 7\ 8\ {1,156}000000\ 0\ @1\ 1 \
		'sample wall 100000000 1 7 8 2000000 0 @2 1' 'sample wall 50000000 1 7 8 102100000 0 @2 1' \
		'sample wall 3000000 1 7 8 152200000 0 @3 1' sample\ wall\ 20000000\ 1\ 7\ 9\ {1,50}000000\ 0\ @2\ 2 end |
		tr ' ' '\t' | periodagg "$@"
}

slices_of() {
	jq -r --argjson tid "$1" '.traceEvents[] | select(.ph == "X" and .tid == $tid) | "\(.name) \(.cat) \(.ts) \(.dur)"' trace.json
}

@test "a trace shows each wait for as long as it lasted, below its callers, and not as a CPU sample" {
	waits | tojson --format trace >trace.json
	slices_of 8 | rows_are 'main cpu 1000 156000' 'nap cpu 2000 150100' '[blocked] wait 2000 100000' \
		'[blocked] wait 102100 50000' '[runnable] wait 152200 3000'
	slices_of 9 | rows_are {'main cpu','nap cpu','[blocked] wait'}\ {1000,50000}\ 20000
	jq -e '[.traceEvents[] | select(.ph == "I") | .ts] == [1000, 156000]' trace.json
}

@test "an export of one event takes wall without a warning, unless another is picked" {
	waits | toprof 2>log | rows_are 'main 2000000' 'main;nap;[blocked] 190000000' 'main;[runnable] 3000000'
	[ ! -s log ]
	waits | awk -F '\t' -v OFS='\t' '$1 == "sample" && $2 == "cpu-clock" { $4 = 99 } 1' | periodagg | toprof | has blocked
	waits --event cpu-clock | toprof | rows_are 'main 2000000'
}

@test "pprof's samples carry their thread, folded or not, and wall is its default" {
	need go
	pprof() {
		go tool pprof -symbolize=none "$@" out.pb.gz
	}
	for fold in '' --fold; do
		waits | addrcollect $fold | periodagg | toprof --format pprof >out.pb.gz
		pprof -tags | awk '/Total/ { key = $1 } /%/ { print key, $NF, $1 + 0 }' |
			rows_are 'pid: 7 195' 'tid: 8 155' 'tid: 9 40' 'thread: worker 155' 'thread: other 40'
	done
	pprof -top -tagfocus tid=9 | has 'accounting for 40ms, .* of 195ms total'
	pprof -top -sample_index cpu-clock | has 'of 2ms total'
}

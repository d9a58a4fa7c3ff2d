#!/usr/bin/env bats
# Whatever happens to an input, a tool exits 0, or 1 with a message. SEED varies the damage.
load helpers
load forge

# survives FILE COMMAND...: the command reads the whole file, and any damaged copy does no harm.
survives() {
	"${@:2}" "$1" >/dev/null
	"$TESTS/damage" cut "$@"
	"$TESTS/damage" alter "$@"
}

@test "a damaged perf.data" {
	{
		forge_header x86_64 35
		forge_map 2 0x1000 0x1000 0 /app
		forge_sample 2 0x1500 3 -512 0x1500 0x1999
	} >perf.data
	survives perf.data perf-dump2tsv
}

@test "damaged dump text" {
	cat >dump <<-END
		magic: PERFILE2
		attr 1:
		    type 0, size 120, config 0
		  ids: 1
		record sample: type 9, misc 2, size 1
		  sample_type: 0x103e7
		  ID 1
		  ip 5110
		  pid 7, tid 7
		  period 5
		 callchain: 1
		  01:0x5110 : f[0x5100:0x2100][+0x10]@/bin/app:0
		 ======= there are 1 records ========
	END
	survives dump perf-dump2tsv
}

@test "damaged script text" {
	printf 'app 7/8 [001] 19.5: 100 cycles:u:\n\t 4011 f+0x4 (/bin/app)\n\t 4022 main (/bin/app)\n\n' >script
	survives script perf-dump2tsv
}

@test "a damaged JavaScript profile" {
	jq -nc '{nodes: [{id: 1, children: [2], callFrame: {functionName: "(root)"}},
		{id: 2, callFrame: {functionName: "f", url: "a.js", lineNumber: 1}}],
		startTime: 0, endTime: 9, samples: [2, 2], timeDeltas: [1, 2]}' >profile
	survives profile jsprof2tsv
}

@test "a stream cut anywhere before the end of its last row is refused" {
	grep -v '^#' "$TESTS/small/small.tsv" >stream
	[ "$("$TESTS/damage" cut stream periodagg)" -eq 1 ]
}

@test "an altered stream, in every filter and writer" {
	small_report >stream
	for command in addrcollect symbatch periodagg srcannot asmannot totext tohtml tojson toprof \
		'perioddiff stream' 'tojson --format trace' 'toprof --format pprof' \
		'totext --format quickfix' 'totext --format markdown --link-prefix x'; do
		# shellcheck disable=SC2086 # some have options
		"$TESTS/damage" alter stream $command
	done
}

@test "a full device fails every format of every writer" {
	small_report --event cycles --tid 10 >stream
	for command in 'totext --format '{text,quickfix,markdown} tohtml 'perioddiff stream' \
		'tojson --format '{annotate,report,wperf,trace,cpuprofile} \
		'toprof --format '{folded,callgrind,pprof,systrace}; do
		fails_with 'No space left' "$command stream >/dev/full"
	done
}

#!/usr/bin/env bats
# JFR, speedscope, the Firefox Profiler and Chrome's traces. Expected values are jfr's, or worked out here.
load helpers

# lines_of EVENT: each line that has cost in run.tsv, as "FILE:LINE SELF TOTAL".
lines_of() {
	awk -F '\t' -v event="$1" '$1 == "byline" && $2 == event && $10 != "-" { sub(/.*\//, "", $9); print $9 ":" $10, $3, $5 }' run.tsv | sort
}

# speedscope EXPORTER PROFILE...
speedscope() {
	local IFS=,

	printf '{"$%s":"https://www.speedscope.app/file-format-schema.json","profiles":[%s],"exporter":"%s","shared":{"frames":[%s]}}' \
		schema "${*:2}" "$1" '{"name":"main","file":"/app/a.py","line":9},{"name":"work","file":"/app/a.py","line":3},
		{"name":"process 7:\"python a.py secret\"","file":"","line":0},{"name":"crc","file":"libz.so.1","line":0}'
}

@test "py-spy's speedscope file gives lines and threads, and keeps no arguments" {
	speedscope py-spy@0.4.2 \
		'{"type":"sampled","name":"Process 7 Thread 8 \"MainThread\"","unit":"seconds","samples":[[2,0,1],[2,0],[2,0,1,3]],"weights":[0.01,0.01,0.01]}' \
		'{"weights":[0.01,0.01],"samples":[[1],[]],"type":"sampled","name":"Process 7 Thread 9 \"io\"","unit":"seconds"}' >app.json
	gzip -k app.json
	hotlines --format tsv app.json.gz >run.tsv
	[ "$(lines_of time)" = $'a.py:3 20000000 30000000\na.py:9 10000000 30000000' ]
	[ "$(pick thread 3,4,5 run.tsv)" = $'7 8 MainThread\n7 9 io' ]
	pick dso 3 run.tsv | has -x libz.so.1
	[ "$(grep -c secret run.tsv)" = 0 ]
}

@test "an evented speedscope profile gives the time between its events, by function" {
	speedscope other '{"type":"evented","name":"t","unit":"milliseconds","events":[{"type":"O","frame":0,"at":1},
		{"type":"O","frame":1,"at":3},{"type":"C","frame":1,"at":8.5},{"type":"C","frame":0,"at":9}]}' >app.json
	hotlines --format tsv app.json >run.tsv
	[ "$(pick byfunc 9,3,5 run.tsv | sort)" = $'main 2500000 8000000\nwork 5500000 5500000' ]
	[ -z "$(lines_of time)" ]
	sed 's/"C","frame":1/"C","frame":0/' app.json >crossed.json
	fails_with 'profiles\[0\].events\[2\]: it closes' 'prof2tsv crossed.json'
}

@test "a cut or damaged speedscope file is refused at its place" {
	speedscope x '{"type":"sampled","unit":"none","samples":[[0],[4]],"weights":[1,1]}' >frame.json
	fails_with 'profiles\[0\].samples\[1\]: it names a frame' 'prof2tsv frame.json'
	speedscope x '{"type":"sampled","unit":"none","samples":[[0],[1]],"weights":[1]}' >weight.json
	fails_with 'profiles\[0\].samples\[1\]: its weight' 'prof2tsv weight.json'
	head -c 100 frame.json >cut.json
	fails_with 'cut.json:1:100: broken JSON' 'prof2tsv cut.json'
}

# samply PROGRAM: a profile in which main calls spin, with addresses from the start of the first segment.
samply() {
	local base spin main id

	base=$(readelf -lW "$1" | awk '$1 == "LOAD" { print $3; exit }')
	spin=$((0x$(nm "$1" | awk '$3 == "spin" { print $1 }') - base))
	main=$((0x$(nm "$1" | awk '$3 == "main" { print $1 }') - base))
	id=$(build_id_of "$1")
	printf '{"meta":{"interval":2,"preprocessedProfileVersion":49,"sampleUnits":{"threadCPUDelta":"µs"}},
		"libs":[{"name":"app","path":"/elsewhere/app","codeId":"%s"}],"threads":[{"name":"app","pid":"7.1","tid":"8",
		"frameTable":{"address":[%d,%d],"func":[0,1],"line":[null,null]},"funcTable":{"name":[0,1],"resource":[0,0]},
		"resourceTable":{"lib":[0]},"stackTable":{"prefix":[null,0],"frame":[0,1]},"stringArray":["0x%x","0x%x"],
		"samples":{"weightType":"samples","stack":[1,0,1],"timeDeltas":[5,2,2],"weight":[1,1,3],"threadCPUDelta":[2000,1500,0]}}]}' \
		"$id" "$main" "$spin" "$main" "$spin"
}

@test "a colleague's samply profile gets lines from the binary, wherever that is linked" {
	printf '%s\n' 'void spin(void) {}' 'int main(void) { spin(); }' >app.c
	mkdir built
	for flags in '-fPIE -pie' '-fno-PIE -no-pie'; do
		# shellcheck disable=SC2086
		cc -g $flags -Wl,--build-id -o built/app app.c
		samply built/app >app.json
		hotlines --format tsv --sym-dir built app.json >run.tsv
		[ "$(lines_of time)" = $'app.c:1 8000000 8000000\napp.c:2 2000000 10000000' ]
		[ "$(lines_of cpu)" = $'app.c:1 2000000 2000000\napp.c:2 1500000 3500000' ]
	done
	[ "$(prof2tsv app.json | awk '$2 == "time" && $1 == "sample" { print $7 }' | xargs)" = '5000000 7000000 9000000' ]
	sed 's/"prefix":.null/"prefix":[1/' app.json >cycle.json
	fails_with 'threads\[0\].samples\[0\]: its callers form a cycle' 'prof2tsv cycle.json'
}

@test "a Firefox profile with symbols and shared tables keeps its names and lines" {
	echo '{"meta":{"interval":1,"preprocessedProfileVersion":60},"libs":[],"threads":[{"name":"t","samples":{"stack":[0,0],"time":[1,2],"weight":null}}],
		"shared":{"stringArray":["f","/app/f.js"],"stackTable":{"prefix":[null],"frame":[0]},"frameTable":{"address":[-1],"func":[0],"line":[4]},
		"funcTable":{"name":[0],"resource":[-1],"fileName":[1],"lineNumber":[2]}}}' >app.json
	hotlines --format tsv app.json >run.tsv
	[ "$(lines_of time)" = 'f.js:4 2000000 2000000' ]
}

@test "a trace's chunks are joined by process, and each sample keeps its line" {
	local nodes='"nodes":[{"id":1,"callFrame":{"functionName":"(root)"}},{"id":2,"parent":1,"callFrame":{"functionName":"f","url":"file:///app/a.js","lineNumber":0}}]'

	echo '[{"name":"thread_name","ph":"M","pid":7,"tid":8,"args":{"name":"CrRendererMain"}},
		{"name":"Profile","id":"0x1","pid":7,"tid":8,"args":{"data":{"startTime":100}}},
		{"name":"Profile","id":"0x1","pid":9,"tid":9,"args":{"data":{"startTime":100}}},
		{"name":"ProfileChunk","id":"0x1","pid":7,"tid":5,"args":{"data":{"cpuProfile":{'"$nodes"',"samples":[2]},"timeDeltas":[1],"lines":[3]}}},
		{"name":"ProfileChunk","id":"0x1","pid":9,"tid":6,"args":{"data":{"cpuProfile":{'"$nodes"',"samples":[2,2]},"timeDeltas":[1,500],"lines":[5,5]}}},
		{"name":"ProfileChunk","id":"0x1","pid":7,"tid":5,"args":{"data":{"cpuProfile":{"samples":[2,2]},"timeDeltas":[10,70],"lines":[4,3]}}}]' >bare.json
	jq '{metadata: {source: "DevTools"}, traceEvents: .}' bare.json >saved.json
	jq . bare.json >spaced.json
	for trace in bare.json saved.json spaced.json; do
		hotlines --format tsv $trace >run.tsv
		[ "$(lines_of time)" = $'a.js:3 10000 10000\na.js:4 70000 70000\na.js:5 500000 500000' ]
		pick thread 3,4,5 run.tsv | has -x '7 8 CrRendererMain'
	done
	jq 'del(.traceEvents[1:])' saved.json >none.json
	fails_with 'holds no CPU profile' 'jsprof2tsv none.json'
}

@test "a JFR file's lines are those that jfr prints, in the sources of its packages" {
	need jfr
	mkdir -p app/src/main/java/com/ex
	cat >app/src/main/java/com/ex/App.java <<-'END'
		package com.ex;
		class Helper { static long mix(long x) { for (int i = 0; i < 99999; i++) x = x * 31 + i; return x; } }
		public class App {
			static volatile Object kept;
			public static void main(String[] a) throws Exception {
				var samples = new java.util.concurrent.atomic.AtomicInteger();
				try (var watch = new jdk.jfr.consumer.RecordingStream()) {
					watch.onEvent("jdk.ExecutionSample", e -> { if (e.getThread("sampledThread").getJavaName().equals("main")) samples.incrementAndGet(); });
					watch.startAsync();
					while (samples.get() < 20) kept = new long[(int) (Helper.mix(1) & 1) + 999];
				}
				synchronized (a) { a.wait(50); }
			}
		}
	END
	javac -d classes app/src/main/java/com/ex/App.java
	java -XX:StartFlightRecording=filename=app.jfr,settings=profile -cp classes com.ex.App >/dev/null
	gzip <app.jfr >packed
	hotlines --format tsv packed >run.tsv
	jfr print --events jdk.ExecutionSample --stack-depth 1 app.jfr |
		awk '/^    com\.ex\..* line: / { count[$NF]++ } END { for (line in count) print "App.java:" line, count[line] * 10 "000000" }' | sort >theirs
	[ -s theirs ]
	lines_of cpu | awk '/^App\.java:/ && $2 { print $1, $2 }' | diff - theirs
	pick byline 9 run.tsv | has -Fx "$(pwd -P)/app/src/main/java/com/ex/App.java"
	[ "$(pick total 2,3 run.tsv | sed -n 's/^allocated //p')" = "$(jfr print --json --stack-depth 0 --events jdk.ObjectAllocationSample app.jfr |
		jq '[.recording.events[].values.weight] | add')" ]
	lines_of monitor-wait | has '^App.java:12 0 '
	head -c 5000 app.jfr >cut.jfr
	fails_with 'cut.jfr: byte 0: the chunk' 'prof2tsv cut.jfr'
}

# stand_in_for_jfr FRAME...: a jfr that prints one sample with that stack, and a file for it.
stand_in_for_jfr() {
	{ printf 'FLR\0\0\2\0\1\0\0\0\0\0\0\0\104' && head -c 52 /dev/zero; } >app.jfr
	printf '%s\n' '// id: 9' '@Name("jdk.ExecutionSample")' $'\f' '{"recording":{"events":[
		{"type":"jdk.ExecutionSample","values":{"startTime":"1970-01-02T00:01Z","stackTrace":{"truncated":true}}},
		{"type":"jdk.ActiveSetting","values":{"id":9,"name":"period","value":"5 ms"}},
		{"type":"jdk.ActiveSetting","values":{"id":8,"name":"period","value":"1 s"}},
		{"type":"jdk.JavaMonitorEnter","values":{"duration":"PT1M0.5S"}}]}}' $'\f' \
		'jdk.ExecutionSample {' '  stackTrace = [' "${@/#/    }" '  ]' '}' 'jdk.JavaMonitorEnter {' '}' >printed
	mkdir -p bin
	cat >bin/jfr <<-'END'
		#!/bin/sh
		case $* in *--ids*) part=1 ;; *--json*) part=2 ;; *) part=3 ;; esac
		exec awk -v RS='\f' "NR == $part" printed
	END
	chmod +x bin/jfr
	PATH=$PWD/bin:$PATH
}

@test "the classes of other JVM languages are found, and a jar's are not the user's" {
	mkdir -p src/main/{kotlin,scala}/a {one,two}/src/a
	touch src/main/kotlin/a/Top.kt src/main/scala/a/Obj.scala {one,two}/src/a/Twice.java
	echo 'data class Point(val x: Int)' >src/main/kotlin/a/Shapes.kt
	stand_in_for_jfr 'org.lib.Map.get(int) line: 7' 'a.TopKt.f() line: 1' 'a.Obj$.g(int, long) line: 1' 'a.Point.x() line: 1' 'a.Twice.h()'
	prof2tsv app.jfr >read.tsv
	[ "$(pick sym 12 read.tsv | sed "s|$(pwd -P)/||" | head -5 | xargs)" = \
		'<classpath>/org/lib/Map.java src/main/kotlin/a/Top.kt src/main/scala/a/Obj.scala src/main/kotlin/a/Shapes.kt a/Twice.java' ]
	[ "$(pick sample 2,3,7 read.tsv)" = $'cpu 5000000 86460000000000\nmonitor-enter 60500000000 -' ]
	has 'cut 1 of 1 stacks' <read.tsv
	hotlines --event cpu app.jfr | has -E '100.0% +Top.kt:1'
}

@test "a jfr that fails or prints too little is reported" {
	stand_in_for_jfr 'a.B.c() line: 1'
	sed -i '$d' printed
	fails_with "event 2: jfr's text and JSON disagree" 'prof2tsv app.jfr'
	printf '%s\n' '#!/bin/sh' 'echo "jfr print: too new" >&2; exit 1' >bin/jfr
	fails_with 'app.jfr: jfr cannot read it: jfr print: too new' 'prof2tsv app.jfr'
}

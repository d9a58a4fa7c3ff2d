#!/usr/bin/env bats
# Recording Node, Python and the JVM with their own samplers.
load helpers

PROGRAMS=$TESTS/programs

setup() {
	enter_scratch
	PATH=$PATH:$TESTS/../build/py-spy/bin
	mkdir scratch
	export TMPDIR=$PWD/scratch
}

# has_shares: of the three marked lines in the report on standard input, the first has about 60%.
has_shares() {
	awk '/^Your lines/ { within = 1 } !NF { within = 0 }
		within && /SIXTY|THIRTY|TEN/ { share[$NF] = $1 + 0; all += $1 }
		{ print }
		END { exit !(all && share["SIXTY"] / all > 0.4 && share["SIXTY"] / all < 0.8 &&
			share["THIRTY"] > share["TEN"]) }'
}

# The samples of the stream on standard input sum to the kernel's account, within 5%.
is_accounted() {
	awk -F '\t' '$1 == "sample" { sum += $3 } $1 == "usage" { spent = $5 + $6 }
		END { print sum, spent; exit !(sum > 0.95 * spent && sum < 1.05 * spent) }'
}

# stand_in NAME: a program of that name, first on PATH, that does nothing.
stand_in() {
	mkdir -p bin
	printf '#!/bin/sh\n' >"bin/$1"
	chmod +x "bin/$1"
	PATH=$PWD/bin:$PATH
}

@test "the runtime is told by the command, by a #! line and by a compared command" {
	stand_in py-spy
	stand_in jfr
	printf '#!/usr/bin/env -S python3.12 -u\n' >tool
	chmod +x tool
	hotlines --dry-run -- node app.js | has 'runtimesample --runtime node -o perf.data -- node app.js'
	hotlines --dry-run -- env A=1 /opt/jdk/bin/java App | has 'runtimesample --runtime java'
	hotlines --dry-run -- ./tool | has 'runtimesample --runtime python'
	hotlines --dry-run --compare 'cd a && A=1 node x' 'cd b && A=1 node x' | has 'runtimesample --runtime node'
	hotlines --dry-run -- ./nodes node | has '^stacksample'
}

@test "--native, perf's options and a native baseline record the runtime itself" {
	hotlines --dry-run --native -- node app.js | has '^stacksample'
	hotlines --dry-run --call-graph fp -- node app.js | has 'perf record'
	printf 'hotlines\t1\nmeta\tformat\tperf.data\nevent\tcpu-clock\tns\t-\nend\n' >old.tsv
	hotlines --dry-run --diff old.tsv -- node app.js | has '^stacksample'
}

@test "without the sampler or its mode, the runtime is recorded, and the reason leads" {
	local ours

	ours=$(command -v hotlines)
	run -0 env PATH="$PWD" "$ours" --dry-run -- python3 app.py
	[[ ${lines[0]} == *'pip install py-spy'* && $output == *stacksample* ]]
	run -0 hotlines --dry-run --memory -- python3 app.py
	[[ ${lines[0]} == *'py-spy has no mode for --memory'* && $output == *heapsample* ]]
}

@test "--critical and --stalls record the runtime itself, since its sampler sees no waits" {
	for option in --critical --stalls; do
		for program in node python3 java; do
			run -0 hotlines --dry-run $option -- $program app
			[[ ${lines[0]} == *'itself, since'* && $output == *stacksample* ]]
		done
	done
	hotlines --dry-run --wall -- node app.js | has '^runtimesample'
}

@test "Node's lines get their shares of the kernel's total, and no file is left" {
	need_perf
	need_node
	hotlines -- node "$PROGRAMS/shares.js" 300 | has_shares
	is_accounted <perf.data
	[ -z "$(ls scratch)" ]
}

@test "Node's workers and children have their lines, and so has a native child" {
	need_perf
	need_node
	echo 'int main(void) { for (volatile int i = 0; i < 100000000; i++); }' >spin.c
	cc -g -o spin spin.c
	cp "$PROGRAMS/shares.js" worker.js
	cp "$PROGRAMS/shares.js" child.js
	printf '%s\n' "new (require('worker_threads').Worker)('./worker.js', { argv: [60] });" \
		"require('child_process').execSync('node child.js 60; ./spin');" >app.js
	hotlines --top 50 -- node app.js >report
	has 'worker.js:5' <report
	has 'child.js:5' <report
	has 'spin.c:1' <report
}

@test "Ctrl-C ends a Node that is busy, and keeps its lines" {
	need_perf
	need_node
	printf '%s\n' "require('fs').writeFileSync('started', '');" 'for (let x = 0; ; ) x = Math.sin(x) + 1;' >app.js
	env --default-signal=INT hotlines -- node app.js >report 3>&- &
	until [ -e started ]; do sleep 0.1; done
	sleep 0.5
	kill -INT $!
	wait $!
	has 'app.js:2' <report
}

@test "--wall and --memory use V8's own modes" {
	need_perf
	need_node
	echo 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);' >nap.js
	hotlines --wall -- node nap.js | has 'nap.js:1'
	hotlines --wall perf.data | has 'nap.js:1'
	echo 'function hoard() { return Array.from({ length: 1e5 }, (_, i) => ({ i })); } global.kept = [hoard, hoard()];' >hoard.js
	hotlines --memory -- node hoard.js | has hoard.js:1
}

@test "Python's lines get their shares of the kernel's total" {
	need_perf
	need py-spy python3
	# py-spy takes only 200 samples a second, and a hundred may put the lines out of order.
	hotlines -- python3 "$PROGRAMS/shares.py" 3500 | has_shares
	is_accounted <perf.data
}

@test "a space in our own path does not keep py-spy's library from being preloaded" {
	stand_in py-spy
	# Yama and an ordinary user, as runtimesample looks for them.
	cat >yama.c <<-'EOF'
		#include <fcntl.h>
		#include <string.h>
		int open(const char *path, int flags, ...) {
			return openat(AT_FDCWD, strstr(path, "ptrace_scope") ? "scope" : path, flags, 0600);
		}
		int open64(const char *path, int flags, ...) __attribute__((alias("open")));
		unsigned geteuid(void) { return 1; }
	EOF
	cc -shared -fPIC -U_FORTIFY_SOURCE -o yama.so yama.c
	echo 1 >scope
	mkdir 'a b'
	cp -R "$(dirname "$(command -v hotlines)")"/../{bin,lib} 'a b'
	ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 LD_PRELOAD=$PWD/yama.so \
		'a b/bin/runtimesample' --runtime python -- cat /proc/self/maps | has 'a b/lib/hotlines/libtraceable.so'
	[ -z "$(ls scratch)" ]
}

@test "Java's lines get their shares of the kernel's total" {
	need_perf
	need javac jfr
	cp "$PROGRAMS/Shares.java" .
	javac Shares.java
	hotlines -- java Shares 700 | has_shares
	is_accounted <perf.data
	[ -z "$(ls scratch)" ]
}

@test "a runtime's own source is not the user's" {
	need_perf
	echo 'int main(void) { for (volatile int i = 0; i < 50000000; i++); }' >eval.c
	cc -g -fdebug-prefix-map="$PWD"=/elsewhere/build -o node eval.c
	hotlines --native -- ./node | tr -s ' \n' ' ' >report
	has "runtime [0-9]*%.*No sample reached a line of yours. This is the runtime's own code" <report
}

@test "the runtime's cost is not called libraries, and a script is not told to build with -g" {
	need_perf
	need_node
	hotlines -- node -e 0 >report
	head -n 1 report | has -E 'runtime [1-9][0-9]+%'
	has 'No sample reached a line of yours. Give your code more to do' <report
}

@test "a Node that sends itself Ctrl-C dies of it, as it does unrecorded" {
	need_perf
	need_node
	echo "process.kill(process.pid, 'SIGINT'); require('fs').writeFileSync('survived', '');" >app.js
	run -130 env --default-signal=INT runtimesample --runtime node -- node app.js
	[ ! -e survived ]
}

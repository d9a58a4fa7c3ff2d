#!/usr/bin/env bats
# shellcheck disable=SC2016 # names that a shell would expand are the point
# A recording is a stranger's file: its paths may lead anywhere, and its names may hold anything.
load helpers
load forge

NAMES=(--version @args "it's \"a\" "'$(touch ran);`touch ran`')

setup() {
	enter_scratch
	echo 'int main(void) { return 0; }' >app.c
}

# for_each_trap PATH COMMAND...: runs the command with each thing that must not be read at the path.
for_each_trap() {
	local make

	for make in mkfifo 'ln -s /dev/zero' 'truncate -s 1T'; do
		echo "$make $1"
		rm -f "$1"
		$make "$1"
		"${@:2}"
	done
}

in_time() {
	timeout 20 "$@"
}

# stream_of PATH BINARY: one sample in the binary's main, recorded under that path.
stream_of() {
	printf 'hotlines\t1\nevent\tcycles\ndso\t1\t%s\t-\tvaddr\nsample\tcycles\t1\t1\t1\t1\t1\t0\t1:%x\t-\nend\n' \
		"$1" "0x$(nm "$2" | awk '$3 == "main" { print $1 }')"
}

# reports_gap PATTERN ARGUMENT...: hotlines ends well, and has a gap whose reason matches.
reports_gap() {
	in_time hotlines --asm --format tsv "${@:2}" >run.tsv
	pick gap 9 run.tsv | has -E "$1"
}

write_all() {
	local writer

	for writer in asmannot totext tohtml tojson; do
		in_time $writer "$1" >out
	done
}

@test "a binary that is a FIFO, a device or huge is a gap" {
	{
		forge_header x86_64 $((3 + 4096 + 8192)) 0 $((7 << 6))
		forge_map 2 0x1000 0x1000 0 "$PWD/app"
		forge_sample 2 0x1500 2 0x7000 0x7000 0x1500 8 0 8
	} >perf.data
	for_each_trap app reports_gap 'no-binary|too-large' --sym-dir . perf.data
}

@test "a binary that became one of those after symbatch stops no later stage" {
	cc -g -o app app.c
	stream_of "$PWD/app" app | hotlines --format tsv - >saved.tsv
	for_each_trap app reports_gap no-code saved.tsv
}

@test "a debug link that leads to one of those is passed over" {
	cc -g -Wl,--build-id=none -o app app.c
	objcopy --only-keep-debug app app.debug
	objcopy --strip-debug --add-gnu-debuglink=app.debug app
	stream_of "$PWD/app" app >in.tsv
	truncate -s 1T app.debug
	reports_gap no-line-table in.tsv
	for_each_trap app.debug reports_gap no-line-table in.tsv
}

@test "split debug information that is a FIFO holds up only the helper, until its timeout" {
	cc -g -gsplit-dwarf -c app.c
	cc -o app app.o
	rm app.dwo
	mkfifo app.dwo
	stream_of "$PWD/app" app | in_time hotlines --timeout 1 --format tsv - | pick total 3 | rows_are 1
}

@test "a source that is a FIFO, a device or huge is a gap" {
	sed "s|/src/|$PWD/|" "$TESTS/small/small.tsv" >in.tsv
	for_each_trap small.c reports_gap no-source --source-dir . in.tsv
}

@test "a source that became one of those after srcannot stops no writer" {
	cp "$TESTS/small/small.c" .
	periodagg "$TESTS/small/small.tsv" | srcannot --source-dir . >full.tsv
	for_each_trap small.c write_all full.tsv
	for_each_trap small.c fails_with small.c 'timeout 20 tofiles full.tsv'
}

counts_the_sample() {
	in_time hotlines --format tsv "$1" | pick total 4 | rows_are 1
}

@test "a script or a source map that is one of those is passed over" {
	jq -n --arg url "file://$PWD/app.js" '{samples: [2], timeDeltas: [0], startTime: 0, endTime: 9, nodes: [
		{id: 1, callFrame: {functionName: "(root)"}, children: [2]},
		{id: 2, callFrame: {functionName: "f", url: $url, lineNumber: 0, columnNumber: 0}}]}' >app.cpuprofile
	for_each_trap app.js counts_the_sample app.cpuprofile
	rm app.js
	echo 'function f() {}' >app.js
	for_each_trap app.js.map counts_the_sample app.cpuprofile
	echo '//# sourceMappingURL=stated.map' >>app.js
	for_each_trap stated.map reports_gap no-source-map app.cpuprofile
}

@test "a perf map that is one of those is passed over" {
	{ forge_header x86_64 3 && forge_map 2 0x1000 0x1000 0 //anon && forge_sample 2 0x1500; } >perf.data
	echo '1400 200 jitted' >perf-7.map
	perf-dump2tsv perf.data | pick sym 5 | rows_are jitted
	for_each_trap perf-7.map counts_the_sample perf.data
}

@test "a binary's or a source's name never becomes an option or a command" {
	echo --version >args
	for name in "${NAMES[@]}"; do
		cp app.c "./$name.c"
		cc -g -o "./$name" "./$name.c"
		stream_of "$name" "./$name" >in.tsv
		for symbolizer in '' --symbolizer=addr2line; do
			hotlines --asm --format tsv $symbolizer in.tsv >run.tsv
			pick src 3,11 run.tsv | has -Fx "1 $(cat app.c)"
			pick insn 10 run.tsv | has -x main
		done
	done
	[ ! -e ran ]
}

@test "the names of inputs and outputs never become commands" {
	for name in "${NAMES[@]}"; do
		cp "$TESTS/small/small.tsv" "./$name"
		hotlines --html="$name.html" "./$name" "./$name"
		has '</html>' <"./$name.html"
		hotlines --diff="$name" --format tsv "./$name" | pick diffall 2,3 | rows_are 'cycles 0' 'faults 0'
	done
	[ ! -e ran ]
}

@test "a source's name cannot lead tofiles out of its folder" {
	mkdir -p a/b/c
	cp "$TESTS/small/small.c" .
	periodagg "$TESTS/small/small.tsv" | srcannot --source-dir . |
		awk -F '\t' -v OFS='\t' '$1 == "file" { $5 = "../../escaped.c" } 1' | tofiles --output a/b/c
	find . -name escaped.c | rows_are ./a/b/c/{cycles,faults}/escaped.c
}

#!/usr/bin/env bats
# Bad input, bad usage and bad output: one message with the cause and the cure.
load helpers

FILTERS=(addrcollect symbatch periodagg srcannot asmannot tojson totext)
COMMANDS=(perf-dump2tsv "${FILTERS[@]}" hotlines)

setup() {
	enter_scratch
	cp "$TESTS"/small/* .
	small_report >full.tsv
}

@test "an empty file fails in every command" {
	: >nothing
	for command in "${COMMANDS[@]}"; do
		fails_with empty "$command nothing"
	done
}

@test "a file of another kind fails in every command" {
	for command in "${COMMANDS[@]}"; do
		fails_with small.c "$command small.c"
	done
}

@test "a file that does not exist fails in every command" {
	for command in "${COMMANDS[@]}"; do
		fails_with absent "$command absent"
	done
}

@test "a stream cut short fails in every filter" {
	sed '$d' full.tsv >cut.tsv
	for filter in "${FILTERS[@]}"; do
		fails_with 'cut short' "$filter cut.tsv"
	done
}

@test "a stream cut inside a row is said to be cut short" {
	sed '/^sample/q' small.tsv | head -c -12 >cut.tsv
	fails_with 'cut short' 'periodagg cut.tsv'
}

@test "a failure in the first stage is one message and no report" {
	fails_with ^perf-dump2tsv: \
		'perf-dump2tsv small.c | addrcollect | symbatch | periodagg | srcannot | asmannot | tojson >out'
	[ ! -s out ]
}

@test "a failure passes through a filter of the user's in silence, but not through a file" {
	fails_with ^periodagg: 'periodagg absent | cat | tee failed.tsv | srcannot | totext'
	has '^# failed in process group [0-9]' <failed.tsv
	fails_with 'a stage that failed' 'totext failed.tsv'
	fails_with 'a stage that failed' "sed 's/[0-9]*$/99999999/' failed.tsv | totext"
}

@test "a failure after a whole stream fails the next stage" {
	run -1 sh -c '{ cat small.tsv; periodagg absent; } | addrcollect >/dev/null'
	[ "${#lines[@]}" -eq 1 ]
}

@test "a writer that fails adds nothing to its pipe" {
	[ -z "$(totext absent 2>/dev/null)" ]
}

@test "a stream with no samples fails" {
	fails_with 'no samples' 'grep -v ^sample small.tsv | periodagg'
}

@test "a selection that leaves no samples fails, and names the option" {
	fails_with pid 'periodagg --pid 999 small.tsv'
}

@test "leaving out addrcollect is named" {
	grep -Ev '^(addr|stack|bin|func|loc)' small.tsv | sed 's/@[0-9]*/1:1010/' >read.tsv
	fails_with addrcollect 'symbatch read.tsv'
	fails_with addrcollect 'periodagg read.tsv'
}

@test "leaving out symbatch is named" {
	fails_with symbatch "grep -Ev '^(bin|func|loc)' small.tsv | periodagg"
}

@test "leaving out periodagg is named" {
	for filter in srcannot asmannot tojson totext; do
		fails_with periodagg "$filter small.tsv"
	done
}

@test "a number that awk rewrote as 3.2e+11 fails, with its line" {
	sed 's/^sample\tcycles\t300/sample\tcycles\t3.2e+11/' small.tsv >float.tsv
	line=$(grep -n 'e+11' float.tsv | cut -d : -f 1)
	for filter in addrcollect periodagg; do
		fails_with "float.tsv:$line: .*3\.2e\+11" "$filter float.tsv"
	done
}

@test "a second stream in the input is sent to addrcollect" {
	fails_with addrcollect 'cat small.tsv small.tsv | periodagg'
}

@test "a full disk fails every filter" {
	[ -c /dev/full ] || skip "there is no /dev/full"
	for filter in addrcollect symbatch periodagg 'srcannot --source-dir .' tojson totext; do
		fails_with 'No space' "$filter full.tsv >/dev/full"
	done
}

@test "head ends a pipeline quietly" {
	awk '{ for (i = /^sample/ ? 20000 : 1; i > 0; i--) print }' small.tsv >long.tsv
	for command in 'addrcollect long.tsv | symbatch | periodagg' 'hotlines --source-dir . --format tsv long.tsv'; do
		bash -c "$command | head -n 1" >first 2>messages
		rows_are $'hotlines\t1' <first
		diff /dev/null messages
	done
}

@test "an unknown option is wrong usage in every command" {
	for command in "${COMMANDS[@]}"; do
		run -2 "$command" --no-such-option
		[[ $output == "$command: "*no-such-option* ]]
	done
}

@test "every command has --help with an example, --version and a man page" {
	for command in "${COMMANDS[@]}"; do
		"$command" --help | grep -i example
		"$command" --version | grep -E '[0-9]+\.[0-9]+'
		[ -s "$TESTS/../man/$command.1" ]
	done
}

@test "an endless line of dump text on a pipe is refused before it fills the disk" {
	fails_with 'limit of 64 MiB' "perf-dump2tsv < <(printf 'magic: PERFILE2\nattr 1:\n' && seq 100000 && cat /dev/zero)"
}

@test "text whose lines end in a bare carriage return is refused" {
	printf 'app 7/7 %s: 1000 cycles:\r\t1156 spin+0x6 (/opt/app)\r\r' 1.000001 1.000002 >script
	fails_with 'bare carriage return' 'perf-dump2tsv script'
	[ "$(tr '\r' '\n' <script | perf-dump2tsv | grep -c ^sample)" -eq 2 ]
}

@test "a dump with a huge tail of zeros is refused without being read" {
	{ printf 'magic: PERFILE2\nattr 1:\n' && seq 100000; } >dump
	truncate -s 1T dump
	fails_with 'limit of 64 MiB' 'perf-dump2tsv dump'
}

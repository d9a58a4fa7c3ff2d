#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats' `run` sets stderr
# Reading pprof. Expected values are those of go tool pprof, or of profiles spelled out here.
load helpers

setup_file() {
	command -v go >/dev/null || return 0
	cd "$SHARED" || return
	GOCACHE=$USER_HOME/.cache/go-build go build -o profiled "$TESTS/programs/profiled.go"
	./profiled
}

# same_lines PROFILE TYPE UNIT
# pprof has a row for each function on a line, such as a closure and its caller; so has byspot.
same_lines() {
	go tool pprof -symbolize=none -top -lines -nodefraction=0 -sample_index="$2" -unit="$3" "$1" |
		sed 's/ ([a-z-]*inline)$//' |
		awk '$NF ~ /:[0-9]+$/ && $2 ~ /%$/ { self[$NF] += $1; total[$NF] += $4 }
			END { for (at in self) if (total[at]) printf "%s %.0f %.0f\n", at, self[at], total[at] }' | sort >theirs
	hotlines --format tsv "$1" |
		awk -F '\t' -v event="$2" '$2 != event || $10 == "-" || !$5 { next }
			{ at = $9 ":" $10 }
			$1 == "byline" { self[at] = $3; total[at] = $5 }
			$1 == "byspot" { holders[at]++; summed[at] += $5 }
			END { for (at in self) printf "%s %.0f %.0f\n", at, self[at], (holders[at] > 1 ? summed[at] : total[at]) }' | sort >ours
	[ -s theirs ]
	diff theirs ours
}

# bytes HEX...
bytes() {
	printf '%b' "$(printf '\\x%s' "$@")"
}

# A profile of the type n, in bytes, with the function f at f:7. The arguments are its sample.
spelled() {
	bytes 0a 04 08 01 10 02 22 08 08 01 22 04 08 01 10 07 2a 06 08 01 10 03 20 03
	bytes 32 00 32 01 6e 32 05 62 79 74 65 73 32 01 66 12 "$(printf %02x $#)" "$@"
}

@test "every line of Go's CPU, heap, mutex and block profiles costs what go tool pprof says" {
	need go
	same_lines "$SHARED/cpu.pb.gz" cpu ns
	same_lines "$SHARED/heap.pb.gz" inuse_space B
	same_lines "$SHARED/heap.pb.gz" alloc_objects count
	same_lines "$SHARED/mutex.pb.gz" delay ns
	same_lines "$SHARED/block.pb.gz" delay ns
	same_lines "$SHARED/block.pb.gz" contentions count
}

@test "so does every line of the corpus, and a label selects its samples" {
	need go
	need_corpus
	same_lines "$HOTLINES_CORPUS/pprof/go-cpu.pb.gz" cpu ns
	same_lines "$HOTLINES_CORPUS/pprof/go-heap.pb.gz" alloc_space B
	hotlines --label tenant=1 --format tsv "$HOTLINES_CORPUS/pprof/go-cpu.pb.gz" >out
	grep -q $'^total\tcpu\t2490000000\t249\t' out
}

@test "the default type leads, and the binary gives instructions" {
	need go
	hotlines --format tsv "$SHARED/heap.pb.gz" >out
	[ "$(awk '$1 == "total" { print $2; exit }' out)" = inuse_space ]
	hotlines --asm --format tsv "$SHARED/cpu.pb.gz" >out
	awk '$1 == "insn" && $2 == "cpu" && $10 == "main.spin" { sum += $3 }
		$1 == "byfunc" && $2 == "cpu" && $9 == "main.spin" { whole = $3 + $4 }
		END { exit !(sum > 0 && sum == whole) }' out
}

@test "bytes print with a prefix, from a pipe too" {
	spelled 08 01 10 80 82 dc 6c | gzip | hotlines - >out
	grep -q '228 MB' out
}

@test "a cut profile, a dangling id and a negative value are refused with their place" {
	spelled 08 01 10 02 | head -c -1 >cut.pb
	run -1 --separate-stderr prof2tsv cut.pb
	[[ $stderr == *'cut.pb: byte 39: the file ends inside'* ]]
	spelled 08 09 10 02 >dangling.pb
	run -1 --separate-stderr prof2tsv dangling.pb
	[[ $stderr == *'byte 39: there is no location 9'* ]]
	spelled 08 01 10 ff ff ff ff ff ff ff ff ff 01 >negative.pb
	run -1 --separate-stderr prof2tsv negative.pb
	[[ $stderr == *'byte 39: a value is negative'*--diff* ]]
}

@test "a profile that inflates past the limit is refused" {
	spelled 08 01 10 02 | gzip >large.pb.gz
	head -c 16M /dev/zero | gzip >zeros.gz
	for _ in {1..17}; do cat zeros.gz; done >>large.pb.gz
	run -1 --separate-stderr prof2tsv large.pb.gz
	[[ $stderr == *'limit of 256 MiB'* ]]
}

# field NUMBER HEX...: a field that holds fewer than 16,384 bytes, in hex.
field() {
	local size=$(($# - 1))

	printf '%02x %02x %02x %s ' $(($1 * 8 + 2)) $((size % 128 + 128)) $((size / 128)) "${*:2}"
}

# profile DROP KEEP STACK...
# A stack is the ids of its locations in hex, leaf first, and has one sample. Location N has the lines
# in LOCATIONS[N - 1], innermost first, each FUNCTION:LINE. Function N is NAMES[N - 1], in a.js.
# shellcheck disable=SC2046,SC2086 # each byte is a word
profile() {
	local text at id=0

	bytes $(
		for text in '' samples count a.js "$1" "$2" "${NAMES[@]}"; do field 6 $(printf %s "$text" | od -An -v -tx1); done
		field 1 08 01 10 02
		echo 38 04 40 05
		for at in "${!NAMES[@]}"; do field 5 $(printf '08 %x 10 %x 20 03' $((at + 1)) $((at + 6))); done
		for text in "${LOCATIONS[@]}"; do
			id=$((id + 1))
			field 4 08 $(printf %x $id) $(for at in $text; do field 4 08 "${at%:*}" 10 "${at#*:}"; done)
		done
		for text in "${@:3}"; do field 2 $(field 1 $text) 10 01; done
	)
}

@test "drop_frames and keep_frames leave what go tool pprof leaves" {
	need go
	NAMES=(main 'alloc(int)' inner alloc_kept 'operator new[]' work)
	LOCATIONS=(1:1 2:2 3:3 4:4 '3:5 5:6 6:7' 1:8 6:9)
	profile '(?:alloc\w*|operator new(\[\])?)' '.*_kept' '3 2 1' '3 4 6' '3 5 1' '7 2' >a.pb
	same_lines a.pb samples count
	hotlines --format tsv a.pb | pick byfunc 3,9 | has -Fx '1 main'
	profile '(?i)ALLOC' '' '3 2 1' | hotlines - | has 'all frames are shown'
}

@test "stacks that reach a limit and lack their root are said to be cut, and whole ones are not" {
	NAMES=(start down other)
	LOCATIONS=(1:1 2:2 3:3)
	profile '' '' "$(printf '2 %.0s' {1..64})" '2 1' '3 1' '2 2 1' | hotlines - | has '1 of 4 stacks (25.00%) were cut short'
	profile '' '' "$(printf '2 %.0s' {1..31}) 3" | hotlines - | has '1 of 1 stacks'
	profile '' '' "$(printf '2 %.0s' {1..63}) 1" '2 1' | hotlines - >whole
	profile '' '' "$(printf '2 %.0s' {1..50})" '2 1' | hotlines - >>whole
	run -1 grep 'cut short' whole
}

@test "Node's first lines give cost by function, and its line numbers give lines" {
	NAMES=(main work)
	LOCATIONS=(1:7 2:2)
	profile '' '' '2 1' '2 1' 1 | hotlines --format tsv - >run.tsv
	pick byfunc 3,5,9 run.tsv | rows_are '2 2 work' '1 3 main'
	pick byline 10 run.tsv | rows_are -
	totext run.tsv | has 'work  *a.js:2'
	totext run.tsv | has 'cost is by function'
	LOCATIONS=(1:8 2:3 2:4)
	profile '' '' '2 1' '3 1' | hotlines --format tsv - | pick byline 3,10 | rows_are '0 8' '1 3' '1 4'
}

@test "pprof's older formats are refused with their conversion" {
	local text

	for text in '--- heapz 1 ---\nformat = java\n 7048 1 @ 0x3 0x4' '--- contentionz 1 ---\n 1 1 @ 0x3' \
		'heap profile: 1: 8 [1: 8] @ heap/1048576\n1: 8 [1: 8] @ 0x4' 'goroutine profile: total 4' \
		'--- mutex:\ncycles/second=1' '--- threadz 1 ---' \
		'\0\0\0\0\3\0\0\0\0\0\0\0\x10\x27\0\0\0\0\0\0' '\0\0\0\0\0\0\0\3\0\0\0\1\0\0\x27\x10\0\0\0\0'; do
		printf '%b\n' "$text" >old
		fails_with 'older formats; convert it with go tool pprof -proto' 'hotlines old'
	done
}

#!/usr/bin/env bats
# Our pprof exports beside Go's own profiles, in go tool pprof.
load helpers

# flat FUNCTION PPROF_ARGUMENT...: its self cost in nanoseconds.
flat() {
	go tool pprof -symbolize=none -top -nodefraction=0 -unit=ns "${@:2}" | awk -v name="$1" '$6 == name { printf "%.0f\n", $1 }'
}

setup_file() {
	cd "$SHARED" || return
	can_record || return 0
	command -v go >/dev/null || return 0
	cat >spin.go <<-'END'
		package main

		import (
			"os"
			"runtime/pprof"
		)

		var sum int

		//go:noinline
		func spin() {
			for i := 0; i < 100000000; i++ {
				sum = sum*31 + i
			}
		}

		func main() {
			file, _ := os.Create("go.pprof")
			pprof.StartCPUProfile(file)
			spin()
			pprof.StopCPUProfile()
		}
	END
	go build -o spin spin.go
	record perf.data -e cpu-clock:u -c 1000000 -g ./spin
	symbolized perf.data | periodagg >run.tsv
}

setup() {
	enter_scratch
	need go
	need_perf
	OURS=$(pick byfunc 9,3 "$SHARED/run.tsv" | sed -n 's/^main.spin //p')
}

@test "go-cpu merges and diffs with Go's own profile" {
	hotlines --format go-cpu "$SHARED/run.tsv" >out.pb.gz
	theirs=$(flat main.spin "$SHARED/go.pprof")
	((OURS > 0 && theirs > 0))
	[ "$(flat main.spin "$SHARED/go.pprof" out.pb.gz)" = $((OURS + theirs)) ]
	[ "$(flat main.spin -diff_base "$SHARED/go.pprof" out.pb.gz out.pb.gz)" = $((2 * OURS - theirs)) ]
	fails_with 'no event is time on a CPU' "toprof --format go-cpu '$TESTS/released/run.tsv'"
}

@test "-disasm puts a function's cost on its instructions" {
	for format in pprof go-cpu; do
		toprof --format $format "$SHARED/run.tsv" >out.pb.gz
		go tool pprof -unit=ns -disasm 'main\.spin' out.pb.gz |
			awk '$3 ~ /^[0-9a-f]+:$/ { sum += $1 } END { printf "%.0f\n", sum }' | rows_are "$OURS"
	done
}

@test "an export that is read back gives the same line costs" {
	toprof --format pprof "$SHARED/run.tsv" >out.pb.gz
	hotlines --format tsv out.pb.gz | pick byline 2,9,10,3,5 | same_rows <(pick byline 2,9,10,3,5 "$SHARED/run.tsv") -
}

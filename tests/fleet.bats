#!/usr/bin/env bats
# Many streams merged into one. Every expected cost is a multiple of a single stream's.
load helpers

SMALL=$TESTS/small/small.tsv

setup_file() {
	can_record || return 0
	cd "$SHARED" || return
	record_shapes
}

# line_costs FACTOR: the input's cost by file and line, every sum multiplied.
line_costs() {
	periodagg | awk -F '\t' -v factor="$1" '
		$1 == "byline" { for (i = 3; i <= 8; i++) $i = sprintf("%.0f", $i * factor); print $2, $3, $4, $5, $6, $7, $8, $9, $10 }'
}

# is_times FACTOR STREAM: standard input costs that many times as much as STREAM.
is_times() {
	same_rows <(line_costs "$1" <"$2") <(line_costs 1)
}

# recipe WORD: the indented block of hotlines(7) that holds WORD, without its roff escapes.
recipe() {
	awk -v word="$1" '/^\.Ed/ { if (index(block, word)) { printf "%s", block; exit }; inside = 0 }
		inside { block = block $0 "\n" } /^\.Bd/ { inside = 1; block = "" }' "$TESTS/../man/hotlines.7" | sed 's/\\&//g; s/\\e/\\/g'
}

three_hosts() {
	need_perf
	for host in a b c; do
		cp "$SHARED/perf.data" $host.data
	done
	symbolized a.data >one.out
}

@test "files, their concatenation and a tree merge to the same costs, folded or not" {
	addrcollect "$SMALL" "$SMALL" "$SMALL" | is_times 3 "$SMALL"
	cat "$SMALL" "$SMALL" "$SMALL" | addrcollect | is_times 3 "$SMALL"
	addrcollect --fold "$SMALL" "$SMALL" >two.tsv
	addrcollect --fold two.tsv "$SMALL" two.tsv | is_times 5 "$SMALL"
}

@test "a folded stream has one sample for each event, thread and stack" {
	sed '/^thread/s/-$/north/' "$SMALL" >a.tsv
	addrcollect --fold a.tsv a.tsv a.tsv | pick sample 3,4 | rows_are {1200,900,600,300,21}\ 3
}

@test "two builds at one path stay apart, and one build at two paths joins" {
	for build in aa11 bb22; do
		sed "s|^\(dso.1./opt/small.\)-|\1$build|" "$SMALL" >$build.tsv
	done
	sed 's|/opt/small|/usr/bin/small|' aa11.tsv >moved.tsv
	addrcollect aa11.tsv bb22.tsv moved.tsv | pick dso 3,4 |
		rows_are '/opt/small aa11' '/opt/small bb22' '/opt/libtouch.so -'
}

@test "two hosts' threads stay apart" {
	for host in north south; do
		sed "/^thread/s/-\$/$host/" "$SMALL" >$host.tsv
	done
	addrcollect north.tsv south.tsv north.tsv | pick thread 4,6 | rows_are {10,11,20}\ {north,south}
}

@test "a symbolized stream merges with one that is not" {
	three_hosts
	perf-dump2tsv b.data | addrcollect one.out - | symbatch | is_times 2 one.out
}

@test "the reader's --fold changes no cost" {
	three_hosts
	perf-dump2tsv --fold a.data | addrcollect --fold | symbatch | is_times 1 one.out
}

@test "hotlines merges the recordings that it is given" {
	three_hosts
	hotlines --format tsv a.data b.data one.out | is_times 3 one.out
}

@test "the manual's recipe for GNU parallel" {
	need parallel
	three_hosts
	recipe 'parallel -k' >recipe.sh
	PARALLEL=--will-cite bash -eo pipefail recipe.sh
	is_times 3 one.out <all.tsv
}

@test "the manual's recipe for make -j" {
	three_hosts
	recipe .DELETE_ON_ERROR >Makefile
	make -j 3
	is_times 3 one.out <all.tsv
}

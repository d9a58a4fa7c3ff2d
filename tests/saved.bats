#!/usr/bin/env bats
# A report on a saved stream, after the sources have moved on.
load helpers

# One sample in each of the two lines of `spin`, and the stream saved before any edit.
setup() {
	enter_scratch
	printf '%s\n' 'volatile int x;' 'void spin(void)' '{' '	x = 1;' '	x = 2;' '}' 'int main(void) { spin(); }' >app.c
	build
	{
		printf 'hotlines\t1\ndso\t1\t%s\t-\tvaddr\n' "$PWD/app"
		objdump --dwarf=decodedline app | awk '($2 == 4 || $2 == 5) && !seen[$2]++ { printf "sample\tcycles\t1\t1\t1\t1\t1\t0\t1:%s\t-\n", $3 }'
		echo end
	} >samples.tsv
	hotlines --format tsv samples.tsv >saved.tsv
}

build() {
	cc -g -O0 -Wl,--build-id -o app app.c
}

edit() {
	sed -i '1i int y, z = 1;\nint w;' app.c
}

costly_lines() {
	hotlines --format tsv "$@" 2>log | awk -F '\t' '$1 == "src" && $3 { print $10, $11 }'
}

shows_the_recorded_text() {
	costly_lines "$@" | rows_are '4 \tx = 1;' '5 \tx = 2;'
	[ ! -s log ]
}

@test "the saved text stands in for a source that is gone" {
	rm app.c app
	shows_the_recorded_text saved.tsv
	shows_the_recorded_text --focus spin saved.tsv
	hotlines --format tsv --whole saved.tsv | pick src 10 | rows_are 2 3 4 5 6
}

@test "the saved text stands in for a source that was edited, and built again or not" {
	edit
	touch -d '1 hour' app.c
	shows_the_recorded_text saved.tsv
	touch app.c
	build
	shows_the_recorded_text saved.tsv
}

@test "a source that was only touched is in no doubt, and is shown whole" {
	touch -d '1 hour' app.c
	shows_the_recorded_text saved.tsv
	hotlines --format tsv --whole saved.tsv | pick src 10 | rows_are 1 2 3 4 5 6 7
}

@test "without saved text, a source is in doubt once its binary is built again" {
	edit
	build
	periodagg saved.tsv | srcannot 2>log | pick file 4 | rows_are rebuilt
	grep 'app\.c: its binary is now another build' log
	hotlines --source-dir . saved.tsv 2>/dev/null | has 'app.c:4 (changed?)'
}

@test "saved text is not used if it lacks a costly line, or was in doubt" {
	rm app.c
	awk -F '\t' '$1 != "src" || $10 != 5' saved.tsv >lacking.tsv
	awk -F '\t' -v OFS='\t' '$1 == "file" { $4 = "newer" } 1' saved.tsv >doubted.tsv
	for stream in lacking.tsv doubted.tsv; do
		hotlines --format tsv $stream 2>/dev/null | pick file 4 | rows_are missing
	done
}

@test "the saved text is used whether the stream is gzipped, piped or both" {
	gzip -k saved.tsv
	rm app.c app
	shows_the_recorded_text saved.tsv.gz
	shows_the_recorded_text - <saved.tsv
	shows_the_recorded_text <(cat saved.tsv.gz)
	periodagg saved.tsv.gz | cmp <(periodagg saved.tsv) -
	hotlines --format tsv --source-dir . - <saved.tsv 2>/dev/null | pick file 4 | rows_are missing
}

@test "a piped profile that is no stream has no saved text, and that is no error" {
	echo 'main (gone.py:3) 5' | hotlines --format tsv - 2>/dev/null | pick file 4 | rows_are missing
}

#!/usr/bin/env bats
# The check behind `make lint-layers`, on small made-up trees.
load helpers

# source_file PATH [INCLUDE]...
source_file() {
	local path=$1 header

	shift
	mkdir -p "${path%/*}"
	for header; do echo "#include \"$header\""; done >"$path"
}

setup() {
	enter_scratch
	source_file common/base/low.h
	source_file common/base/low.c common/base/low.h
	source_file common/io/high.h common/base/low.h
	source_file tools/one/part.h common/io/high.h
	source_file tools/one/format/reader.c tools/one/part.h
	source_file tools/two/main.c common/base/low.h
}

# refused_with TEXT [OBJECT]...
refused_with() {
	run -1 "$TESTS/../scripts/check-layers" "${@:2}"
	[[ $output == *"$1"* ]]
}

@test "a tree that keeps to the layers passes" {
	run -0 "$TESTS/../scripts/check-layers"
	[ -z "$output" ]
}

@test "a layer may not include a later one" {
	source_file common/base/other.c common/base/low.h common/io/high.h
	refused_with 'common/base/other.c:2: includes common/io/high.h, of a later layer'
}

@test "a header of common/ is spelled with its layer" {
	source_file common/base/low.c low.h
	refused_with 'write common/base/low.h'
	source_file common/base/low.c ../io/high.h
	refused_with 'by a relative path'
}

@test "no file lies outside a layer" {
	source_file common/stray.h
	source_file common/misc/stray.c
	refused_with 'common/stray.h: lies outside'
	refused_with 'common/misc/stray.c: lies outside'
}

@test "neither a tool nor common/ includes another tool" {
	source_file tools/two/main.c tools/one/part.h
	source_file common/io/high.c tools/one/part.h
	refused_with 'tools/two/main.c:1: includes tools/one/part.h, which belongs to a tool'
	refused_with 'common/io/high.c:1: includes tools/one/part.h, which belongs to a tool'
}

@test "a circle of includes is named, though it passes through a .c file" {
	source_file tools/two/a.h
	source_file tools/two/a.c a.h b.h
	source_file tools/two/b.h c.h
	source_file tools/two/c.h a.h
	refused_with 'tools/two/a -> tools/two/b -> tools/two/c -> tools/two/a'
}

@test "a circle that a shared header hides is found by its calls" {
	source_file tools/two/a.c a.h
	source_file tools/two/b.c a.h
	echo 'void a(void), b(void);' >tools/two/a.h
	echo 'void a(void) { b(); }' >>tools/two/a.c
	echo 'void b(void) {}' >>tools/two/b.c
	mkdir -p obj/tools/two
	for name in a b; do gcc -c -o obj/tools/two/$name.o tools/two/$name.c; done
	"$TESTS/../scripts/check-layers"
	refused_with 'tools/two/a -> tools/two/b -> tools/two/a' obj/tools/two/*.o
}

#!/usr/bin/env bats
# The right text beside the costs, or a gap that says why not.
load helpers

# Builds, in tree/, a program with two headers called util.h. Writes costs.tsv, with a sample in
# each of the functions named (default: both).
build() {
	local name names=${2:-one two}

	mkdir -p tree/a tree/b
	printf '/* a */\nint one(void) { return 1; }\n' >tree/a/util.h
	printf '/* b */\nint two(void) { return 2; }\n' >tree/b/util.h
	printf '#include "a/util.h"\n#include "b/util.h"\nint main(void)\n{\n\treturn 0;\n}\n' >tree/main.c
	touch -d '1 hour ago' tree/main.c tree/*/util.h
	(cd tree && ${1:-cc} -g -o ../prog main.c)
	{
		printf 'hotlines\t1\ndso\t1\t%s\t-\tvaddr\n' "$PWD/prog"
		for name in $names; do
			printf 'sample\tcycles\t1\t1\t-\t-\t-\t-\t1:%s\t-\n' "$(nm prog | awk -v name="$name" '$3 == name { print $1 }')"
		done
		echo end
	} | addrcollect | symbatch | periodagg >costs.tsv
}

texts() {
	srcannot "$@" costs.tsv | pick src 11
}

ONE='int one(void) { return 1; }' TWO='int two(void) { return 2; }'

@test "a moved tree is found by root or by map, and namesake headers keep their own text" {
	build
	mv tree 'new home'
	texts --source-dir 'new home' | rows_are "$ONE" "$TWO"
	texts --path-map "$PWD/tree=new home" | rows_are "$ONE" "$TWO"
}

@test "a tree built on Windows is found" {
	build
	sed -i "s|$PWD/tree/\([ab]\)/|C:\\\\\\\\work\\\\\\\\\1\\\\\\\\|g" costs.tsv
	grep -qF 'C:\\work\\a\\util.h' costs.tsv
	texts --source-dir tree | rows_are "$ONE" "$TWO"
	texts --path-map 'C:\work=tree' | rows_are "$ONE" "$TWO"
}

@test "one header's text never stands in for its missing namesake, sampled or not" {
	build
	mv tree moved
	rm moved/b/util.h
	texts --source-dir moved --source-dir moved/a | rows_are "$ONE"
	rm -r moved
	build cc two
	mv tree moved
	rm moved/b/util.h
	srcannot --source-dir moved --source-dir moved/a costs.tsv >run.tsv
	[ -z "$(pick src 11 run.tsv)" ]
	pick gap 3,10 run.tsv | rows_are "1 $PWD/tree/b/util.h"
}

@test "when only the base name matches, and two files do, the gap names both" {
	build cc one
	mv tree/a first
	mv tree/b second
	srcannot --source-dir first --source-dir second costs.tsv >run.tsv
	[ -z "$(pick src 11 run.tsv)" ]
	pick gap 9,11 run.tsv | has '^ambiguous-source .*first/util.h.*second/util.h'
}

@test "the longest matching suffix wins, then the earlier root" {
	build cc one
	mkdir -p short long/a later/a
	for copy in short long/a later/a; do
		printf '\n%s\n' "$copy" >$copy/util.h
	done
	texts --source-dir short --source-dir long --source-dir later | rows_are long/a
}

@test "a source that is newer than the binary is named, and flagged in every view" {
	build cc one
	touch -d '1 hour' tree/a/util.h
	srcannot costs.tsv 2>log >run.tsv
	grep -q 'a/util.h: it is newer' log
	totext run.tsv | has '^! util.h: .*may have changed'
	tojson run.tsv | jq -e '.source[0].may_have_changed'
	tofiles run.tsv
	grep -q 'may have changed' annotated_files/util.h
}

@test "a source too short for its lines keeps the cost, as a gap" {
	build cc one
	echo short >tree/a/util.h
	srcannot costs.tsv 2>log >run.tsv
	grep -q 'too short' log
	pick gap 3,9 run.tsv | rows_are '1 past-end'
	tofiles run.tsv
	grep -q 'Total 100.00%.*line 2, past the end' annotated_files/util.h
}

@test "a checksum settles the doubt, either way" {
	command -v clang >/dev/null || skip "needs clang"
	build 'clang -gdwarf-5'
	touch -d '1 hour' tree/a/util.h
	sed -i 's/2/3/' tree/b/util.h
	touch -d '1 hour ago' tree/b/util.h
	srcannot costs.tsv 2>log | pick file 2,4 | rows_are "$PWD/tree/a/util.h verified" "$PWD/tree/b/util.h differs"
	[ "$(wc -l <log)" -eq 1 ]
}

@test "source text passes through byte for byte" {
	build cc one
	printf 'caf\xe9\r\n\t\xff\x00\\ \x1b[31m\r\n\r\nlast' >tree/a/util.h
	srcannot costs.tsv 2>/dev/null >run.tsv
	[ "$(pick src 11 run.tsv | sed -n 1p)" = '\t\xff\x00\\ \x1b[31m' ]
	tofiles run.tsv
	sed -E 's/^(\/\* .* \*\/| +)//' annotated_files/util.h | cmp - tree/a/util.h
}

@test "--only-source-dirs reads nothing outside the roots, even through a link" {
	build
	mkdir -p allowed/a allowed/b
	cp tree/a/util.h allowed/a
	ln -s "$PWD/tree/b/util.h" allowed/b/util.h
	texts --source-dir allowed --only-source-dirs | rows_are "$ONE"
}

# one_line FILE LINE FIRST_LINE: costs.tsv, with ten samples on a line of a function in that file.
one_line() {
	printf '%s\n' 'hotlines 1' 'dso 1 /app - vaddr' "func 1 1 work $1 $3" 'addr 1 1 10' 'stack 1 1' \
		"loc 1 0 work $1 $2 - 1" 'sample cycles 10 10 - - - - @1 -' end | tr ' ' '\t' | periodagg >costs.tsv
}

state() {
	srcannot "$@" costs.tsv 2>/dev/null | pick file 4
}

@test "a project's file never stands in for a library's of the same short path" {
	mkdir -p mine/{src/fmt,lib,include} rust/library/core/src pkg/lib
	echo 'code();' | tee mine/{src/cmp.rs,src/fmt/mod.rs,lib/index.js,include/ctype.h} rust/library/core/src/cmp.rs pkg/lib/index.js
	for file in /rustc/1a2b/library/core/src/{cmp.rs,fmt/mod.rs} /gone/node_modules/pkg/lib/index.js /gone/usr/include/ctype.h; do
		one_line "$file" 1 1
		[ "$(state --source-dir mine)" = missing ]
	done
	one_line /rustc/1a2b/library/core/src/cmp.rs 1 1
	[ "$(state --source-dir rust)" = ok ]
	one_line /gone/node_modules/pkg/lib/index.js 1 1
	[ "$(state --source-dir .)" = ok ]
}

@test "text that has no code where a function starts, or where the cost is, is in doubt" {
	printf '%s\n' '// about work' 'void work(void) {' '	/* why */' '	spin();' '}' >w.c
	one_line "$PWD/w.c" 4 2
	[ "$(state)" = ok ]
	one_line "$PWD/w.c" 5 2
	[ "$(state)" = ok ]
	one_line "$PWD/w.c" 4 1
	[ "$(state)" = shifted ]
	one_line "$PWD/w.c" 3 2
	[ "$(state)" = shifted ]
}

# last_line FILE: of the function that starts the file, which is on standard input.
last_line() {
	cat >"$1"
	printf '%s\n' '' 'void next(void) {' '}' >>"$1"
	one_line "$PWD/$1" 1 1
	srcannot costs.tsv | pick extent 5
}

@test "a brace in an initializer, a type, a raw string or a pattern does not end a function" {
	[ "$(printf '%s\n' 'T::T()' '	: a{1}, b {2}' '{' '	f();' '}' | last_line a.cc)" = 5 ]
	[ "$(printf '%s\n' 'T::T() : a{1}, b(2) {' '	f();' '}' | last_line a.cc)" = 3 ]
	[ "$(printf '%s\n' 'void f() {' '	g(R"x( )" }' '#else })x");' '}' | last_line a.cc)" = 4 ]
	[ "$(printf '%s\n' 'fn f<T: A>() where T: B {' '	g(r#"a " } b"#);' '}' | last_line a.rs)" = 3 ]
	[ "$(printf '%s\n' 'function f(): Promise<{a: number}> {' '	g(/[}/]\/}/, a / 2);' '}' | last_line a.ts)" = 3 ]
}

@test "a carriage return by itself ends a line, as it does for the compiler" {
	mkdir tree
	printf '/* one\r two */\nint one(void) { return 1; }\nint main(void) { return 0; }\n' >tree/main.c
	cc -g -o prog tree/main.c
	printf 'hotlines\t1\ndso\t1\t%s\t-\tvaddr\nsample\tcycles\t1\t1\t-\t-\t-\t-\t1:%s\t-\nend\n' \
		"$PWD/prog" "$(nm prog | awk '$3 == "one" { print $1 }')" | addrcollect | symbatch | periodagg >costs.tsv
	[ "$(texts)" = "$ONE" ]
	srcannot costs.tsv | tofiles --output out
	grep -F 'Self 100.00% */int one' out/main.c
}

@test "a function's listing has the lines that it includes from another file" {
	printf '%s\n' 'void work(void) {' '#include "body.inc"' '}' >w.c
	echo 'spin();' >body.inc
	printf '%s\n' 'hotlines 1' 'dso 1 /app - vaddr' "func 1 1 work $PWD/w.c 1" 'addr 1 1 10' 'addr 2 1 20' 'stack 1 1' 'stack 2 2' \
		"loc 1 0 work $PWD/w.c 3 - 1" "loc 2 0 work $PWD/body.inc 1 - 1" \
		'sample cycles 1 1 - - - - @1 -' 'sample cycles 3 1 - - - - @2 -' end | tr ' ' '\t' |
		periodagg --focus work | srcannot | totext | has -E '75.00% +- +\(body.inc:1\) +spin\(\);'
}

@test "the fixed date of a reproducible build puts no source in doubt, though a real old one does" {
	build
	for date in @1 1980-01-01 2000-01-01 2010-01-01 '2018-03-09 12:34:56'; do
		TZ=UTC touch -d "$date" prog
		srcannot costs.tsv | pick file 4 | rows_are ok ok
	done
	touch -d 2020-06-01 prog
	srcannot costs.tsv 2>/dev/null | pick file 4 | rows_are newer newer
}

@test "newlines in a file's name cost no lines, with either symbolizer" {
	name=$'odd\n\n  name.c'
	printf 'int odd(void) { return 1; }\n' >"$name"
	printf 'int main(void) { return 0; }\n' >main.c
	cc -g -o prog "$name" main.c
	{
		printf 'hotlines\t1\ndso\t1\t%s\t-\tvaddr\n' "$PWD/prog"
		nm prog | awk '$3 == "odd" || $3 == "main" { printf "sample\tcycles\t1\t1\t-\t-\t-\t-\t1:%s\t-\n", $1 }'
		echo end
	} >samples.tsv
	for symbolizer in llvm-symbolizer addr2line; do
		hotlines --format tsv --asm --symbolizer $symbolizer samples.tsv >run.tsv 2>log
		pick src 11 run.tsv | rows_are 'int odd(void) { return 1; }' 'int main(void) { return 0; }'
		[ ! -s log ]
	done
}

# package_text PATH OPTION...: the text of line 1, for a library's file that was compiled as PATH.
package_text() {
	printf 'main;work (%s:1) 5\n' "$1" | hotlines --format tsv --own /app "${@:2}" - 2>/dev/null | pick src 11
}

@test "a Go module is found in the vendor folder or the module cache, in its own version only" {
	mkdir -p shop/vendor/example.org/Fast/sub shop/sub 'cache/example.org/!fast@v1.0.0/sub'
	printf '# example.org/Fast v1.0.0\n## explicit; go 1.19\nexample.org/Fast/sub\n' >shop/vendor/modules.txt
	echo vendored >shop/vendor/example.org/Fast/sub/f.go
	echo cached >'cache/example.org/!fast@v1.0.0/sub/f.go'
	echo namesake >shop/sub/f.go
	for path in example.org/Fast@v1.0.0 '/builder/go/pkg/mod/example.org/!fast@v1.0.0'; do
		package_text "$path/sub/f.go" --source-dir shop | rows_are vendored
		package_text "$path/sub/f.go" --source-dir cache | rows_are cached
		[ -z "$(package_text "${path/1.0.0/1.0.1}/sub/f.go" --source-dir shop)" ]
	done
}

@test "a crate is found in the vendor folder, in its own version only" {
	registry=/builder/.cargo/registry/src/index.crates.io-6f17d22bba15001f
	mkdir -p vendor/sha-1/src vendor/sha-1-0.8.2/src
	printf '[package]\nname = "sha-1"\nversion = "0.9.8"\n' >vendor/sha-1/Cargo.toml
	echo latest >vendor/sha-1/src/lib.rs
	echo older >vendor/sha-1-0.8.2/src/lib.rs
	package_text $registry/sha-1-0.9.8/src/lib.rs --source-dir . | rows_are latest
	package_text $registry/sha-1-0.8.2/src/lib.rs --source-dir . | rows_are older
	[ -z "$(package_text $registry/sha-1-0.9.7/src/lib.rs --source-dir .)" ]
}

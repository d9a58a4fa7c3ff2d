#!/usr/bin/env bats
# Reports show functions as people write them, and options take those names back.
load helpers

setup_file() {
	cd "$SHARED" || return
	can_record || return 0
	cp "$TESTS/programs/names.cc" .
	recorded_with g++
}

# recorded_with COMPILER: builds names.cc and leaves its stream in COMPILER.tsv.
recorded_with() {
	"$1" -O2 -g -o names names.cc
	record perf.data -e cpu-clock:u -c 200000 --call-graph dwarf,2048 ./names
	symbolized perf.data >"$1.tsv"
}

# report STREAM [PERIODAGG OPTION...]
report() {
	periodagg "${@:2}" "$1" | srcannot | totext --top 1000
}

# The names in the table of functions, from a report on standard input.
function_names() {
	sed -n '/^Hottest functions/,/^$/p' | sed -En 's/^( +[<0-9.]+%)+ +//p' | sed 's/  .*//' | sort -u
}

# selected STREAM OPTION...: the period that those options keep.
selected() {
	periodagg "${@:2}" "$1" | pick total 3
}

# types_back STREAM: each name in its report selects a function that is shown under that name.
types_back() {
	local name

	report "$1" | function_names >shown
	[ "$(wc -l <shown)" -ge 8 ]
	while read -r name; do
		echo "$name"
		report "$1" --focus "$name" | grep -v '^Focus' | has -F -- "$name  "
	done < <(grep -v '^\[' shown)
}

# with_functions NAME...: a stream in which main calls each, with periods 1, 2, 4 and so on.
# A name may end in "|FILE".
with_functions() {
	printf '%s\n' "$@" | awk -F '|' -v OFS='\t' -v head="$(head -n 1 "$TESTS/small/small.tsv")" '
		function frame(id, name, file) {
			print "addr", id, 1, id
			print "func", id, 1, name, file, (file == "-" ? "-" : id), id
			print "loc", id, 0, name, file, (file == "-" ? "-" : id), "-", id
		}
		BEGIN { print head; print "dso", 1, "/lib/libc.so.6", "-", "offset"; frame(1, "main", "-") }
		{
			frame(NR + 1, $1, NF > 1 ? $2 : "-")
			print "stack", NR, (NR + 1) ";1"
			print "sample", "cycles", 2 ^ (NR - 1), 1, "-", "-", "-", "-", "@" NR, "-"
		}
		END { print "end" }'
}

line_of() {
	grep -n "$1" "$TESTS/programs/names.cc" | cut -d : -f 1
}

has_written_names() {
	report "$1" | function_names >shown
	has -x 'geo::mix' <shown
	has -x 'geo::Knot::twist' <shown
	run ! grep -E '__cxx11|anonymous|^operator\(\)$|^__unguarded|[$]_' shown
	report "$1" --focus std::sort | has '^std::sort  '
	report "$1" --focus "geo::order::{lambda:$(line_of std::sort)}" | has "^geo::order::{lambda:$(line_of std::sort)}  "
}

@test "g++: inlined functions keep their namespace, and a lambda goes by its place" {
	need_perf
	has_written_names "$SHARED/g++.tsv"
	types_back "$SHARED/g++.tsv"
	pick func 4,9 "$SHARED/g++.tsv" | has -x 'mix geo'
}

@test "clang: the same names" {
	need_perf
	need clang++
	cp "$TESTS/programs/names.cc" .
	recorded_with clang++
	has_written_names clang++.tsv
	types_back clang++.tsv
}

@test "every option that takes a function takes its shown name" {
	need_perf
	local stream=$SHARED/g++.tsv mix
	mix=$(periodagg "$stream" | pick byfunc 9,5 | sed -n 's/^mix //p')

	[ "$(selected "$stream" --focus geo::mix)" = "$mix" ]
	[ "$(selected "$stream" --focus 'geo::order::{lambda}' --callee geo::mix)" = "$mix" ]
	[ "$(selected "$stream" --exclude geo::mix)" = $(($(selected "$stream") - mix)) ]
	periodagg "$stream" | srcannot | totext --callers geo::mix | has "names.cc:$(line_of std::sort)"
	periodagg "$stream" | srcannot | asmannot --function geo::Knot::twist | pick insn 10 | sort -u | rows_are main
}

@test "rustc: closures go by their place, and every name can be typed back" {
	need_perf
	need rustc
	HOME=$USER_HOME rustc --version >/dev/null 2>&1 || skip "rustc has no toolchain"
	cat >words.rs <<-'END'
		fn main() {
		    let words: std::collections::HashSet<String> = (0..150_000u64)
		        .map(|i| format!("Word{}", i * 7919 % 30011).to_lowercase())
		        .collect();
		    println!("{}", words.len());
		}
	END
	HOME=$USER_HOME rustc -O -g words.rs
	record perf.data -e cpu-clock:u -c 400000 --call-graph dwarf,2048 ./words
	symbolized perf.data >words.tsv
	report words.tsv --focus 'words::main::{closure:3}' | has '^words::main::{closure:3}  '
	types_back words.tsv
}

@test "gfortran: a module's procedure, called or inlined, and an external one" {
	need_perf
	need gfortran
	cat >grid.f90 <<-'END'
		module solver
		  private
		  public relax
		contains
		  subroutine relax(x)
		    do i = 1, 3000000
		      x = damp(x)
		    end do
		  end subroutine
		  real function damp(x)
		    damp = 1 / (x + 1.5) + 1 / (x + 2.5)
		  end function
		end module
		subroutine sweep(x)
		  do i = 1, 3000000
		    x = 1 / (x + 1.5)
		  end do
		end subroutine
	END
	printf '%s\n' 'use solver' 'x = 1' 'call relax(x)' 'call sweep(x)' 'print *, x' end >main.f90
	gfortran -O2 -g -o grid grid.f90 main.f90
	record perf.data -e cpu-clock:u -c 200000 ./grid
	symbolized perf.data >grid.tsv
	report grid.tsv --focus solver::relax | has ' solver::damp .* inlined'
	report grid.tsv --focus sweep | has '^sweep  '
	pick func 4 grid.tsv | has -x __solver_MOD_relax
}

@test "V8: one name for all tiers, which the table tells apart" {
	with_functions 'JS:~hash /x y/app.js:1:14' 'JS:^hash /x y/app.js:1:14' 'JS:*hash /x y/app.js:1:14' \
		'JS:*get size /x y/app.js:7:2' 'JS:~ /x y/app.js:9:30' 'LazyCompile:*run a.js:1' 'LazyCompile:*run b.js:1' >jit.tsv
	report jit.tsv | function_names | rows_are hash 'get size' '(anonymous app.js:9)' run
	report jit.tsv | has -E ' hash +app.js:1, optimized$'
	report jit.tsv | has -E ' hash +app.js:1, interpreted$'
	[ "$(selected jit.tsv --focus hash)" = 7 ]
	[ "$(selected jit.tsv --focus 'JS:*hash /x y/app.js:1:14')" = 4 ]
	[ "$(selected jit.tsv --focus '(anonymous app.js:9)')" = 16 ]
	[ "$(selected jit.tsv --focus run@b.js)" = 64 ]
	fails_with 'name one of run@a.js:1, run@b.js:1' 'periodagg --focus run jit.tsv'
}

@test "the C library's variants, aliases and stubs are one choice" {
	with_functions __memcpy_evex_unaligned_erms __memmove_avx_unaligned memcpy@plt \
		'memcpy|/usr/include/bits/string_fortified.h' pool::memcpy __GI___libc_malloc __libc_malloc \
		__libc_start_main __ieee754_log_fma >libc.tsv
	report libc.tsv | function_names | rows_are memcpy memmove memcpy@plt pool::memcpy malloc __libc_start_main log
	[ "$(selected libc.tsv --focus memcpy)" = 15 ]
	[ "$(selected libc.tsv --focus memmove)" = 2 ]
	[ "$(selected libc.tsv --focus memcpy@plt)" = 4 ]
	[ "$(selected libc.tsv --focus __memcpy_evex_unaligned_erms)" = 1 ]
	[ "$(selected libc.tsv --focus malloc)" = 96 ]
}

@test "overloads are one choice, and their place or parameters pick one" {
	with_functions 'std::__1::list<int>::add(int)|/usr/include/list' 'std::__1::list<int>::add(long)|/usr/include/list' \
		'set::add(int)@plt' 'set::sum()|set.cc' 'bag::sum()@plt' >cxx.tsv
	[ "$(selected cxx.tsv --focus std::list::add)" = 3 ]
	[ "$(selected cxx.tsv --focus std::list::add@list:3)" = 2 ]
	[ "$(selected cxx.tsv --focus 'add(long)')" = 2 ]
	[ "$(selected cxx.tsv --focus sum)" = 8 ]
}

@test "a lambda's listing has its own cost, not that of the line it stands on" {
	need_perf
	local line own whole
	line=$(line_of std::sort)
	periodagg "$SHARED/g++.tsv" | srcannot >run.tsv
	own=$(pick byspot 9,10,11,5 run.tsv | sed -n "s/.*names.cc $line operator() //p")
	whole=$(pick byline 9,10,5 run.tsv | sed -n "s/.*names.cc $line //p")
	[ "$own" -lt "$whole" ]
	listed() {
		sed -n "/^geo::order::{lambda:$line}  /,/^$/p" | sed -En "s/.* ([0-9.]+)% +$line  .*/\1/p"
	}
	share() {
		awk -v own="$own" -v all="$(pick total 3 run.tsv)" -v shown="$1" \
			'BEGIN { exit !(shown != "" && (shown - 100 * own / all) ^ 2 < 0.003) }'
	}
	share "$(totext --whole --percent global run.tsv | listed)"
	share "$(periodagg --focus 'order::{lambda}' run.tsv | srcannot | totext --percent global | listed)"
}

@test "page: the same names, and a lambda's own cost" {
	need_perf
	periodagg "$SHARED/g++.tsv" | srcannot >run.tsv
	in_browser lambda run.tsv
}

@test "a released baseline pairs with a new recording, function by function" {
	need_perf
	twice() {
		echo "$(line_of "$1") $(line_of "$1")"
	}
	periodagg "$SHARED/g++.tsv" | srcannot >new.tsv
	perioddiff "$TESTS/released/names.tsv" new.tsv >diff.tsv
	# A function that failed to pair would have two rows, each without one of the lines.
	pick difffunc 14,12,15,16 diff.tsv | sed -n 's/^[^ ]*names.cc //p' | sed -E 's/\(std::.*\)//' | rows_are \
		"twist $(twice 'unsigned twist')" "mix $(twice 'unsigned mix')" "main $(twice 'int main')" \
		"geo::order $(twice 'unsigned order')" "operator() $(twice std::sort)"
}

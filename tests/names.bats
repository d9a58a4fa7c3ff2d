#!/usr/bin/env bats
# Reports show functions as people write them, and options take those names back.
load helpers
load addresses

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
	done < <(grep -v -e '^\[' -e '^_start$' shown) # the loader has a _start too, if it was sampled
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
		    let words: std::collections::HashSet<String> = (0..450_000u64)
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

# The symbols in these cases are those of the real compilers, and the names those of their sources.
@test "Ada: packages, overloads, operators, tasks and nested subprograms, in any case" {
	with_functions 'shop__total|shop.adb' 'shop__total__2|shop.adb' 'shop__Oadd|shop.adb' '_ada_store|store.adb' \
		'shop__count_words__B_1__inner.0|shop.adb' 'store__workerTKB.1|store.adb' ada__text_io__put__4 'my__helper|a.c' >ada.tsv
	report ada.tsv | function_names |
		rows_are shop.total 'shop."+"' store shop.count_words.inner store.worker ada.text_io.put my__helper
	[ "$(selected ada.tsv --focus Shop.Total)" = 3 ]
	[ "$(selected ada.tsv --focus Total)" = 3 ]
	[ "$(selected ada.tsv --focus shop__total__2)" = 2 ]
	[ "$(selected ada.tsv --focus Count_Words.Inner)" = 16 ]
	fails_with 'no sample' 'periodagg --focus My__Helper ada.tsv'
}

@test "OCaml: the spellings of 4 and 5, operators and anonymous functions" {
	# shellcheck disable=SC2016
	with_functions camlMy_shop__sum_2_86 'camlMy_shop__$2b$21_90' 'camlMy_shop__go$27_95' 'camlMy_shop__fun_642|my_shop.ml' \
		camlStdlib__Hashtbl.replace_1044 'camlStdlib__List$add_12' 'camlShop$$$2b_7' camlDune__exe__Main.a__b_3 caml_hash >ml.tsv
	report ml.tsv | function_names | rows_are My_shop.sum_2 'My_shop.(+!)' "My_shop.go'" 'My_shop.{lambda:5}' \
		Stdlib.Hashtbl.replace Stdlib.List.add 'Shop.(+)' Main.a__b caml_hash
	types_back ml.tsv
	[ "$(selected ml.tsv --focus Hashtbl.replace)" = 16 ]
}

@test "OCaml: a function's first line is that of its first instruction, if that has its own" {
	cat >shop.s <<-'END'
		.file 1 "shop.ml"
		.text
		.macro function name, first, then
		.type \name, %function
		\name:
		.if \first
		.loc 1 \first
		.endif
		nop
		.loc 1 \then
		nop
		.size \name, . - \name
		.endm
		function camlShop__loop_10, 3, 4
		function camlShop__fun_20, 0, 8
		function camlShop.arch_name_30, 12, 13
	END
	gcc -g -shared -nostdlib -o shop.so shop.s
	# shellcheck disable=SC2046
	sampled shop.so $(at shop.so caml) | pick func 4,6 |
		rows_are 'camlShop__loop_10 3' 'camlShop__fun_20 -' 'camlShop.arch_name_30 12'
}

@test "D, Zig and Pascal: instantiations are one function, and a symbol picks one" {
	# shellcheck disable=SC2016
	with_functions _D5dshop__T3sumTiZQhFNbNiiZv _D5dshop__T3sumTlZQhFNbNilZv \
		zshop.add__anon_22630 zshop.add__anon_22633 \
		'P$PSTORE$_$TBOX$1$CRC9F312717_$__$$_PUT$LONGINT' 'P$PSTORE$_$TBOX$1$CRC713F463B_$__$$_PUT$INT64' \
		_D5dshop__T4CartTAAyaZQl5totalMxFNbNilZv '_D5dshop5outerFlZ__T9__lambda3TiZQnMFNbNiiZv|dshop.d' \
		'zshop.Cart([]const u8).total|zshop.zig' 'PSHOP$_$COUNT_WORDS$LONGINT_$$_INNER$$LONGINT' \
		'PSHOP$_$TCART_$__$$_TOTAL$DOUBLE' >all.tsv
	report all.tsv | function_names | rows_are dshop.sum zshop.add tbox.put dshop.Cart.total \
		'dshop.outer.{lambda:9}' zshop.Cart.total pshop.count_words.inner pshop.tcart.total
	types_back all.tsv
	periodagg all.tsv | pick bydef 9,3 | grep -E 'sum|add|put' | rows_are 'dshop.sum 3' 'zshop.add 12' 'tbox.put 48'
	[ "$(selected all.tsv --focus TBox.Put)" = 48 ]
	[ "$(selected all.tsv --focus zshop.add__anon_22633)" = 8 ]
}

@test "a damaged symbol of any language is still shown" {
	local symbol names=()

	# shellcheck disable=SC2016
	for symbol in 'a.(*B[struct { "x]" }]).c%2e|a.go' '_D5dshop__T3sumTiZQhFNbNiiZv|a.d' 'camlA__$2b$$21_9|a.ml' \
		'a.B("(").c__anon_1|a.zig' 'P$A$_$B$CRC1_$__$$_$C$D|a.pas' '_ada_a__B_1__b.0|a.adb' '__a.b_MOD_c|a.f90'; do
		for ((cut = 1; cut <= ${#symbol}; cut++)); do
			[[ ${symbol:0:cut} == *'|'* ]] || names+=("${symbol:0:cut}|${symbol#*|}")
		done
	done
	with_functions "${names[@]}" | awk -F '\t' -v OFS='\t' '$1 == "sample" { $3 = 1 } 1' >cut.tsv
	report cut.tsv | function_names >shown
	run ! grep -x '' shown
	has -x dshop.sum <shown
}

@test "Go: generics, methods, closures, and a function that is named like a clone" {
	need go
	cat >m.go <<-'END'
		package main
		type Row struct { Name string `json:"a]"` }
		type Cart[T any] struct{ v []T }
		//go:noinline
		func Sum[T any](v []T) int { return len(v) }
		//go:noinline
		func (c *Cart[T]) Total() int { return len(c.v) }
		//go:noinline
		func cold() int { return 3 }
		func main() { println(Sum([]Row{}), Sum([]int{}), (&Cart[int]{}).Total(), cold()) }
	END
	GOCACHE=$USER_HOME/.cache/go-build go build -o m m.go
	# shellcheck disable=SC2046
	sampled m $(at m '^main\\.(Sum\\[go|..Cart\\[go|cold)') >go.tsv
	report go.tsv | has '^main.cold  '
	periodagg go.tsv | pick bydef 9,3 | has -x 'main.Sum 2'
	[ "$(selected go.tsv --focus Sum)" = 2 ]
	[ "$(selected go.tsv --focus Cart.Total)" = 1 ]
	with_functions 'a.org/x/yaml%2ev2.Load|y.go' 'a.org/x/lib.Work.func1|l.go' main.add.abi0 'main.add|<autogenerated>' >paths.tsv
	report paths.tsv | function_names | rows_are a.org/x/yaml.v2.Load a.org/x/lib.Work.func1 main.add
	[ "$(selected paths.tsv --focus lib.Work.func1)" = 2 ]
	[ "$(selected paths.tsv --focus main.add)" = 12 ]
	# As Go 1.26 names one closure of mk, which a and b inline.
	with_functions 'main.a.mk.func1|m.go' 'main.b.mk.func1|m.go' |
		awk -F '\t' -v OFS='\t' '$1 == "func" && $5 == "m.go" { $6 = 27 } 1' >copies.tsv
	report copies.tsv | has -F 'mk.{lambda:27}'
	[ "$(selected copies.tsv --focus 'mk.{lambda:27}')" = 3 ]
}

@test "gfortran: a program and a contained procedure go by their names, in any case" {
	need gfortran
	printf '%s\n' 'program Store' 'call Inner()' contains 'subroutine Inner()' 'print *, 1' 'end subroutine' end >store.f90
	gfortran -g -o store store.f90
	sampled store "$(at store MAIN__)" "$(at store '^inner')" >store.tsv
	report store.tsv | has '^store  '
	[ "$(selected store.tsv --focus Store::Inner)" = 1 ]
	pick func 4 store.tsv | has -x MAIN__
}

@test "a diff pairs functions whose symbols were numbered anew" {
	with_functions camlShop__count_82 shop.sum__anon_100 | periodagg >old.tsv
	with_functions camlShop__count_97 shop.sum__anon_215 | periodagg >new.tsv
	perioddiff old.tsv new.tsv | grep ^difffunc >rows
	[ "$(grep -c count rows)" = 1 ]
	[ "$(grep -c sum rows)" = 1 ]
}

# gdc nests the instance in main, as gcc does this function.
@test "D: a library's template is named by its module, and not by what instantiated it" {
	can_record || need_perf
	cat >shop.c <<-'END'
		#line 1 "shop.d"
		int main(void) {
		#line 1 "/sdk/include/d/std/algorithm/sorting.d"
			inline __attribute__((always_inline)) void sort(void) {
				for (volatile int i = 0; i < 30000000; i++) continue;
			}
		#line 2 "shop.d"
			sort();
		}
	END
	gcc -O2 -g -o shop shop.c
	record perf.data -e cpu-clock:u -c 200000 ./shop
	symbolized perf.data >shop.tsv
	report shop.tsv --focus std.algorithm.sorting.sort | function_names | has -x std.algorithm.sorting.sort
}

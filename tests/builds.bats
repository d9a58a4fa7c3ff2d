#!/usr/bin/env bats
# Whatever the build, the same hot line and the same inlining call site come out.
load helpers

setup_file() {
	can_record || true
}

setup() {
	enter_scratch
	need_perf
	cp "$TESTS"/programs/hot.{c,rs} .
}

line_of() {
	grep -n "$1" "${source:-hot.c}" | cut -d : -f 1
}

record_hot() {
	record perf.data -e cpu-clock:u -c 200000 ./hot
}

# finds_hot_line SYMBOLIZER...
finds_hot_line() {
	local symbolizer

	for symbolizer; do
		echo "with $symbolizer"
		hotlines --format tsv --symbolizer "$symbolizer" >run.tsv
		[ "$(pick byline 9,10 run.tsv | sed -n 1p)" = "$PWD/${source:-hot.c} $(line_of HOT)" ]
		[[ $(pick bycall 10,11,12,13 run.tsv | sed -n 1p) == "$(line_of SITE) "*spin\ *churn*\ inlined ]]
	done
}

# built COMPILER OPTION...
built() {
	echo "$*"
	"$@" -O2 -g -o hot hot.c
	record_hot
}

works() {
	built "$@"
	finds_hot_line llvm-symbolizer addr2line
}

@test "gcc: PIE, fixed address and static" {
	works gcc -fPIE -pie
	works gcc -no-pie
	works gcc -static
}

@test "gcc: gold, LTO, DWARF 4, compressed sections" {
	need ld.gold
	works gcc -fuse-ld=gold
	works gcc -flto
	works gcc -gdwarf-4
	works gcc -gdwarf-5 -gz
}

@test "clang with lld: DWARF 4 and 5, and LTO" {
	need clang ld.lld
	works clang -fuse-ld=lld -gdwarf-4
	built clang -fuse-ld=lld -gdwarf-5
	finds_hot_line llvm-symbolizer
	hotlines --symbolizer addr2line 2>&1 >/dev/null | has 'addr2line can miss inlined calls'
	works clang -fuse-ld=lld -gdwarf-4 -flto -no-pie
}

@test "split DWARF, in .dwo files and in a package" {
	need llvm-dwp
	built gcc -gsplit-dwarf -gdwarf-5
	finds_hot_line llvm-symbolizer
	built gcc -gsplit-dwarf -gdwarf-4
	llvm-dwp -e hot -o hot.dwp
	rm ./*.dwo
	finds_hot_line llvm-symbolizer
}

@test "debug information in a separate file: by link, with no build id, and renamed" {
	built gcc -Wl,--build-id=none
	mkdir .debug
	objcopy --only-keep-debug hot .debug/hot.dbg
	objcopy --strip-all --add-gnu-debuglink=.debug/hot.dbg hot
	finds_hot_line llvm-symbolizer addr2line

	built gcc -Wl,--build-id
	mkdir -p symbols/deep
	objcopy --only-keep-debug hot symbols/deep/unrelated-name
	strip hot
	hotlines --format tsv --sym-dir symbols --asm >run.tsv
	[ "$(pick byline 10 run.tsv | sed -n 1p)" = "$(line_of HOT)" ]
	pick insn 10,13 run.tsv | has -x "spin $(line_of HOT)"
}

@test "rustc, with both of its ways of mangling names" {
	need rustc
	HOME=$USER_HOME rustc --version >/dev/null 2>&1 || skip "rustc has no toolchain"
	source=hot.rs
	for flags in '' '-Csymbol-mangling-version=v0'; do
		HOME=$USER_HOME rustc -O -g $flags -o hot hot.rs
		record_hot
		finds_hot_line addr2line llvm-symbolizer
		pick byfunc 9 run.tsv | has -x 'hot::spin'
		pick byfunc 9 run.tsv | has -Ex '<?hot::Ring<u64>>?::churn'
	done
}

@test "with only .dynsym, exports are named and nothing else borrows their names" {
	gcc -O2 -rdynamic -s -o hot hot.c
	record_hot
	[ "$(hotlines --format tsv | pick byfunc 9 | sed -n 1p)" = spin ]
	sed -i 's/^__attribute__/static &/' hot.c
	gcc -O2 -rdynamic -s -o hot hot.c
	record_hot
	hotlines --format tsv >run.tsv
	[ "$(pick byfunc 9 run.tsv | sed -n 1p)" = '[unknown]' ]
	pick gap 9,10 run.tsv | has -x "no-line-table $PWD/hot"
}

@test "a versioned llvm-symbolizer is found, and addr2line serves when there is none" {
	built gcc
	perf-dump2tsv perf.data | addrcollect >collected.tsv
	symbatch=$(command -v symbatch)
	mkdir versioned gnu
	ln -s "$(command -v llvm-symbolizer)" versioned/llvm-symbolizer-19
	ln -s "$(command -v addr2line)" gnu/addr2line
	for folder in versioned gnu; do
		[ "$(PATH=$PWD/$folder "$symbatch" collected.tsv | periodagg | pick byline 10 | sed -n 1p)" = "$(line_of HOT)" ]
	done
}

@test "g++'s inlined lambdas, which have no name or line of their own, stay apart" {
	cat >k.cc <<-'END'
		volatile long s;
		template <class F> __attribute__((noinline)) void apply(F f) { f(1); s = 0; }
		int main() {
			auto add = [] { for (long i = 0; i < 30000000; i++) s = s + i; };
			auto mix = [](auto n) { for (long i = 0; i < 30000000; i++) s = s ^ (i + n); };
			add();
			apply(mix);
		}
	END
	g++ -O2 -g -o hot k.cc
	record_hot
	hotlines --format tsv | pick byfunc 12,9 | grep '^[^ ]* operator()' | cut -d ' ' -f 1 | rows_are 4 5
}

@test "a binary that is newer than a recording without build ids is named" {
	cc -O2 -g -o hot hot.c
	record perf.data -B -e cpu-clock:u ./hot
	touch -d '1 minute ago' hot
	perf-dump2tsv perf.data 2>log >/dev/null
	[ ! -s log ]
	touch -d '1 minute' hot
	hotlines 2>/dev/null | has '^! .*/hot is newer than the recording'
}

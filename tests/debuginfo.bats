#!/usr/bin/env bats
# Debug information that misleads. Each instruction of a function gets one sample.
load helpers

setup() {
	enter_scratch
	need clang ld.gold ld.lld mold
}

# sampled FUNCTION [OPTION...]: the costs of that function of ./app, in run.tsv.
sampled() {
	local start size at

	read -r start size < <(nm -S app | awk -v name="$1" '$4 ~ name { print $1, $2; exit }')
	{
		printf 'hotlines\t1\ndso\t1\t%s\t-\tvaddr\n' "$PWD/app"
		for ((at = 0; at < 16#$size; at++)); do
			printf 'sample\tcycles\t1\t1\t-\t-\t-\t-\t1:%x\t-\n' $((16#$start + at))
		done
		echo end
	} | addrcollect | symbatch "${@:2}" 2>log | periodagg >run.tsv
}

write_live() {
	cat >live.c <<-'C'
		volatile long s;
		static inline __attribute__((always_inline)) void inner(long n) { while (n--) s += n; }
		__attribute__((noinline)) void hot(long n) { inner(n); s = 0; }
		int main(int count, char **words) { hot(count); return 0; }
	C
}

is_live() {
	pick byfunc 9,12 run.tsv | rows_are 'hot 3' 'inner 2'
	pick byline 10 run.tsv | grep -vx -- - | rows_are 2 3
}

@test "discarded code claims no live code, from any compiler or linker" {
	write_live
	{
		echo 'void dead(void) {'
		printf 's += 3; s *= 7;\n%.0s' {1..500}
		echo '}'
	} >>live.c
	for compiler in gcc 'gcc -gdwarf-4' 'gcc -gz' clang; do
		$compiler -O1 -g -fPIE -ffunction-sections -c live.c
		for linker in bfd gold lld mold; do
			echo "$compiler $linker"
			gcc -pie -fuse-ld=$linker -Wl,--gc-sections live.o -o app
			sampled '^hot$'
			is_live
		done
	done
}

@test "a folded function has its own source, and is a gap; an alias is none" {
	cat >twins.c <<-'C'
		__attribute__((noinline)) void idle(volatile long *p) { *p += 3; }
		__attribute__((noinline)) void busy(volatile long *p) { *p += 3; }
		__attribute__((noinline)) void lone(volatile long *p) { *p *= 7; }
		void also(volatile long *p) __attribute__((alias("lone")));
		int main(void) { long x = 0; idle(&x); busy(&x); lone(&x); return x; }
	C
	for compiler in gcc clang; do
		for linker in gold lld mold; do
			echo "$compiler $linker"
			$compiler -O1 -g -ffunction-sections -fuse-ld=$linker -Wl,--icf=all twins.c -o app
			# Some linkers keep only one of the names.
			sampled '^(idle|busy)$'
			[[ $(pick byspot 10,11 run.tsv) =~ ^(1 idle|2 busy)$ ]]
			if [ "$(nm app | grep -cwE 'idle|busy')" -eq 2 ]; then
				[ "$(pick gap 3,9 run.tsv)" = "$(pick total 3 run.tsv) folded" ]
			fi
			sampled '^lone$'
			[ -z "$(pick gap 9 run.tsv)" ]
		done
	done
}

@test "a missing or stale .dwo is named, and is a gap" {
	write_live
	for compiler in gcc 'gcc -gdwarf-4' clang; do
		echo "$compiler"
		$compiler -O1 -g -gsplit-dwarf -c live.c
		gcc live.o -o app
		sampled '^hot$'
		is_live
		[ ! -s log ]
		rm live.dwo
		sampled '^hot$'
		pick gap 9 run.tsv | has -x no-dwo
		has "$PWD/live.dwo is missing" <log
	done
	echo 'int other(void) { return 1; }' | clang -g -gsplit-dwarf -xc -c - -o live.o
	sampled '^hot$'
	pick gap 9 run.tsv | has -x no-dwo
}

@test "a missing binary or .dwo gets a warning only from 1% of an event" {
	write_live
	gcc -O1 -g -gsplit-dwarf -c live.c
	gcc live.o -o app
	rm live.dwo
	hot=$(nm app | awk '$3 == "hot" { print $1 }')
	# warnings_with PERIOD STACK [EVENT]: beside a thousand cycles elsewhere.
	warnings_with() {
		{
			printf 'hotlines\t1\ndso\t1\t%s\t-\tvaddr\n' "$PWD/app"
			printf 'dso\t2\t/absent/lib.so\t-\tvaddr\ndso\t3\t[unknown]\t-\tnone\n'
			printf 'sample\t%s\t%s\t1\t-\t-\t-\t-\t%s\t-\n' cycles 1000 3:10 "${3:-cycles}" "$1" "$2"
			echo end
		} | addrcollect | { symbatch >run.tsv; } 2>&1
	}
	[ -z "$(warnings_with 9 "1:$hot;2:10")" ]
	periodagg run.tsv | pick gap 9 | has -x no-dwo
	warnings_with 11 "1:$hot" | has 'live.dwo is missing'
	warnings_with 11 '3:10;2:10' | has 'lib.so: the binary was not found'
	warnings_with 1 2:10 faults | has 'lib.so: the binary was not found'
}

@test "with line tables only, inlined functions of one name stay apart" {
	cat >two.cc <<-'C'
		volatile long s;
		struct A { static void go() { s += 3; } };
		struct B { static void go() { s *= 7; } };
		int main() { A::go(); B::go(); A::go(); }
	C
	clang -O2 -gline-tables-only two.cc -o app
	sampled '^main$'
	pick byfunc 9,12 run.tsv | grep ^go | rows_are 'go 2' 'go 3'
}

@test "methods of two traits keep two labels" {
	cat >traits.c <<-'C'
		void a(void) __asm__("_ZN23_$LT$P$u20$as$u20$A$GT$3run17h0123456789abcdefE");
		void b(void) __asm__("_ZN23_$LT$P$u20$as$u20$B$GT$3run17h0123456789abcdefE");
		void a(void) {}
		void b(void) {}
		int main(void) { return 0; }
	C
	gcc traits.c -o app
	{
		printf 'hotlines\t1\ndso\t1\t%s\t-\tvaddr\n' "$PWD/app"
		nm app | awk '/3run/ { sub(/^0+/, ""); printf "sample\tcycles\t1\t1\t-\t-\t-\t-\t1:%s\t-\n", $1 }'
		echo end
	} | addrcollect | symbatch | periodagg | totext >report
	has -E '50.0% +<P as A>::run' <report
	has -E '50.0% +<P as B>::run' <report
}

@test "when one symbolizer cannot answer, the other does" {
	write_live
	gcc -O1 -g live.c -o app
	mkdir bin
	printf '#!/bin/sh\nexit 1\n' >bin/llvm-symbolizer
	chmod +x bin/llvm-symbolizer
	PATH=$PWD/bin:$PATH sampled '^hot$'
	pick byline 10 run.tsv | rows_are 2 3
	has 'trying addr2line' <log

	# An LLVM that is new enough for zstd is asked first, even if it turns out to lack it.
	objcopy --compress-debug-sections=zstd app
	printf '#!/bin/sh\necho "$*" >>asked\necho "LLVM version 99.0"\n' >bin/llvm-symbolizer-99
	chmod +x bin/llvm-symbolizer-99
	PATH=$PWD/bin:$PATH sampled '^hot$'
	has -e --obj <asked
	pick byline 10 run.tsv | rows_are 2 3
}

@test "of several copies of a build, the one that can answer is used" {
	local damage

	write_live
	mkdir good
	gcc -O1 -g -Wl,--build-id -o good/app live.c
	for damage in --remove-section=.debug_info --compress-debug-sections=zstd; do
		objcopy "$damage" good/app app
		sampled hot
		sed -n "/^dso/s/\t-\t/\t$(build_id_of app)\t/; /^\(hotlines\|dso\|addr\|stack\|sample\|end\)/p" run.tsv |
			symbatch --sym-dir good | periodagg >both.tsv
		pick bin 4 both.tsv | rows_are good/app
		pick byfunc 9 both.tsv | rows_are hot inner
	done
}

#!/usr/bin/env bats
# optannot, on what real compilers say of programs/remarks.c and of small C++ and Rust programs.
load helpers

GCC_FLAG=-fopt-info-vec-inline-optimized-missed

profile_of() {
	record "$1.data" -F 999 --call-graph dwarf,4096 "./$1"
	hotlines --format tsv --asm "$1.data" >"$1.tsv" 2>/dev/null
}

setup_file() {
	cd "$SHARED" || return
	can_record || return 0
	cp "$TESTS/programs/remarks.c" .
	gcc -O3 -g "$GCC_FLAG" -o gcc remarks.c 2>gcc.log
	profile_of gcc
	command -v clang >/dev/null || return 0
	clang -O2 -g -c -fsave-optimization-record -Rpass{,-missed,-analysis}=. remarks.c 2>clang.log
	clang -o clang remarks.o
	profile_of clang
}

setup() {
	enter_scratch
	need_perf
}

line_of() {
	grep -n "/\* $1 \*/" "$SHARED/remarks.c" | cut -d : -f 1
}

# said COMPILER PATH...: line, verdict, text, function and fit of each remark.
said() {
	local stream=$SHARED/$1.tsv

	shift
	optannot "${@/#/--remarks=}" "$stream" | pick remark 3,5,7,8,10
}

@test "gcc's text gives verdicts, reasons and hot calls, of sampled functions only" {
	said gcc "$SHARED/gcc.log" >rows 2>errors
	[ ! -s errors ]
	has "^$(line_of scaling) done loop vectorized using 16 byte vectors - yes" <rows
	has "^$(line_of stepping) missed step not inlined: function not inlinable" <rows
	has "^$(line_of walking) missed not vectorized - " <rows
	has "remarks.c:$(line_of unsampled):" <"$SHARED/gcc.log"
	run ! has "^$(line_of unsampled) " <rows
}

@test "gcc's other forms, and repeats, give the same rows" {
	(cd "$SHARED" && gcc -O3 -g -fopt-info-all="$OLDPWD/all" -S -o /dev/null remarks.c)
	diff <(said gcc "$SHARED/gcc.log") <(said gcc all all "$SHARED/gcc.log")
}

@test "clang's records name the function, and the reason precedes the bare verdict" {
	need clang
	said clang "$SHARED/remarks.opt.yaml" >rows
	diff <(grep ' dot yes$' rows) - <<-END
		$(line_of adding) missed not vectorized: cannot prove it is safe to reorder floating-point operations dot yes
		$(line_of reducing) missed not vectorized dot yes
	END
	has "^$(line_of scaling) done vectorized loop .* scale yes" <rows
	has "^$(line_of stepping) missed step not inlined: .*noinline" <rows
}

@test "a coloured log from make or ninja, with CRLF or times, reads as a plain one" {
	need clang
	said clang "$SHARED/clang.log" >plain
	has 'cannot prove it is safe' <plain
	(cd "$SHARED" && clang -O2 -g -S -o /dev/null -fcolor-diagnostics -Rpass{,-missed,-analysis}=. remarks.c) 2>coloured
	has $'\033' <coloured
	{ echo "make: Entering directory '$SHARED'" && cat coloured; } >make.log
	sed $'s|^|[1/2] CC remarks.o\033[K\r|; s|$|\r|' coloured >ninja.log
	sed 's/^/2026-01-02T03:04:05Z /' "$SHARED/clang.log" >ci.log
	for log in make.log ninja.log ci.log; do
		said clang "$log" | diff plain -
	done
}

@test "records read the same with comments, no-break spaces or bare carriage returns" {
	need clang
	sed 's/^Pass:.*/& # seen/; s/ /\xc2\xa0/' "$SHARED/remarks.opt.yaml" | tr '\n' '\r' >edited
	said clang edited 2>&1 | diff <(said clang "$SHARED/remarks.opt.yaml") -
}

@test "a namesake in another of make's folders is not joined" {
	mkdir other
	cp "$SHARED/remarks.c" other
	{ echo "make[1]: Entering directory '$PWD/other'" && cat "$SHARED/gcc.log"; } >log
	said gcc log >rows 2>errors
	[ ! -s rows ]
	has 'no remark is about' <errors
}

@test "a folder is searched, and its other files pass in silence" {
	mkdir -p 'built é/deep'
	cp "$SHARED"/{gcc,gcc.log,remarks.c} 'built é/deep'
	said gcc 'built é' 2>&1 | diff <(said gcc "$SHARED/gcc.log") -
}

@test "remarks from another version of the source are flagged" {
	{ echo && cat "$SHARED/remarks.c"; } >remarks.c
	gcc -O3 "$GCC_FLAG" -c remarks.c 2>shifted.log
	cp "$SHARED/gcc.log" old.log
	touch -d '1 day ago' old.log
	for log in shifted.log old.log; do
		said gcc "$log" >rows 2>errors
		has 'do not fit the recorded build' <errors
		[ "$(awk '{ print $NF }' rows | sort -u)" = no ]
	done
}

@test "a record that is cut short, damaged or huge costs only itself" {
	need clang
	said clang "$SHARED/remarks.opt.yaml" >whole
	start=$'--- !Missed\nPass: inline\n'
	printf '%sArgs:\n  - String: "half' "$start" >short
	printf '%sArgs: [ }\n...\n' "$start" >damaged
	printf '%sArgs: [[[[[[[[[[[[]]]]]]]]]]]]\n...\n' "$start" >deep
	printf '%sName: %03000000d\n...\n' "$start" 0 >huge
	for fault in short damaged deep huge; do
		cat "$SHARED/remarks.opt.yaml" "$fault" >yaml
		said clang yaml 2>errors | diff whole -
		has "^optannot: yaml:$(($(wc -l <"$SHARED/remarks.opt.yaml") + 1)): .*record is left out" <errors
	done
}

@test "a file that is something else gets a message, and the other files' remarks stay" {
	said gcc "$SHARED/gcc.log" >whole
	gzip <"$SHARED/gcc.log" >packed
	iconv -t UTF-16 <"$SHARED/gcc.log" >wide
	printf 'remarks.c:1:1: missed: a\nremarks.c:1' >short
	: >empty
	for case in "$SHARED/gcc=not text" packed=compressed wide=UTF-16 'empty=holds no remarks' \
		'short=cut short' 'absent=cannot open' '/dev/zero=not text'; do
		said gcc "${case%=*}" "$SHARED/gcc.log" 2>errors | diff whole -
		has "${case%=*}.*${case##*=}" <errors
	done
}

@test "a template's instances are told apart, and a library's loop goes to the line that called it" {
	need clang++
	cat >sum.cc <<-'END'
		#include <numeric>
		template <class T> __attribute__((noinline)) T sum(T *v, int n) {
			return std::accumulate(v, v + n, T());
		}
		float f[4096]; int n[4096];
		int main(int argc, char **) {
			for (int i = 0; i < 6000; i++) f[0] = sum(f + 1, 4096 - argc);
			for (int i = 0; i < 90000; i++) n[0] = sum(n + 1, 4096 - argc);
		}
	END
	clang++ -O2 -g -fsave-optimization-record -foptimization-record-file=yaml -o sum sum.cc
	profile_of sum
	optannot --remarks yaml sum.tsv | pick remark 2,3,5,8 | grep 'sum<' | sort -u >rows
	diff rows - <<-END
		$PWD/sum.cc 3 done int sum<int>(int*, int)
		$PWD/sum.cc 3 missed float sum<float>(float*, int)
	END
}

@test "rustc's log explains an iterator's float sum at the user's line, and not the integer one" {
	need rustc
	cat >total.rs <<-'END'
		#[inline(never)]
		fn total(v: &[f32]) -> f32 {
		    v.iter().sum()
		}
		fn main() {
		    let (v, n) = (vec![1.0; 4096], vec![1; 4096]);
		    for _ in 0..10000 { std::hint::black_box(total(std::hint::black_box(&v))); }
		    for _ in 0..150000 { std::hint::black_box(count(std::hint::black_box(&n))); }
		}
		#[inline(never)]
		fn count(v: &[u32]) -> u32 {
		    v.iter().sum()
		}
	END
	HOME=$USER_HOME rustc -O -g -Ccodegen-units=1 -Cremark=all total.rs 2>log
	profile_of total
	optannot --remarks log total.tsv | pick remark 2,3,7 >rows
	has "total.rs 3 not vectorized: cannot prove it is safe to reorder" <rows
	has "total.rs 7 total::total not inlined: " <rows
	run ! has "total.rs 12 not vectorized" <rows
}

@test "hotlines passes --remarks on, and a second run replaces the rows" {
	hotlines --format tsv --remarks "$SHARED/gcc.log" "$SHARED/gcc.data" >once
	has '^remark' <once
	optannot --remarks "$SHARED/gcc.log" once | diff once -
}

# everywhere BINARY: a stream with one sample at each instruction.
everywhere() {
	{
		printf 'hotlines\t1\nevent\tcycles\ndso\t1\t%s\t-\tvaddr\n' "$PWD/$1"
		objdump -d -j .text "$1" | sed -n 's/^ *\([0-9a-f]*\):.*/sample\tcycles\t1\t1\t1\t1\t-\t-\t1:\1\t-/p'
		echo end
	} | addrcollect | symbatch | periodagg | srcannot | asmannot | loopannot
}

@test "under LTO a loop keeps the verdict from before it was inlined, and the link's replaces a reason" {
	need clang ld.lld
	cat >k.c <<-'END'
		void scale(float *restrict y, float *restrict x, int n) {
			for (int i = 0; i < n; i++) y[i] += x[i];
		}
		float twice(float x) { return 2 * x; }
	END
	cat >m.c <<-'END'
		void scale(float *, float *, int);
		float twice(float), a[999], b[999];
		int main(int c, char **v) {
			for (int i = 0; i < c; i++) b[i] = twice(b[i] + i);
			for (int k = 0; k < c; k++)
				scale(a, b, c);
			return a[c];
		}
	END
	clang -O2 -g -flto -fsave-optimization-record -c k.c m.c
	clang -O2 -g -flto -fsave-optimization-record -fuse-ld=lld -o app k.o m.o
	has 'call instruction cannot' <m.opt.yaml
	everywhere app | optannot --remarks . | pick remark 2,3,5,8,9 | sed -n 's|.*/\(.*\) vectorize$|\1|p' |
		rows_are 'k.c 2 done main' 'm.c 4 done main'
}

@test "a header's remarks go to the loops of the unit that they were written for" {
	printf 'static inline void add(int *x, int n, int step)\n{\n\tfor (int i = 0; i < n; i++) x[i] += x[i + step];\n}\n' >add.h
	printf '#include "add.h"\nvoid far(int *x, int n) { add(x, n, 64); }\n' >far.c
	printf '#include "add.h"\nvoid near(int *x, int n) { add(x, n, -1); }\n' >near.c
	for unit in far near; do
		gcc -O3 -g -fPIC "$GCC_FLAG=$unit.log" -c $unit.c
	done
	gcc -shared -nostdlib -o add.so far.o near.o
	everywhere add.so >run.tsv
	optannot --remarks far.log --remarks near.log run.tsv | pick remark 5,8 | sort -u | rows_are 'done far' 'missed near'
	optannot --remarks far.log run.tsv | pick remark 5,8 | sort -u | rows_are 'done far'
}

@test "thousands of files with one base name are told apart quickly" {
	seq 8000 | awk '{ print "f" $1 " (/src/d" $1 "/mod.c:3) 1" }' | prof2tsv | addrcollect | symbatch | periodagg >run.tsv
	seq 8000 | awk '{ print "d" $1 "/mod.c:3:1: optimized: loop vectorized " $1 }' >log
	timeout 10 optannot --remarks log run.tsv | pick remark 2,7 | grep -c '^/src/d\([0-9]*\)/mod.c loop vectorized \1$' | rows_are 8000
}

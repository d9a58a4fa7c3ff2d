#!/usr/bin/env bats
# loopannot against the compilers' own loop analysis and remarks, and against streams made by hand.
load helpers

KERNELS=$TESTS/programs/loops
C_FLAGS=(-g -fPIC -fno-math-errno)

# loops_of LIBRARY [ASMANNOT OPTION...]: writes run.tsv, from one sample at every instruction.
loops_of() {
	{
		printf 'hotlines\t1\nevent\tcycles\ndso\t1\t%s\t-\tvaddr\n' "$PWD/$1"
		llvm-objdump -d -j .text "$1" | sed -n 's/^ *\([0-9a-f]*\):.*/sample\tcycles\t1\t1\t1\t1\t-\t-\t1:\1\t-/p'
		echo end
	} | addrcollect | symbatch | periodagg | srcannot | asmannot "${@:2}" | loopannot >run.tsv
}

# Each loop's function and depth, from the comments that LLVM's loop analysis leaves in assembly.
llvm_depths() {
	awk '/^[a-z]+:/ { name = $1; sub(/:/, "", name) } /Loop Header: Depth=/ { sub(/.*=/, ""); print name, $0 }' "$1"
}

gcc_depths() {
	awk '/^;; Function/ { name = $3 } /^;;  depth [1-9]/ { print name, $3 + 0 }' "$1"
}

# The line of each vector loop, with its width.
widths() {
	pick loop 10,14 run.tsv | grep -v ' 0$' | sort -u
}

# The lanes of clang's remarks are all of 32 bits.
llvm_widths() {
	sed -n 's/.*loops\.c:\([0-9]*\):.*vectorization width: \([0-9]*\).*/\1 \2/p' "$1" | awk '$2 > 1 { print $1, $2 * 32 }'
}

# placed_as_marked SOURCE: the loops start on the marked lines. That of goto has no statement.
placed_as_marked() {
	pick loop 12,10 run.tsv | grep -v ^jumps | sort -u |
		same_rows <(awk 'match($0, /[*\/] [A-Z]+( \*\/)?$/) { $0 = substr($0, RSTART); print tolower($2), NR }' "$1") -
}

# by_clang FLAG...
by_clang() {
	clang "${C_FLAGS[@]}" "$@" -Rpass=loop-vectorize -S -o loops.s "$KERNELS.c" 2>remarks
	clang "$@" -Qunused-arguments -shared -nostdlib -fuse-ld=lld -o loops.so loops.s
	loops_of loops.so
	pick loop 12,13 run.tsv | same_rows <(llvm_depths loops.s) -
	widths | same_rows <(llvm_widths remarks) -
	placed_as_marked "$KERNELS.c"
	pick loop 12,22,23,24,25 run.tsv | grep ^mixed | rows_are 'mixed 1 1 1 1'
}

need_x86() {
	[ "$(uname -m)" = x86_64 ] || skip "needs an x86-64 compiler"
}

@test "clang's loops for x86-64 have LLVM's depths and widths, in either syntax and from either objdump" {
	need clang ld.lld
	by_clang --target=x86_64-linux-gnu -O2 -mavx2
	grep ^loop run.tsv >expected
	for options in --intel --verbatim '--intel --verbatim'; do
		# shellcheck disable=SC2086 # several options
		loops_of loops.so $options
		grep ^loop run.tsv | same_rows expected -
	done
}

@test "clang's loops for arm64 have LLVM's depths and widths" {
	need clang ld.lld
	by_clang --target=aarch64-linux-gnu -O2 -march=armv8.1-a
}

@test "on another machine the loops are found, and their makeup is unknown" {
	need clang ld.lld
	clang --target=riscv64-linux-gnu -mno-relax -fPIC -O1 -S -o loops.s "$KERNELS.c"
	clang --target=riscv64-linux-gnu -mno-relax -shared -nostdlib -fuse-ld=lld -o loops.so loops.s
	loops_of loops.so
	pick loop 12,13 run.tsv | same_rows <(llvm_depths loops.s) -
	pick loop 14,22,23,24,25,26 run.tsv | sort -u | rows_are '- - - - - -'
}

@test "gcc's loops have its depths and widths" {
	need_x86
	gcc "${C_FLAGS[@]}" -O3 -mavx2 --param vect-epilogues-nomask=0 -fdump-rtl-alignments=dump \
		-fopt-info-vec-optimized=remarks -shared -nostdlib -o loops.so "$KERNELS.c"
	loops_of loops.so
	pick loop 12,13 run.tsv | same_rows <(gcc_depths dump) -
	widths | same_rows <(sed -n 's/.*loops\.c:\([0-9]*\):.*loop vectorized using \([0-9]*\) byte.*/\1 \2/p' remarks |
		awk '{ print $1, $2 * 8 }') -
	placed_as_marked "$KERNELS.c"
	pick hidden 2 run.tsv | sort -u | rows_are machine
}

@test "unoptimized loops have gcc's statements, and are scalar" {
	need_x86
	gcc "${C_FLAGS[@]}" -O0 -shared -nostdlib -o loops.so "$KERNELS.c"
	loops_of loops.so
	placed_as_marked "$KERNELS.c"
	pick loop 14 run.tsv | sort -u | rows_are 0
	# sum and i are each loaded twice or more and stored once.
	(($(pick loop 12,26 run.tsv | sed -n 's/^dot //p') >= 5))
}

@test "rustc's loops have LLVM's depths and widths, and an iterator's is at the line that called it" {
	need rustc
	export RUSTUP_HOME=${RUSTUP_HOME:-$USER_HOME/.rustup}
	RUSTC_BOOTSTRAP=1 rustc -O -g -Zverbose-asm -Ccodegen-units=1 -Cremark=loop-vectorize --crate-type=lib --emit=asm,obj "$KERNELS.rs" 2>remarks
	gcc -shared -nostdlib -o loops.so loops.o
	loops_of loops.so
	pick loop 12,13 run.tsv | same_rows <(llvm_depths loops.s) -
	placed_as_marked "$KERNELS.rs"
	pick loop 12,14 run.tsv | grep -v ' 0$' |
		same_rows <(sed -n 's/.*vectorization width: \([0-9]*\).*/\1/p' remarks | awk '{ print "scale", $1 * 32 }') -
	pick loop 12,21 run.tsv | has '^early .*position'
	pick loop 12,19 run.tsv | grep ^scale | sort -u | rows_are 'scale vector' 'scale remainder'
	pick loop 12,20 run.tsv | grep ^scale | sort -u | wc -l | rows_are 1
}

@test "std::find is placed at the line that called it" {
	printf '#include <algorithm>\nint *search(int *at, int *end)\n{\n\treturn std::find(at, end, 7);\n}\n' >search.cc
	g++ -O2 -g -shared -nostdlib -o search.so search.cc
	loops_of search.so
	pick loop 9,10,11,21 run.tsv | has "^$PWD/search.cc 4 4 .*std::find<"
}

# small_with 'ADDRESS TARGET TEXT'...: the small stream, in which walk has these instructions.
small_with() {
	{
		small_report --event cycles | sed '$d'
		printf 'meta\tarch\t%s\n' "${ARCH:-x86_64}"
		printf '%s\n' "$@" | sed -E 's|(\S+) (\S+) (.*)|insn\tcycles\t0\t0\t0\t0\t0\t0\t/opt/small\twalk\t\1\t-\t-\t\3\t\2\t-\t-\t2|'
		echo end
	} | loopannot
}

@test "a sample counts once for a loop, even under recursion" {
	small_with '1010 - imul %eax,%eax' '1018 - lock incl 0x8(%rsp)' '1020 1010 call 1010' '1025 1010 jne 1010' '1027 - ret' >run.tsv
	# All of walk's 900 cycles in 3 samples are at 1010 or 1020, though walk calls itself.
	pick loop 3,4,5,6,8,15,24,25,26 run.tsv | rows_are '900 0 900 3 3 4 1 1 1'
	pick span 3,4,5 run.tsv | rows_are '1010 1010 1025'
	loopannot run.tsv | cmp - run.tsv
}

@test "an instruction that objdump did not know leaves the makeup unknown" {
	small_with '1010 - (bad)' '1012 1010 jne 1010' '1014 - ret' | pick loop 14,15,22,25 | rows_are '- 2 - -'
}

@test "an exception's handler that goes back into a loop is no case of an earlier switch" {
	small_with '1008 - jmp *%rax' '100a - nop' '100c 1010 je 1010' '100e - ret' '1010 - inc %eax' '1018 - inc %eax' \
		'1020 1010 jne 1010' '1022 - ret' | pick loop 15,17 | rows_are '3 1010'
	small_with '1006 1010 ja 1010' '1008 - jmp *%rax' '100c 1010 jmp 1010' '1010 - call *%rbx' '1018 - inc %eax' \
		'1020 1010 jne 1010' '1022 - ret' '1023 1018 jmp 1018' | pick loop 15,17 | rows_are '3 1010'
}

@test "a cycle with two ways in is no loop" {
	small_with '1008 1020 je 1020' '1010 - inc %eax' '1018 - inc %eax' '1020 1010 jne 1010' '1022 - ret' >run.tsv
	run -1 grep ^loop run.tsv
}

@test "a stream without instructions passes, with a warning if a binary could give them" {
	small_report >run.tsv
	loopannot run.tsv 2>warning | cmp - run.tsv
	[ ! -s warning ]
	sed 's|^bin\t1\t-|bin\t1\t/opt/small|' run.tsv | loopannot 2>&1 >/dev/null | has asmannot
}

@test "packed instructions on one value leave a loop scalar" {
	need clang ld.lld
	need_x86
	cat >one.c <<-'END'
		double widen(unsigned long *x, long n) { double s = 0; while (n--) s += x[n]; return s; }
		void cut(double *x, long n) { while (n--) x[n] = (int)x[n]; }
		void cutf(float *x, long n) { while (n--) x[n] = (int)x[n]; }
		void sign(float *x, float *y, long n) { while (n--) x[n] = __builtin_copysignf(x[n], y[n]); }
		int most(int *x, long n) { int s = 0; while (n--) s = x[n] > s ? x[n] : s; return s; }
	END
	for compiler in 'clang -O2 -fno-vectorize -fno-slp-vectorize' 'gcc -O2 -fno-tree-vectorize'; do
		for machine in x86-64 skylake-avx512; do
			$compiler -march=$machine -shared -nostdlib -o one.so one.c
			loops_of one.so
			pick loop 14 run.tsv | sort -u | rows_are 0
		done
	done
}

# body_is 'BITS VECTORS ATOMICS' TEXT...: of a loop of these instructions, on $ARCH.
body_is() {
	local text address=1010 rows=()

	for text in "${@:2}"; do
		rows+=("$((address++)) - $text")
	done
	small_with "${rows[@]}" "$address 1010 jne 1010" '1020 - ret' | pick loop 14,30,25 | rows_are "$1"
}

# shellcheck disable=SC2016 # AT&T's dollars
@test "x86 instructions have the widths that Intel's manual gives them" {
	body_is '256 - 0' '{vex} vpdpbusd %ymm1,%ymm2,%ymm0'
	body_is '512 - 0' 'vpcompressd %zmm0,(%rdi){%k1}'
	body_is '256 - 0' 'vgatherdps ymm0,DWORD PTR [rdi+ymm1*4],ymm2'
	body_is '128 - 0' 'aesenc %xmm1,%xmm0'
	body_is '64 - 0' 'paddw (%rdi),%mm0'
	body_is '128 - 0' 'movq (%rdi),%xmm0' 'addps %xmm1,%xmm0'
	body_is '0 - 0' 'vcvtsi2sdl (%rdi),%xmm1,%xmm0' 'vmovups %xmm0,(%rsi)'
	body_is '0 - 0' 'vaddsh %xmm1,%xmm2,%xmm0' 'vpternlogd $0xff,%zmm3,%zmm3,%zmm3'
	body_is '- tiles 0' 'tdpbssd %tmm2,%tmm1,%tmm0'
	body_is '0 - 2' 'xacquire lock incl (%rdi)' 'cmpbexadd %eax,%ecx,(%rdi)'
}

@test "SVE is named, and dc zva is none" {
	ARCH=aarch64
	body_is '0 - 1' 'dc zva, x3' 'stumax w1, [x0]'
	body_is '- scalable 0' 'ld1w { z0.s }, p0/z, [x0]'
	body_is '- tiles 0' 'fmopa za0.s, p0/m, p1/m, z0.s, z1.s' 'add z0.s, z0.s, z1.s'
	small_with '1010 - fadda s0, p0, s0, z1.s' '1014 1010 b.ne 1010' '1018 - ret' | totext --loops |
		has 'scalable vectors (SVE) with a scalar sum'
}

@test "a call that never returns closes no loop, though nothing declares it so" {
	need clang ld.lld
	cat >x86_64.s <<-'END'
		straight: jmp 2f
		1: call die
		2: test %edi, %edi; jz 1b; ret
		again: call helper; test %edi, %edi; jz 1f; call helper
		1: dec %esi; jnz again; ret
		die: push %rax; call give_up@plt
		helper: test %edi, %edi; jz 1f; ret
		1: call give_up@plt
	END
	cat >aarch64.s <<-'END'
		straight: b 2f
		1: bl die
		2: cbz w0, 1b; ret
		again: cbz w0, 1f; bl helper
		1: cbnz w1, again; ret
		die: bl give_up
		helper: cbz w0, 1f; ret
		1: bl give_up
	END
	for arch in x86_64 aarch64; do
		sed -i 's/^\([a-z]*\):/.type \1, @function\n&/' $arch.s
		clang --target=$arch-linux-gnu -shared -nostdlib -fuse-ld=lld -o dead.so $arch.s
		loops_of dead.so --function straight --function again
		pick loop 12 run.tsv | rows_are again
		pick insn 17,19 run.tsv | grep never | rows_are 'die never'
	done
}

@test "under a focus, a loop does not count the calls that lead to the focus" {
	need_x86
	cat >tree.c <<-'END'
		void leaf(int);
		void walk(int n) { for (int i = 0; i < n; i++) leaf(i); }
		void leaf(int n) { walk(n); }
	END
	gcc -g -shared -nostdlib -o tree.so tree.c
	read -r call back < <(objdump -d tree.so | awk '/call.*<(leaf|walk)/ { sub(/:/, ""); print $1 }' | xargs)
	{
		printf 'hotlines\t1\nevent\tcycles\ndso\t1\t%s\t-\tvaddr\n' "$PWD/tree.so"
		printf 'sample\tcycles\t%s\t1\t1\t1\t-\t-\t%s\t-\n' 10 "1:$back;1:$call" 3 "1:$call;1:$back;1:$call"
		echo end
	} | addrcollect | symbatch | periodagg --focus leaf | asmannot | loopannot >run.tsv
	pick loop 3,5 run.tsv | rows_are '3 3'
}

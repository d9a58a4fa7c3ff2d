#!/usr/bin/env bats
# Names and instructions at chosen addresses, and helpers that misbehave.
load helpers

# stream_of BINARY ADDRESS...: a sample of period 1 at each virtual address.
stream_of() {
	local address

	printf 'hotlines\t1\ndso\t1\t%s\t-\tvaddr\n' "$PWD/$1"
	for address in "${@:2}"; do
		printf 'sample\tcycles\t1\t1\t-\t-\t-\t-\t1:%x\t-\n' "$((16#$address))"
	done
	echo end
}

# addresses BINARY PATTERN: of the symbols whose whole names match.
addresses() {
	llvm-nm "$1" | awk -v pattern="^($2)\$" '$3 ~ pattern { print $1 }'
}

costs_at() {
	stream_of "$@" | addrcollect | symbatch | periodagg
}

@test "static functions of one name stay apart, with or without debug information" {
	for name in a b; do
		echo "static int work(int n) { return n + '$name'; } int (*$name)(int) = work;" >$name.c
	done
	echo 'int main(void) { return 0; }' >main.c
	for flags in -g -g0; do
		cc $flags -o prog a.c b.c main.c
		# shellcheck disable=SC2046 # one word for each address
		costs_at prog $(addresses prog work) | pick byfunc 9,3 | rows_are 'work 1' 'work 1'
	done
}

@test "both symbolizers put a header's function in the header when it opens a DWARF 5 unit" {
	echo 'int one(void) { return 1; }' >first.h
	printf '#include "first.h"\nint main(void) { return 0; }\n' >main.c
	cc -gdwarf-5 -o prog main.c
	for symbolizer in llvm-symbolizer addr2line; do
		stream_of prog "$(addresses prog one)" | addrcollect | symbatch --symbolizer $symbolizer |
			pick loc 5,6 | rows_are "$PWD/first.h 1"
	done
}

@test "a cold part belongs to its function, in costs and in disassembly" {
	echo 'void abort(void); int check(int n) { if (n < 0) abort(); return n; } int main(void) { return 0; }' >cold.c
	for flags in -g -g0; do
		gcc -O2 $flags -o prog cold.c
		[ -n "$(addresses prog check.cold)" ] || skip "this compiler made no cold part"
		# shellcheck disable=SC2046
		costs_at prog $(addresses prog 'check|check.cold') | pick byfunc 9,3 | rows_are 'check 2'
		costs_at prog "$(addresses prog check)" | asmannot | pick insn 10,17 | has -x 'check abort@plt'
	done
}

@test "PLT stubs have the names that objdump gives them, whatever the linker" {
	echo 'int puts(const char *), rand(void); int main(void) { return puts("") + rand(); }' >plt.c
	for flags in -fuse-ld=bfd '-fcf-protection -Wl,-z,ibtplt' -fuse-ld=gold -fuse-ld=lld; do
		# shellcheck disable=SC2086
		gcc -g $flags -o prog plt.c 2>/dev/null || continue
		objdump -d prog | sed -n 's/^\([0-9a-f]*\) <\(.*@plt\)>:$/\1 \2/p' | grep -v -- - >stubs
		# shellcheck disable=SC2046
		costs_at prog $(cut -d ' ' -f 1 stubs) | pick byfunc 9 | same_rows <(cut -d ' ' -f 2 stubs) -
	done
}

@test "x86, arm64, ARM and Thumb are disassembled on any host, by either objdump" {
	need clang ld.lld
	echo 'int other(int); int work(int n) { return other(n * 7) + 1; }' >lib.c
	for target in i686-linux-gnu aarch64-linux-gnu armv7-linux-gnueabihf 'armv7-linux-gnueabihf -mthumb'; do
		# shellcheck disable=SC2086
		clang --target=$target -O1 -g -fPIC -nostdlib -shared -fuse-ld=lld -o lib.so lib.c
		start=$(printf %x $((16#$(addresses lib.so work) & ~1)))
		for objdump in '' llvm-objdump "${target%% *}-objdump"; do
			[ -z "$objdump" ] || command -v "$objdump" >/dev/null || continue
			echo "$target $objdump"
			costs_at lib.so "$start" | asmannot ${objdump:+--objdump "$objdump"} >run.tsv
			[ "$(pick insn 3,11,13 run.tsv | sed -n 1p)" = "1 $start 1" ]
			pick insn 14 run.tsv | has -E '^(call|bl)'
		done
		[[ $target == *v7* ]] || pick insn 17 run.tsv | has -x other@plt
	done
}

@test "stripped Thumb code is not taken for ARM" {
	need clang ld.lld
	echo 'int work(int n) { return n + 1; }' >lib.c
	clang --target=armv7-linux-gnueabihf -mthumb -O1 -nostdlib -shared -fuse-ld=lld -o lib.so lib.c
	start=$(printf %x $((16#$(addresses lib.so work) & ~1)))
	llvm-strip lib.so
	costs_at lib.so "$start" | asmannot | pick insn 14 | sed 's/0x//' | rows_are 'adds r0, #1' 'bx lr'
}

# Two programs in one stream, and a stand-in that runs BODY for "bad" and the real thing for "good".
misbehave() {
	local name

	for name in good bad; do
		echo "int main(void) { return sizeof \"$name\"; }" >$name.c
		cc -g -o $name $name.c
		stream_of $name "$(addresses $name main)"
	done | addrcollect >both.tsv
	mkdir -p bin
	printf '#!/bin/sh\ncase "$*" in *bad*) echo $$ >pid; %s ;; *) exec %s "$@" ;; esac\n' "$2" "$(command -v "$1")" >"bin/$1"
	chmod +x "bin/$1"
}

@test "a symbolizer that hangs, dies or babbles costs only its own DSO's lines" {
	for program in llvm-symbolizer addr2line; do
		# shellcheck disable=SC2016 # the stand-in expands these
		for body in 'exec sleep 60' 'kill -SEGV $$' 'exit 0' 'exec yes rubbish' 'exec cat /dev/zero' \
			'read -r a; printf "0x1\nmain\nwrong.c:9:1\n\n"; exec cat >/dev/null'; do
			echo "$program: $body"
			misbehave $program "$body"
			run -0 --separate-stderr symbatch --symbolizer bin/$program --timeout 0.7 both.tsv
			# shellcheck disable=SC2154
			[[ ${#stderr_lines[@]} -eq 1 && $stderr == *"/bad: $program "* ]]
			periodagg <<<"$output" >run.tsv
			pick byspot 3,9,10,11 run.tsv | rows_are "1 $PWD/good.c 1 main" '1 - - main'
			pick gap 3,9,10 run.tsv | rows_are "1 helper-failed $PWD/bad"
			run ! kill -0 "$(cat pid)"
		done
	done
}

@test "an objdump that hangs, dies or babbles costs only its own DSO's instructions" {
	for body in 'exec sleep 60' 'exit 3' 'exit 0' 'exec yes rubbish'; do
		misbehave objdump "$body"
		symbatch both.tsv | periodagg | asmannot --objdump bin/objdump --timeout 0.7 2>log >run.tsv
		[ "$(grep -c '/bad: no disassembly' log)" -eq 1 ]
		pick insn 9 run.tsv | sort -u | rows_are "$PWD/good"
		pick gap 3,9 run.tsv | rows_are '1 no-code'
	done
}

@test "a second symbatch repairs what a failed helper left, and asks about nothing else" {
	misbehave llvm-symbolizer 'exit 1'
	symbatch --symbolizer bin/llvm-symbolizer both.tsv >first.tsv 2>/dev/null
	rm good
	symbatch first.tsv | periodagg | pick byline 9 | rows_are "$PWD/good.c" "$PWD/bad.c"
}

@test "a namesake of another build is passed over, and perf's cache is searched" {
	echo 'int main(void) { return 0; }' >prog.c
	cc -g -Wl,--build-id=0xabcdef01 -o right prog.c
	stream_of prog "$(addresses right main)" | sed 's/\t-\tvaddr/\tabcdef01\tvaddr/' | addrcollect >in.tsv
	mkdir -p a b "$HOME/.debug/.build-id/ab/cdef01"
	cc -g -Wl,--build-id=0x11111111 -o a/prog prog.c
	[ "$(symbatch --sym-dir a in.tsv | pick bin 5)" = other-build ]
	cp right b/prog
	[ "$(symbatch --sym-dir a --sym-dir b in.tsv | pick bin 3)" = b/prog ]
	cp right "$HOME/.debug/.build-id/ab/cdef01/elf"
	[ "$(symbatch --sym-dir a in.tsv | pick bin 3)" = "$HOME/.debug/.build-id/ab/cdef01/elf" ]
	rm -r "$HOME/.debug"
}

@test "debuginfod is asked only with --debuginfod" {
	echo 'int main(void) { return 0; }' >prog.c
	cc -g -Wl,--build-id=0xabcdef02 -o served prog.c
	stream_of prog "$(addresses served main)" | sed 's/\t-\tvaddr/\tabcdef02\tvaddr/' | addrcollect >in.tsv
	mkdir bin
	printf '#!/bin/sh\necho "$*" >>asked; echo %s/served\n' "$PWD" >bin/debuginfod-find
	chmod +x bin/debuginfod-find
	export PATH=$PWD/bin:$PATH DEBUGINFOD_URLS=file:///nowhere
	[ "$(symbatch in.tsv | pick bin 5)" = no-binary ]
	[ ! -e asked ]
	[ "$(symbatch --debuginfod in.tsv | pick loc 4,6)" = 'main 1' ]
	rows_are 'executable abcdef02' <asked
}

@test "frame-pointer stacks tell what share may have lost callers" {
	can_record || need_perf
	for flag in omit no-omit; do
		cc -O0 -g -f$flag-frame-pointer -o hot "$TESTS/programs/hot.c"
		record perf.data -e cpu-clock:u -g ./hot
		hotlines --format tsv | awk -F '\t' '$1 == "total" { all = $4 } $1 == "unframed" { lost += $4 }
			END { print int(100 * lost / all) }' >$flag
	done
	[[ $(cat omit) -ge 90 && $(cat no-omit) -le 10 ]]
}

@test "C++ and Rust symbols are demangled, and lose hashes, versions and the suffixes of clones" {
	local symbol address=0

	{
		printf 'hotlines\t1\ndso\t1\tjit\t-\tjit\n'
		# shellcheck disable=SC2016 # Rust spells punctuation with dollars
		for symbol in _ZN3geo4areaEi.isra.0 _ZN3geo4sizeEv@plt memcpy@@GLIBC_2.14 _GLOBAL__I_a _Znonsense \
			'_ZN3app12Box$LT$T$GT$3get17h0123456789abcdefE.42' _RNvCs1234_3app4work; do
			address=$((address + 16))
			printf 'sym\t1\t%x\t16\t%s\nsample\tcycles\t1\t1\t-\t-\t-\t-\t1:%x\t-\n' $address "$symbol" $address
		done
		echo end
	} | addrcollect | symbatch | periodagg | pick byfunc 9 |
		rows_are 'geo::area(int)' 'geo::size()@plt' memcpy _GLOBAL__I_a _Znonsense 'app::Box<T>::get' app::work
}

@test "a binary without section headers has its exports' names, and a full copy's instructions" {
	mkdir full
	echo 'int spin(int n) { return n * 3; }' >spin.c
	for linker in bfd lld; do
		cc -g -O1 -shared -fuse-ld=$linker -Wl,--build-id -o full/copy spin.c
		llvm-objcopy --strip-sections full/copy libspin.so
		printf 'hotlines\t1\ndso\t1\t%s\t-\tvaddr\nsample\tcycles\t1\t1\t-\t-\t-\t-\t1:%s\t-\nend\n' \
			"$PWD/libspin.so" "$(nm full/copy | awk '$3 == "spin" { print $1 }')" >samples.tsv
		hotlines --format tsv samples.tsv | pick byfunc 9 | rows_are spin
		hotlines --format tsv --asm --sym-dir full samples.tsv | grep -c ^insn |
			rows_are "$(objdump -d --no-show-raw-insn --disassemble=spin full/copy | grep -cE '^ +[0-9a-f]+:')"
	done
}

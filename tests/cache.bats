#!/usr/bin/env bats
# The cache spares a second report the debug information, and changes nothing that it says.
load helpers
load addresses

setup() {
	enter_scratch
	cache=$XDG_CACHE_HOME/hotlines
	cat >app.c <<-'C'
		volatile long sink;
		static inline __attribute__((always_inline)) void inner(long n) { sink += n; }
		void first(long n) { inner(n); }
		void second(long n) { inner(n * 3); }
		int main(int count, char **words) { first(count); second(count); }
	C
	build
	wrap_symbolizer "exec 3<&0; tee -a '$PWD/asked' <&3 | '$(command -v llvm-symbolizer)' \"\$@\"; exit"
}

build() {
	gcc -O1 -g -fno-inline -o app app.c "$@"
}

# places FUNCTION...: the places of the functions' first instructions, as symbatch gives them.
places() {
	local addresses=() name

	for name; do
		addresses+=("$(at app "^$name\$")")
	done
	rm -f asked
	sampled app "${addresses[@]}" >run.tsv
	pick loc 4,5,6 run.tsv | sed "s|$PWD/||"
}

first_is_placed() {
	places first | rows_are 'inner app.c 2' 'first app.c 3'
}

cached_files() {
	find "$XDG_CACHE_HOME" -type f 2>/dev/null | wc -l
}

@test "a second run starts no symbolizer, and a later one asks only about what is new" {
	first_is_placed
	[ -e asked ]
	mv run.tsv uncached.tsv
	first_is_placed
	[ ! -e asked ]
	cmp run.tsv uncached.tsv
	places first second | has -x 'second app.c 4'
	rows_are "0x$(at app '^second$')" <asked
	places second first >/dev/null
	[ ! -e asked ]
}

@test "a second report, with assembly, opens no debug information" {
	export ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0
	# So much debug information that it is worth keeping the places of a few instructions.
	seq 500 | sed 's/.*/struct padding& { int field; } *p&;/' >>app.c
	build
	printf '#include <stdlib.h>\nvoid *dwarf_begin_elf(void) { abort(); }\n' | gcc -shared -fPIC -x c -o forbid.so -
	sampled app "$(at app '^first$')" | grep -Ev '^(bin|func|loc)' >samples.tsv
	run ! env LD_PRELOAD="$PWD/forbid.so" hotlines --no-cache --asm --format tsv samples.tsv
	hotlines --asm --format tsv samples.tsv >first.tsv
	pick built 10 first.tsv | rows_are gcc
	pick insn 13 first.tsv | has -x 2
	rm -f asked
	LD_PRELOAD="$PWD/forbid.so" hotlines --asm --format tsv samples.tsv | cmp - first.tsv
	[ ! -e asked ]
}

@test "--no-cache neither reads nor writes, in any stage" {
	first_is_placed
	grep -Ev '^(bin|func|loc)' run.tsv >samples.tsv
	rm asked
	symbatch --no-cache samples.tsv | cmp - run.tsv
	[ -e asked ]
	rm -r "$XDG_CACHE_HOME"
	hotlines --no-cache --asm samples.tsv | has 'inner(n)'
	[ ! -e "$XDG_CACHE_HOME" ]
}

@test "a rebuild is seen at once, even with the same build id, size and date" {
	build -Wl,--build-id=0x1234567890
	first_is_placed
	cp -p app old
	sed -i '1i /* one more line */' app.c
	build -Wl,--build-id=0x1234567890 -o new
	cat new >app
	touch -r old app
	[ "$(wc -c <app)" = "$(wc -c <old)" ]
	places first | rows_are 'inner app.c 3' 'first app.c 4'
}

@test "a debug file is seen as soon as it is there, and so is its loss" {
	objcopy --only-keep-debug app kept.debug
	cp kept.debug app.debug
	objcopy --strip-debug --add-gnu-debuglink=app.debug app
	rm app.debug
	for _ in 1 2; do
		places first | rows_are 'first - -'
		cp kept.debug app.debug
		first_is_placed
		rm app.debug
	done
}

@test "the loss of a .dwo file is seen at once, and so is its return" {
	gcc -O1 -g -fno-inline -gsplit-dwarf -c app.c
	gcc -o app app.o
	first_is_placed
	mv app.dwo away
	places first 2>log | rows_are 'first app.c 2'
	has 'app.dwo is missing' <log
	mv away app.dwo
	first_is_placed
}

@test "another symbolizer is asked again" {
	first_is_placed
	echo '# a newer version' >>bin/llvm-symbolizer
	first_is_placed
	[ -e asked ]
}

@test "a binary without a build id is not cached" {
	build -Wl,--build-id=none
	first_is_placed
	[ "$(cached_files)" -eq 0 ]
}

@test "a failure is not cached, nor are the answers of the program that stood in" {
	wrap_symbolizer "[ ! -e '$PWD/broken' ] || exit 1"
	touch broken
	first_is_placed 2>log
	has 'trying addr2line' <log
	[ "$(cached_files)" -eq 0 ]
	rm broken
	first_is_placed
	# With some answers cached, a failure still gives what it gives with none.
	touch broken
	places first second 2>log >/dev/null
	grep -Ev '^(bin|func|loc)' run.tsv | symbatch --no-cache 2>uncached.log | cmp - run.tsv
	cmp log uncached.log
}

@test "a symbolizer that complains and knows no lines is asked again" {
	wrap_symbolizer "[ ! -e '$PWD/broken' ] || { echo 'cannot read it' >&2; set -- --obj=/bin/true --addresses --verbose; }"
	touch broken
	places first | rows_are 'first - -'
	rm broken
	first_is_placed
}

@test "a damaged cache is ignored, and mended" {
	first_is_placed
	file=$(echo "$cache"/*)
	cp "$file" whole
	size=$(wc -c <whole)
	for ((at = 0; at < size; at += 7)); do
		{ head -c $at whole && printf '\376' && tail -c +$((at + 2)) whole; } >"$file"
		first_is_placed
		head -c $at whole >"$file"
		first_is_placed
		[ -e asked ]
	done
	cmp "$file" whole
	rm "$file"
	mkfifo "$file"
	first_is_placed
	cmp "$file" whole
}

@test "a cache that cannot be written is passed over in silence" {
	touch plain
	for place in "$PWD/plain" /dev/null "$PWD/no/such/folder"; do
		XDG_CACHE_HOME=$place first_is_placed 2>log
		[ ! -s log ]
	done
	grep -Ev '^(bin|func|loc)' run.tsv >samples.tsv
	(ulimit -f 0 && XDG_CACHE_HOME=$PWD/small symbatch --symbolizer "$REAL_SYMBOLIZER" samples.tsv 2>&1) | cmp - run.tsv
}

@test "the cache is private, and one that others can write to is not used" {
	umask 0
	first_is_placed
	stat -c %a "$cache" "$cache"/* | rows_are 700 600
	chmod 777 "$cache"
	first_is_placed
	[ -e asked ]
}

@test "without XDG_CACHE_HOME, or with a relative one, the cache is below HOME" {
	mkdir home
	HOME=$PWD/home XDG_CACHE_HOME=relative first_is_placed
	[ ! -e relative ]
	(unset XDG_CACHE_HOME && HOME=$PWD/home first_is_placed)
	[ ! -e asked ]
	[ -d home/.cache/hotlines ]
}

@test "the files that were used longest ago make room, and no other file is touched" {
	first_is_placed
	used=$(echo "$cache"/*)
	touch -d '3 days ago' "$used" "$cache/notes.txt"
	for number in {1..9}; do
		truncate -s 30M "$cache/$(printf %032d "$number")"
		touch -d "$number hours ago" "$cache/$(printf %032d "$number")"
	done
	first_is_placed
	cp app copy
	sampled copy "$(at copy '^first$')" >/dev/null
	# Eight files of 30 MiB fit in 256 MiB, and nine do not.
	[ -e "$cache/$(printf %032d 8)" ]
	[ ! -e "$cache/$(printf %032d 9)" ]
	[ -e "$used" ]
	[ -e "$cache/notes.txt" ]
	(cd "$cache" && printf '%032d\n' {100..1200} | xargs touch -d yesterday)
	places second >/dev/null
	[ "$(cached_files)" -eq 1001 ]
}

@test "runs side by side agree, and leave a whole cache" {
	local runs=()

	for name in first second main; do
		sampled app "$(at app "^$name\$")" >"$name.tsv"
	done
	rm -r "$XDG_CACHE_HOME"
	for round in 1 2 3 4; do
		for name in first second main; do
			grep -Ev '^(bin|func|loc)' "$name.tsv" | symbatch >"$name.$round" &
			runs+=($!)
		done
	done
	wait "${runs[@]}"
	for name in first second main; do
		for round in 1 2 3 4; do
			cmp "$name.tsv" "$name.$round"
		done
	done
	[ "$(cached_files)" -eq 1 ]
}

@test "functions that are told apart by their lines depend on this profile, not on earlier ones" {
	need clang++
	cat >app.cc <<-'END'
		volatile long sink;
		struct A { static void get(long n) { sink += n; } };
		struct B { static void get(long n) { sink *= n; } };
		extern "C" __attribute__((noinline)) void first(long n) { A::get(n); }
		extern "C" __attribute__((noinline)) void second(long n) { B::get(n); }
		int main(int count, char **) { first(count); second(count); }
	END
	clang++ -O1 -gline-tables-only -o app app.cc
	places first >/dev/null
	mv run.tsv alone.tsv
	places first second >/dev/null
	[ "$(pick func 4 run.tsv | grep -cx get)" -eq 2 ]
	places first >/dev/null
	cmp run.tsv alone.tsv
}

@test "functions with several names, and those after them, come back from the cache as they went in" {
	cat >app.c <<-'C'
		volatile long sink;
		void first(long n) { sink += n; }
		void first_again(long n) __attribute__((alias("first")));
		void second(long n) { sink *= n; }
		int main(int count, char **words) { first(count); second(count); }
	C
	build
	for _ in 1 2; do
		places first second main | rows_are 'first app.c 2' 'second app.c 4' 'main app.c 5'
	done
	[ ! -e asked ]
}

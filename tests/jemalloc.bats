#!/usr/bin/env bats
# Heap profiles from elsewhere. Expected values are jeprof's, or worked out here.
load helpers

# heap LINE...: a profile with those lines, sampled once in 1,000 bytes.
heap() {
	printf '%s\n' heap_v2/1000 '  t*: 9: 9 [0: 0]' '  t0: 9: 9 [0: 0] main' "$@" '' MAPPED_LIBRARIES: \
		'1000-2000 r-xp 00005000 fe:00 7    /no/my app' '2000-3000 r-xp 00000000 fe:00 8    /no/libjemalloc.so.2' \
		'3000-4000 rw-p 00000000 00:00 0 '
}

@test "every function of a real heap holds and allocated what jeprof says, on the line of its call" {
	local event

	need jeprof
	cat >app.c <<-'END'
		#include <stdlib.h>
		void *volatile kept;
		void large(void) { for (int i = 0; i < 20; i++) kept = malloc(1 << 20); }
		void mixed(void) { for (int i = 0; i < 50000; i++) kept = malloc(i % 100 ? 64 : 8192); }
		void brief(void) { for (int i = 0; i < 5000; i++) free(kept = malloc(4096)); }
		int main(void) { large(); mixed(); brief(); }
	END
	cc -g -o app app.c -ljemalloc
	MALLOC_CONF=prof:true,prof_final:true,prof_accum:true,lg_prof_sample:16 ./app
	hotlines --format tsv jeprof.*.heap >run.tsv
	for event in inuse_space inuse_objects alloc_space alloc_objects; do
		jeprof --text --show_bytes "--$event" app jeprof.*.heap >theirs
		awk -v event=$event 'FILENAME == "theirs" { theirs[$NF] = $1; next }
			$1 == "byfunc" && $2 == event && $9 ~ /^(large|mixed|brief)$/ { seen++; if (($3 - theirs[$9]) ^ 2 > 1) wrong = 1 }
			END { exit wrong || seen < 2 }' theirs FS='\t' run.tsv
	done
	pick byline 2,3,10 run.tsv | has -E '^inuse_space 2097[0-9]{4} 3$'
	[ "$(pick total 2 run.tsv | head -1)" = inuse_space ]
}

@test "each stack is unbiased by its own blocks, and its addresses become offsets of calls" {
	# 1 / (1 - e^-1) is 1.58198, and 1 / (1 - e^-0.01) is 100.5008.
	heap '@ 0x2010 0x1011 0x3001' '  t*: 2: 2000 [0: 0]' '  t0: 2: 2000 [0: 0]' '@ 0x1021' '  t*: 3: 30 [0: 0]' |
		sed 's/$/\r/' | gzip | prof2tsv >run.tsv
	pick sample 2,3,4,9 run.tsv | rows_are 'inuse_space 3164 2 1:5010;2:3000' 'inuse_objects 3 2 1:5010;2:3000' \
		'inuse_space 3015 3 1:5020' 'inuse_objects 302 3 1:5020'
	pick dso 3 run.tsv | rows_are '/no/my app' '[unknown]'
	pick event 2,5 run.tsv | rows_are 'inuse_space memory' 'inuse_objects memory'
}

@test "stacks of jemalloc's greatest depth are said to be cut" {
	heap "@$(printf ' 0x1011%.0s' {1..128})" '  t*: 1: 8 [0: 0]' '@ 0x1011 0x1021' '  t*: 3: 24 [0: 0]' |
		hotlines - | has '1 of 4 stacks'
}

@test "a cut, damaged or empty heap profile is refused" {
	heap '@ 0x1011' '  t*: 1: 8 [0: 0]' >whole
	fails_with 'ends before MAPPED_LIBRARIES' 'head -5 whole | prof2tsv'
	fails_with ':6: the stack above lacks its figures' 'sed 5d whole | prof2tsv'
	fails_with ':5: the figures are not' 'sed "5s/8/-8/" whole | prof2tsv'
	fails_with 'more than 2.63' 'sed "5s/8/18446744073709551615/" whole | prof2tsv'
	fails_with 'no samples' 'sed 4,5d whole | prof2tsv'
	fails_with 'a second profile' 'cat whole whole | prof2tsv'
}

@test "the files of heaptrack, massif and DHAT point to --memory" {
	local file

	need valgrind
	valgrind -q --tool=massif --massif-out-file=massif true
	valgrind -q --tool=dhat --dhat-out-file=DHAT true
	printf 'v 10400 3\nX ./app\n' | gzip >heaptrack.gz
	# A zstd frame of one block that is stored as it is.
	printf '\x28\xb5\x2f\xfd\x20\x12\x91\0\0v 10400 3\nX ./app\n' >heaptrack.zst
	for file in massif DHAT heaptrack.gz heaptrack.zst; do
		fails_with "this is ${file%.*}'s .*hotlines --memory -- COMMAND" "hotlines $file"
	done
}

#!/usr/bin/env bats
# heapsample and --memory, on programs whose figures follow from their arguments.
# shellcheck disable=SC2016,SC2030,SC2031,SC2153 # awk's dollars; each case has its own SOURCES; PLACE is a helper's
load helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	g++ -std=c++17 -O2 -g -o heap "$TESTS/programs/heap.cc"
	cc -O2 -g -pthread -o allocators "$TESTS/programs/allocators.c" -ldl
}

setup() {
	enter_scratch
	PATH=$BATS_FILE_TMPDIR:$PATH
	SOURCES=("$TESTS"/programs/{heap.cc,allocators.c})
}

measure() {
	hotlines --memory --format tsv -- "$@" >run.tsv
}

# is EVENT WORD FIGURE [PERCENT]: the cost of the line that ends in that word, exactly or nearly.
is() {
	local place

	place=$(grep -HnE "(//|/\*) $2( \*/)?$" "${SOURCES[@]}" | cut -d : -f 1,2)
	[ -n "$place" ]
	awk -F '\t' -v event="$1" -v place="${place##*/}" -v truth="$3" -v off="${4:-0}" '
		$1 == "byown" && $2 == event { sub(/.*\//, "", $9); if ($9 ":" $10 == place) sum += $3 }
		END { print event, place, sum + 0, "for", truth; exit (sum - truth) ^ 2 > (truth * off / 100) ^ 2 }' run.tsv
}

# has_figures STRINGS BLOCKS LEAKS [PERCENT]: those of heap.cc.
has_figures() {
	is allocations strings "$1" "$4"
	is temporary strings "$1" "$4"
	is allocated strings $(($1 * 100)) "$4"
	is peak blocks $(($2 * 100000)) "$4"
	is allocations blocks "$2" "$4"
	is leaked leaks $(($3 * 300)) "$4"
	is leaked blocks 0
	is peak strings 0
}

line_of() {
	grep -n "// $1$" "${SOURCES[0]}" | cut -d : -f 1
}

library() {
	/sbin/ldconfig -p | awk -v name="$1" '$1 == name && !found++ { print $NF }' | grep .
}

@test "a short program's figures are exact" {
	measure heap 20000 30 1000
	has_figures 20000 30 1000 0
	pick event 2,6 run.tsv | rows_are {peak,allocations,allocated,temporary,leaked}' exact'
}

@test "a long one's are within 10%, and ten times the allocations make no more rows" {
	measure heap 300000 500 100000
	has_figures 300000 500 100000 10
	rows=$(wc -l <heap.data)
	measure heap 3000000 500 100000
	has_figures 3000000 500 100000 10
	[ "$(wc -l <heap.data)" -le $((rows + 2)) ]
}

@test "every way to allocate is counted once, and errno and the output stay" {
	allocators >plain
	heapsample -- allocators >recorded
	cmp plain recorded
	has 'errno kept, aligned 1' <recorded
	hotlines --format tsv heap.data >run.tsv
	for pair in malloc:1001 realloc:1003 reallocarray:1004 memalign:1005 aligned_alloc:1024 \
		posix_memalign:1007 valloc:1008 strdup:4; do
		is leaked "${pair%:*}" "${pair#*:}"
		is allocations "${pair%:*}" 1
	done
	is allocated calloc 1002
	is leaked calloc 0
	fails_with 'callers calloc: .*the whole report is of its callers' 'hotlines --callers calloc heap.data'
}

@test "Rust's default allocator" {
	need rustc
	HOME=$USER_HOME rustc --version >/dev/null 2>&1 || skip "rustc has no toolchain"
	cat >heap.rs <<-'EOF'
		fn main() {
		    let mut held: Vec<Vec<u8>> = Vec::with_capacity(50);
		    let count: usize = std::env::args().nth(1).unwrap().parse().unwrap();
		    for i in 0..count {
		        let text = vec![i as u8; 100]; // strings
		        unsafe { std::ptr::read_volatile(&text.as_ptr()) };
		    }
		    for _ in 0..50 {
		        held.push(vec![0; 100000]); // blocks
		    }
		    for _ in 0..1000 {
		        let lost = Box::leak(Box::new([1u8; 300])); // leaks
		        unsafe { std::ptr::read_volatile(&lost.as_ptr()) };
		    }
		    unsafe { std::ptr::read_volatile(&held.as_ptr()) };
		}
	EOF
	HOME=$USER_HOME rustc -O -g heap.rs
	SOURCES=(heap.rs)
	measure ./heap 5000
	has_figures 5000 50 1000 0
	measure ./heap 2000000
	has_figures 2000000 50 1000 10
}

@test "jemalloc and tcmalloc still serve the program, and their operator new is seen" {
	for name in libjemalloc.so.2 libtcmalloc_minimal.so.4; do
		path=$(library $name) || skip "$name is not installed"
		g++ -std=c++17 -O2 -g -o linked "$TESTS/programs/heap.cc" "$path"
		measure ./linked 2000 30 1000
		has_figures 2000 30 1000 0
	done
	g++ -std=c++17 -O2 -o linked "$TESTS/programs/heap.cc" "$(library libjemalloc.so.2)"
	MALLOC_CONF=stats_print:true heapsample -- ./linked 0 0 100000 2>&1 |
		awk '$1 == "Allocated:" { print; found = $2 + 0 >= 30000000 } END { exit !found }'
}

@test "threads, fork and exec" {
	measure allocators threads
	is allocations thread 800000 10
	is leaked thread 0
	is leaked parent 5000
	is allocations child 20
	is allocated child 14000
}

@test "every form of exec frees the heap, unless it fails or is that of a child of vfork" {
	heapsample -- allocators execs
	hotlines --format tsv heap.data >run.tsv
	is allocated replaced 7200
	is leaked replaced 0
	is leaked stays 901
}

@test "what the C and C++ libraries keep for themselves is no leak, and the last output is written" {
	cat >tidy.cc <<-'EOF'
		#include <clocale>
		#include <cstdio>
		#include <thread>
		struct last { ~last() { puts("last"); } } last;
		char *volatile kept;
		int main() {
			setlocale(LC_ALL, "C.UTF-8");
			std::thread([] { puts("first"); }).join();
			kept = new char[77];
		}
	EOF
	g++ -g -pthread -o tidy tidy.cc
	heapsample -- ./tidy | rows_are first last
	hotlines --format tsv heap.data | pick total 2,3 | has '^leaked 77$'
}

@test "jemalloc's own functions are seen, and work without it too" {
	SOURCES=("$TESTS/programs/mallocx.c")
	for jemalloc in -ljemalloc ''; do
		cc -g -o mallocx "${SOURCES[0]}" -Wl,--no-as-needed $jemalloc
		heapsample -- ./mallocx
		hotlines --format tsv heap.data >run.tsv
		for pair in sdallocx:2001 dallocx:2002 mallocx:2003; do
			is allocated "${pair%:*}" "${pair#*:}"
			is leaked "${pair%:*}" 0
		done
		is leaked rallocx 20004
	done
}

@test "a library's lines stay its own when another takes its addresses, and C++ may come late" {
	printf '#include <stdlib.h>\nvoid *volatile p;\nvoid run(void) {\np = malloc(111); // first\n}\n' >first.c
	printf '#include <stdlib.h>\nvoid *volatile p;\nvoid run(void) {\np = malloc(222); // second\n}\n' >second.c
	cat >late.cc <<-'EOF'
		#include <cstdlib>
		#include <new>
		struct alignas(256) wide { char bytes[512]; };
		void *volatile p;
		extern "C" void run() {
			p = new wide; // late
			if ((size_t)p % 256 || (p = new (std::nothrow) char[(size_t)p << 12]))
				abort();
			try { p = new char[1UL << 60]; abort(); } catch (const std::bad_alloc &) {}
		}
	EOF
	cc -g -shared -fPIC -o first.so first.c
	cc -g -shared -fPIC -o second.so second.c
	g++ -std=c++17 -g -shared -fPIC -o late.so late.cc
	SOURCES=(first.c second.c late.cc)
	heapsample -- allocators ./first.so ./second.so ./first.so ./late.so
	hotlines --own "$PWD" --format tsv heap.data >run.tsv
	is leaked first 222
	is leaked second 222
	is leaked late 512
}

@test "a brief peak is kept, however other threads allocate meanwhile" {
	for _ in 1 2 3 4 5; do
		measure allocators threads brief
		is peak brief 500000000
	done
}

@test "a steady heap's peak is not the largest of its estimates" {
	measure allocators steady
	is peak cache 10000000 10
	is peak buffer 1000000
}

# until_ready COMMAND...: starts it with Ctrl-C allowed, and waits until heap.cc holds its blocks.
until_ready() {
	env --default-signal=INT "$@" 3>&- &
	timeout 60 sh -c 'until [ -e ready ]; do sleep 0.05; done'
}

@test "a program that crashes, or is killed, gives what it held" {
	run -139 heapsample -- heap 100 30 5 crash
	hotlines --format tsv heap.data >run.tsv
	is leaked blocks 3000000
	until_ready hotlines --memory --format tsv -- heap 100 40 5 hold >run.tsv 2>log
	kill -KILL "$(pgrep -nf '^heap 100 40 5 hold')"
	wait $!
	is leaked blocks 4000000
	is peak blocks 4000000
	has 'status 137' <log
}

@test "stopped by hand, it tells the lines that still grew from those that only held, before it frees them" {
	until_ready hotlines --memory --format tsv -- heap 100 30 5 grow >run.tsv
	sleep 3
	kill -INT $!
	wait $!
	is leaked blocks 3000000
	is growing blocks 0
	pick byown 2,3,10 run.tsv | has "^growing [1-9][0-9]* $(line_of regrows)$"
	# The checkpoints span 47% to 59% of the run.
	is growing grows "$(pick byown 2,3,10 run.tsv | awk -v line="$(line_of grows)" '$1 == "leaked" && $3 == line { print $2 * 0.53 }')" 70
}

@test "memory that malloc did not hand out is told, with what finds it" {
	hotlines --memory -- allocators mapped | tr -s ' \n' ' ' | has '1[01][0-9].* MB of the .* resident is in no figure.*mmap.*page-faults'
	cc -static -O2 -pthread -o static "$TESTS/programs/allocators.c" 2>/dev/null
	fails_with 'no call of malloc.*MB resident is missing.*static.*page-faults' 'hotlines --memory -- ./static mapped'
}

@test "Go is sent to its own heap profile" {
	need go
	printf 'package main\nfunc main() {}\n' >main.go
	GOCACHE=$PWD/cache go build -o app main.go
	fails_with 'Go has a heap of its own.*memprofile' 'heapsample -- ./app'
}

@test "--fail-larger fails a peak that grew by 10%, names its line, and passes equal code" {
	measure heap 300000 100 1000
	mv run.tsv old.tsv
	hotlines --diff old.tsv --fail-larger 5 -- heap 300000 100 1000
	run -3 hotlines --memory --diff old.tsv --fail-larger 5 -- heap 300000 110 1000
	has "peak: it grew by 9\.[0-9]%, past --fail-larger 5; see heap.cc:$(line_of blocks) " <<<"$output"
	hotlines --diff old.tsv --fail-larger 15 heap.data
	# More allocations are no larger peak.
	hotlines --memory --compare 'heap 1000 20 0' 'heap 9000 20 0' --fail-larger 5
	[ ! -e perf.data ]
}

# curve_top: the most that run.tsv's curve shows.
curve_top() {
	pick meta 2,3 run.tsv | sed -n 's/^heap .*://p' | tr , '\n' | sort -n | tail -n 1
}

@test "the peak adds up the workers that are alive together, and not those that run in turn" {
	measure allocators in-turn 1000000
	is peak worker 1000000
	[ "$(curve_top)" = 1000000 ]
	[ "$(grep -c 'sum of the peaks' run.tsv)" = 0 ]
	mv run.tsv old.tsv
	measure allocators together 1000000
	is peak worker 4000000
	[ "$(curve_top)" = 4000000 ]
	has 'sum of the peaks of 4 processes.*the largest had 1.00 MB' <run.tsv
	run -3 hotlines --diff old.tsv --fail-larger 5 run.tsv
	measure sh -c 'heap 1 30 0; heap 1 20 0; heap 1 10 0'
	is peak blocks 3000000
}

# resident MEGABYTES: the stream of a command with that peak.
resident() {
	printf 'hotlines\t1\nevent\tcpu-clock\tns\t1000\nthread\t1\t1\t1\ta\t-\ndso\t1\t/a\t-\tnone\n'
	[ -z "$1" ] || printf 'usage\t1\t1000\t0\t1000\t0\t%s\n' $(($1 * 1000000))
	printf 'sample\tcpu-clock\t1000\t1\t1\t1\t-\t-\t1:10\t1\nend\n'
}

@test "without --memory it judges the resident peak, and refuses a side that has none" {
	resident 100 >old.tsv
	resident 110 >new.tsv
	resident '' >none.tsv
	run -3 hotlines --diff old.tsv --fail-larger 5 new.tsv
	has 'peak resident size: it grew by 10.0%.*largest process.*--memory' <<<"$output"
	run -0 hotlines --diff old.tsv --fail-larger 12 new.tsv
	has 'passes .* the largest process alone, 100 MB to 110 MB; .*--memory' <<<"$output"
	hotlines --diff new.tsv --fail-larger 5 old.tsv
	run -1 hotlines --diff old.tsv --fail-larger 5 none.tsv
	has 'does not tell its peak memory' <<<"$output"
}

@test "on a heap profile from elsewhere it judges the leading event" {
	for size in 100 200; do
		printf 'hotlines\t1\nevent\tinuse\tbytes\t-\tmemory\tunknown\t-\tleads\nevent\tmade\tbytes\t-\tmemory\tunknown\ndso\t1\t/a\t-\tnone
sample\tmade\t%s\t1\t-\t-\t-\t-\t1:10\t-\nsample\tinuse\t%s\t1\t-\t-\t-\t-\t1:10\t-\nend\n' $((900000 / size)) ${size}000 >$size.tsv
	done
	run -3 hotlines --diff 100.tsv --fail-larger 5 200.tsv
	hotlines --diff 200.tsv --fail-larger 5 100.tsv
}

@test "the totals of a short run are heaptrack's" {
	need heaptrack heaptrack_print
	heaptrack -o theirs heap 5000 30 100 >/dev/null 2>&1
	heaptrack_print theirs.* >theirs
	measure heap 5000 30 100
	pick total 2,3 run.tsv | has "^allocations $(sed -n 's/^calls to allocation functions: \([0-9]*\) .*/\1/p' theirs)$"
}

@test "it replaces only a recording, leaves no ledger, and refuses what it cannot record" {
	mkdir tmp
	echo mine >notes
	fails_with 'notes: exists and is not a recording' 'heapsample -o notes -- heap 1 1 1'
	TMPDIR=$PWD/tmp heapsample -- heap 1 1 1
	TMPDIR=$PWD/tmp heapsample -- heap 1 2 1
	TMPDIR=$PWD/tmp fails_with no-such-program 'heapsample -- no-such-program'
	rmdir tmp
	has '^sample	peak	100000	' <heap.data.old
	run -2 hotlines --memory --attach $$
	run -2 hotlines --memory --wall -- true
}

@test "an ordinary user records with a copy of the tools whose path has a space" {
	make_place
	mkdir 'a b'
	mv bin lib 'a b'
	cp "$BATS_FILE_TMPDIR/heap" .
	as_user 'a b/bin/hotlines' --memory --format tsv -- ./heap 100 3 10 >"$BATS_TEST_TMPDIR/run.tsv"
	cd "$BATS_TEST_TMPDIR"
	rm -rf "$PLACE"
	has_figures 100 3 10 0
}

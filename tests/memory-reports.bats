#!/usr/bin/env bats
# The reports on a profile of the heap, from streams written by hand.
load helpers

setup() {
	enter_scratch
	cat >app.c <<-'END'
		int main(void) {
			block = malloc(1000000);
			free(malloc(100));
			kept = malloc(300);
		}
	END
}

# sample EVENT PERIOD STACK
sample() {
	local count=$2

	[ "${COUNTS:-exact}" = exact ] || count=${SAMPLES:-10000}
	printf 'sample\t%s\t%s\t%s\t7\t-\t-\t-\t@%s\t1\n' "$1" "$2" "$((count ? count : 1))" "$3"
}

# heap BLOCKS KEPT [ROW...]: line 2 holds BLOCKS of 1 MB at the peak, line 3 frees each of its
# 3,000,000 blocks of 100 B at once, and line 4 makes KEPT blocks of 300 B after the peak.
heap() {
	local counts=${COUNTS:-exact} file=${FILE:-$PWD/app.c}

	tr ' ' '\t' <<-END
		hotlines 1
		meta format heapsample
		meta command app
		meta heap 250000000:50000000,100000000,200000000,0
		event peak bytes - memory $counts - leads
		event allocations count - memory $counts
		event allocated bytes - memory $counts
		event temporary count - memory $counts
		event leaked bytes - memory $counts
		thread 1 7 - app -
		usage 1 1000000000 0 100000000 100000000 210000000
		dso 1 /opt/app - offset
		dso 2 /lib/libc.so.6 - offset
		addr 1 1 1010
		addr 2 1 1020
		addr 3 1 1030
		addr 4 2 2010
		bin 1 - - -
		bin 2 - - -
		func 1 1 main $file 1
		func 2 2 start - -
		loc 1 0 main $file 2 - 1 1010
		loc 2 0 main $file 3 - 1 1020
		loc 3 0 main $file 4 - 1 1030
		loc 4 0 start - - - 2 2010
		stack 1 1;4
		stack 2 2;4
		stack 3 3;4
	END
	sample peak $(($1 * 1000000)) 1
	sample allocations "$1" 1
	sample allocated $(($1 * 1000000)) 1
	sample allocations 3000000 2
	sample allocated $((3000000 * 100)) 2
	sample temporary 3000000 2
	sample leaked $(($2 * 300)) 3
	if (($2)); then
		sample allocations "$2" 3
		sample allocated $(($2 * 300)) 3
	fi
	printf '%s\n' "${@:3}" end | tr ' ' '\t'
}

# report [PERIODAGG OPTION...] [-- TOTEXT OPTION...], with runs of spaces squeezed.
report() {
	local options=()

	while (($#)) && [ "$1" != -- ]; do
		options+=("$1")
		shift
	done
	periodagg "${options[@]}" | srcannot | totext "${@:2}" | tr -s ' ' | sed 's/^ //'
}

diff_of() {
	perioddiff <(periodagg "$1" | srcannot) <(periodagg "$2" | srcannot) | totext | tr -s ' '
}

# cpu PERCENT FUNCTION [FORMAT]: a profile in which main's calls of the function take that much.
cpu() {
	tr ' ' '\t' <<-END | tr '~' ' '
		hotlines 1
		meta format ${3:-perf}
		event cpu-clock ns - cpu
		dso 1 /opt/app - offset
		dso 2 /lib/libc.so.6 - offset
		addr 1 1 1010
		addr 2 2 2010
		addr 3 2 2020
		bin 1 - - -
		bin 2 - - -
		func 1 1 main $PWD/app.c 1
		func 2 2 $2 - -
		func 3 2 inner - -
		loc 1 0 main $PWD/app.c 2 - 1 1010
		loc 2 0 $2 - - - 2 2010
		loc 3 0 inner - - - 3 2020
		stack 1 1
		stack 2 3;2;1
		sample cpu-clock $((100 - $1))000000 $((100 - $1)) 7 7 - - @1 -
		sample cpu-clock ${1}000000 $1 7 7 - - @2 -
		end
	END
}

@test "the report is one headline and three short tables" {
	heap 200 100000 | report >out
	diff - out <<-END
		app: peak 200 MB; 530 MB in 3,100,200 allocations; 30.0 MB not freed; counted exactly
		1.00 s elapsed, 100 ms user, 100 ms system, 210 MB peak resident

		At the peak
		200 MB app.c:2 block = malloc(1000000); in 200 allocations

		Most allocations
		3,000,000 app.c:3 free(malloc(100)); 300 MB, all freed at once
		100,000 app.c:4 kept = malloc(300); 30.0 MB

		Not freed (live at exit)
		30.0 MB app.c:4 kept = malloc(300); in 100,000 allocations

		Next: --focus app.c:2, --callers FUNCTION, --tree, --timeline or --event allocated
	END
}

@test "an event that is nothing gets no table and no warning" {
	heap 200 0 >in
	for view in '' --tree --hot-path --format=markdown; do
		report -- $view <in >out
		has 'allocations; all freed; counted' out
		run ! grep -Ei 'not freed|leaked|^!|nan' out
	done
	report --event leaked -- --hot-path <in >out
	has '^app: nothing of this event' out
	run ! grep app.c out
}

@test "an estimate says so, and few samples are cured by runs" {
	COUNTS=- SAMPLES=25 heap 200 0 | report >out
	has 'all freed; estimated from samples$' out
	has "rough, give or take up to $((100 / 5))% .* --runs" out
}

@test "a stopped command shows what was live, and what still grew" {
	heap 200 100000 'meta stopped Interrupt' 'meta growth_span 500000000' \
		'event growing bytes - memory exact' "$(sample growing 15000000 3)" | report >out
	has '30.0 MB live when it was stopped' out
	has -F 'Not freed (live when it was stopped: Interrupt)' out
	grep -A1 -F 'Still growing (gained in 500 ms' out | has '^15.0 MB app.c:4 .* of 30.0 MB in 100,000 allocations'
}

@test "the amounts of several runs are means, and exact only if every run is" {
	heap 100 0 >a
	COUNTS=- heap 300 0 >b
	addrcollect --runs a b | report >out
	has '^app: peak 200 MB; 500 MB in 3,000,200 allocations.*estimated' out
	has '^200 MB app.c:2 .* in 200 allocations' out
	has 'means over 2 runs' out
}

@test "without a line of the user's, functions stand in" {
	FILE=/usr/include/app.h heap 200 100000 | report >out
	grep -A2 '^At the peak' out | has '^200 MB 200 MB main'
}

@test "--event and --focus select" {
	heap 200 100000 >in
	report --event allocated <in | grep -A1 '^Most bytes allocated' | has '^300 MB app.c:3'
	report --focus app.c:4 <in | has '^app: 30.0 MB in 100,000 allocations; 30.0 MB not freed'
}

@test "quickfix says what each amount is" {
	heap 200 100000 | report -- --format quickfix >out
	has 'app.c:2:1: 200 MB at the peak: in 200 allocations' out
	has 'app.c:4:1: 30.0 MB not freed' out
}

@test "--timeline draws the heap" {
	heap 200 0 | periodagg | totext --timeline >out
	# Four steps of 16 columns: a quarter of the peak, a half, all, and nothing.
	has -E '^  200 MB {33}#{16}$' out
	has -E '^  100 MB {17}#{32}$' out
	has -E '^ {9}#{48}$' out
	has -E '^ {9}0 +1.00 s$' out
	heap 200 100000 | periodagg --focus app.c:4 | totext --timeline | tr -s ' \n' ' ' |
		has 'Heap (of the whole program, not the selection; '
	heap 200 0 | sed 's/,0$/,x/' | periodagg >damaged
	fails_with 'meta heap' 'totext --timeline damaged'
}

@test "a diff leads with the peak, and has tables only for what changed" {
	heap 200 0 >old
	heap 220 0 >new
	diff_of old new >out
	head -n 1 out | has '^Larger by 10.0%: 200 MB to 220 MB at the peak\.$'
	has 'grew +10.0% +20.0 MB.* app.c:2' out
	run ! grep -E 'load|--by share|CPU|not freed|temporary|Functions' out
}

@test "a diff shows a leak that is new" {
	heap 200 0 >old
	heap 200 100000 >new
	diff_of old new >out
	has '^New: 0 B to 30.0 MB not freed\.$' out
	has '+30.0 MB.* app.c:4' out
}

@test "the page has the curve and the tables" {
	heap 200 100000 | periodagg | srcannot | tohtml >page.html
	sed -n '/^<script id="data"/,/<\/script>/p' page.html | sed 's/^<script[^>]*>//; s/<\/script>$//' |
		jq -e '.heap | .bytes[2] == 200000000 and [.views[].title] == ["At the peak", "Most allocations", "Not freed"]'
}

@test "page: the amounts of several runs are means" {
	need_browser chromium
	heap 100 0 >a
	heap 300 0 >b
	addrcollect --runs a b | periodagg | srcannot >runs.tsv
	in_browser chosen runs.tsv | has ': 200 MB|200,000,000 bytes of peak$'
}

@test "a tenth of the CPU time in the allocator suggests --memory" {
	for name in malloc __GI___libc_free 'operator~new(unsigned~long)' __rust_dealloc; do
		cpu 10 "$name" | report | has 'take 10% of the CPU time;.* hotlines --memory -- COMMAND'
	done
	{ cpu 9 malloc | report && cpu 50 freeze | report && cpu 50 malloc pprof | report; } >out
	run ! grep -e --memory out
}

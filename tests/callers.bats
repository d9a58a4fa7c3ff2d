#!/usr/bin/env bats
# shellcheck disable=SC2016 # a backtick draws the tree
# totext --callers and --tree, and the hint under a focus.
load helpers

setup_file() {
	cd "$SHARED" || return
	can_record || return 0
	cp "$TESTS"/programs/calls.[ch] .
	# Without PIE, a file offset plus the load address is what the symbolizer wants.
	gcc -O1 -g -fno-omit-frame-pointer -no-pie -o calls calls.c
	record perf.data -e cpu-clock:u -c 250000 -g ./calls
	perf script --no-inline -F period,ip,dso >printed
	inline_chains >chains
}

# For each address of the program in perf's stacks: "OFFSET-STEP", then its frames, innermost first.
inline_chains() {
	local base offset step

	base=$(readelf -lW calls | awk '$1 == "LOAD" { print $3; exit }')
	awk 'NF == 1 { step = 0 } NF > 1 { if ($2 ~ /\/calls\)$/) print $1, step; step = 1 }' printed | sort -u >places
	while read -r offset step; do
		printf '0x%x\n' $((base + 0x$offset - step))
	done <places | llvm-symbolizer --obj=calls --output-style=JSON |
		jq -r '.Symbol | map("\(.FunctionName) \(.FileName | sub(".*/"; "")):\(.Line)") | join("\t")' |
		paste <(tr ' ' - <places) -
}

# reckoned INLINE AWK-ASSIGNMENT: the figures from perf script and llvm-symbolizer alone.
reckoned() {
	awk -v inline="$1" '
		NR == FNR {
			count = split($0, frames, "\t")
			for (i = inline ? 2 : count; i <= count; i++)
				chain[$1] = "\t" frames[i] chain[$1]
			next
		}
		NF == 1 { period = $1; stack = ""; step = 0 }
		NF > 1 { stack = ($2 ~ /\/calls\)$/ ? chain[$1 "-" step] : "\telsewhere -") stack; step = 1 }
		NF == 0 { print period stack }
	' "$SHARED/chains" "$SHARED/printed" | awk -v "$2" -f "$TESTS/reckon-calls.awk"
}

report() {
	hotlines --own "$SHARED/calls.c" --whole "$@" "$SHARED/perf.data"
}

caller_rows() {
	sed -En '/^Further up/q; s/^ *([0-9.]+)%  (calls\.c:[0-9]+).*/\1 \2/p; s/^ *([0-9.]+)%  \(no line of yours\)/\1 none/p'
}

# Each row of a tree as "SELF TOTAL PATH".
tree_rows() {
	awk -F '\t' '$1 == "tree" && $4 == "entry" {
		path[$5] = path[$5 - 1] "/" ($14 == "-" ? "" : $14 "=") $15
		whole = whole ? whole : $12
		printf "%.2f %.2f %s\n", 100 * $10 / whole, 100 * $12 / whole, path[$5]
	}'
}

@test "the callers' shares equal a reckoning from perf script" {
	need_perf
	for function in grind reserve append store down even main; do
		report --callers $function | caller_rows | same_rows <(reckoned 1 callers=$function) -
	done
	[ "$(reckoned 1 callers=grind | wc -l)" -ge 5 ]
	report --callers grind --no-inline | caller_rows | same_rows <(reckoned 0 callers=grind) -
}

@test "every step of the tree equals a reckoning from perf script" {
	need_perf
	for function in main visit store down odd; do
		report --format table --tree --focus $function | tree_rows | same_rows <(reckoned 1 top=$function) -
	done
	report --format table --tree --focus main --no-inline | tree_rows | same_rows <(reckoned 0 top=main) -
	report --tree >tree
	grep -q ' down, recursive$' tree
	grep -q ' even, recursive$' tree
}

# stream "PERIOD FRAME..."...: see spelled-stream.awk.
stream() {
	printf '%s\n' "$@" | awk -f "$TESTS/spelled-stream.awk"
}

example() {
	stream '400 libstart:1 main:1 libpush:1 libgrow:1 liballoc:1' \
		'200 libstart:1 main:2 work:10 liballoc:1' \
		'100 libstart:1 main:2 work:10 libcopy:1 liballoc:1' \
		'50 libstart:1 libexit:1 liballoc:1' \
		'238 libstart:1 main:2 work:11' \
		'6 libstart:1 main:3 libone:1' '6 libstart:1 main:4 libtwo:1' | periodagg "$@"
}

# The lines below the heading, without their padding.
body() {
	sed -E "1,/^$1/d; /^\$/,\$d; s/ +/ /g; s/^ //"
}

@test "callers name the library calls between, and sum to the function's total" {
	example | totext --callers liballoc | body 'Your lines' | diff - <(printf '%s\n' \
		'40.00% app.c:1 in main' 'through libpush' \
		'30.00% app.c:10 in work' 'directly (20.00%)' 'through libcopy (10.00%)' \
		'5.00% (no line of yours)' 'called by libexit' '75.00% in all')
	example | totext --callers liballoc --top 1 | has '30.00%  1 more line'
	example | totext --callers liballoc --percent local | has '53.33%  app.c:1 '
	example --focus work | totext --callers liballoc | has '55.76%  app.c:10 '
	example --exclude libpush | totext --callers liballoc | has '58.33%  in all'
}

@test "the tree folds library frames and sums small branches" {
	example | totext --tree | body 'Call tree' | diff - <(printf '%s\n' 'self total' \
		'100.00% libstart' '95.00% ` main' '23.80% 53.80% + app.c:2 work' \
		'20.00% | + app.c:10 liballoc' '10.00% | ` app.c:10 libcopy' \
		'40.00% + app.c:1 libpush' '1.20% ` 2 smaller calls')
}

@test "a focus starts the tree, and in a library a run ends where the cost divides" {
	example --focus app.c:1 | totext --tree | body 'Call tree' | diff - <(printf '%s\n' '100.00% main' '100.00% ` app.c:1 libpush')
	stream '50 main:1 liba:1 libb:2 libc:3 libd:1' '40 main:1 liba:1 libb:2 libc:4 libe:1 libf:1' \
		'6 main:1 liba:1 libb:5 libg:1' '4 main:1 liba:1 libb:6' | periodagg --focus liba >library.tsv
	totext --tree library.tsv | body 'Call tree' | diff - <(printf '%s\n' 'self total' '100.00% liba' \
		'100.00% ` x.h:1 libb, down to libc' '50.00% 50.00% + x.h:3 libd' '40.00% + x.h:4 libe, mostly in libf (40.0%)' \
		'6.00% 6.00% ` x.h:5 libg')
}

@test "what --dso leaves out has no name and no callers" {
	example --dso app | totext --tree | has '42.11% .* app.c:1 \[other\]'
	example --dso libx.so | totext --callers liballoc | has 'called by \[other\] (20.00%)'
	example --dso app >app.tsv
	fails_with 'dso leaves that function out' 'totext --callers liballoc app.tsv'
}

@test "a deep tree stays within the screen, and gives its depth" {
	stream "1 $(printf 'f%d:1 ' {1..200})" | periodagg | COLUMNS=80 totext --tree >tree
	grep -q ' \[199\] app.c:1 f200$' tree
}

@test "a stream that was folded and saved gives the same answers" {
	need_perf
	hotlines --fold --format tsv "$SHARED/perf.data" >saved.tsv
	hotlines --own "$SHARED/calls.c" --whole --callers grind --tree saved.tsv | diff - <(report --callers grind --tree)
}

@test "both refuse what has no samples or no stacks, and write nothing" {
	example >run.tsv
	grep -v ^sample run.tsv >costs.tsv
	stream '1 main:1' | periodagg >flat.tsv
	perioddiff run.tsv run.tsv >diff.tsv
	for option in --tree '--callers main'; do
		fails_with 'no samples' "totext $option costs.tsv"
		fails_with 'no call stacks; record with' "totext $option flat.tsv"
		fails_with 'a diff holds no call stacks' "totext $option diff.tsv"
		[ -z "$output" ]
	done
	fails_with 'the nearest are liballoc' 'totext --callers liballok run.tsv'
	[ -z "$output" ]
}

@test "an own function whose line is not known is still the caller" {
	stream '3 main:1 one:- liballoc:1' '1 main:1 two:- liballoc:1' | periodagg >run.tsv
	totext --format quickfix --callers liballoc run.tsv | has '^75.00% one in app.c'
	totext --callers liballoc run.tsv |
		body 'Your lines' | diff - <(printf '%s\n' '75.00% one in app.c' directly '25.00% two in app.c' directly '100.00% in all')
}

@test "each event has its own callers and tree" {
	{
		stream '3 main:1 liballoc:1' '1 main:2' | sed '$d'
		printf 'sample\tfaults\t5\t1\t-\t-\t-\t-\t@2\t-\nend\n'
	} | periodagg | totext --callers liballoc --tree >report
	body 'Your lines.*cycles' <report | has '^75.00% app.c:1 '
	body 'Your lines.*faults' <report | rows_are 'no sample of this event passes through it'
	body 'Call tree.*faults' <report | rows_are 'self total' '100.00% 100.00% main'
}

@test "the hint goes to where the cost divides, and ends in a cycle" {
	stream '50 main:1 liba:1 libb:1 libc:1 libd:1' '45 main:1 liba:1 libb:1 libc:2 libe:1' '5 main:1 liba:2' >chain.tsv
	periodagg --focus main chain.tsv | totext | has '^3 steps deeper.*add --focus libc, or for one step --focus app.c:1$'
	periodagg --focus libc chain.tsv | totext | has '^One step deeper: add --focus libd,'
	stream '1 main:1 a:2 b:3 a:2 b:3' | periodagg --focus main | totext | has 'deeper.*add --focus [ab],'
}

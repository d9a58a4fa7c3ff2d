#!/usr/bin/env bats
# callgrind and cachegrind files, and hotlines --count.
load helpers

setup_file() {
	cd "$SHARED" || return
	cp "$TESTS/programs/counted.c" .
	cc -O2 -g -o old counted.c
	cc -O2 -g -DMORE -o new counted.c
	cp "$TESTS/programs/callbacks.c" .
	cc -O0 -g -Wl,-z,now -o callbacks callbacks.c
	cc -O0 -g -Wl,-z,now -DMORE -o callbacks-more callbacks.c
	cc -O1 -g -o spawns "$TESTS/programs/spawns.c"
	command -v valgrind >/dev/null || return 0
	grind() { valgrind -q --tool="$1" --"$1"-out-file="$2" "${@:3}" ./old 2>/dev/null; }
	grind callgrind lines.out --cache-sim=yes --collect-jumps=yes
	grind callgrind instr.out --dump-instr=yes
	grind callgrind parts.out --dump-every-bb=300000 --combine-dumps=yes
	grind cachegrind cache.out
	for program in callbacks callbacks-more; do
		valgrind -q --tool=callgrind --dump-instr=yes --callgrind-out-file=$program.out ./$program
	done
	hotlines --format tsv callbacks.out >callbacks.tsv
}

# cost COLUMN MARK: of Ir, on the line of counted.c with that comment, in the stream on stdin.
cost() {
	awk -F '\t' -v column="$1" -v line="$(grep -n "/\* $2 \*/" "$SHARED/counted.c" | cut -d: -f1)" \
		'$1 == "byline" && $2 == "Ir" && $9 ~ /counted.c$/ && $10 == line { print $column }'
}

our_lines() {
	hotlines --format tsv "$1" |
		awk -F '\t' '$1 == "byline" && $2 == "Ir" && $3 && $10 != "-" { n = split($9, p, "/"); sum[p[n] ":" $10] += $3 }
			END { for (line in sum) print line, sum[line] }' | sort
}

# callgrind_annotate only shows lines whose text it finds, so each file gets a stand-in that names them.
their_lines() {
	mkdir -p text
	awk '/^(c?f[lie]|jfi)=/ && !/\?\?\?/ && match($0, /[^ \/=()]+$/) {
			name = substr($0, RSTART); file = "text/" NR "-" name; path = $0; sub(/^[a-z]+=(\([0-9]+\) )?/, "", path)
			if (!(path in made)) {
				made[path] = file
				for (i = 1; i <= 9000; i++) print "@" name ":" i >file
				close(file)
			}
			$0 = substr($0, 1, length($0) - length(path)) made[path]
		} 1' "$1" >renamed.out
	callgrind_annotate --auto=yes --threshold=100 --show=Ir --context=0 --show-percs=no renamed.out 2>/dev/null |
		awk '$2 ~ /^@/ && $1 ~ /[1-9]/ { gsub(",", "", $1); sum[substr($2, 2)] += $1 }
			END { for (line in sum) print line, sum[line] }' | sort
}

# inclusive FUNCTION [FILE]: what callgrind_annotate gives for the function's outermost calls.
inclusive() {
	callgrind_annotate --auto=no --inclusive=yes --threshold=100 --show-percs=no "${2:-$SHARED/callbacks.out}" |
		awk -v name="$1" '$2 ~ ":" name "$" && !found++ { gsub(",", "", $1); print $1 }'
}

# at KIND COLUMN MARK [FILE]: the sum of that column for the line of callbacks.c with that comment.
at() {
	pick "$1" "9,10,$2" "${4:-$SHARED/callbacks.tsv}" |
		awk -v line="$(grep -n "/\* $3 \*/" "$SHARED/callbacks.c" | cut -d: -f1)" \
			'$1 ~ /callbacks.c$/ && $2 == line { sum += $3 } END { print sum + 0 }'
}

# The words of a report, whatever its line breaks.
prose() {
	tr -s ' \n' ' '
}

small() {
	printf '%s\n' '# callgrind format' 'creator: callgrind-3.19.0' 'positions: line' 'events: Ir Dr' \
		'fl=(1) a.c' 'fn=(1) f' '10 5 1' '+2 7' 'cfn=(2) g' 'calls=1 +20' '* 100 9' '-1 3' \
		"fn=(3) f'2" '10 1' 'fn=(2)' '32 100 9' 'totals: 116 10'
}

@test "every line's self is callgrind_annotate's" {
	need valgrind
	for name in lines cache; do
		their_lines "$SHARED/$name.out" >theirs
		(($(wc -l <theirs) > 500))
		our_lines "$SHARED/$name.out" | diff theirs -
	done
	for name in instr parts; do
		our_lines "$SHARED/$name.out" | grep ^counted.c | diff <(grep ^counted.c theirs) -
	done
}

@test "positions are relative to the last cost, calls are no self cost, and a recursion is one function" {
	small >small.out
	hotlines --format tsv small.out >small.tsv
	[ "$(awk -F '\t' '$1 == "byline" && $2 == "Ir" { print $10 ":" $3 }' small.tsv | sort | xargs)" = '10:6 11:3 12:7 32:100' ]
	[ "$(awk -F '\t' '$1 == "byfunc" && $2 == "Ir" { print $9 ":" $3 }' small.tsv | sort | xargs)" = 'f:16 g:100' ]
	{ printf '\xef\xbb\xbf\r\n' && small | sed 's/$/\r/'; } | gzip >saved.gz
	diff <(prof2tsv small.out) <(prof2tsv saved.gz)
}

@test "addresses give inlined calls and instructions, with no word of skid" {
	need valgrind
	hotlines --format tsv "$SHARED/instr.out" >run.tsv
	(($(cost 3 inlined <run.tsv) >= 1000000))
	[ "$(cost 4 caller <run.tsv)" = "$(cost 3 inlined <run.tsv)" ]
	hotlines --asm "$SHARED/instr.out" >report
	grep -q 'add ' report
	run ! grep -q 'precise events' report
}

@test "another build lends no lines, and a binary that is newer than the counts is not trusted" {
	need valgrind
	cc -O0 -g -no-pie -o app "$SHARED/counted.c"
	cc -O0 -g -o twin "$SHARED/counted.c"
	our_lines "$SHARED/instr.out" | grep ^counted.c >right
	for program in app twin; do
		sed "s|$(realpath "$SHARED/old")\$|$PWD/$program|" "$SHARED/instr.out" >moved.out
		our_lines moved.out | grep ^counted.c | diff right -
	done
	cp "$SHARED/old" twin
	touch -d '1 hour ago' moved.out
	hotlines moved.out | tr -s ' \n' ' ' | grep -q 'twin is not the build that ran'
}

@test "a function's total is callgrind_annotate's, with recursion counted once" {
	need valgrind
	for name in main fib even odd compare qsort rand; do
		pick byfunc 9,5 "$SHARED/callbacks.tsv" | has -x "$name $(inclusive "$name")"
	done
	awk -F '\t' '$1 == "total" { whole = $3 } /^by/ && $5 > whole { exit 1 }' "$SHARED/callbacks.tsv"
	[ "$(at byline 5 sort)" = $(($(at byline 3 sort) + $(inclusive qsort))) ]
	(($(at byline 5 fib) <= $(inclusive fib) && $(at byline 5 fib) * 10 > $(inclusive fib) * 9))
	hotlines --asm --format tsv "$SHARED/callbacks.out" | pick insn 3,5,14 |
		awk '/call.*qsort/ { print $2 - $1 }' | rows_are "$(inclusive qsort)"
}

@test "an own line is charged for its library calls, less their calls back" {
	need valgrind
	expected=$(($(at byline 3 sort) + $(inclusive qsort) - $(inclusive compare)))
	[ "$(at byown 3 sort)" = $expected ]
	[ "$(at byvia 3 sort)" = $expected ]
	for kind in byown byvia; do
		[ "$(pick $kind 3 "$SHARED/callbacks.tsv" | awk '{ sum += $1 } END { print sum }')" = \
			"$(sed -n 's/^totals: //p' "$SHARED/callbacks.out")" ]
	done
}

@test "calls survive merging, folding and repeated runs, and reach a diff" {
	need valgrind
	addrcollect --fold "$SHARED"/callbacks.tsv{,} | periodagg | pick byfunc 9,5 | has -x "even $((2 * $(inclusive even)))"
	hotlines --runs --format tsv "$SHARED"/callbacks.out{,} >old.tsv
	hotlines --runs --format tsv "$SHARED"/callbacks-more.out{,} >new.tsv
	hotlines --format tsv "$SHARED/callbacks-more.out" >more.tsv
	added=$(($(inclusive main "$SHARED/callbacks-more.out") - $(inclusive main)))
	perioddiff old.tsv new.tsv >runs.tsv
	perioddiff "$SHARED/callbacks.tsv" more.tsv >single.tsv
	for diff in runs.tsv single.tsv; do
		pick difffunc 12,9 $diff | has -x "main $added"
		[ "$(pick diffown 12,3 $diff | awk '$1 == "main" { sum += $2 } END { print sum }')" = $added ]
	done
}

@test "--callers names the direct callers, and no report suggests what would refuse" {
	small >small.out
	# Line 12 spends 100 of the 116 instructions in g.
	hotlines --callers g small.out | has -E '86\.21% +a\.c:12'
	run -1 hotlines --tree small.out
	[[ $output == *'needs call stacks'* ]]
	hotlines small.out | grep ^Next: | has -v -e --tree
	small | sed '/^calls/,+1d' >flat.out
	run -1 hotlines --callers g flat.out
	hotlines flat.out | grep ^Next: | has -v -e --tree -e --callers
}

@test "whatever leaves the calls out says so" {
	small >small.out
	hotlines --format tsv small.out >small.tsv
	totext small.tsv | prose | has -v 'not included'
	periodagg --focus f small.tsv | totext | prose | has 'cost of calls is not included'
	grep -v $'^sample\tIr\t100\t' small.tsv | periodagg | totext | prose | has 'cost of calls is not included'
	tohtml small.tsv | has 'cost of calls is not included'
	for format in folded callgrind pprof; do
		toprof --format $format small.tsv 2>&1 >/dev/null | has 'leaves out the cost of calls'
	done
}

@test "a call finds its function by the id, even where callgrind leaves out the file" {
	small | sed 's/^fn=(2)/fl=(2) b.c\n&/' >files.out
	# f spends 16 instructions itself, 1 of them in an inner call, and 100 in g.
	hotlines --format tsv files.out | pick byfunc 2,9,5 | has -x 'Ir f 116'
}

@test "calls that cost more than their function, or than the run, are not believed" {
	for edit in 's/^\* 100 9/* 110 9/' 's/^fn=(1) f/fn=(1) swapcontext/'; do
		small | sed "$edit" >odd.out
		hotlines odd.out | prose | has 'cost of calls is not included.*cannot be trusted'
	done
}

@test "a damaged file is refused with its line, and nothing is written" {
	while IFS='|' read -r edit message; do
		small | sed "$edit" >bad.out
		run -1 --separate-stderr prof2tsv bad.out
		# shellcheck disable=SC2154 # set by run
		[[ $output =~ ^"# failed in process group "[0-9]+$ && $stderr == *"bad.out:$message"* ]]
	done <<-'END'
		$d|16: the costs end without their totals: line
		11,$d|10: the file ends inside a call
		6d|6: a cost comes before any fn= line
		8d|16: the costs of Ir add up to 109
		s/^fn=(2)/fn=(9)/|15: no name has the id (9)
		s/^-1 3/-13 3/|12: '-13' is not a line
		s/^-1 3/-1 -3/|12: the cost '-3'
		s/^-1 3/-1 3 3 3/|12: there are more costs than events
		s/^-1 3/-1 18446744073709551615/|12: the sum of Ir overflows
	END
}

@test "our own export reads back, and is not taken for exact" {
	selves() { awk -F '\t' '$1 == "byline" && $3 && $10 != "-" { print $2, $3, $9, $10 }' | sort; }
	periodagg "$TESTS/small/small.tsv" >first.tsv
	toprof --format callgrind first.tsv >export.out
	hotlines --format tsv export.out >second.tsv
	[ -n "$(selves <first.tsv)" ]
	diff <(selves <first.tsv) <(selves <second.tsv)
	run ! grep -q $'^meta\tcounted' second.tsv
}

@test "a change of 1% fails a gate of 0.5%, and no change passes" {
	need valgrind
	for _ in $(seq "${COUNT_GATE_TRIALS:-2}"); do
		run -3 hotlines --count --compare "$SHARED/old" "$SHARED/new" --fail-slower 0.5
		[[ $output == *'see counted.c:24'* && $output != *assumed* ]]
		hotlines --count --compare "$SHARED/old" "$SHARED/old" --fail-slower 0.5
	done
}

@test "counts that vary between runs are noise" {
	for count in 1000 1100 1020 1120; do
		printf '%s\n' 'cmd: app' 'events: Ir' fl=a.c fn=f "1 $count" "summary: $count" >"$count.out"
	done
	hotlines --runs --format tsv 1000.out 1100.out >old.tsv
	hotlines --runs --format tsv 1020.out 1120.out >new.tsv
	perioddiff --fail-slower 0.5 old.tsv new.tsv >/dev/null
	run -3 hotlines --diff 1000.out 1020.out --fail-slower 0.5
}

@test "--count adds up child processes, counts nothing twice, and keeps the last file" {
	need valgrind
	cp "$SHARED/lines.out" callgrind.out
	hotlines --count --format tsv -- sh -c "'$SHARED/old' fork; '$SHARED/old'" >run.tsv
	[ "$(cost 3 inlined <run.tsv)" = $((2 * $(hotlines --format tsv "$SHARED/lines.out" | cost 3 inlined))) ]
	cmp "$SHARED/lines.out" callgrind.out.old
}

@test "the text of --dry-run --count replaces no file but a recording" {
	need valgrind
	script=$(hotlines --dry-run --count --format tsv -- "$SHARED/old")
	echo precious | tee callgrind.out >callgrind.out.old
	run ! sh -c "$script"
	[[ $output == *'is not a recording'* ]]
	cat callgrind.out callgrind.out.old | uniq | rows_are precious
	cp "$SHARED/lines.out" callgrind.out
	sh -c "$script" >run.tsv
	rows_are precious <callgrind.out.old
	mv callgrind.out.old notes
	sh -c "$script" >run.tsv
	has '^totals:' <callgrind.out.old
}

# works WAY...: how often the million rounds of spawns.c were counted. The stream stays in run.tsv.
works() {
	hotlines --count --format tsv -- "$SHARED/spawns" "$@" >run.tsv
	pick byline 9,3 run.tsv | awk '$1 ~ /spawns.c$/ { sum += $2 } END { print int(sum / 1e6) }'
}

@test "--count counts a parent once, however it starts a child, and keeps what came before an exec" {
	need valgrind
	once=$(works)
	((once > 0))
	for way in vfork _Fork clone posix_spawn system popen; do
		[ "$(works $way)" = "$once" ]
		totext run.tsv | has 'counted exactly'
	done
	[ "$(works exec exec vfork)" = $((3 * once)) ]
}

@test "--count says that a child is missing if it was killed or outlives the command" {
	need valgrind
	for way in kill outlive; do
		works $way
		pick meta 2,3 run.tsv | has -x 'lost_processes 1'
		totext run.tsv | prose >report
		has 'counts of 1 process.*wait for its children' <report
		has -v 'counted exactly' <report
	done
}

@test "--count runs a Go program with the user's GODEBUG, and does not believe its calls" {
	need valgrind
	need go
	cat >busy.go <<-'END'
		package main
		import ("os"; "runtime")
		var sum int
		func main() {
			go runtime.GC()
			for i := 0; i < 20000000; i++ { sum += i }
			os.WriteFile("setting", []byte(os.Getenv("GODEBUG")), 0666)
		}
	END
	GOCACHE=$PWD/cache go build -o busy busy.go
	GODEBUG=madvdontneed=1 hotlines --count -- ./busy | prose | has 'counted exactly.*cannot be trusted'
	[ "$(cat setting)" = asyncpreemptoff=1,madvdontneed=1 ]
}

@test "--count says what it needs" {
	run -1 env PATH=/nowhere "$(command -v hotlines)" --count -- /bin/true
	[[ $output == *'needs valgrind'* ]]
	run -2 hotlines --count --wall -- true
}

@test "the addresses that pprof writes, which are the process's, do not make a binary another build" {
	printf 'int work(void) { return 1; }\nint main(void) { return work(); }\n' >app.c
	cc -g -fPIE -pie -o app app.c
	touch -d '1 minute ago' app.c app
	printf '%s\n' 'positions: instr line' 'events: cpu(ms)' '' "ob=(1) $PWD/app" "fl=(1) $PWD/app.c" 'fn=(1) work' '0x55d0c0de112d 1 30' >flat.out
	{ cat flat.out && printf '%s\n' '' 'ob=(1)' 'fl=(1)' 'fn=(2) main' '+15 2 0' 'cfl=(1)' 'cfn=(1)' 'calls=0 * 1' '* * 30'; } >calls.out
	for file in flat.out calls.out; do
		hotlines --format tsv $file >run.tsv
		pick src 11 run.tsv | has 'int work'
		run ! grep 'not the build' run.tsv
	done
}

@test "Xdebug's appended profiles are summed, by function and not on first lines" {
	for cost in 30 40; do
		printf '%s\n' '' '==== NEW PROFILING FILE ======' 'version: 1' 'creator: xdebug 3.2.0 (PHP 8.2.0)' \
			'positions: line' '' 'events: Time_(10ns)' 'fl=(1) php:internal' 'fn=(1) php::sort' '8 5' \
			'fl=(2) app.php' 'fn=(2) work' "2 $cost" '' 'summary: 99'
	done >appended.out
	hotlines --format tsv appended.out >appended.tsv
	pick byfunc 3,9 appended.tsv | rows_are '70 work' '10 php::sort'
	pick byline 10 appended.tsv | sort -u | rows_are -
	totext appended.tsv | prose | has 'work app.php:2 .*Xdebug gives the first line'
}

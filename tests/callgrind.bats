#!/usr/bin/env bats
# callgrind and cachegrind files, and hotlines --count.
load helpers

setup_file() {
	cd "$SHARED" || return
	cp "$TESTS/programs/counted.c" .
	cc -O2 -g -o old counted.c
	cc -O2 -g -DMORE -o new counted.c
	command -v valgrind >/dev/null || return 0
	grind() { valgrind -q --tool="$1" --"$1"-out-file="$2" "${@:3}" ./old 2>/dev/null; }
	grind callgrind lines.out --cache-sim=yes --collect-jumps=yes
	grind callgrind instr.out --dump-instr=yes
	grind callgrind parts.out --dump-every-bb=300000 --combine-dumps=yes
	grind cachegrind cache.out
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

@test "positions are relative to the last cost, calls cost nothing, and a recursion is one function" {
	small >small.out
	hotlines --format tsv small.out >small.tsv
	[ "$(awk -F '\t' '$1 == "byline" && $2 == "Ir" { print $10 ":" $5 }' small.tsv | sort | xargs)" = '10:6 11:3 12:7 32:100' ]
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
	grep -q 'cost of calls is not included' report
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

@test "--callers and --tree refuse" {
	small >small.out
	for option in --tree --callers=g; do
		run -1 hotlines "$option" small.out
		[[ $output == *'needs call stacks'* ]]
	done
}

@test "a damaged file is refused with its line, and nothing is written" {
	while IFS='|' read -r edit message; do
		small | sed "$edit" >bad.out
		run -1 --separate-stderr prof2tsv bad.out
		# shellcheck disable=SC2154 # set by run
		[[ -z $output && $stderr == *"bad.out:$message"* ]]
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
	echo earlier >callgrind.out
	hotlines --count --format tsv -- sh -c "'$SHARED/old' fork; '$SHARED/old'" >run.tsv
	[ "$(cost 3 inlined <run.tsv)" = $((2 * $(hotlines --format tsv "$SHARED/lines.out" | cost 3 inlined))) ]
	[ "$(cat callgrind.out.old)" = earlier ]
}

@test "--count is suggested without perf, and says what it needs itself" {
	run -1 env PATH=/nowhere "$(command -v hotlines)" -- /bin/true
	[[ $output == *'hotlines --count -- COMMAND'* ]]
	run -1 env PATH=/nowhere "$(command -v hotlines)" --count -- /bin/true
	[[ $output == *'needs valgrind'* ]]
	run -2 hotlines --count --wall -- true
}

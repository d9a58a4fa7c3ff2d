#!/usr/bin/env bats
# An event states what it measures, and everything after the reader goes by that.
# shellcheck disable=SC2154 # bats sets stderr
load helpers

# reader FACTOR EVENT...: a whole reader. Each EVENT is its row's columns. In each, the line app.c:7
# has FACTOR thousand samples of period 1,000,000, and app.c:9 has a thousand.
reader() {
	local event

	printf '%s\n' 'hotlines 1' 'dso 1 app - named' 'sym 1 7 - fill 5 - 7 0 - - app.c' 'sym 1 9 - fill 5 - 9 0 - - app.c' | tr ' ' '\t'
	for event in "${@:2}"; do
		echo "event $event"
		echo "sample ${event%% *} ${1}000000000 ${1}000 7 7 1 - 1:7 -"
		echo "sample ${event%% *} 1000000000 1000 7 7 2 - 1:9 -"
	done | tr ' ' '\t'
	echo end
}

@test "a new event in bytes or in nanoseconds gets its report, diff and gate" {
	while IFS='|' read -r event total verdict outcome; do
		reader 1 "$event" >old.tsv
		reader 3 "$event" >new.tsv
		hotlines new.tsv >report 2>/dev/null
		has -F "$total of ${event%% *}, 4,000 samples" <report
		has '75.0%  app.c:7' <report
		run --separate-stderr -3 hotlines --diff old.tsv --fail-slower 50 new.tsv
		[[ $output == "$verdict by 100.0% "* && $output != *"machine's load"* ]]
		hotlines --diff new.tsv --fail-slower 0 --format tsv old.tsv 2>/dev/null | pick diffall 12 | rows_are "$outcome"
	done <<-END
		vram bytes - memory|4.00 GB|Larger|smaller
		gpu ns - elapsed|4.00 s|Slower|faster
		sent bytes - count|4.00 GB|Up|smaller
	END
}

@test "and its page" {
	reader 3 'vram bytes - memory unknown' | hotlines --format tsv - >run.tsv 2>/dev/null
	in_browser headline run.tsv >shown
	has '^vram: 4.00 GB[;.]' <shown
	reader 1 'vram bytes - memory unknown' | hotlines --diff - --format tsv run.tsv >diff.tsv 2>/dev/null
	in_browser changes diff.tsv >rows
	has '^Larger by 100.0% .*2.00 GB to 4.00 GB' <rows
}

@test "only time on a CPU is called so" {
	for event in 'work ns - cpu' 'gpu ns - elapsed' 'delay ns' 'wall ns - elapsed'; do
		! reader 1 "$event" | hotlines --format go-cpu - >/dev/null 2>&1 || echo "${event%% *}"
	done | rows_are work
	reader 1 'wall ns - elapsed' | hotlines - >report 2>/dev/null
	run ! grep -E 'CPU|waiting' report
}

@test "an older event row is given its meaning, and keeps a user's own columns" {
	reader 1 'cpu-clock:u ns 1000' 'cycles:u count -' 'page-faults count 1' 'inuse_space bytes -' 'delay ns -' \
		'wall ns -' 'task-clock ns - rack-7 north' | addrcollect | grep ^event | cut -f 2,5- | tr '\t' ' ' | rows_are \
		'cpu-clock:u cpu - - -' 'cycles:u cpu - - -' 'page-faults count - - -' 'inuse_space memory - - -' \
		'delay elapsed - - -' 'wall elapsed - apart leads' 'task-clock cpu - - - rack-7 north'
	reader 1 'wall ns -' | sed '1a meta\tformat\tpprof' | addrcollect | pick event 5,7 | rows_are 'elapsed -'
	reader 1 'Ir count -' | sed '$i meta\tcounted\tIr' | hotlines - 2>/dev/null | has 'counted exactly'
}

@test "beside wall, a second event in nanoseconds keeps its headline and its lines" {
	reader 1 'cpu-clock ns - cpu' 'gc ns - cpu' 'wall ns - elapsed - apart leads' | hotlines - >report 2>/dev/null
	has -E '^(gc: 2.00 s|.* of gc,)' <report
	has '^Your lines.* gc' <report
}

@test "a format that holds one event takes time before a count with more samples" {
	{ reader 9 'context-switches count 1' | head -n -1 && reader 1 'cpu-clock ns 1000000' | tail -n +5; } >run.tsv
	hotlines --format quickfix run.tsv 2>/dev/null | has ':7:.* 50.0%'
	hotlines --timeline run.tsv 2>&1 >/dev/null | has 'this is cpu-clock'
}

@test "more page faults are not slower, unless they are all that is judged" {
	{ reader 1 'page-faults count 1' | head -n -1 && reader 1 'cpu-clock ns 1' | tail -n +5; } >old.tsv
	{ reader 9 'page-faults count 1' | head -n -1 && reader 1 'cpu-clock ns 1' | tail -n +5; } >new.tsv
	hotlines --diff old.tsv --fail-slower 5 new.tsv >report 2>log
	head -n 1 report | has '^No change.*CPU time'
	has 'page-faults grew by 400.0%.*--event' <log
	run -3 hotlines --diff old.tsv --fail-slower 5 --event page-faults new.tsv
}

@test "one name for events of different units or measures is neither summed nor compared" {
	reader 1 'cpu ns - cpu' >ns.tsv
	reader 1 'cpu ms - cpu' >ms.tsv
	reader 1 'cpu ns - elapsed' >elapsed.tsv
	fails_with 'ms.tsv:5: .*unit is ms in one and ns' 'addrcollect ns.tsv ms.tsv'
	fails_with 'measure is elapsed in one and cpu' 'addrcollect ns.tsv elapsed.tsv'
	run -1 hotlines --diff ns.tsv ms.tsv
	[[ $output == *'unit is ns in one and ms'* ]]
}

@test "where samples are not counted, runs give the spread, or else it is assumed and said so" {
	stacks() { reader "$1" 'cpu ns - cpu unknown' | awk -F '\t' -v OFS='\t' '$1 == "sample" { $4 = 1 } { print }'; }
	stacks 4 >old.tsv
	stacks 8 >new.tsv
	run --separate-stderr -3 hotlines --diff old.tsv --fail-slower 5 new.tsv
	[[ $output == 'Slower by 80.0% '*'10% is assumed'*'does not say how many samples'* ]]
	stacks 5 >new.tsv
	hotlines --diff old.tsv --fail-over 5 new.tsv | has '^No change'
	addrcollect --runs old.tsv old.tsv old.tsv >olds.tsv
	addrcollect --runs new.tsv new.tsv new.tsv >news.tsv
	run -3 hotlines --diff olds.tsv --fail-slower 5 news.tsv
	reader 1 'cpu ns - cpu' | addrcollect - old.tsv | symbatch | periodagg | totext | head -n 1 | has -v samples
}

@test "a pprof export reads back with its events, their samples and its waits" {
	reader 3 'cycles count -' 'vram bytes - memory' | hotlines --format pprof - >out.pb.gz
	hotlines --format tsv out.pb.gz 2>/dev/null | pick total 2,3,4 | rows_are {cycles,vram}' 4000000000 4000'
	hotlines --format pprof "$TESTS/released/threads.tsv" >out.pb.gz
	prof2tsv out.pb.gz | pick event 2,7 | has -x 'wall apart'
}

# text STRING: a string of a pprof profile.
text() {
	printf "\\x32\\x$(printf %02x ${#1})%s" "$1"
}

# one_type NAME UNIT: a pprof profile with that type alone, and one stack whose value is 5000.
one_type() {
	printf '\x0a\x04\x08\x01\x10\x02\x12\x05\x08\x01\x10\x88\x27\x22\x06\x08\x01\x22\x02\x08\x01\x2a\x04\x08\x01\x10\x03'
	text '' && text "$1" && text "$2" && text work
}

@test "pprof's units are converted however they are spelled, and a lone count is of samples" {
	while read -r name unit expected; do
		one_type "$name" "$unit" | gzip >one.pb.gz
		prof2tsv one.pb.gz | awk -F '\t' '$1 == "event" { event = $3 " " $5 " " $6 " " $7 } $1 == "sample" { print event, $3, $4 }' |
			rows_are "$expected"
	done <<-END
		cpu ms ns cpu unknown - 5000000000 1
		cpu Microseconds ns cpu unknown - 5000000 1
		wall seconds ns elapsed unknown - 5000000000000 1
		space kB bytes memory unknown - 5120000 1
		cpu count count cpu - - 5000 5000
	END
}

#!/usr/bin/env bats
# The commands that assemble pipelines lose no file, hide no failure and ignore no option in silence.
# shellcheck disable=SC2154 # bats' `run` sets stderr
load helpers

setup() {
	enter_scratch
	cp "$TESTS"/small/small.{c,tsv} .
	small_report --event cycles >old.tsv
	# Far more work than noise could explain.
	awk '{ for (i = /^sample/ ? 100 : 1; i > 0; i--) print }' small.tsv | periodagg --event cycles | srcannot --source-dir . >slow.tsv
	sed '$d' old.tsv >cut.tsv
	printf 'app 7 1.000001: 1000 cycles:\n\t1129 main+0x0 (/opt/app)\n' >good.txt
	printf 'PERFILE2 and no more' >cut.data
	printf '{"nodes":[{"id":1,"callFrame":{"functionName":"f","url":"a.js","lineNumber":0,"columnNumber":0}}],%s}\n' \
		'"startTime":0,"endTime":2,"samples":[1,1],"timeDeltas":[1,1]' | tee a.cpuprofile >b.cpuprofile
	# A recorder that notes its arguments, "records" good.txt, and ends as it is told.
	mkdir bin
	stand_in_for_recorder <<-'EOF'
		#!/bin/sh
		echo "$*" >recorded
		while [ "$1" != -o ]; do shift; done
		cp good.txt "$2"
		exit "${RECORDER_STATUS:-0}"
	EOF
}

# unread COMMAND: runs the shell command with descriptor 5 on a pipe whose reader has gone.
unread() {
	mkfifo unread
	# shellcheck disable=SC2094 # the first is the reader
	(exec 6<>unread 5>unread 6<&- && rm unread && bash -c "$1")
}

# warns PATTERN COMMAND...: it succeeds with such a warning.
warns() {
	run -0 --separate-stderr "${@:2}"
	grep -E "^hotlines: warning: $1" <<<"$stderr"
}

@test "--html does not replace a profile, a program or a text" {
	cp "$(type -P true)" app
	cksum a.cpuprofile app small.c >before
	fails_with 'a.cpuprofile: .*not a page' 'hotlines --html *.cpuprofile'
	fails_with '^hotlines: app: ' 'hotlines --html app -- ./app'
	ln -s small.c link.html
	fails_with 'not a page' 'hotlines --html link.html old.tsv'
	fails_with 'input too' 'hotlines --html perf.data -- true'
	cksum a.cpuprofile app small.c | cmp before -
	[ ! -e recorded ]
}

@test "--html replaces what is empty, or named or written as HTML" {
	: >empty
	echo text >named.HTM
	printf '\xef\xbb\xbf\r\n<!doctype HTML>' >written
	for page in empty named.HTM written new; do
		hotlines --html $page old.tsv
		[ "$(tail -n 1 $page)" = '</html>' ]
	done
}

@test "a failing run leaves the target of a link, and a good one writes through it" {
	mkdir pages
	echo earlier >pages/page.html
	ln -s page.html pages/link.html
	run -1 hotlines --html pages/link.html cut.tsv
	[ "$(cat pages/page.html)" = earlier ]
	hotlines --html pages/link.html old.tsv
	grep -q '</html>' pages/page.html
	rm pages/page.html
	hotlines --html pages/link.html old.tsv
	find pages -mindepth 1 -printf '%y %f\n' | rows_are 'l link.html' 'f page.html'
}

@test "a page keeps its permissions, and a new one follows the umask" {
	umask 022
	hotlines --html page.html old.tsv
	[ "$(stat -c %a page.html)" = 644 ]
	chmod 600 page.html
	hotlines --html page.html old.tsv
	[ "$(stat -c %a page.html)" = 600 ]
}

@test "devices and pipes get the page directly" {
	hotlines --html /dev/null old.tsv
	hotlines --html /dev/stdout old.tsv | has '</html>'
	hotlines --html /dev/stdout old.tsv >redirected
	grep -q '</html>' redirected
}

@test "an unreadable input among several fails, with one message and no end row" {
	for diff in '--diff old.tsv' ''; do
		fails_with cut.data "hotlines $diff --format tsv good.txt cut.data good.txt >out"
		run -1 grep -x end out
	done
}

@test "closing standard error early changes neither a page nor a failure" {
	echo earlier >page.html
	run -1 unread 'hotlines --html page.html cut.tsv 2>&5'
	[ "$(cat page.html)" = earlier ]
	unread 'hotlines --html page.html --source-dir absent old.tsv 2>&5'
	grep -q '</html>' page.html
	run -1 unread 'json2trace -o trace.txt cut.data 2>&5'
	run -1 unread 'hiperf-annotate -i cut.data 2>&5'
}

@test "a gate gives its verdict though nobody reads it" {
	for format in text tsv; do
		run -1 unread "hotlines --format $format --diff old.tsv --fail-over 5 slow.tsv >&5 2>&5"
		run -0 unread "hotlines --format $format --diff slow.tsv --fail-over 5 old.tsv >&5 2>&5"
	done
}

@test "a gate that fails still writes its page" {
	run -1 hotlines --html page.html --diff old.tsv --fail-over 5 slow.tsv
	grep -q '</html>' page.html
}

@test "a recording replaces neither the baseline of its diff nor its program" {
	cp old.tsv perf.data
	fails_with 'replace the old one' 'hotlines --diff ./perf.data -- true'
	cmp old.tsv perf.data
	cp "$(type -P true)" app
	fails_with 'is the program' 'hotlines --data app -- ./app'
	[ ! -e recorded ]
}

@test "a command that fails fails a gate, and is otherwise a warning" {
	sed -i s/cycles/cpu-clock/ good.txt
	hotlines --diff good.txt --fail-over 5 -- true
	export RECORDER_STATUS=139
	rm perf.data
	fails_with 'status 139' 'hotlines --diff good.txt --fail-over 5 -- true'
	rm perf.data
	warns '.*status 139' hotlines --diff good.txt -- true
}

@test "a wrong value is found before anything is recorded" {
	for wrong in '--top abc' '--jobs 0' '--max-size big' '--timeout never' '--percent half' '--color=red' \
		'--pid me' '--time noon' '--path-map here' '--freq fast' '--diff old.tsv --fail-over much'; do
		# shellcheck disable=SC2086 # several words
		run -2 hotlines $wrong -- true
		[ "${#lines[@]}" -eq 1 ]
		[[ $output == *"'${wrong##*[ =]}'"* ]]
		[ ! -e recorded ]
	done
}

@test "the check before a recording leaves a pipe of kernel symbols unread" {
	hotlines --kallsyms <(echo 'ffffffff81000000 T _stext') --format folded -- true | has main
}

@test "a page that cannot be written, or a missing baseline or helper, is found before anything is recorded" {
	fails_with 'cannot write' 'hotlines --html absent/page.html -- true'
	fails_with 'cannot write' 'hotlines --html bin -- true'
	fails_with 'no such file' 'hotlines --diff absent -- true'
	fails_with 'absent: no such program' 'hotlines --symbolizer absent -- true'
	fails_with 'kallsyms absent: No such file' 'hotlines --kallsyms absent -- true'
	[ ! -e recorded ]
}

@test "--html writes a page whatever --format says, and warns" {
	warns '--format folded is ignored' hotlines --html page --format folded old.tsv
	grep -q '</html>' page
}

@test "an option without effect warns, and the run succeeds" {
	warns '--asm is ignored' hotlines --diff old.tsv --asm slow.tsv
	warns '--diff cut.tsv is ignored' hotlines --diff cut.tsv --diff old.tsv slow.tsv
	warns '--top abc is ignored' hotlines --top abc --format folded old.tsv
	warns '--data x is ignored' hotlines --data x old.tsv
	warns '--freq 5 is ignored' hotlines --freq 5 old.tsv
}

@test "--freq, --call-graph and --record-event reach perf" {
	cp tools/stacksample bin/perf
	PATH=$PWD/bin:$PATH hotlines --freq 99 --call-graph=fp --record-event faults --record-event cycles -- true --freq
	grep -Ex 'record -F 99 --call-graph fp -e faults -e cycles( --user-callchains)? --buildid-all -o [^ ]+ -- true --freq' recorded
}

@test "no sysctl is advised where recording is allowed" {
	[ "$(cat /proc/sys/kernel/perf_event_paranoid)" -le 2 ] || [ "$EUID" -eq 0 ] || skip "recording is forbidden here"
	printf '#!/bin/sh\nexit 255\n' >bin/perf
	chmod +x bin/perf
	PATH=$PWD/bin:$PATH fails_with 'wrote no' 'hotlines --call-graph fp -- true'
	[[ $stderr != *sysctl* ]]
}

@test "plain sh runs the text of --dry-run to the same output" {
	cp small.tsv "it's new"
	for words in '--diff old.tsv slow.tsv' '--diff small.tsv slow.tsv' "--diff old.tsv it*new" \
		'--diff small.tsv it*new good.txt' '--diff small.tsv -' '--diff - small.tsv' 'good.txt a.cpuprofile old.tsv'; do
		# shellcheck disable=SC2086 # several words
		set -- --source-dir . --format tsv $words
		hotlines "$@" <slow.tsv >expected
		sh -c "$(hotlines --dry-run "$@")" <slow.tsv | cmp expected -
	done
}

@test "the text of --dry-run fails on an unreadable input among several" {
	run -1 sh -c "$(hotlines --dry-run good.txt cut.data)"
}

@test "a failure does not silence a later run on a named pipe" {
	mkfifo pipe
	cat pipe >/dev/null 3>&- &
	run -1 sh -c 'periodagg absent >pipe'
	wait "$!"
	cat cut.tsv >pipe 3>&- &
	fails_with 'cut short' 'totext pipe'
}

@test "a failure does not silence a later one on the same pipe" {
	fails_with 'cut short' '{ periodagg absent 2>/dev/null; cat cut.tsv; } | totext'
}

@test "a failure in mid-stream is one message" {
	awk '{ for (i = /^sample/ ? 3000 : 1; i > 0; i--) print }' cut.tsv >long.tsv
	fails_with '^addrcollect: .*cut short' 'addrcollect long.tsv | symbatch | periodagg | totext'
}

@test "json2trace replaces its own output, but no profile" {
	fails_with 'holds a profile' 'json2trace -cpuprofiler *.cpuprofile'
	cmp a.cpuprofile b.cpuprofile
	json2trace -o trace -cpuprofiler out.cpuprofile a.cpuprofile
	json2trace -o trace -cpuprofiler out.cpuprofile a.cpuprofile
}

@test "json2trace keeps a link's target on failure, and its permissions on success" {
	echo earlier >trace.txt
	chmod 600 trace.txt
	ln -s trace.txt link
	run -1 json2trace -o link cut.data
	[ "$(cat trace.txt)" = earlier ]
	json2trace -o link a.cpuprofile
	json2trace -o trace.txt a.cpuprofile
	grep -q tracing_mark_write trace.txt
	[ -L link ]
	[ "$(stat -c %a trace.txt)" = 600 ]
}

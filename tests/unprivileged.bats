#!/usr/bin/env bats
# Recording as an ordinary user. When root runs these, the user is nobody.
load helpers

setup_file() {
	make_place
	cp -R "$TESTS/demo" .
	cc -O1 -g -fno-omit-frame-pointer -o primes demo/primes.c
	cc -o refuse "$TESTS/programs/refuse.c"
	chmod -R a+rX .
}

teardown_file() {
	rm -rf "$PLACE"
}

setup() {
	set -o pipefail
	cd "$PLACE" || return
	as_user perf record -q -N -e cpu-clock:u -o probe.data true || skip "an ordinary user cannot record here"
}

@test "an ordinary user records a command, with its callers" {
	as_user hotlines --format folded -- ./primes | has 'main;.*is_prime'
}

@test "an ordinary user chooses the event, the rate and the kind of call graph" {
	as_user hotlines --record-event task-clock --freq 499 --call-graph fp -- ./primes | has CPU
	as_user perf evlist -v | grep task-clock | grep 'sample_freq }: 499,' | grep -v STACK_USER
}

@test "an ordinary user attaches to a process" {
	# shellcheck disable=SC2016 # for the inner shell
	as_user sh -c 'while :; do :; done & hotlines --format tsv --attach $! --for 0.3; kill $!' | has ^total
}

@test "a real crash fails the gate" {
	as_user hotlines --data base.data -- ./primes >/dev/null
	run -1 as_user hotlines --diff base.data --fail-over 1000 -- sh -c './primes; kill -SEGV $$'
	[[ $output == *'status 139'* ]]
}

@test "an ordinary user's demo makes its own recording, in a container too" {
	as_user demo/run ./primes | has 'number % divisor'
	[ "$(uname -m)" = x86_64 ] || skip 'x86 only'
	as_user ./refuse events demo/run ./primes | has 'number % divisor'
}

@test "--attach uses and keeps the build that runs, after a deploy has replaced it" {
	echo 'int main(void) { for (;;); }' >old.c
	echo 'int main(void) { return 1; }' >new.c
	cc -g -o server old.c && cc -g -o next new.c
	# shellcheck disable=SC2016 # for the inner shell
	as_user sh -c './server & until [ /proc/$!/exe -ef server ]; do sleep 0.01; done; mv -f next server
		hotlines --data deploy.data --attach $! --for 0.3; kill $!' >/dev/null
	as_user hotlines --format tsv deploy.data | pick byline 9,10 | sed -n 1p | has 'old.c 1$'
	# Without the copy, the new build must not stand in for it.
	rm -r "$PLACE/.debug"
	as_user hotlines --format tsv --sym-dir "$PLACE" deploy.data >out 2>log
	run ! grep new.c out
	grep 'server (deleted)' log
}

@test "an ordinary user compares two commands" {
	as_user hotlines --runs 2 --format tsv --compare 'timeout 0.1 ./primes; :' 'timeout 0.1 ./primes; :' | has '^difffunc.*is_prime'
}

@test "an ordinary user gets a thread's waiting time under --wall" {
	as_user hotlines --wall --format folded -- sh -c './primes; exec sleep 0.3' |
		awk '/\[blocked\] / { blocked += $NF } /is_prime/ { ran += $NF } END { exit !(blocked >= 29e7 && ran > 0) }'
}

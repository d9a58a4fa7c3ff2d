#!/usr/bin/env bats
# periodagg on small/small.tsv, whose figures can be worked out by hand.
load helpers

aggregate() {
	periodagg "$@" "$TESTS/small/small.tsv"
}

# The selected and the whole period of the event "cycles".
cycles() {
	aggregate "$@" | pick total 2,3,5 | sed -n 's/^cycles //p'
}

@test "events are never added to each other" {
	aggregate | pick total 2,3,4,5,6 | rows_are 'cycles 1000 4 1000 4' 'faults 7 1 7 1'
}

@test "a line has self, inlined and total cost, once under recursion" {
	aggregate --event cycles | pick byline 10,3,4,5 |
		rows_are '4 700 0 700' '11 0 700 700' '9 200 0 900' '21 0 0 1000' '- 100 0 100'
}

@test "byspot gives a line within its function" {
	aggregate --event cycles | pick byspot 11,10,5 |
		rows_are 'square 4 700' 'walk 11 700' 'walk 9 900' 'main 21 1000' 'touch - 100'
}

@test "bycall tells inlined calls from real ones" {
	aggregate --event cycles | pick bycall 10,11,12,13,5 | rows_are '11 walk square inlined 700' \
		'9 walk walk called 900' '21 main walk called 900' '21 main touch called 100'
}

@test "byaddr gives each address its self and total" {
	aggregate --event cycles | pick byaddr 10,3,5 |
		rows_are '1010 700 700' '1020 200 900' '1030 0 900' '1040 0 100' '2010 100 100'
}

@test "--event drops the samples of other events" {
	aggregate --event faults | pick sample 2,3 | rows_are 'faults 7'
}

@test "--pid selects a process" {
	cycles --pid 10 | rows_are '900 1000'
}

@test "--tid selects a thread" {
	cycles --tid 10 | rows_are '600 1000'
}

@test "--comm selects threads by name" {
	cycles --comm worker | rows_are '300 1000'
}

@test "--time in nanoseconds includes both ends" {
	cycles --time 2000000000,3000000000 | rows_are '500 1000'
	cycles --time 2000000001,3000000000 | rows_are '200 1000'
}

@test "--time takes seconds, and either end may be open" {
	cycles --time 2.5, | rows_are '300 1000'
	cycles --time ,2.0 | rows_are '700 1000'
}

@test "--dso keeps the samples that pass through it" {
	cycles --dso libtouch.so | rows_are '100 1000'
}

@test "--dso puts a leaf outside it under [other]" {
	aggregate --event cycles --dso /opt/small | pick bydso 9,3 | rows_are '/opt/small 900' '[other] 100'
}

@test "--no-inline gives inlined code to the function that holds it" {
	aggregate --event cycles --no-inline | pick byfunc 9,3,4 |
		rows_are 'walk 900 0' 'main 0 0' 'touch 100 0'
}

@test "select rows list the options in order" {
	[ "$(aggregate --tid 10 --event cycles | pick select 2,3)" = $'tid 10\nevent cycles' ]
}

@test "sums are exact beyond the 53 bits of a double" {
	sed 's/^sample\tcycles\t400/sample\tcycles\t9007199254740993/' "$TESTS/small/small.tsv" |
		periodagg --event cycles | pick total 2,3 | grep -x 'cycles 9007199254741593'
}

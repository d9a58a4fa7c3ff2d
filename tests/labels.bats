#!/usr/bin/env bats
# pprof's labels: through merges, as a selection, and in the export.
load helpers

# labelled PID TID NAME HOST: one thread, whose samples cost 1, 20, 300 and, without labels, 4000.
labelled() {
	printf '%s\n' 'hotlines 1' 'event cpu ns 1' "thread 1 $*" 'label 1 route /a' 'label 1 size 64 bytes' \
		"thread 2 $*" 'label 2 route /b' 'label 2 size 64 bytes' "thread 3 $*" 'label 3 route /b' 'label 3 retry -2 number' \
		"thread 4 $* mine" 'dso 1 /bin/app - vaddr' 'func 1 1 main /m.c 3' 'addr 1 1 10' 'stack 1 1' 'loc 1 0 main /m.c 4 - 1' \
		"sample cpu 1 1 $1 $2 - - @1 1" "sample cpu 20 1 $1 $2 - - @1 2" "sample cpu 300 1 $1 $2 - - @1 3" \
		"sample cpu 4000 1 $1 $2 - - @1 4" end | tr ' ' '\t'
}

selected() {
	periodagg "$@" | pick total 3
}

@test "--label wants every key, with any of its values" {
	labelled - - - - >run.tsv
	[ "$(selected --label route=/b run.tsv)" = 320 ]
	[ "$(selected --label route=/a --label route=/b run.tsv)" = 321 ]
	[ "$(selected --label route=/b --label size=64 run.tsv)" = 20 ]
	[ "$(hotlines --format tsv --label retry=-2 run.tsv | pick total 3)" = 300 ]
	fails_with 'the labels are size=64, route=/a, route=/b, retry=-2;' 'periodagg --label size=6 run.tsv'
	fails_with 'has no labels' "periodagg --label a=b '$TESTS/small/small.tsv'"
	run periodagg --label route run.tsv
	[ "$status" -eq 2 ]
}

@test "labels stay apart through --fold, merges and runs, beside a user's own thread column" {
	labelled 7 8 app host >run.tsv
	for option in --fold --runs; do
		addrcollect $option run.tsv run.tsv | addrcollect --fold | symbatch >merged.tsv
		[ "$(selected --label route=/b merged.tsv)" = 640 ]
		has 'mine$' <merged.tsv
	done
	[ "$(addrcollect run.tsv run.tsv | grep -c ^label)" = 6 ]
	sed 's/^label\t2/label\t1/' run.tsv >apart.tsv
	fails_with 'apart.tsv:7: this label is apart from its thread' 'addrcollect apart.tsv'
}

@test "sets of labels are no threads" {
	labelled 7 8 app - | periodagg | pick bythread 3,9,10,11 | rows_are '4321 app 7 8'
	labelled - - - - | periodagg >run.tsv
	pick bythread 3,12 run.tsv | rows_are '4321 -'
	pick pool 4 run.tsv | rows_are 1
}

@test "the pprof export has the labels" {
	need go
	labelled - - - - | periodagg | toprof --format pprof >out.pb.gz
	go tool pprof -tags -unit=minimum out.pb.gz | awk '/Total/ { key = $1 } /%/ { print key, $NF, $1 + 0 }' |
		rows_are 'route: /a 1' 'route: /b 320' 'size: 64B 21' 'retry: -2 300'
}

#!/usr/bin/env bats
# One cost model: every writer and every option goes by the same functions, owners and figures.
load helpers

# f has two instantiations of 30% each, and g 40%. One of f's calls itself: a third of it is a call
# deep, and a third two deep. g is reached through a library.
setup() {
	enter_scratch
	cat >a.cc <<-END
		template <class T> T f(T n) {
		    return n ? f(n - 1)
		             : work;
		}
		void g() { work; }
		int main() { f(2); f(2L);
		    qsort(g); }
	END
	tr -s ' ' '\t' >in.tsv <<-END
		hotlines 1
		event cycles - 1
		dso 1 /opt/app - offset
		dso 2 /usr/lib/libc.so - offset
		bin 1 - - -
		bin 2 - - -
		$(for i in 1 2 3 4 5 6; do echo "addr $i 1 $i"; done)
		addr 7 2 7
		func 1 1 f<int>(int) $PWD/a.cc 1
		func 2 1 f<long>(long) $PWD/a.cc 1
		func 3 1 g $PWD/a.cc 5
		func 4 1 main $PWD/a.cc 6
		func 5 2 qsort /libc/qsort.c 1
		loc 1 0 f<int>(int) $PWD/a.cc 3 - 1
		loc 2 0 f<int>(int) $PWD/a.cc 2 - 1
		loc 3 0 f<long>(long) $PWD/a.cc 3 - 2
		loc 4 0 g $PWD/a.cc 5 - 3
		loc 5 0 main $PWD/a.cc 6 - 4
		loc 6 0 main $PWD/a.cc 7 - 4
		loc 7 0 qsort /libc/qsort.c 9 - 5
		stack 1 1;5
		stack 2 1;2;5
		stack 3 1;2;2;5
		stack 4 3;5
		stack 5 4;7;6
		$(for i in 1:10 2:10 3:10 4:30 5:40; do echo "sample cycles ${i#*:} ${i#*:} - - - - @${i%:*} -"; done)
		end
	END
}

report() {
	periodagg "$@" in.tsv | srcannot
}

@test "a template's instantiations rank as one function, in the text and in JSON" {
	report --own /none | totext >text
	[[ $(sed -n '/^Hottest functions/,$p' text | grep -m 1 -E '% +[fg] ') =~ 60\.0%.*\ f\  ]]
	report | tojson --format report | jq -r '.bydef[] | "\(.function) \(.self) \(.total)"' |
		rows_are 'f 60 60' 'g 40 40' 'main 0 100' 'qsort 0 40'
}

@test "inside a recursive call, the recursive line has only the calls that it still makes" {
	local path=(--focus f --focus a.cc:2 --callee f)

	report "${path[@]}" | tojson --format report | jq -r '.inside[] | "\(.line) \(.self) \(.total)"' |
		rows_are '2 0 10' '3 20 20'
	report "${path[@]}" | totext | has -E '^ +50\.00% +2 +return n'
	report --focus a.cc:2 | totext | has -E '^ +50\.00% +2 +return n'
}

@test "a recursive function is among its own callers" {
	report --focus f | tojson --format report | jq -r '.edge[] | select(.role == "into") | "\(.caller) \(.total)"' |
		rows_are 'main 60' 'f 20'
	report --focus f | totext >text
	has -E '100\.00% +main +a.cc:6' <text
	has -E '33\.33% +f +a.cc:2' <text
}

@test "the page gives those same figures" {
	report >report.tsv
	in_browser figures report.tsv >shown
	tr -s ' ' <shown | sed 's/ $//' | rows_are \
		'function f 60.0% 60.0%' 'function g 40.0% 40.0%' 'function main 100.0%' 'function qsort 40.0%' \
		'callers main:6 100.0% f:2 33.3%' 'line 1' 'line 50.0% 2' 'line 100.0% 100.0% 3' 'line 4'
}

@test "the page's script adds up as periodagg does, on random profiles" {
	local seed=${HOTLINES_SEED:-$RANDOM} option

	need_node
	for option in --event=cycles --event=cycles --event=cycles --no-inline; do
		echo "HOTLINES_SEED=$((++seed)) $option"
		awk -v seed="$seed" -f "$TESTS/random-stream.awk" >random.tsv
		node "$TESTS/page/agree.js" random.tsv "$seed" "$option"
	done
}

@test "--callee keeps direct calls only, where --focus goes to any depth" {
	periodagg --focus a.cc:7 --focus g in.tsv | pick total 3 | rows_are 40
	periodagg --focus a.cc:7 --callee qsort --callee g in.tsv | pick total 3 | rows_are 40
	fails_with 'nearest are qsort$' 'periodagg --focus a.cc:7 --callee g in.tsv >/dev/null'
	run -2 periodagg --callee g in.tsv
}

@test "whose code a function is follows --own, in the stream" {
	report | pick member 2,3,4 | rows_are '1 1 user' '2 1 user' '3 3 user' '4 4 user' '5 5 library'
	report --own /libc >own.tsv
	pick member 2,4 own.tsv | rows_are '1 library' '2 library' '3 library' '4 library' '5 user'
	pick own 2,3 own.tsv | rows_are '/libc/qsort.c 2'
}

@test "a diff doubts only the files that --own names" {
	report | sed 's/^\(file\t.*a.cc\t\)ok/\1newer/' >mine.tsv
	report --own /libc | sed 's/^\(file\t.*a.cc\t\)ok/\1newer/' >theirs.tsv
	perioddiff mine.tsv mine.tsv 2>&1 >/dev/null | has 'may have changed'
	[ -z "$(perioddiff theirs.tsv theirs.tsv 2>&1 >/dev/null)" ]
}

@test "--function takes the names that --focus takes" {
	report --focus f@a.cc | asmannot --function f@a.cc | has ^end
	fails_with 'no sampled function' 'periodagg in.tsv | asmannot --function f@b.cc >/dev/null'
}

@test "under --dso, frames that are left out do not join their neighbours into a call" {
	periodagg --dso app in.tsv >app.tsv
	toprof --format folded app.tsv | has -Fx 'main;[other];g 40'
	run ! grep -P '^bycall.*\tmain\tg\t' app.tsv
}

@test "a word that a later version adds to a column is kept, and is no error" {
	sed -e 's/^\(dso\t2.*\)offset/\1quantum/' -e 's/^bin\t2\t-\t-\t-/bin\t2\t-\t-\tsealed/' \
		-e 's|^loc\t7.*|loc\t7\t0\tqsort\t-\t-\t-\t5\t-\tsealed|' -e 's/^stack\t5\t4;/stack\t5\t/' in.tsv >later.tsv
	addrcollect later.tsv | periodagg | srcannot | sed 's/^\(file\t.*\t\)ok/\1signed/' | asmannot >out.tsv
	pick dso 5 out.tsv | rows_are offset quantum
	pick gap 3,9 out.tsv | rows_are '40 sealed'
	totext out.tsv | has -E '40\.0% +sealed'
	tojson --format report out.tsv | jq -e '.gap[0].reason == "sealed" and .file[0].state == "signed"'
	tohtml out.tsv | has sealed
	addrcollect later.tsv | symbatch | has ^end
}

@test "an own line's cost splits by what it calls, and by where that ends up" {
	sed -i 's/^stack\t5\t4;7;6/stack\t5\t7;7;6/' in.tsv
	periodagg in.tsv | pick byvia 3,10,12,13 | rows_are '60 3 - -' '40 7 qsort qsort'
}

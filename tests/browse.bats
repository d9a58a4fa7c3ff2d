#!/usr/bin/env bats
# totui, driven in tmux as a user would.
load helpers

setup_file() {
	cd "$SHARED" || return
	can_record || return 0
	record_page_example
	symbolized perf.data | periodagg | srcannot >example.tsv
}

setup() {
	enter_scratch
	need tmux
	export LC_ALL=C.UTF-8
}

teardown() {
	in_tmux kill-server 2>/dev/null || true
}

in_tmux() {
	tmux -u -f /dev/null -S "$BATS_TEST_TMPDIR/tmux" "$@"
}

screen() {
	in_tmux capture-pane -p "$@"
}

# shows PATTERN: waits until a line of the screen matches.
shows() {
	local try

	for ((try = 0; try < 600; try++)); do
		screen | has -E -- "$1" && return
		sleep 0.05
	done
	echo "the screen never showed $1:" && screen && return 1
}

# start COMMAND [COLUMNS ROWS]: its output goes to `printed`, and the screen then shows its status.
start() {
	SHELL=/bin/sh in_tmux new-session -d -x "${2:-80}" -y "${3:-24}" \
		"trap : INT; stty -g >before; { $1; } >printed; status=\$?; stty -g >after; echo \"status \$status\"; sleep 600" 3>&-
}

# press PATTERN KEY...: the keys lead to a screen that shows the pattern.
press() {
	in_tmux send-keys "${@:2}"
	shows "$1"
}

browse_small() {
	small_report >small.tsv
	start 'totui small.tsv'
	shows 'q quit'
}

browse_example() {
	need_perf
	start "totui <'$SHARED/example.tsv'" "$@"
	shows 'q quit'
}

is_restored() {
	shows "status $1"
	cmp before after
	[ "$(in_tmux display -p '#{alternate_on} #{cursor_flag} #{mouse_any_flag}')" = '0 1 0' ]
}

# The self and total of the screen's lines of the innermost open call, as "LINE SELF TOTAL".
figures_shown() {
	screen | sed -n 's/^.│//p' | awk '/%/ && !/↳/ { print substr($0, 17) + 0, substr($0, 1, 7) + 0, substr($0, 9, 7) + 0 }'
}

@test "from the first screen to an inlined library line, its instructions and back, with periodagg's figures" {
	local path=(--focus fun --focus example.cc:30 --callee push_back) line

	browse_example 120 50
	screen >first
	line=$(pick byown 3,10 "$SHARED/example.tsv" | sort -nr | awk 'NR == 1 { print $2 }')
	grep "^>.*example.cc:$line " first
	press '^>.*example.cc:30' / push_back Enter
	press '^>.* 30 +gVec.push_back' Enter
	press '^fun:30 > std::vector::push_back$' Enter
	screen >source.screen
	grep '│std::vector::push_back  stl_vector.h' source.screen

	periodagg "${path[@]}" "$SHARED/example.tsv" | srcannot | asmannot --function fun >focused.tsv
	read -r first last < <(screen | sed -n 's/^.│.\{16\} *\([0-9][0-9]*\)\(  .*\)\?$/\1/p' | sed -n '1p;$p' | paste -s)
	awk -F '\t' -v first="$first" -v last="$last" '$1 == "total" { whole = $3 }
		$1 == "inside" && $9 ~ /stl_vector.h$/ && $10 >= first && $10 <= last {
			print $10, sprintf("%.2f", 100 * $3 / whole) + 0, sprintf("%.2f", 100 * $5 / whole) + 0 }' focused.tsv |
		same_rows - <(figures_shown)

	press '^>.*[0-9]%.* [0-9a-f]{4}  [a-z]' a
	awk -F '\t' '$1 == "total" { whole = $3 } $1 == "insn" && $5 { printf "%s %.2f\n", $11, 100 * $5 / whole }' focused.tsv >expected
	screen | sed -n -E 's/.* ([0-9.]+)% [^%0-9a-z]*([0-9a-f]{4})  .*/\2 \1/p' >instructions
	[ -s instructions ]
	diff <(grep -xFf expected instructions) instructions

	press 'Enter open call' Left
	screen | diff source.screen -
	press '^/push_back' BSpace h
	press 'Tab next table' Escape
	press "^>.*example.cc:$line " g
	screen | diff first -
}

@test "each step of a recursion costs what its call site does" {
	browse_small
	shows '^> +70.0% +small.c:4 '
	press '^> +100.00% 100.00% +4 ' Enter
	press '^> +70.00% +walk +small.c:11 .inlined there' c
	press '^> +77.78% +11 ' Enter
	shows '^90.0% of cycles, 3 samples'
	press '^> +22.22% 100.00% +9 ' n
	press '^walk:9 > walk$' Enter
	press '^walk:9 > walk:9 > walk$' Enter
	shows '^70.0% of cycles, 2 samples'
	press '^>││ +70.00% +11 ' p
	press '^walk:9 > walk$' u
	press '^status 0' q
	[ "$(cat printed)" = 'hotlines --event cycles --focus walk --focus small.c:9 --callee walk --percent global small.tsv' ]
}

@test "Tab goes through the tables, and e through the events" {
	browse_small
	press '^> +70.0% +70.0% +square' Tab
	press '^> +100.00% +main' Tab
	press '60.0% +10 +small' Tab
	press '10.0% +no line' Tab
	press '\[Lines\]' Tab
	press '^> +100.0% +small.c:21 ' e
	press '^> +70.0% +small.c:4 ' Left
	press '^/nowhere.*Nothing matches' / nowhere
	press 'up one call' Escape '' '?'
}

@test "Enter follows a jump and a call, and a loop opens at its instructions" {
	need_perf
	asmannot "$SHARED/example.tsv" | loopannot >loops.tsv
	start 'totui loops.tsv' 140 50
	shows 'q quit'
	press '^>.*example.cc:(14-15|11-12)' BTab
	press "^>.* ($(pick loop 17 loops.tsv | paste -sd '|'))  " Enter
	target=$(screen | sed -n -E 's/^>.* ([0-9a-f]{4})  [a-z].*/\1/p')
	rows=$(screen | awk -v target="$target" '/^>/ { from = NR } from && $0 ~ " j[a-z]+ " target { print NR - from; exit }')
	press "^>.* j[a-z]+ $target" -N "$rows" j
	press "^>.* $target  " Enter
	press '^>.* fun ' o Tab Tab / 'fun ' Enter
	press '^>.* call .*<computeValue>' a
	press '^fun:29 > computeValue$' Enter
	press '^fun:29 > computeValue:2[12] > churn$' i
}

@test "the command that q prints gives the view as text, under a given focus too" {
	small_report >'small run.tsv'
	start "hotlines --browse --source-dir '$TESTS/small' --event cycles --focus square 'small run.tsv'"
	shows 'q quit'
	press '^> +100.00% +walk' c
	press '^walk$' Enter
	press '^status 0' q
	bash -eo pipefail printed >text
	grep -E '^ +100.00% +11 ' text
	grep '700 cycles, 2 samples' text
}

@test "E opens the editor at the line, and the screen comes back" {
	mkdir 'a b;c'
	cp "$TESTS/small/small.c" 'a b;c'
	periodagg "$TESTS/small/small.tsv" | srcannot --source-dir 'a b;c' >small.tsv
	# shellcheck disable=SC2016 # for the stand-in
	printf '%s\n' 'printf "%s\n" "$@" >asked; stty -g >during; echo editing; read -r _' >editor
	start "EDITOR='sh editor -x' hotlines --browse small.tsv --source-dir 'a b;c'"
	shows 'q quit'
	press editing E
	press '^> +70.0%' Enter
	diff asked <(printf '%s\n' -x +4 "$(realpath 'a b;c')/small.c")
	cmp before during
}

@test "a diff is shown, and filtered" {
	small_report --event cycles >old.tsv
	sed 's/^sample\tcycles\t400\t1/sample\tcycles\t40000\t100/' "$TESTS/small/small.tsv" |
		periodagg --event cycles | srcannot --source-dir "$TESTS/small" >new.tsv
	start 'hotlines --browse --diff old.tsv new.tsv' 100 30
	shows '^>.*\+3960.0%.*small.c:4'
	press '^>.*\+3960.0%.* square' / square Enter
	press 'add --focus' Enter
	press '^status 0' q
	[ "$(cat printed)" = 'hotlines --diff old.tsv new.tsv' ]
}

@test "it follows a resize, and the wheel moves" {
	browse_small
	shows 'long enough.*\.\.$|quoted.*\.\.$'
	in_tmux resize-window -x 140 -y 10
	shows 'narrow screen to cut \*/$'
	screen | sed -n 10p | has 'q quit'
	wheel=$'\e[Ma%%'
	[ "$(in_tmux display -p '#{mouse_sgr_flag}')" = 0 ] || wheel=$'\e[<65;5;5M'
	press '^> +10.0% +small.c:21' -l "$wheel"
}

# Line 4 gets escape sequences and wide characters, and so does the name of its function.
hostile_stream() {
	mkdir src
	sed $'4s/.*/\treturn x; \e[2J\e]0;title\a \xff '"$(printf '漢字%.0s' {1..30})/" "$TESTS/small/small.c" >src/small.c
	sed $'s/square/sq\e[31m漢/' "$TESTS/small/small.tsv" | periodagg | srcannot --source-dir src >small.tsv
}

@test "escape sequences and wide characters do not disturb the screen" {
	hostile_stream
	start 'totui small.tsv'
	shows 'q quit'
	screen | sed -n 4p | has -E '^> +70.0%.*x1b\[2J.x1b\]0;title.x07 .xff (漢|字)+\.\.$'
	screen | sed -n 5p | has -E '^ +20.0% +small.c:9'
	press '^sq.x1b\[31m漢$' Enter
	[ "$(in_tmux display -p '#{pane_title}')" != title ]
}

@test "in the C locale and without colour it is ASCII, and the cursor shows" {
	hostile_stream
	start 'LC_ALL=C NO_COLOR=1 totui small.tsv'
	shows '^> +70.0%.*\?\?\?\?.*\.\.$'
	press '^>\|.* 9 ' j Enter Enter
	screen -e >shown
	run -1 grep -aP '[^\x00-\x7f]|\e\[([0-9]+;)*3[0-8]' shown
}

@test "Ctrl-C and a fatal signal give the terminal back" {
	small_report >small.tsv
	start 'hotlines --browse small.tsv'
	shows 'q quit'
	in_tmux send-keys C-c
	is_restored 130
	in_tmux kill-server
	rm "$BATS_TEST_TMPDIR/tmux"
	# shellcheck disable=SC2016 # for that shell
	start 'sh -c '\''echo $$ >pid; ulimit -c 0; exec totui small.tsv'\'
	shows 'q quit'
	kill -ABRT "$(cat pid)"
	is_restored 134
}

@test "Ctrl-Z gives the terminal back, and fg the screen" {
	small_report >small.tsv
	in_tmux new-session -d -x 80 -y 24 "PS1='ready ' bash --norc" 3>&-
	shows ready
	press 'q quit' 'hotlines --browse small.tsv' Enter
	press '^> +20.0%' j
	press Stopped C-z
	[ "$(in_tmux display -p '#{alternate_on} #{cursor_flag}')" = '0 1' ]
	press '^> +20.0%' fg Enter
	press '^> +70.0%' k
}

@test "a failure of asmannot is told, and the browsing goes on" {
	need_perf
	start "totui --objdump /nowhere '$SHARED/example.tsv'"
	shows 'q quit'
	press 'There are no instructions: asmannot' a
	shows '/nowhere'
	press '\[Lines\]' Left
}

@test "without a terminal it fails and points to totext" {
	small_report >small.tsv
	fails_with 'no terminal.*totext' 'setsid -w totui small.tsv'
	fails_with 'no terminal.*totext' 'setsid -w hotlines --browse -- touch ran'
	[ ! -e ran ]
	run -2 hotlines --browse --format tsv small.tsv
	start 'TERM=dumb totui small.tsv'
	shows '^status 1'
	screen -J | has totext
}

@test "a cut stream, or one without samples, fails before the screen is taken" {
	small_report >small.tsv
	start 'head -n 50 small.tsv | totui; grep -v ^sample small.tsv | totui'
	is_restored 1
	screen -J | has 'cut short'
	screen -J | has 'costs but no samples'
}

# wander STREAM: seeded keys and resizes end in a clean exit.
wander() {
	local keys=(j j k n N Enter Enter Enter Enter Left Tab Tab BTab a a s i c u o e p g G NPage PPage C-d '?' / x Escape 漢)
	local seed=${SEED:-$RANDOM} round batch

	echo "SEED=$seed"
	RANDOM=$seed
	start "ASAN_OPTIONS=exitcode=99 totui '$1' 2>errors"
	shows 'q quit'
	for ((round = 0; round < 60; round++)); do
		for ((batch = 0; batch < 20; batch++)); do
			printf '%s\n' "${keys[RANDOM % ${#keys[@]}]}"
		done >pressed
		xargs tmux -S "$BATS_TEST_TMPDIR/tmux" send-keys <pressed
		in_tmux resize-window -x $((1 + RANDOM % 160)) -y $((1 + RANDOM % 50))
	done
	in_tmux resize-window -x 80 -y 24
	press 'status [0-9]' C-l q
	cat errors
	screen | has '^status 0'
	[ ! -s errors ]
	grep '^hotlines ' printed
}

@test "random keys and resizes, on a C++ program" {
	need_perf
	asmannot --top 1 "$SHARED/example.tsv" | loopannot >loops.tsv
	wander loops.tsv
}

@test "random keys and resizes, on two events with --dso and without sources" {
	periodagg --dso /opt/small "$TESTS/small/small.tsv" >small.tsv
	wander small.tsv
}

@test "random keys and resizes, on a diff" {
	small_report --focus walk >old.tsv
	perioddiff old.tsv old.tsv >diff.tsv
	wander diff.tsv
}

@test "a stall opens its range, and a cause its line" {
	start "totui '$TESTS/released/waits.tsv'" 120 40
	shows '^> +100 ms .*blocked +m.c:4 '
	press '^> +90.0 ms .*while t2 .*slept at m.c:21' j
	press '^>.* 21 +statement_21' Enter
	press '^> +90.0 ms .*while t2' h
	press '^> +100 ms ' k
	press 'main thread 0.00 ms on CPU, 100 ms waiting|main thread 1.00 ms on CPU, 100 ms waiting' Enter
	press '^> +100 ms .*blocked +m.c:4 ' q
}

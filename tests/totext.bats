#!/usr/bin/env bats
# totext, on small/small.tsv.
load helpers

setup() {
	enter_scratch
	small_report >in.tsv
}

widest() {
	tr -d '\r' | LC_ALL=C.UTF-8 wc -L
}

@test "the first screen has the event, the hottest function and the hottest line's text" {
	totext in.tsv | sed -n 1,24p >screen
	grep cycles screen
	grep -E '70(\.0+)?%.*square' screen
	grep -E '70(\.0+)?%.*return x \* x' screen
}

@test "a source line has self and total beside it" {
	totext in.tsv | grep -E '20(\.0+)?%.* 90(\.0+)?%.*int below = '
}

@test "a hot function's lines without cost are shown too" {
	totext in.tsv | grep -F 'int walk(int depth)'
}

@test "the selection is shown" {
	small_report --comm worker | totext | grep 'comm.*worker'
}

@test "COLUMNS is the width" {
	for columns in 40 60 80; do
		[ "$(COLUMNS=$columns totext in.tsv | widest)" -le "$columns" ]
	done
}

@test "without COLUMNS, the width is the terminal's" {
	need_terminal
	on_terminal 'stty cols 50; totext --color=never in.tsv' >screen
	grep square screen
	[ "$(widest <screen)" -le 50 ]
}

@test "with neither, no line is cut" {
	totext in.tsv | grep -F 'narrow screen to cut */'
}

@test "a long C++ name is shortened, and keeps the function's own name" {
	text='std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >'
	sed "s/\tsquare\t/\tstd::vector<$text, std::allocator<$text > >::push_back($text const\&)\t/" \
		in.tsv | COLUMNS=80 totext >screen
	grep 'vector.*push_back' screen
	run ! grep char_traits screen
}

@test "there is no colour in a pipe" {
	totext in.tsv >screen
	run ! grep $'\e' screen
}

@test "--color=always colours a pipe, and changes nothing else" {
	totext --color=always in.tsv >screen
	grep -q $'\e\\[' screen
	sed $'s/\e\\[[0-9;]*m//g' screen | diff -b <(totext in.tsv) -
}

@test "a terminal gets colour" {
	need_terminal
	on_terminal 'totext in.tsv' | grep -c $'\e\\['
}

@test "NO_COLOR turns colour off on a terminal" {
	need_terminal
	on_terminal 'NO_COLOR=1 totext in.tsv' >screen
	grep square screen
	run ! grep $'\e' screen
}

#!/usr/bin/env bats
# The first screen starts from the user's lines, on programs that spend their time in libraries.
load helpers

# Line 9 looks words up in a map, and line 10 copies them.
write_stream() {
	printf '%s\n' 1 2 3 4 5 6 7 'int main() {' 'counts[word]++;' 'copy = words;' 'n++; }' >app.cc
	tr -s ' ' '\t' <<-END | periodagg "$@" | srcannot
		hotlines 1
		event cpu-clock ns 1000000
		dso 1 /opt/app - offset
		dso 2 /usr/lib/libc.so.6 - offset
		dso 3 [kernel.kallsyms] - kernel
		$(for i in 1:1 2:1 3:1 4:2 5:2 6:2 7:3; do echo "addr ${i%:*} ${i#*:} ${i%:*}"; done)
		func 1 1 main $PWD/app.cc 8
		func 2 1 std::map<int>::operator[](int) /usr/include/map 1
		func 3 1 std::vector<int>::vector() /usr/include/vector 1
		func 4 2 memcmp - -
		func 5 2 malloc - -
		func 6 2 _int_malloc - -
		func 7 3 page_fault - -
		loc 1 0 std::map<int>::operator[](int) /usr/include/map 2 - 2
		loc 1 1 main $PWD/app.cc 9 - 1
		loc 2 0 std::vector<int>::vector() /usr/include/vector 2 - 3
		loc 2 1 main $PWD/app.cc 10 - 1
		loc 3 0 main $PWD/app.cc 11 - 1
		loc 4 0 memcmp - - - 4
		loc 5 0 malloc - - - 5
		loc 6 0 _int_malloc - - - 6
		loc 7 0 page_fault - - - 7
		stack 1 4;1
		stack 2 1
		stack 3 6;5;2
		stack 4 7;6;5;2
		stack 5 3
		stack 6 6;5
		$(for i in 1:450 2:150 3:170 4:130 5:20 6:80; do echo "sample cpu-clock ${i#*:}000000 ${i#*:} - - - - @${i%:*} -"; done)
		end
	END
}

@test "the first screen is the total by owner, and then each own line with its library call" {
	write_stream | totext | tr -s ' ' | sed -n 1,10p | diff - <(
		cat <<-'END'
			app: 1.00 s of CPU, 1,000 samples; your code 2%, libraries 85%, kernel 13%

			Your lines, with the library code that they call
			 60.0% app.cc:9 counts[word]++;
			 std::map::operator[], mostly in memcmp (45.0%)
			 30.0% app.cc:10 copy = words;
			 std::vector::vector, mostly in malloc (30.0%)
			 2.0% app.cc:11 n++; }
			 8.0% under none of your lines
			 _int_malloc
		END
	)
}

@test "functions and libraries follow, and self is the same in both" {
	write_stream | totext >screen
	grep -E '^[A-Z]' screen | cut -d ' ' -f 1,2 | sed -n 1,3p | diff - <(printf '%s\n' 'Your lines,' 'Hottest functions' 'By library')
	has -E '^ +25\.0% +38\.0% +_int_malloc' <screen
	has -E '^ +70\.0% +83\.0% +libc.so.6' <screen
}

@test "where no code is the user's, functions lead" {
	write_stream --own /elsewhere | totext | sed -n 4p | has '^Hottest functions'
}

@test "a table that would repeat another is left out" {
	write_stream --focus app.cc:11 | totext >screen
	has '^Your lines' <screen
	run ! grep -E '^(Hottest|By library)' screen
}

@test "a long function shows only the lines around its hot ones, unless --whole" {
	{ seq 7 && echo 'int main() {' && seq -f 'step%g();' 9 39 && echo '}'; } >long.cc
	write_stream | sed 's/app\.cc/long.cc/' | periodagg | srcannot >long.tsv
	totext long.tsv >screen
	has step12 <screen
	run ! grep step30 screen
	totext --whole long.tsv | has step30
}

# leads_with PATTERN PROGRAM: the line to edit is within the report's first eight.
leads_with() {
	COLUMNS=80 hotlines -- "$2" 2>/dev/null >screen
	cat screen
	head -n 8 screen | has -E "$1"
}

@test "C++: the line that uses a map leads" {
	can_record || need_perf
	cat >app.cc <<-'END'
		#include <map>
		#include <string>
		int main() {
		    std::map<std::string, int> counts;
		    for (int i = 0; i < 600000; i++)
		        counts[std::to_string(i * 7919L % 50000)]++;
		}
	END
	g++ -O2 -g -o app app.cc
	leads_with 'app.cc:6 +counts' ./app
	grep -A 2 '^Your lines' screen | tail -n 1 | has -F 'std::map::operator[]'
}

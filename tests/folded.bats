#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats' `run` sets stderr
# Folded stacks as input.
load helpers

# report LINE...: run.tsv is the report of a file with those lines.
report() {
	printf '%s\n' "$@" >stacks.txt
	hotlines --format tsv stacks.txt >run.tsv
}

@test "frames without a place give cost by function, and recursion counts once" {
	report 'main;walk;walk 5' 'main;operator new(unsigned long) 2' 'main 1' 'main;walk;walk 3' 'main;idle 0'
	pick byfunc 3,5,9 run.tsv | rows_are '1 11 main' '8 8 walk' '2 2 operator new(unsigned long)'
	pick total 3,4 run.tsv | rows_are '11 11'
}

@test "each profiler's way of placing a frame gives the file and the line" {
	report 'top;spy (my app (2)/a.py:3) 1' 'top;block in each - b.rb:4 2' 'top;c.py:5 - scope 3' \
		'top;ns::perf:d.cc:6 4' 'top;e.py:austin:7 5' "top;com.shop.Cart\$Item.sum:8_[j] 6"
	pick byline 3,9,10 run.tsv | grep -v '^0' |
		rows_are '1 my app (2)/a.py 3' '2 b.rb 4' '3 c.py 5' '4 d.cc 6' '5 e.py 7' '6 com/shop/Cart.java 8'
	pick byfunc 9 run.tsv | rows_are top spy 'block in each' scope ns::perf austin "com.shop.Cart\$Item.sum"
}

@test "marks tell the kernel's frames and inlined ones, and are no part of a name" {
	report 'main_[j];add_[i] 3' 'main_[0];read;vfs_read_[k] 4'
	pick byfunc 3,5,9 run.tsv | rows_are '0 7 main' '3 3 add' '0 4 read' '4 4 vfs_read'
	pick byfunc 7,9 run.tsv | has -Fx '3 main'
	pick bydso 3,9 run.tsv | has '^4 \[kernel'
}

@test "the libraries of Python, Ruby and Java are not the user's code" {
	report 'a (app.py:1);b (json/decoder.py:2);c (<frozen os>:3);d (/opt/py/lib/python3.12/cmd.py:4) 1' \
		'e (/v/site-packages/x/y.py:5);f - /v/gems/z-1/z.rb:6;java/util/HashMap.get:7;g (jsonish.py:8) 1'
	pick own 2 run.tsv | rows_are app.py jsonish.py
}

@test "folded text as people save it reads as the clean text does" {
	report 'main;my work 12' 'main 3'
	costs byfunc run.tsv >expected
	printf '\xef\xbb\xbfProfile of 3 March 2026\r\n\r\n# a comment 5\r\n  main;my work\t12.0 \r\n\r\nmain;  3' | gzip >'saved é.gz'
	hotlines --format tsv 'saved é.gz' | costs byfunc | same_rows expected -
}

@test "hotlines takes for folded stacks what prof2tsv reads" {
	local text

	for text in 'a;b 3\r\na;c 4\r\n' 'a 3\r\nb 4\r\n' 'A title\na 3\nb 4' ' 3\na 4\n' '  a;b 3\n  a;c 4\n' '# ran: 3\na 7.0\n'; do
		printf '%b' "$text" >stacks.txt
		hotlines --format tsv stacks.txt | pick total 3 | rows_are 7
	done
}

@test "perf's text, a table and prose are not taken for folded stacks" {
	printf 'app 123\n\t401136\n\t401150\n\n' >script.txt
	fails_with 'not a recording that we know' 'hotlines script.txt'
	printf 'name\tcount\na\t3\nb\t4\n' >table.txt
	printf 'One thing; another in 2024.\nMore words\n' >prose.txt
	perf-dump2tsv --identify table.txt prose.txt | rows_are native native
}

@test "the refusal of an unknown file names what is read" {
	printf 'some words\n' >text
	printf '\0\1\2' >bytes
	fails_with 'perf.data.*pprof.*callgrind.*folded.*JavaScript' 'hotlines text'
	fails_with 'perf.data.*pprof.*callgrind.*folded.*JavaScript' 'hotlines bytes'
}

@test "a semicolon inside a type, a signature or a command does not split its frame" {
	report 'main;<[[u8; 4]; 2] as D>::run 1' 'main;f(La;[Lb;)V;g 2' 'open[;cut(;h[0] 3' \
		'process 7:"python3 -c a; secret";main 4'
	pick byfunc 3,9 run.tsv | grep -v '^0' | rows_are '1 <[[u8; 4]; 2] as D>::run' '2 g' '3 h[0]' '4 main'
	[ "$(pick byfunc 9 run.tsv | wc -l)" -eq 8 ]
	run -1 grep secret run.tsv
}

@test "words and a number on the first line are a stack unless they look like a title" {
	run --separate-stderr report 'thread 14 2026' 'thread 14;main 4'
	[ -z "$stderr" ]
	pick total 3 run.tsv | rows_are 2030
	report 'Web Content 3' 'main;a 4' 2>warning
	has ':1: "Web Content" is counted as a stack' warning
	pick total 3 run.tsv | rows_are 7
	report 'Nightly run 3' '' 'main;a 4' 2>warning
	has ':1: "Nightly run" is taken for a title' warning
	pick total 3 run.tsv | rows_are 4
}

@test "an allocated class is not in the kernel, and is one whatever its mark" {
	report 'f;byte[]_[k] 1' 'f;byte[]_[i] 2' 'f;java.lang.String_[k] 4' 'f;Cart_[k] 8' 'f;LZ4_count_[k] 16' 'f;do_read.isra.0_[k] 32'
	pick bydso 3,9 run.tsv | has '^48 \[kernel'
	pick byfunc 3,9 run.tsv | has -Fx '3 byte[]'
}

@test "a weight that cannot be read rightly is refused by its line" {
	local weight

	for weight in 1.5 1,234 1.000 -3 1e3 99999999999999999999; do
		printf 'a;b 1\na;c %s\n' "$weight" >bad.txt
		fails_with "bad.txt:2: the weight $weight " 'prof2tsv bad.txt'
	done
	printf 'a;b 1\na;c' >cut.txt
	fails_with 'cut.txt:2: the line does not end in a weight' 'prof2tsv cut.txt'
	printf 'a;b 1 2\na;c 3 4\n' >two.txt
	fails_with 'two weights.*--diff' 'prof2tsv two.txt'
}

@test "periods do not pass for that many samples" {
	report 'a;b 250000' 'a;c 250000' 'a;d 1000000'
	pick event 6 run.tsv | rows_are unknown
	totext run.tsv | has '^samples: 1,500,000\(;\|$\)'
	report 'a;b 2500' 'a;c 2500' 'a;d 10000'
	pick total 3,4 run.tsv | rows_are '15000 15000'
}

@test "a recording exported as folded stacks and read back gives the same function costs" {
	hotlines --event cycles --format folded "$BATS_TEST_DIRNAME/small/small.tsv" >stacks.txt
	hotlines --event cycles --format tsv "$BATS_TEST_DIRNAME/small/small.tsv" | pick byfunc 3,5,9 >expected
	hotlines --format tsv stacks.txt | pick byfunc 3,5,9 | same_rows expected -
}

@test "a Python program recorded by py-spy shows its annotated source" {
	local expected

	PATH=$PATH:$BATS_TEST_DIRNAME/../build/py-spy/bin
	need py-spy python3
	printf '%s\n' 'import time' 'def work():' '    while time.process_time() < 0.4:' \
		'        sum(range(20000))' 'work()' >app.py
	# py-spy may fail to wait for a child that it has already reaped, after it wrote the profile.
	py-spy record --format raw --output stacks.txt -- python3 app.py || [ -s stacks.txt ]
	expected=$(awk '/work \(app.py:4\) [0-9]+$/ { sum += $NF } END { print sum }' stacks.txt)
	hotlines --format tsv stacks.txt | pick src 3,10,11 | has -Fx "$expected 4         sum(range(20000))"
	hotlines stacks.txt | has '^work  app.py'
	hotlines stacks.txt | has -E '% +4 +sum\(range\(20000\)\)'
}

#!/usr/bin/env bats
# asmannot reads each instruction's place itself, and finds what a symbolizer would answer.
load helpers
load addresses

setup() {
	enter_scratch
	need llvm-symbolizer
	cat >app.cc <<-'END'
		#include <algorithm>
		#include <map>
		#include <string>
		#include <vector>
		static volatile long sink;
		static inline void step(long n) { sink = sink * n + 1; }
		int main(int argc, char **argv)
		{
			std::map<std::string, long> seen;
			std::vector<std::string> words(argv, argv + argc);
			std::sort(words.begin(), words.end());
			for (auto &word : words) { step(seen[word]++); step(argc); }
		}
	END
	wrap_symbolizer "touch '$PWD/started'"
}

# Each instruction's address and place, then each inlined function with the place of its call.
chains_listed() {
	awk -F '\t' '$1 == "site" { calls[$2] = "\t" $4 "\t" $5 ":" $6 ($3 == "-" ? "" : calls[$3]) }
		$1 == "insn" { print "0x" $11 "\t" ($13 == "-" ? "-" : $12 ":" $13) calls[$16] }' listed.tsv |
		sed 's/:-/:0/g'
}

# The same from llvm-symbolizer. c++filt spells the names.
chains_asked() {
	pick insn 11 listed.tsv | sed 's/^/0x/' | "$REAL_SYMBOLIZER" --obj=app --no-demangle --output-style=JSON |
		jq -r 'def tidy: reduce (split("/")[] | select(. != "" and . != ".")) as $part
				([]; if $part == ".." then .[:-1] else . + [$part] end) | "/" + join("/");
			def place: "\(.FileName | tidy):\(.Line)";
			.Symbol as $s | [.Address, if $s[0].Line == 0 then "-" else $s[0] | place end,
				(range(1; $s | length) | $s[. - 1].FunctionName, ($s[.] | place))] | @tsv' | c++filt -i
}

list_app() {
	local addresses

	mapfile -t addresses < <(at app "$1")
	sampled app "${addresses[@]}" | periodagg >costs.tsv
	rm -f started
	asmannot costs.tsv >listed.tsv
	chains_listed >listed
}

# lists_as_asked COMPILER OPTION...
lists_as_asked() {
	echo "$*"
	"$@" -O2 -g -c app.cc
	"$@" app.o -o app
	if [ -n "${PACKED:-}" ]; then
		llvm-dwp -e app -o app.dwp
		rm app.dwo
	fi
	list_app '^(main|_Z)'
	[ "$(awk -F '\t' 'NF > 6' listed | wc -l)" -gt 100 ]
	chains_asked | diff - listed
}

@test "gcc's code is listed with the symbolizer's own answers, and no symbolizer starts" {
	for options in -gdwarf-4 -gdwarf-5 -ffunction-sections -gsplit-dwarf -flto -gz -gz=zlib-gnu; do
		lists_as_asked g++ "$options"
		[ ! -e started ]
	done
}

@test "clang's code is listed with the symbolizer's own answers, and no symbolizer starts" {
	need clang++
	for options in -gdwarf-4 -gdwarf-5 -gsplit-dwarf; do
		lists_as_asked clang++ "$options"
		[ ! -e started ]
	done
}

@test "inlined calls that only the symbolizer can see, in a .dwp file, are kept" {
	need clang++ llvm-dwp
	PACKED=1 lists_as_asked clang++ -gdwarf-4 -gsplit-dwarf
	[ -e started ]
}

@test "instructions name their files as the cost rows do, whatever the build folder is called" {
	for folder in . build ./out/release; do
		g++ -O2 -g -fdebug-prefix-map="$PWD=$folder" -o app app.cc
		list_app '^main$'
		file=$(pick byline 9 listed.tsv | grep 'app\.cc' | sort -u)
		{ pick insn 12 listed.tsv && pick site 5 listed.tsv; } | grep 'app\.cc' | sort -u | rows_are "$file"
	done
}

@test "objdump starts before the costs have come" {
	g++ -O2 -g -o app app.cc
	list_app '^(main|_Z)'
	printf '#!/bin/sh\ntouch dumping\nexec objdump "$@"\n' >noting
	chmod +x noting
	{
		sed '/^total/,$d' costs.tsv
		timeout 30 sh -c 'until [ -e dumping ]; do sleep 0.05; done' && sed -n '/^total/,$p' costs.tsv
	} | asmannot --objdump ./noting | cmp - listed.tsv
}

@test "a selection lists its own functions alone, however early objdump began" {
	g++ -O2 -g -o app app.cc
	list_app '^(main|_Z)'
	periodagg --focus main costs.tsv >focused.tsv
	{ sed '/^select/,$d' focused.tsv && sleep 0.3 && sed -n '/^select/,$p' focused.tsv; } | asmannot >slow.tsv
	pick insn 10 slow.tsv | sort -u | rows_are main
	asmannot --function main focused.tsv | cmp - slow.tsv
}

@test "a unit that lists no addresses gets its lines from the symbolizer, beside one that does" {
	echo 'int other(int n) { return n * 3; }' >other.cc
	g++ -O2 -g -gdwarf-2 -gstrict-dwarf -c app.cc
	g++ -O2 -g -o app app.o other.cc
	list_app '^(main|_Z5otheri)$'
	# DWARF 2 does not say where calls were inlined.
	chains_asked | cut -f 1,2 | diff - <(cut -f 1,2 listed)
	[ -e started ]
}

@test "a FIFO in the place of a .dwo file costs the timeout, and the instructions are listed" {
	lists_as_asked g++ -gsplit-dwarf
	rm app.dwo
	mkfifo app.dwo
	timeout 60 asmannot --timeout 1 costs.tsv 2>log | pick insn 11 | diff - <(pick insn 11 listed.tsv)
	has 'timed out' <log
}

# Forty functions, of which every other one is sampled. One of those holds zeros, as a table would.
build_scattered() {
	{
		echo 'volatile long sink; int main(void) { return 0; }'
		for ((i = 10; i < 50; i++)); do
			echo "void f$i(long n) { while (n--) sink += $i * n; $( ((i == 20)) && echo '__asm__(".fill 32, 1, 0");') }"
		done
	} >app.c
	gcc -O1 -g -o app app.c
	printf '#!/bin/sh\necho "$*" >>runs\nexec objdump "$@"\n' >noting
	printf '#!/bin/sh\ncase $* in *" /proc/"*) exit 1 ;; esac\nexec objdump "$@"\n' >confined
	chmod +x noting confined
}

@test "scattered functions are listed whole in one run of objdump, but for one that holds zeros" {
	build_scattered
	list_app '^f.[02468]$'
	asmannot --objdump ./noting costs.tsv | cmp - listed.tsv
	[ "$(wc -l <runs)" -eq 2 ]
	objdump -d -z --no-show-raw-insn app |
		awk '/^[0-9a-f]+ </ { wanted = $2 ~ /^<f.[02468]>/ } wanted && $1 ~ /:$/ { print $1 $2 }' >theirs
	pick insn 11,14 listed.tsv | awk '{ print $1 ":" $2 }' | diff theirs -
}

@test "an objdump that cannot read the excerpt, or a limit on files, changes nothing" {
	build_scattered
	list_app '^f.[02468]$'
	asmannot --objdump ./confined costs.tsv 2>&1 | cmp - listed.tsv
	(ulimit -f 0 && asmannot costs.tsv 2>&1) | cmp - listed.tsv
}

@test "without their symbols, functions are still found in the excerpt" {
	build_scattered
	list_app '^f.[02468]$'
	mv listed.tsv whole.tsv
	objcopy --only-keep-debug app app.debug
	objcopy --strip-all --add-gnu-debuglink=app.debug app
	symbatch <(grep -Ev '^(bin|func|loc)' costs.tsv) | periodagg | asmannot --objdump ./noting >listed.tsv
	[ "$(wc -l <runs)" -eq 2 ]
	diff <(pick insn 11,13 whole.tsv) <(pick insn 11,13 listed.tsv)
}

#!/usr/bin/env bats
# tofiles and hiperf-annotate: the script's files, and none of its wrong results.
load helpers

golden() {
	need_corpus
	cp -rp "$HOTLINES_CORPUS/hiperf/golden/." .
	chmod -R u+w .
	touch sym/prog
}

annotate() {
	hiperf-annotate -i prog.dump -s src --sym_dir sym --raw_period --add_disassembly "$@"
}

# Prints "ADDRESS FIGURE" for each instruction that has a figure.
figures() {
	sed -n 's|^/\* \(.*\) \*/ *\([0-9a-f]*\):.*|\2 \1|p' "$1"
}

# cpp_stream SOURCE: builds C++ and writes full.tsv, with a sample at the start of each function
# whose mangled name holds "Q".
cpp_stream() {
	echo "$1" >prog.cc
	g++ -g -o prog prog.cc
	{
		printf 'hotlines\t1\ndso\t1\t%s\t-\tvaddr\n' "$PWD/prog"
		nm prog | awk '$3 ~ /^_Z.*Q/ { printf "sample\tcycles\t100\t1\t-\t-\t-\t-\t1:%s\t-\n", $1 }'
		echo end
	} | addrcollect | symbatch | periodagg | srcannot | asmannot >full.tsv
}

@test "the golden files equal the script's, but for its calls on the wrong lines" {
	golden
	annotate
	cmp script-out/mix.h annotated_files/mix.h
	cmp script-out/binary_cache.txt annotated_files/binary_cache.txt
	sed 's/main line 27/main line 26/; s/main line 29/main line 27/; s/descend line 20/descend line 19/' \
		script-out/summary | cmp - annotated_files/summary
	awk '{ comment[NR] = substr($0, 1, 64); text[NR] = substr($0, 65) }
		END {
			comment[19] = comment[20]; comment[26] = comment[27]; comment[27] = comment[29]
			comment[20] = comment[29] = comment[2]
			for (i = 1; i <= NR; i++) print comment[i] text[i]
		}' script-out/prog.c | cmp - annotated_files/prog.c
	grep -q '^WARNING: Binary not found for /system/lib64/libc.so.6' annotated_files/run.log
}

@test "the golden .asm files hold whole functions, with each call's cost once, on the call" {
	golden
	annotate
	cd annotated_disassembly/prog
	{ echo '1158 5.41% (8000000)' && figures ../../script-asm/prog/spin.asm; } | same_rows - <(figures spin.asm)
	figures descend.asm | rows_are {1173,118b}' Total 59.46% (88000000), Self 0.00% (0)'
	[[ $(sed -n 2p spin.asm) == *1129:* && $(tail -n 1 spin.asm) == *1160:* ]]
	[ "$(grep -cFxf ../../script-asm/prog/spin.asm spin.asm)" -eq 8 ]
}

@test "flags take lists, = and short forms, and the defaults are the script's" {
	golden
	mv sym binary_cache
	mkdir empty
	hiperf-annotate --input=prog.dump --source empty src -oout --summary_width=12 --dso_size_threshold 1.5mb
	grep -qx '100.00%      100.00%      /system/bin/prog' out/summary
	[[ -f out/prog.c && ! -e annotated_disassembly ]]
	hiperf-annotate -i prog.dump --dso_size_threshold 1K
	grep -q 'too large' annotated_files/summary
	[ ! -e annotated_files/prog.c ]
	run -2 hiperf-annotate -s src
	run -2 hiperf-annotate -i prog.dump --s src
}

@test "events are kept apart; functions without binaries and frames in no file are listed" {
	need_corpus
	gzip -c "$HOTLINES_CORPUS/hiperf/sample.dump" >any-name
	hiperf-annotate -i any-name 2>/dev/null
	grep '^total period' annotated_files/summary | rows_are 'total period: 970000' 'total period: 120001'
	grep -q ' checksum$' annotated_files/summary
	grep -q ' \[unknown\]$' annotated_files/summary
}

@test "--dso takes a path too, and the summary says what share it kept" {
	need_corpus
	hiperf-annotate -i "$HOTLINES_CORPUS/hiperf/sample.dump" --dso /system/lib64/libshape.z.so 2>/dev/null
	grep -q '^selected with --dso .*: 12.37% of the whole period 970000$' annotated_files/summary
}

@test "build ids after a symbol called 'feature' are checked, and packed libraries are found" {
	need_corpus
	mkdir -p sym/right sym/another
	echo 'void f(void) {}' >f.c
	cc -g -shared -Wl,--build-id=0x01 -o sym/another/libentry.so f.c
	cc -g -shared -Wl,--build-id=0x64beab0a731d7baa4a318568c5fe0da0e98d2b7d -o sym/right/libentry.so f.c
	cc -g -shared -Wl,--build-id=0x02 -o sym/libadlt_app.so f.c
	hiperf-annotate -i "$HOTLINES_CORPUS/hiperf/sample.dump" --sym_dir sym 2>/dev/null
	grep -q 'entry.hap!libentry.so is sym/right/libentry.so' annotated_files/run.log
	grep -q 'Build ID mismatch for /system/lib/libadlt_app.so$' annotated_files/run.log
}

@test "text that is no dump fails, and writes nothing" {
	echo 'dear diary' >notes.dump
	fails_with 'not a recording' 'hiperf-annotate -i notes.dump'
	[ ! -e annotated_files ]
}

@test "one-line functions keep their figures, and operators their own files" {
	cpp_stream 'struct Q {}; int operator*(Q, Q) { return 1; }
		int operator/(Q, Q) { return 2; }
		int main() {}'
	tofiles full.tsv
	grep -q '^/\* \[file\] Total 100.00%.*; \[func\] Total 50.00%.*; \[line\] Total 50.00%' annotated_files/prog.cc
	head -qn 1 annotated_disassembly/prog/* | rows_are '/* Function: operator*(Q, Q) */' '/* Function: operator/(Q, Q) */'
	[ "$(cat annotated_disassembly/prog/* | grep -c '50.00%')" -eq 2 ]
}

@test "a lambda on its function's own line leaves that function in the summary" {
	cpp_stream 'int Q() { return [] { return 1; }(); }
		int main() {}'
	tofiles full.tsv
	grep -Eq '^50.00% +50.00% +Q\(\) line 1$' annotated_files/summary
	grep -Eq '^50.00% +50.00% +Q\(\)::.lambda.* line 1$' annotated_files/summary
}

@test "two binaries of one name get two folders" {
	cpp_stream 'int Q() { return 1; } int main() {}'
	mkdir other
	(cd other && cpp_stream 'int Q() { return 2; } int main() {}')
	addrcollect full.tsv other/full.tsv | symbatch | periodagg | srcannot | asmannot | tofiles
	[[ -s annotated_disassembly/prog/Q_.asm && -s annotated_disassembly/prog-2/Q_.asm ]]
	[ "$(find annotated_files -name prog.cc | wc -l)" -eq 2 ]
}

@test "an output folder that is or holds a root is refused, and nothing is touched" {
	golden
	before=$(find . -type f -exec cksum {} + | sort)
	for folder in src sym .; do
		run -1 annotate -o $folder
		run -1 annotate --disassembly_output_dir $folder
	done
	[ "$(find . -type f -exec cksum {} + | sort)" = "$before" ]
}

@test "an earlier run is replaced, in one folder for both outputs, and other files stay" {
	golden
	echo mine >script-out/notes.txt
	cp script-out/mix.h script-out/stale.h
	annotate -o script-out --disassembly_output_dir script-out
	annotate -o script-out --disassembly_output_dir script-out
	grep -q 'main line 26' script-out/summary
	[[ $(cat script-out/notes.txt) == mine && ! -e script-out/stale.h && -s script-out/prog/spin.asm ]]
}

@test "a file or a link that no run wrote is never written over or through" {
	golden
	mkdir out elsewhere asm
	echo mine >out/prog.c
	run -1 annotate -o out
	[[ $(cat out/prog.c) == mine && ! -e out/summary ]]
	ln -s ../elsewhere asm/prog
	run -1 annotate --disassembly_output_dir asm
	[ -z "$(ls elsewhere)" ]
}

@test "no name from a profile leads a write outside the folder" {
	cpp_stream 'int Q() { return 1; } int main() {}'
	mkdir -p a/b
	awk -F '\t' -v OFS='\t' '$1 == "file" { $5 = "../../escaped.cc" } $1 == "func" { $4 = "../.." }
		$1 == "dso" { $3 = "/x/.." } { print }' full.tsv | tofiles --output a/b/out --asm-output a/b/asm
	find a -type f | rows_are a/b/out/{summary,binary_cache.txt,escaped.cc} a/b/asm/_/.._...asm
}

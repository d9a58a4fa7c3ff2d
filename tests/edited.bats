#!/usr/bin/env bats
# Text that went through an editor, Windows, a chat window or awk.
load helpers

READERS=(addrcollect 'addrcollect --fold' symbatch periodagg 'srcannot --source-dir .' asmannot totext tohtml
	'totext --format '{quickfix,markdown}
	tojson 'tojson --format '{report,wperf,trace,cpuprofile} 'toprof --format '{folded,callgrind,pprof,systrace}
	'perioddiff full.tsv' 'hotlines --source-dir .')
EDITS=(crlf bom blank_lines no_final_newline titled all_edits)

crlf() { sed 's/$/\r/'; }
bom() { printf '\xef\xbb\xbf' && cat; }
blank_lines() { echo && sed G; }
no_final_newline() { printf %s "$(cat)"; }
titled() { printf 'Run 3: the slow case\n\nme@box:~/work$ cat saved\n' && cat; }
all_edits() { blank_lines | titled | no_final_newline | crlf | bom; }

setup() {
	enter_scratch
	cp "$TESTS"/small/* .
	small_report >full.tsv
}

# reads_alike FILE EDIT... -- COMMAND...: each command gives the same bytes after each edit.
reads_alike() {
	local file=$1 edit command edits=()

	while shift && [ "$1" != -- ]; do
		mkdir "$1"
		"$1" <"$file" >"$1/$file"
		edits+=("$1")
	done
	for command in "${@:2}"; do
		$command - <"$file" >clean.out
		[ -s clean.out ]
		for edit in "${edits[@]}"; do
			echo "$command after $edit"
			$command - <"$edit/$file" | cmp clean.out -
		done
	done
}

# refused_at PATTERN SED COMMAND...: after an edit of one line of full.tsv, each command names it.
refused_at() {
	local line command

	sed "$2" full.tsv >bad.tsv
	line=$(cmp full.tsv bad.tsv | sed 's/.* //') || true
	for command in "${@:3}"; do
		fails_with "bad.tsv:$line: .*$1" "$command bad.tsv >/dev/null"
	done
}

@test "an edited stream gives the same in every filter and writer" {
	reads_alike full.tsv "${EDITS[@]}" -- "${READERS[@]}"
}

@test "an edited diff gives the same in every writer" {
	sed 's/^sample\tcycles\t400/sample\tcycles\t900/' small.tsv | periodagg | srcannot --source-dir . |
		perioddiff full.tsv - >diff.tsv
	reads_alike diff.tsv "${EDITS[@]}" -- totext tohtml 'tojson --format report'
}

@test "an edited stream gives the same files" {
	tofiles --output clean full.tsv
	all_edits <full.tsv | tofiles --output edited
	diff -r clean edited
}

@test "hotlines knows an edited stream by its content" {
	all_edits <full.tsv >edited.txt
	cmp <(hotlines --source-dir . full.tsv) <(hotlines --source-dir . edited.txt)
}

@test "edited dump text gives the same" {
	cat >dump.txt <<-'END'
		magic: PERFILE2
		attr 1:
		  event_attr:
		    type 1, size 128, config 0
		    sample_period 1000
		  ids: 88

		record mmap: type 1, misc 2, size 112
		  pid 7, tid 7, addr 0x1000, len 0x1000
		  pgoff 0x0, filename /opt/app

		record sample: type 9, misc 2, size 112
		  ID 88
		  ip 1156
		  pid 7, tid 7
		  time 5000
		  period 1000
		  callchain nr=2
		    0x1156
		    0x11a0

		 callchain: 2
		  02:0x0000000000001156 : spin[0x0000000000001150:0x0000000000000150][+0x6]@/opt/app:6
		  01:0x00000000000011a0 : main[0x0000000000001190:0x0000000000000190][+0x10]@/opt/app:8
	END
	perf-dump2tsv dump.txt | pick sample 3,9 | rows_are '1000 1:156;1:19f'
	reads_alike dump.txt "${EDITS[@]}" -- perf-dump2tsv
}

@test "edited script text gives the same" {
	printf 'app 7/7 %s: 1000 cycles:\n\t1156 spin+0x6 (/opt/app)\n\t11a0 main+0x10 (/opt/app)\n\n' 1.000001 1.000002 >script.txt
	perf-dump2tsv script.txt | pick sample 3,7 | rows_are '1000 1000001000' '1000 1000002000'
	reads_alike script.txt "${EDITS[@]}" -- perf-dump2tsv
}

@test "an id that points nowhere is an error that names the line" {
	refused_at 99 's/^\(addr\t3\t\)1/\199/' addrcollect symbatch periodagg tohtml
	refused_at 99 's/^\(stack\t2\t\)2/\199/' addrcollect periodagg toprof
	refused_at 99 's/@2/@99/' addrcollect periodagg 'tojson --format trace'
	refused_at 99 's/\(@2\t\)1/\199/' addrcollect periodagg 'tojson --format trace'
	refused_at 99 's/^loc\t3/loc\t99/' addrcollect symbatch periodagg tohtml
	refused_at 99 '/^loc/s/3\t1030/99\t1030/' addrcollect periodagg tohtml
	refused_at 99 '/^byfunc\tcycles.*\twalk/s/[0-9]*$/99/' totext 'tojson --format report' 'perioddiff full.tsv'
}

@test "a number or a sum past 64 bits is an error that names the line" {
	refused_at '' 's/^\(sample\tcycles\t\)300/\118446744073709551616/' addrcollect periodagg
	refused_at '' 's/^\(sample\tcycles\t\)300/\118446744073709551615/' periodagg
	refused_at '' 's/^\(sample\tcycles\t300\t\)1/\118446744073709551615/' periodagg
	refused_at '' 's/^\(sample\tcycles\t\)300.*/\118446744073709551615\t1\t10\t10\t1\t0\t@1\t1/' 'addrcollect --fold'
}

@test "a newer format version is an error that names the line" {
	refused_at version '1s/1/2/' "${READERS[@]}" tofiles
}

@test "hotlines merges streams that were edited or gzipped, and names the one at fault" {
	head -c -1 "$TESTS/small/small.tsv" >unended.tsv
	{ echo '$ cat run.tsv' && cat "$TESTS/small/small.tsv"; } >prompted.tsv
	gzip <"$TESTS/small/small.tsv" >packed.gz
	hotlines --format tsv --event cycles unended.tsv prompted.tsv 2>/dev/null | pick total 3 | rows_are 2000
	hotlines --format tsv --event cycles unended.tsv packed.gz prompted.tsv 2>/dev/null | pick total 3 | rows_are 3000
	sed '/^sample/s/400/4e+02/' unended.tsv >awk.tsv
	fails_with 'awk.tsv:[0-9]*: the period' 'hotlines prompted.tsv awk.tsv'
	head -c -20 packed.gz >cut.gz
	fails_with 'cut.gz: .*gzip data is cut short' 'addrcollect cut.gz'
}

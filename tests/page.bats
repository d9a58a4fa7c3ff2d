#!/usr/bin/env bats
# tohtml, and its page in a browser. The clicks and checks are in page/cases.js.
load helpers

setup_file() {
	cd "$SHARED" || return
	can_record || return 0
	record_page_example
	symbolized perf.data | periodagg | srcannot | asmannot >example.tsv
}

# service [PERIODAGG OPTION]...
service() {
	awk -f "$TESTS/page/threads.awk" "$TESTS/small/small.tsv" | periodagg "$@" | srcannot --source-dir "$TESTS/small"
}

# tour axe|firefox
tour() {
	need_perf
	loopannot "$SHARED/example.tsv" | tohtml >page.html
	small_report >old.tsv
	sed 's/^sample\tcycles\t400\t1/sample\tcycles\t40000\t100/' "$TESTS/small/small.tsv" |
		periodagg | srcannot --source-dir "$TESTS/small" | perioddiff old.tsv - | tohtml >diff.html
	node "$TESTS/page/views.js" "$1" page.html diff.html
}

@test "page: axe-core finds no serious fault in any view, light or dark" {
	need_browser chromium
	tour axe
}

@test "page: every view opens in Firefox, where a reload and Back work too" {
	need_browser firefox-esr
	tour firefox
}

@test "the page is the same every time, and allows no network" {
	small_report >small.tsv
	tohtml small.tsv >page.html
	tohtml <small.tsv | cmp - page.html
	has "Content-Security-Policy.*default-src 'none'" <page.html
}

@test "tohtml refuses a stream without costs or without samples" {
	fails_with periodagg "tohtml $TESTS/small/small.tsv"
	small_report | grep -v '^sample' >bare.tsv
	fails_with sample "tohtml bare.tsv"
}

@test "page: a function reads in order, and one click leads into push_back" {
	need_perf
	in_browser example "$SHARED/example.tsv"
}

@test "page: each call of an inlined helper shows only its own arm" {
	need_perf
	in_browser arms "$SHARED/example.tsv"
}

@test "page: instructions have asmannot's costs, arrows, and their line's colour" {
	need_perf
	in_browser assembly "$SHARED/example.tsv"
}

@test "page: loops cost what loopannot says under any selection, and one key leads to the hottest" {
	need_perf
	cp "$TESTS/page/loops.c" .
	gcc -O1 -g -o loops loops.c
	record perf.data -e cpu-clock:u -c 250000 --call-graph dwarf,512 ./loops
	# The samples get even times, whatever the load; the inner loop, iterations and a remark.
	symbolized perf.data | periodagg | srcannot | asmannot | loopannot | awk -F '\t' -v OFS='\t' '
		$1 == "sample" { $7 = ++samples * 250000 }
		$1 == "loop" && $10 == 13 { $27 = 100; $28 = 2500; file = $9 }
		$1 == "end" { print "remark", file, 13, "-", "missed", "vect", "<b>in the way", "-", "vectorize", "-" }
		{ print }' >loops.tsv
	in_browser loops loops.tsv
}

@test "hotlines --html looks for loops, and does not miss them in a script" {
	echo '{"nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"children":[2]},{"id":2,"callFrame":{"functionName":"f"}}],
		"startTime":0,"endTime":3,"samples":[2,2],"timeDeltas":[1,1]}' >f.cpuprofile
	hotlines --dry-run --html page.html f.cpuprofile | has loopannot
	hotlines --html page.html f.cpuprofile 2>errors
	[ "$(grep -c loopannot errors)" = 0 ]
}

@test "page: each step into a recursion has the figures of periodagg --focus" {
	small_report >small.tsv
	in_browser recursion small.tsv
}

@test "page: functions cost what periodagg says, under --no-inline and --dso too" {
	local option

	for option in --event=cycles --no-inline --dso=small; do
		small_report "$option" >small.tsv
		in_browser functions small.tsv
	done
}

@test "page: cost that counts as no sample, like the rest of a JavaScript sample, is there" {
	sed 's/^\(sample\tcycles\t200\t\)1/\10/' "$TESTS/small/small.tsv" | periodagg | srcannot --source-dir "$TESTS/small" >small.tsv
	pick sample 3,4 small.tsv | has -x '200 0'
	in_browser functions small.tsv
}

@test "page: sorting, search, the flame graph, and a function with no source or code" {
	small_report >small.tsv
	in_browser overview small.tsv
}

@test "page: opens on your lines with their library calls, and finds who calls a function" {
	sed -e '/^addr\t5/a addr\t6\t3\t3010' -e '/^dso\t2/a dso\t3\t/usr/lib/libdeep.so\t-\toffset' \
		-e '/^bin\t2/a bin\t3\t-\t-\t-' -e '/^func\t4/a func\t5\t3\tdeep\t-\t-' \
		-e '/^loc\t5/a loc\t6\t0\tdeep\t-\t-\t-\t5\t3010' -e 's/\t5;4$/\t6;5;4/' -e 's|/opt/libtouch|/usr/lib/libtouch|' \
		"$TESTS/small/small.tsv" | periodagg | srcannot --source-dir "$TESTS/small" >deep.tsv
	in_browser ownLines deep.tsv
}

@test "page: a table searches and sorts the text that it shows" {
	small_report >small.tsv
	in_browser search small.tsv
}

@test "page: more rows stay through Back and a reload, and the keys go on from them" {
	awk -v OFS='\t' '/^end/ {
		for (i = 6; i < 90; i++) {
			print "addr", i, 2, 3000 + i
			print "func", i - 1, 2, "f" i, "-", "-"
			print "loc", i, 0, "f" i, "-", "-", "-", i - 1, 3000 + i
			print "stack", i - 1, i ";4"
			print "sample", "cycles", i, 1, 10, 10, "6000000000", 0, "@" (i - 1), 1
		}
	} { print }' "$TESTS/small/small.tsv" | periodagg >many.tsv
	in_browser showMore many.tsv
}

@test "page: the flame graph zooms by key, and a frame's source keeps its callers" {
	small_report | sed '/^event\tfaults/s/-/count/' >small.tsv
	in_browser flame small.tsv
}

@test "page: keys, links, the back button, events and themes" {
	small_report >small.tsv
	in_browser navigation small.tsv
}

@test "page: a range and a thread have periodagg's figures, clipped waits included" {
	service >service.tsv
	in_browser range service.tsv
}

@test "page: pools are folded, and the keys pick a range and threads" {
	service >service.tsv
	in_browser rangeByKeys service.tsv
}

@test "page: a slice's times count from the start of its recording" {
	service --time +1.003s,+1.5s >slice.tsv
	in_browser slice slice.tsv
}

@test "page: a folded stream has threads and no time axis" {
	service | awk -F '\t' -v OFS='\t' '$1 == "sample" { $7 = "-" } { print }' >folded.tsv
	in_browser folded folded.tsv
}

@test "page: instructions follow the range" {
	need_perf
	in_browser assemblyInRange "$SHARED/example.tsv"
}

@test "the page's size follows buckets of time, not samples" {
	service >once.tsv
	awk '{ for (i = $1 == "sample" ? 10 : 1; i; i--) print }' once.tsv | periodagg | srcannot --source-dir "$TESTS/small" >tenfold.tsv
	[ "$(tohtml tenfold.tsv | wc -c)" -lt $(($(tohtml once.tsv | wc -c) * 5 / 4)) ]
}

@test "hotlines keeps times for a page, unless told to fold" {
	hotlines --format html "$TESTS/small/small.tsv" >timed.html
	has '"axis":{' <timed.html
	hotlines --format html --fold "$TESTS/small/small.tsv" >folded.html
	has '"axis":null' <folded.html
}

@test "page: markup in names and source stays text" {
	small_report | sed -e 's|square|<img src=x>|g' \
		-e '/^src/s|$|</script><script>document.title = "broken"</script><!--|' \
		-e '/^src.*\t4\t/!s|</script>.*||' >small.tsv
	in_browser markup small.tsv
}

@test "page: a long function starts folded" {
	small_report | awk -F '\t' -v OFS='\t' '
		$1 == "extent" && $4 == 7 { $5 = 5000 }
		$1 == "end" { for (i = 13; i <= 5000; i++) print "src", "cycles", 0, 0, 0, 0, 0, 0, "/src/small.c", i, "idle();" }
		{ print }' >long.tsv
	in_browser long long.tsv
}

@test "page: a diff lists each line's change and verdict" {
	small_report >old.tsv
	sed 's/^sample\tcycles\t400\t1/sample\tcycles\t40000\t100/' "$TESTS/small/small.tsv" |
		periodagg | srcannot --source-dir "$TESTS/small" >new.tsv
	perioddiff old.tsv new.tsv >diff.tsv
	in_browser diff diff.tsv
}

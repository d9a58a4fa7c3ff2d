#!/usr/bin/env bats
# totext's quickfix list, read by Neovim, and its Markdown, rendered by cmark-gfm.
# shellcheck disable=SC2016 # backticks and dollars are the text under test
load helpers

PREFIX=https://forge.example/app/blob/main

# stream_of FILE [PERIODAGG OPTION...]: the cycles of small.tsv, as if compiled from FILE. Of 1000,
# 700 are on line 4, 200 on line 9, and 100 in a library's touch, called from line 21.
stream_of() {
	FILE=$1 awk -F '\t' -v OFS='\t' '
		{ for (i = 1; i <= NF; i++) if ($i == "/src/small.c") $i = ENVIRON["FILE"] }
		$1 == "dso" && $2 == 2 { $3 = "/usr/lib/libtouch.so" }
		$2 != "faults"' "$TESTS/small/small.tsv" | periodagg "${@:2}"
}

# source_at FILE [LINE 4]
source_at() {
	mkdir -p "$(dirname "$1")"
	TEXT=${2:-$'\treturn x * x;'} awk 'NR == 4 { $0 = ENVIRON["TEXT"] } 1' "$TESTS/small/small.c" >"$1"
}

# in_neovim LIST COMMAND: after that command, the file, line and column, and the line's text.
in_neovim() {
	LC_ALL=C.UTF-8 nvim --headless --clean -n -c "cfile $1" -c "$2" \
		-c 'call writefile([expand("%:p"), line(".") . ":" . col("."), getline(".")], "landed")' \
		-c 'qall!' >/dev/null 2>&1
	cat landed
}

# Raw HTML is let through, so that any that we failed to escape shows.
render() {
	cmark-gfm --unsafe -e table -e autolink -e strikethrough -e tasklist -e footnotes
}

# The rendered tables' rows, with a bar after each cell.
rows_of() {
	render | tr -d '\n' | sed 's/<tr>/\n/g' | sed 's/<\/td>/|/g; s/<[^>]*>//g'
}

as_html() {
	sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g; s/"/\&quot;/g' <<<"$1"
}

links() {
	render | grep -o 'href="[^"]*' | cut -c 7- | sort -u
}

@test "quickfix: own lines, the costliest first, each with its call or else its text" {
	source_at src/small.c
	stream_of "$PWD/src/small.c" | srcannot | COLUMNS=20 totext --format quickfix --color=always >list
	diff - list <<-'END'
		src/small.c:4:2: 70.0% return x * x;
		src/small.c:9:2: 20.0% int below = depth ? walk(depth - 1) : 0;
		src/small.c:21:2: 10.0% touch
	END
}

@test "quickfix: Neovim lands on each line, whatever the path and the text" {
	local path text=$'\treturn name == "a" ? 1: f(2):3:4: x;'

	need nvim
	for path in 'mes sources/été.c' \~/a.c ' b/(1) 50%#.c' -c.c; do
		source_at "$PWD/$path" "$text"
		stream_of "$PWD/$path" | srcannot | totext --format quickfix >list
		diff <(in_neovim list cfirst) <(printf '%s\n' "$(pwd -P)/$path" 4:2 "$text")
		in_neovim list clast | has -F 'return walk(2) + touch();'
	done
}

@test "quickfix: the path is the file that was found, from any folder" {
	need nvim
	source_at checkout/lib/small.c
	mkdir elsewhere
	cd elsewhere
	stream_of /build/lib/small.c >run.tsv
	hotlines --format quickfix --source-dir ../checkout run.tsv >list
	diff <(in_neovim list cnext | head -n 2) <(realpath ../checkout/lib/small.c && echo 9:2)
}

@test "quickfix: a recorded program's hot line opens in Neovim, by the manual's command" {
	need nvim
	can_record || need_perf
	cp "$TESTS/programs/hot.c" .
	gcc -O1 -g -o app hot.c
	record perf.data -e cpu-clock:u -c 250000 -g ./app
	echo >empty
	in_neovim empty "$(sed -n 's/^\.Dl :\(cexpr.*\)/\1/p' "$TESTS/../man/totext.1")" | has HOT
}

@test "quickfix: a file that does not open is named in a warning" {
	stream_of /build/small.c | totext --format quickfix >list 2>warned
	grep -x '/build/small.c:4:1: 70.0%' list
	grep '/build/small.c does not open.*--source-dir' warned
}

@test "without own code, both formats say so and name the functions" {
	local format

	for format in quickfix markdown; do
		stream_of /usr/include/small.h --own /nowhere 2>/dev/null | totext --format $format >printed
		grep 'a line of yours.*--own' printed
		grep '70.0%.*square' printed
	done
}

@test "a program without -g: both formats give the cure" {
	can_record || need_perf
	gcc -O1 -o app "$TESTS/programs/hot.c"
	record perf.data -e cpu-clock:u -c 250000 -g ./app
	hotlines --format quickfix >list 2>warned
	grep ' in spin$' list
	grep '^totext: .* no line table: .*/app.*-g' warned
	hotlines --format markdown | has '| no line table: `.*/app` | compile it with `-g`'
}

@test "markdown: a row for each own line, with its share, place, text and call" {
	need cmark-gfm
	source_at small.c
	stream_of "$PWD/small.c" | srcannot | totext --format markdown | rows_of >rows
	grep -Fx '70.0%|small.c:4|return x * x;||' rows
	grep -F '10.0%|small.c:21|return walk(2) + touch();|touch|' rows
}

@test "--callers in both formats" {
	need nvim cmark-gfm
	source_at small.c
	stream_of "$PWD/small.c" | srcannot >run.tsv
	hotlines --format quickfix --callers square run.tsv >list
	diff - list <<-'EOF'
		small.c:11:2: 70.00% square, directly
		small.c:21:2: 70.00% return walk(2) + touch(); in main
	EOF
	in_neovim list cfirst | has -F 'return below + square(depth);'
	hotlines --format markdown --callers touch --percent local --link-prefix "$PREFIX" run.tsv >page
	rows_of <page | has -F '100.00%|small.c:21|return walk(2) + touch();|directly|'
	links <page | rows_are "$PREFIX/small.c#L21"
}

@test "--callers: the library call in between, and what no own line leads to" {
	need cmark-gfm
	source_at small.c
	# touch now calls inner: once under main, and once, for 1000 more cycles, under nothing.
	stream_of "$PWD/small.c" | awk -F '\t' -v OFS='\t' '
		$1 == "addr" && $2 == 5 { print; print "addr", 6, 2, 2020; next }
		$1 == "func" && $2 == 4 { print; print "func", 5, 2, "inner", "-", "-"; next }
		$1 == "loc" && $2 == 5 { print; print "loc", 6, 0, "inner", "-", "-", "-", 5, 2020; next }
		$1 == "stack" && $2 == 3 { print "stack", 3, "6;5;4"; print "stack", 5, "6;5"; next }
		$1 == "sample" && $3 == 100 { print; $3 = 1000; $9 = "@5" }
		$1 != "member"' | periodagg | srcannot >run.tsv
	totext --format quickfix --callers inner run.tsv >list 2>warned
	diff - list <<<'small.c:21:2: 5.00% inner, through touch'
	has 'not in the list: 50.00% (no line of yours).* called by touch' <warned
	totext --format markdown --callers inner run.tsv | rows_of >rows
	grep -Fx '50.00%|(no line of yours)||called by touch|' rows
	grep -Fx '5.00%|small.c:21|return walk(2) + touch();|through touch|' rows
}

@test "markdown: source text stays text" {
	local text

	need cmark-gfm
	for text in 'a | b || c' 'a \| b \\| c' '`' '``a` ```' '`a`' "ends in \\" '<img src=x> </td></table> <!--' \
		'@name #1 :smile: $x$ www.a.example' '[a](b) ![c](d) [^1] **e** ~~f~~ &amp; &#64;' 'été 日本'; do
		source_at small.c "$text"
		stream_of "$PWD/small.c" | srcannot | totext --format markdown | render >page
		grep -Fx "<td align=\"left\"><code>$(as_html "$text")</code></td>" page
	done
}

@test "markdown: names, paths, notes and cures stay text" {
	local odd='<i>EVIL|`*EVIL*`](x)@EVIL'

	need cmark-gfm
	source_at "EVIL dir/$odd.c"
	stream_of "$PWD/EVIL dir/$odd.c" | ODD=$odd awk -F '\t' -v OFS='\t' '
		NR == 2 { print "meta", "warning", "@EVIL (@EVIL) \\n\\n# " ENVIRON["ODD"] " www.EVIL.example EVIL_x_ :EVIL:" }
		{ for (i = 2; i <= NF; i++) {
			if ($i ~ /^(touch|square|cycles|small)$/) $i = $i ENVIRON["ODD"]
			if ($i ~ /^\/(opt|usr)\//) $i = $i ENVIRON["ODD"] } }
		1' | periodagg --comm "small$odd" --comm other | srcannot |
		totext --format markdown --link-prefix "$PREFIX" | render >page
	grep -F "<code>$(as_html "$odd.c:4")</code></a>" page
	grep '^<p>Note: .*EVIL' page
	grep '^<p>Selected with .*EVIL' page
	sed 's/<code>[^<]*<\/code>//g; s/ href="[^"]*"//g' page >outside
	run -1 grep EVIL outside
	grep -o '<[a-z0-9]*' outside | sort -u | grep -vx '<' |
		rows_are '<'{a,blockquote,h3,h4,p,table,tbody,td,th,thead,tr}
}

@test "markdown: control characters are spelled out, and a long line is cut between characters" {
	source_at small.c $'\033[2J\xff '"$(printf 'é%.0s' {1..5000})"
	stream_of "$PWD/small.c" | srcannot | totext --format markdown >page
	grep -F '`\x1b[2J' page | has 'é\.\.`'
	iconv -f UTF-8 -t UTF-8 page >/dev/null
	[ "$(wc -c <page)" -lt 2000 ]
}

@test "links start at the repository's root from any folder, and are percent-encoded" {
	local folder

	need cmark-gfm
	source_at 'repo/src/a b/é(1)#?%.c'
	mkdir repo/{.git,build}
	stream_of "$PWD/repo/src/a b/é(1)#?%.c" | srcannot >run.tsv
	for folder in repo repo/build .; do
		(cd $folder && totext --format markdown --link-prefix "$PREFIX/" "$BATS_TEST_TMPDIR/run.tsv") | links >found
		grep -Fx "$PREFIX/src/a%20b/%C3%A9%281%29%23%3F%25.c#L4" found
		run -1 grep -vF "$PREFIX/src/a%20b/" found
	done
}

@test "links: without a repository they start at the --source-dir" {
	need cmark-gfm
	source_at unpacked/lib/small.c
	stream_of /build/lib/small.c >run.tsv
	hotlines --format markdown --source-dir unpacked --link-prefix 'https://forge.example/a (b)|c' run.tsv |
		links | has -Fx 'https://forge.example/a%20%28b%29%7Cc/lib/small.c#L21'
}

@test "links: a file that was not found, or a submodule's, gets a warning instead" {
	stream_of /build/small.c | totext --format markdown --link-prefix "$PREFIX" >page 2>warned
	run -1 grep forge page
	[ "$(grep -c 'small.c gets no link' warned)" -eq 1 ]

	source_at sub/small.c
	source_at main.c
	mkdir .git
	echo 'gitdir: ../.git/modules/sub' >sub/.git
	stream_of "$PWD/sub/small.c" | sed '/^\(func\|loc\)\t.*\tmain\t/s|sub/small.c|main.c|' | periodagg | srcannot |
		totext --format markdown --link-prefix "$PREFIX" >page 2>warned
	grep -F "($PREFIX/main.c#L21)" page
	run -1 grep 'small.c#L' page
	grep 'sub/small.c gets no link' warned
}

@test "options without effect on a format get a warning" {
	stream_of /build/small.c >run.tsv
	hotlines --link-prefix "$PREFIX" run.tsv 2>&1 | has -- '--link-prefix.* is ignored'
	hotlines --format markdown --asm run.tsv 2>&1 | has -- '--asm is ignored'
}

@test "hotlines.mk makes the list and the Markdown" {
	source_at small.c
	stream_of "$PWD/small.c" >run.data
	make -f "$TESTS/../scripts/hotlines.mk" run.quickfix run.markdown
	grep '^small.c:4:2: 70.0%' run.quickfix
	grep '^| 70.0% | `small.c:4`' run.markdown
}

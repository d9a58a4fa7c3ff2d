#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031 # setup gives each case its own RUN
# Zooming into inlined code, and instructions beside their source.
load helpers

setup_file() {
	cd "$SHARED" || return
	can_record || return 0
	cp "$TESTS/programs/zoom.cc" .
	g++ -O2 -g -o zoom zoom.cc
	record perf.data -e cpu-clock:u -F 4000 --call-graph dwarf ./zoom
	hotlines --format tsv >run.tsv
}

setup() {
	enter_scratch
	need_perf
	RUN=$SHARED/run.tsv
}

line_of() {
	grep -nF "$1" "$TESTS/programs/zoom.cc" | cut -d : -f 1
}

# samples_of KIND COLUMNS VALUE: the total samples of the row of the whole profile that has VALUE.
samples_of() {
	pick "$1" "8,$2" "$RUN" | sed -n "s|^\([0-9]*\) $3\$|\1|p"
}

kept() {
	periodagg "$@" "$RUN" | pick total 4
}

@test "a function reads as written: each line once, in order, with what it calls" {
	hotlines --focus fun "$RUN" >report
	first=$(line_of 'void fun()')
	sed -n '/^fun /,/^$/s/^.\{16\}  \([0-9][0-9]\)  .*/\1/p' report | diff - <(seq "$first" $((first + 6)))
	grep -A 1 'gVec.push_back(value)' report | has -- '-> std::vector::push_back [0-9.]*% inlined'
	grep -q '^Callers of fun' report
	grep -q 'add --focus ' report
}

@test "one step leads into push_back, with the samples of that line" {
	hotlines --focus fun --focus push_back "$RUN" | has '_M_realloc_insert(end(), __x)'
	[ "$(kept --focus fun --focus push_back)" -eq "$(samples_of byfunc 9 'std::vector<int.*::push_back(int const&)')" ]
}

@test "a helper inlined at two sites shows, under each, only the arm that it drives" {
	for arm in LEFT RIGHT; do
		site=$(line_of "$arm SITE")
		periodagg --focus work --focus "zoom.cc:$site" "$RUN" | srcannot >focused.tsv
		pick src 3,11 focused.tsv | awk '$1 && /ARM/ { print $(NF - 1) }' | rows_are $arm
		totext focused.tsv | has -E "%.*$arm ARM"
		[ "$(pick total 4 focused.tsv)" -eq "$(samples_of byline 9,10 ".*/zoom.cc $site")" ]
	done
}

@test "--exclude drops exactly what --focus keeps" {
	for place in helper "zoom.cc:$(line_of 'LEFT SITE')"; do
		[ $(($(kept --focus "$place") + $(kept --exclude "$place"))) -eq "$(pick total 4 "$RUN")" ]
	done
}

@test "a path runs from the outside in" {
	[ "$(kept --focus main --focus helper)" -eq "$(kept --focus 'work(unsigned int)' --focus helper)" ]
	fails_with 'no sample kept so far' "periodagg --focus work --focus main '$RUN' >/dev/null"
}

@test "a name that matches nothing lists the near ones" {
	fails_with 'nearest are std::vector::push_back,' "periodagg --focus pushback '$RUN' >/dev/null"
	fails_with 'nearest are zoom.cc:' "periodagg --focus zoom.cc:1 '$RUN' >/dev/null"
}

@test "instantiations count as one; other namesakes are listed, as they can be typed" {
	cat >names.cc <<-'END'
		template <class T> T twice(T x) { return x + x; }
		namespace a { int same() { return twice(1); } }
		namespace b { int same() { return twice(2L); } }
		int main() {}
	END
	g++ -g -o names names.cc
	{
		printf 'hotlines\t1\ndso\t1\t%s\t-\tvaddr\n' "$PWD/names"
		nm names | awk '/twice|same/ { printf "sample\tcycles\t1\t1\t-\t-\t-\t-\t1:%s\t-\n", $1 }'
		echo end
	} | addrcollect | symbatch >names.tsv
	RUN=names.tsv
	[[ $(kept --focus twice) == 2 && $(kept --focus 'twice<long>') == 1 && $(kept --focus b::same) == 1 ]]
	fails_with 'several functions match.*a::same@.*names.cc:2, b::same@' 'periodagg --focus same names.tsv >/dev/null'
	[ "$(kept --focus same@names.cc:3)" -eq 1 ]
}

@test "percentages are of the focus, or with --percent global of the whole" {
	site=$(line_of 'LEFT SITE')
	# By periods, not samples: at a set frequency, the kernel may give some samples a longer one.
	share=$(periodagg --focus "zoom.cc:$site" "$RUN" | pick total 3 | awk -v all="$(pick total 3 "$RUN")" '{ printf "%.2f", 100 * $1 / all }')
	hotlines --focus "zoom.cc:$site" "$RUN" | has -E "100.00% +$site .*LEFT SITE"
	hotlines --focus "zoom.cc:$site" --percent global "$RUN" | has -E " $share% +$site .*LEFT SITE"
}

@test "the first screen ranks the user's own lines, with the library code that they run" {
	hotlines "$RUN" | sed -n '/^Your lines/,/^$/p' | has 'gVec.push_back(value)'
	[ "$(periodagg --own /usr/include "$RUN" | pick byown 9 | grep -cv '^/usr/include\|^-$')" -eq 0 ]
}

@test "instructions stand beside the line that called them, with arrows and their origin" {
	COLUMNS=160 hotlines --function work "$RUN" >wide
	grep -Eq "^$(line_of 'LEFT SITE') helper\(true.*\|.*; helper zoom.cc:" wide
	grep -Eq '\|.*,-*> +[0-9a-f]+  ' wide
	COLUMNS=80 hotlines --function work "$RUN" >narrow
	grep -Eq "^[ |]*$(line_of 'LEFT SITE') helper\(true[^|]*\$" narrow
	COLUMNS=160 hotlines --function work --interleave "$RUN" | has -E "^[ |]*$(line_of 'LEFT SITE') helper\(true[^|]*\$"
}

@test "a line and its instructions share a colour, and --intel picks the syntax" {
	hotlines --function work --color "$RUN" | grep 'LEFT SITE.*|' | sed -n 1p | grep -o '38;5;[0-9]*' | uniq -c |
		has -E '^ *3 '
	[ "$(uname -m)" = x86_64 ] || skip "x86 only"
	hotlines --function work --intel "$RUN" | has 'DWORD PTR'
}

@test "without its source, an instruction stands beside its file's name" {
	hotlines --format tsv --asm --only-source-dirs --source-dir . "$RUN" >bare.tsv 2>/dev/null
	COLUMNS=160 totext bare.tsv | has -E "^$(line_of 'LEFT SITE') zoom.cc +\|"
}

# Two trait methods of one name, both called from main; 9 of 10 unwound stacks were cut.
traits() {
	printf '%s\n' 'hotlines|1' 'meta|unwound_stacks|10' 'meta|cut_stacks|9' 'dso|1|/app|-|vaddr' 'func|1|1|main|/m.rs|1' \
		'func|2|1|<m::P as m::Fast>::run|/m.rs|10' 'func|3|1|<m::P as m::Slow>::run|/m.rs|20' \
		'addr|1|1|10' 'addr|2|1|20' 'addr|3|1|30' 'stack|1|2;1' 'stack|2|3;1' 'loc|1|0|main|/m.rs|2|-|1' \
		'loc|2|0|run|/m.rs|11|-|2' 'loc|3|0|run|/m.rs|21|-|3' \
		'sample|cycles|3|1|-|-|-|-|@1|-' 'sample|cycles|7|1|-|-|-|-|@2|-' end | tr '|' '\t' >traits.tsv
}

@test "a trait's method goes by the trait's name, and the hint names one function alone" {
	traits
	periodagg --focus Fast::run traits.tsv | pick total 3 | rows_are 3
	hint=$(periodagg --focus main traits.tsv | totext | sed -n 's/^One step deeper: add --focus \([^,]*\),.*/\1/p')
	periodagg --focus main --focus "$hint" traits.tsv | pick total 3 | rows_are 7
}

@test "a focus that finds nothing says that stacks were cut" {
	traits
	fails_with '90% of the stacks were cut' 'periodagg --focus outer traits.tsv'
}

# shellcheck shell=bash disable=SC2154 # bats' `run` sets status, output and stderr
# What the test files share. Each case runs in a scratch folder of its own.
bats_require_minimum_version 1.5.0

TESTS=$(cd "${BASH_SOURCE[0]%/*}" && pwd)
PATH=${HOTLINES_BIN:-$TESTS/../build/bin}:$PATH
# Files that setup_file makes once for all cases of a test file.
SHARED=$BATS_FILE_TMPDIR
# perf's cache of binaries, ~/.debug, and the user's settings must play no part.
export USER_HOME=${USER_HOME:-$HOME} HOME=$BATS_FILE_TMPDIR LC_ALL=C
# Each case starts with an empty cache.
export XDG_CACHE_HOME=$BATS_RUN_TMPDIR/cache.$$
# The tools print real paths, and the corpus may lie behind a link.
[ ! -d "${HOTLINES_CORPUS:-}" ] || HOTLINES_CORPUS=$(realpath "$HOTLINES_CORPUS")
unset COLUMNS NO_COLOR PAGER DEBUGINFOD_URLS MAKEFLAGS MAKELEVEL MFLAGS
# GNU parallel gives its jobs a pipe, which perf would read in place of perf.data.
exec </dev/null

setup() {
	enter_scratch
}

enter_scratch() {
	set -o pipefail
	cd "$BATS_TEST_TMPDIR" || return
}

build_id_of() {
	readelf -n "$1" | awk '/Build ID/ { print $3 }'
}

# Succeeds if perf can record here; otherwise keeps the reason for need_perf.
can_record() {
	perf record -N -e cpu-clock:u -o "$SHARED/probe.data" true >"$SHARED/probe.log" 2>&1 && return
	grep -v '^Error:$' "$SHARED/probe.log" | head -n 1 >"$SHARED/no-perf"
	return 1
}

need_perf() {
	[ ! -e "$SHARED/no-perf" ] || skip "perf cannot record here: $(cat "$SHARED/no-perf")"
}

need() {
	local program

	for program; do
		command -v "$program" >/dev/null || skip "needs $program"
	done
}

need_corpus() {
	[ -d "${HOTLINES_CORPUS:-}" ] || skip "HOTLINES_CORPUS does not name the corpus"
}

# record FILE [PERF OPTION...] COMMAND...
record() {
	local allowed=()

	# Some kernels refuse an ordinary user who asks for their own frames.
	((EUID == 0)) || allowed=(--user-callchains)
	perf record -q -N "${allowed[@]}" -o "$@" >/dev/null
}

# Builds programs/shapes.cc and its library in the current folder, with any further options.
# shellcheck disable=SC2120 # the options come from test files
build_shapes() {
	local flags=(-O1 -g -fno-omit-frame-pointer "$@")

	cp "$TESTS"/programs/{shapes.h,shapes.cc,libshapes.cc} .
	g++ "${flags[@]}" -shared -fPIC -o libshapes.so libshapes.cc
	g++ "${flags[@]}" -o shapes shapes.cc -L. -lshapes -Wl,-rpath,"$PWD"
}

# Builds that program in the current folder and records it to perf.data.
record_shapes() {
	build_shapes
	record perf.data -e cpu-clock:u -c 250000 -g ./shapes
}

# symbolized RECORDING [SYMBATCH OPTION...]
symbolized() {
	perf-dump2tsv "$1" | addrcollect | symbatch "${@:2}"
}

# Prints tests/small/small.tsv with its sources, through periodagg with the options given.
small_report() {
	periodagg "$@" "$TESTS/small/small.tsv" | srcannot --source-dir "$TESTS/small"
}

# grep -q for the end of a pipeline: it reads to the end, so that no stage dies of SIGPIPE.
has() {
	grep -c "$@" >/dev/null
	local status=$?
	cat >/dev/null
	return $status
}

# pick KIND N,N... [FILE]: those columns of the rows of one kind, joined by spaces.
pick() {
	awk -F '\t' -v kind="$1" -v wanted="$2" '
		BEGIN { count = split(wanted, column, ",") }
		$1 == kind { for (i = 1; i <= count; i++) printf "%s%s", $column[i], (i < count ? " " : "\n") }
	' "${@:3}"
}

# costs KIND [FILE]: the cost rows of one kind as reckon.awk prints them.
costs() {
	if [ "$1" = byline ]; then
		pick "$1" 9,10,2,3,4,5,6,7,8 "${@:2}" | sed 's/ /:/'
	else
		pick "$1" 9,2,3,4,5,6,7,8 "${@:2}"
	fi
}

# same_rows EXPECTED ACTUAL: the two files hold the same lines in any order, and at least one.
same_rows() {
	local expected

	expected=$(sort "$1")
	[ -n "$expected" ] || { echo "nothing to compare with" && return 1; }
	diff -u <(echo "$expected") <(sort "$2")
}

# rows_are LINE...: standard input is these lines, in any order.
rows_are() {
	same_rows <(printf '%s\n' "$@") -
}

# The self column of each breakdown sums to its event's total.
self_sums_to_total() {
	local kind

	for kind in bydso byfile byfunc byline; do
		pick "$kind" 2,3,6 "$1" | sum_by_key | same_rows <(pick total 2,3,4 "$1" | grep -v ' 0 0$') -
	done
}

# Sums the last two columns of the lines that agree in all the others.
sum_by_key() {
	awk '{ a = $(NF - 1); b = $NF; sub(/ [^ ]+ [^ ]+$/, ""); first[$0] += a; second[$0] += b }
		END { for (key in first) printf "%s %.0f %.0f\n", key, first[key], second[key] }'
}

# fails_with PATTERN COMMAND: the shell command exits 1 with one message, which matches the
# extended regular expression and has the form "tool: cause; cure".
fails_with() {
	run --separate-stderr bash -o pipefail -c "$2"
	echo "status $status, standard error: $stderr"
	[ "$status" -eq 1 ]
	[ "${#stderr_lines[@]}" -eq 1 ]
	grep -Eq '^[a-z0-9-]+: .+; .+' <<<"$stderr"
	grep -Eq -- "$1" <<<"$stderr"
}

# on_terminal COMMAND: runs the shell command with a terminal as its output.
on_terminal() {
	TERM=xterm SHELL=/bin/sh script -qec "$1" /dev/null </dev/null
}

need_terminal() {
	on_terminal true || skip "script(1) cannot make a terminal here"
}

need_node() {
	command -v node >/dev/null || skip "there is no node; run scripts/bootstrap page"
}

# need_browser PROGRAM
need_browser() {
	need_node
	command -v "$1" >/dev/null || skip "there is no $1; run scripts/bootstrap page"
	[ -d "$TESTS/page/node_modules/playwright-core" ] || skip "there is no playwright-core; run make tests/page/node_modules"
}

# browse SCRIPT [ARGUMENT]...
browse() {
	need_browser chromium
	node "$TESTS/page/$1" "${@:2}"
}

# in_browser CASE STREAM
in_browser() {
	browse cases.js "$@"
}

# Builds the C++ program of the page tests here, and records it in perf.data.
record_page_example() {
	cp "$TESTS/page/example.cc" .
	g++ -O2 -g -o example example.cc
	record perf.data -e cpu-clock:u -c 500000 --call-graph dwarf,1024 ./example
}

# takes_tour FOLDER [RUNNER...]: run there, the README's commands print what it shows.
takes_tour() {
	local command shown printed

	awk '/^```/ { inside = $0 == "```console"; next }
		inside && /^\$ / { print substr($0, 3) >("command." ++count); next }
		inside { print >("shown." count) }' "$TESTS/../README.md"
	for command in command.*; do
		printed=$(LC_ALL=C.UTF-8 "${@:2}" env -C "$1" bash -eo pipefail -c "$(<"$command")")
		# A line of three dots stands for any lines.
		shown=$(sed 's/[^[:alnum:][:space:]\x80-\xff]/\\&/g; s/^\\\.\\\.\\\.$/*/' "shown.${command#*.}")
		echo "$(<"$command") printed:"$'\n'"$printed"
		# shellcheck disable=SC2053 # it is a pattern
		[[ $printed == $shown ]]
	done
}

# as_user COMMAND...: as an ordinary user, who is nobody when root runs the tests.
# $PLACE is a folder of theirs, with the tools in bin.
as_user() {
	local become=()

	((EUID)) || become=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
	"${become[@]}" env HOME="$PLACE" TMPDIR="$PLACE" PATH="$PLACE/bin:$PATH" HOTLINES_BIN="$PLACE/bin" "$@"
}

# Makes $PLACE and enters it. That user cannot enter bats' folders, and maybe not the build's.
make_place() {
	PLACE=$(mktemp -d)
	export PLACE
	cd "$PLACE" || return
	cp -R "$(dirname "$(command -v hotlines)")"/../{bin,lib} .
	chmod -R a+rX .
	((EUID)) || chown nobody .
}

# Puts copies of the tools first on PATH, with the script on standard input as their stacksample.
stand_in_for_recorder() {
	mkdir tools
	cp -s "$(dirname "$(realpath "$(command -v hotlines)")")"/* tools
	cp --remove-destination "$(command -v hotlines)" tools
	rm tools/stacksample
	cat >tools/stacksample
	chmod +x tools/stacksample
	PATH=$PWD/tools:$PATH
}

# Puts an llvm-symbolizer in ./bin that runs these shell commands before the real one.
wrap_symbolizer() {
	mkdir -p bin
	REAL_SYMBOLIZER=${REAL_SYMBOLIZER:-$(command -v llvm-symbolizer)}
	printf '#!/bin/sh\n%s\nexec "%s" "$@"\n' "$1" "$REAL_SYMBOLIZER" >bin/llvm-symbolizer
	chmod +x bin/llvm-symbolizer
	PATH=$PWD/bin:$PATH
}

# shellcheck shell=bash
# What the scripts share. The build pastes it into each, in place of the line that reads it.
program=${0##*/}
dry_run=''

print_version() {
	echo "$program (hotlines) @VERSION@"
	exit
}

fail() {
	printf '%s: %s\n' "$program" "${1//[[:cntrl:]]/?}" >&2
	exit "${2:-1}"
}

usage_error() {
	fail "$1; see $program --help" 2
}

# The tools are beside this script, whatever is on PATH.
self=${BASH_SOURCE[0]}
[[ -L $self ]] && self=$(command -p readlink -f -- "$self")
[[ $self == /* ]] || self=$PWD/$self
bin=${self%/*}

# quote WORD...: sets $quoted to the words as any POSIX shell reads them back.
quote() {
	local word
	quoted=''
	for word; do
		[[ $word =~ ^[A-Za-z0-9_./:=,@%+-]+$ ]] || word="'${word//\'/\'\\\'\'}'"
		quoted+=${quoted:+ }$word
	done
}

# The pipeline is built as text, so that --dry-run prints exactly what would run.
pipeline=''

# tool NAME ARGUMENT...: sets $quoted to a call of one of our tools.
tool() {
	if [[ $dry_run && $(type -P "$1") -ef $bin/$1 ]]; then
		quote "$@"
	else
		quote "$bin/$1" "${@:2}"
	fi
}

stage() {
	tool "$@"
	pipeline+=${pipeline:+ | }$quoted
}

# A stage that fails has said why, unless a signal killed it. A closed pipe is no failure.
judge() {
	local status worst=0
	for status; do
		((status == 141)) && continue
		if ((status > 128 && status != 130)); then
			fail "a stage was killed by signal $((status - 128)); run the stages one by one"
		fi
		((status > worst)) && worst=$status
	done
	return "$worst"
}

run_stages() {
	local statuses=()
	eval "$pipeline"'; statuses=("${PIPESTATUS[@]}")'
	judge "${statuses[@]}"
}

# end_tree PID...: ends processes and all below them; parents first, so that they start no more.
end_tree() {
	local children IFS='|'
	mapfile -t children < <(grep -lsxE $'PPid:\t'"($*)" /proc/[0-9]*/status)
	kill "$@"
	((${#children[@]})) && end_tree "${children[@]//[^0-9]/}"
}

# No trap hears SIGKILL, so a guard listens to a pipe that only this shell holds. If the pipe
# closes without a word, the shell has died, and the guard ends the stages.
start_guard() {
	exec {lifeline}> >(
		trap '' HUP INT QUIT TERM
		exec &>/dev/null
		read -r stages && ! read -r && end_tree "$stages"
	)
}

# guarded COMMAND...: for a subshell, which names itself to the guard and lets go of the pipe.
guarded() {
	echo "$BASHPID" >&"$lifeline"
	exec {lifeline}>&-
	"$@"
}

# Keeps the status of the command before it.
dismiss_guard() {
	local status=$?
	echo >&"$lifeline"
	exec {lifeline}>&-
	return "$status"
}

run_pipeline() {
	start_guard
	guarded run_stages <&0 &
	wait "$!"
	dismiss_guard
}

# run_pipeline_into FILE INPUT...: the file gets its name only once it is whole.
run_pipeline_into() {
	local target=$1 input spool status=0
	for input in "${@:2}"; do
		[[ $input -ef $target ]] && fail "$target: is an input too; choose another name for the output"
	done
	[[ -f $target && $(head -c 8 -- "$target" | tr -d '\0') == PERFILE2 ]] &&
		fail "$target: is a recording; name the file to write, and then the recording"
	if [[ -e $target && ! -f $target || -L $target ]]; then
		run_pipeline >"$target"
		return
	fi
	partial=$target.$$.partial
	trap 'rm -f -- "$partial"' EXIT
	: 2>/dev/null >"$partial" || fail "$target: cannot write there; choose another folder"
	# While the stages work the file has no name, so that even SIGKILL leaves nothing behind.
	exec {spool}>"$partial"
	rm -f -- "$partial"
	run_pipeline >&"$spool" || status=$?
	# A gate that fails has still written its whole report.
	((status == 0)) || [[ $status == 1 && $(tail -c 8 "/dev/fd/$spool") == *'</html>'* ]] || return "$status"
	cat "/dev/fd/$spool" 2>/dev/null >"$partial" || fail "$target: cannot write; make room there, or write elsewhere"
	exec {spool}>&-
	mv -f -- "$partial" "$target" && return "$status"
}

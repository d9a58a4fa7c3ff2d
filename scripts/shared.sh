# shellcheck shell=bash
# What the scripts share. The build pastes it into each, in place of the line that reads it.
program=${0##*/}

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

pipeline=''

# stage NAME ARGUMENT...: adds one of our tools to the pipeline.
stage() {
	local quoted
	printf -v quoted '%q ' "$bin/$1" "${@:2}"
	pipeline+=${pipeline:+| }$quoted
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
run_pipeline() {
	local lifeline status=0
	exec {lifeline}> >(
		trap '' HUP INT QUIT TERM
		exec &>/dev/null
		read -r stages && ! read -r && end_tree "$stages"
	)
	{
		echo "$BASHPID" >&"$lifeline"
		exec {lifeline}>&-
		run_stages
	} <&0 &
	wait "$!" || status=$?
	echo >&"$lifeline"
	exec {lifeline}>&-
	return "$status"
}

# True for a device, a pipe, or a name of an open descriptor.
is_written_directly() {
	[[ -e $1 && ! -f $1 || $1 == /dev/std* || $1 == /dev/fd/* || $1 == /proc/* ]]
}

# run_pipeline_into FILE: the file, or the target of that link, changes only once it is whole.
run_pipeline_into() {
	local target spool
	if is_written_directly "$1"; then
		run_pipeline >"$1"
		return
	fi
	if ! target=$(readlink -f -- "$1") || ! partial=$(mktemp -- "$target.XXXXXX" 2>/dev/null); then
		fail "$1: cannot write there; choose another folder"
	fi
	trap 'rm -f -- "$partial"' EXIT
	# While the stages work the file has no name, so that even SIGKILL leaves nothing behind.
	exec {spool}>"$partial"
	rm -f -- "$partial"
	run_pipeline >&"$spool" || return
	{
		(set -o noclobber && : >"$partial") &&
			{ [[ ! -e $target ]] || chmod --reference="$target" -- "$partial"; } &&
			cat "/dev/fd/$spool" >"$partial" && mv -f -- "$partial" "$target"
	} 2>/dev/null || fail "$1: cannot write; make room there, or write elsewhere"
	exec {spool}>&-
}

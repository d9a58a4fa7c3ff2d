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
[[ -L $self ]] && self=$(readlink -f -- "$self")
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

run_pipeline() {
	local statuses=()
	eval "$pipeline"'; statuses=("${PIPESTATUS[@]}")'
	judge "${statuses[@]}"
}

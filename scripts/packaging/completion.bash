# shellcheck shell=bash
# bash completion for hotlines and its tools. The options come from each command's --help.

_hotlines_options() {
	"${1/#\~\//$HOME/}" --help 2>/dev/null | awk '
@OPTIONS_AWK@
'
}

_hotlines_offer() {
	mapfile -t COMPREPLY < <(compgen "$@")
}

# Completes the command to record, which starts at word $1.
_hotlines_command() {
	if declare -F _command_offset >/dev/null; then
		_command_offset "$1"
	elif ((COMP_CWORD == $1)); then
		_hotlines_offer -c -- "${COMP_WORDS[COMP_CWORD]}"
	fi
}

# Where this offers nothing, readline completes file names.
_hotlines() {
	local current=$2 previous=$3 names='' wanted='' name value i

	COMPREPLY=()
	for ((i = 1; i < COMP_CWORD; i++)); do
		[[ ${COMP_WORDS[i]} == -- ]] || continue
		[[ ${1##*/} == hotlines ]] && _hotlines_command $((i + 1))
		return 0
	done
	# bash splits --option=value into three words.
	[[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
	while IFS=: read -r name value _; do
		names+=" $name"
		[[ $name == "$previous" ]] && wanted=$value
	done < <(_hotlines_options "$1")

	if [[ $wanted == *\|* ]]; then
		_hotlines_offer -W "${wanted//|/ }" -- "$current"
	elif [[ $wanted == DIR* ]]; then
		compopt +o default -o dirnames 2>/dev/null
	elif [[ $current == -* ]]; then
		_hotlines_offer -W "$names" -- "$current"
	fi
	return 0
}

complete -o default -F _hotlines @COMMANDS@

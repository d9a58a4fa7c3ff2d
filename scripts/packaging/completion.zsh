#compdef @COMMANDS@
# zsh completion for hotlines and its tools. The options come from each command's --help.

local dashes=${words[(i)--]} previous=${words[CURRENT-1]} program=${${(Q)words[1]}/#\~\//$HOME/}
local name value description wanted
local -a described

if (( dashes < CURRENT )); then
	[[ $service == hotlines ]] || { _files; return }
	shift $dashes words
	(( CURRENT -= dashes ))
	_normal
	return
fi

if [[ $PREFIX == --*=* ]]; then
	previous=${PREFIX%%=*}
	compset -P 1 '*='
fi

$program --help 2>/dev/null | awk '
@OPTIONS_AWK@
' | while IFS=: read -r name value description; do
	described+=("$name${description:+:$description}")
	[[ $name == $previous ]] && wanted=$value
done

if [[ $wanted == *\|* ]]; then
	compadd -- ${(s:|:)wanted}
elif [[ $wanted == DIR* ]]; then
	_files -/
elif [[ $wanted == PID ]]; then
	_pids
elif [[ $PREFIX == -* ]]; then
	_describe option described
else
	_files
fi

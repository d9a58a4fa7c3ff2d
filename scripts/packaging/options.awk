# Reads the text of --help and prints a line for each option: NAME:VALUE:DESCRIPTION, where VALUE
# is empty, a word such as FILE, or choices such as a|b. The build pastes this program between
# single quotes in the completions, so it must hold none.

# A description such as "text (default), tsv (the stream), html" lists the choices.
function choices(list) {
	gsub(/ \([^)]*\)/, "", list)
	gsub(/, /, "|", list)
	return list
}

function flush(   i) {
	if (description ~ /^[a-z]+ \(default\), /)
		value = choices(description)
	else if (value ~ /[A-Z].*[|:]/)
		value = "VALUE"
	for (i = 1; i <= count; i++)
		print names[i] ":" value ":" description
	count = 0
}

count && /^      / {
	sub(/^ +/, "")
	description = description (description == "" ? "" : " ") $0
	next
}

{ flush() }

/^  -/ {
	split(substr($0, 3), columns, /  +/)
	words = split(columns[1], word, /,? /)
	while (count < words && word[count + 1] ~ /^-/) {
		count++
		names[count] = word[count]
	}
	value = count < words ? word[count + 1] : ""
	description = columns[2]
}

END { flush() }

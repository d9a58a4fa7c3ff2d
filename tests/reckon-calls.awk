# totext --callers and --tree, worked out apart from it. Own code is what lies in calls.c.
# In:  PERIOD, then a column for each frame, inlined or not, outermost first: "FUNCTION FILE:LINE".
# With -v callers=FUNCTION: "SHARE LINE" for each own line that reaches it.
# With -v top=FUNCTION: "SELF TOTAL PATH" for each step of the tree below it, in percent of it.
function is_own(at) {
	return place[at] ~ /^calls\.c:/
}

function outermost(wanted, at) {
	for (at = 2; at <= NF; at++)
		if (name[at] == wanted)
			return at
	return 0
}

function count_caller(at) {
	for (at--; at > 1 && !is_own(at); at--)
		continue
	total[at > 1 ? place[at] : "none"] += $1
}

function count_path(first, at, path, prefix, steps, step, count) {
	path = "/" name[first]
	for (at = first + 1; at <= NF; at++) {
		if (is_own(at) && match(path "/", "[/=]" name[at] "/"))
			path = substr(path, 1, RSTART + RLENGTH - 2)
		else if (is_own(at - 1))
			path = path "/" place[at - 1] "=" name[at]
		else if (is_own(at))
			path = path "/" name[at]
	}
	if (is_own(NF))
		self[path] += $1
	count = split(path, steps, "/")
	for (step = 2; step <= count; step++)
		total[prefix = prefix "/" steps[step]] += $1
}

BEGIN { FS = "\t" }

{
	for (i = 2; i <= NF; i++) {
		split($i, words, " ")
		name[i] = words[1]
		place[i] = words[2]
	}
	found = outermost(callers top)
	if (callers || found)
		whole += $1
	if (found && callers)
		count_caller(found)
	else if (found)
		count_path(found)
}

END {
	for (key in total) {
		if (top)
			printf "%.2f ", 100 * self[key] / whole
		printf "%.2f %s\n", 100 * total[key] / whole, key
	}
}

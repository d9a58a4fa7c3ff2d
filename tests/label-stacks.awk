# Reads a symbolized stream and writes its samples for reckon.awk, once for each kind of cost row,
# with each level of the stack labelled by the row that it counts for. The rules are those of
# periodagg(1) and hotlines-tsv(5); nothing here comes from periodagg's code.
#
#     awk -v options='--no-inline --focus=walk' -f label-stacks.awk STREAM
#
# It knows --dso, --no-inline, --own, --focus and --exclude. A label is a row's kind and its columns
# from the ninth on; for `focus`, its role and place. A stack's levels count from 1, the innermost.

function base_name(path) {
	sub(/.*\//, "", path)
	return path
}

function read_options(    count, word, i, name, value) {
	count = split(options, word, " ")
	for (i = 1; i <= count; i++) {
		name = value = word[i]
		sub(/=.*/, "", name)
		sub(/^[^=]*=/, "", value)
		option[name, ++given[name]] = value
	}
}

function expand(stack,    count, addrs, i, depth) {
	levels = 0
	count = split(stack, addrs, ";")
	for (i = 1; i <= count; i++)
		for (depth = given["--no-inline"] ? outermost[addrs[i]] : 0; depth <= outermost[addrs[i]]; depth++) {
			frame[++levels] = i
			addr[levels] = addrs[i]
			fn[levels] = loc_func[addrs[i], depth]
			file[levels] = loc_file[addrs[i], depth]
			line[levels] = loc_line[addrs[i], depth]
		}
}

function dso_of(level) {
	return dso_path[addr_dso[addr[level]]]
}

function in_chosen_dso(level,    i) {
	for (i = 1; i <= given["--dso"]; i++)
		if (base_name(dso_of(level)) == option["--dso", i])
			return 1
	return !given["--dso"]
}

# The system's files and libraries are those under /usr in the streams that the tests make.
function is_own(level,    i) {
	for (i = 1; i <= given["--own"]; i++)
		if (index(file[level], option["--own", i]) == 1)
			return 1
	return !given["--own"] && file[level] != "-" && file[level] !~ /^\/usr\// && dso_of(level) !~ /^\/usr\//
}

function is_line(place) {
	return place ~ /:[0-9]+$/
}

# A place is FILE:LINE, or a function without parameters or namespace, with or without @FILE.
function is_at(level, place,    part, name) {
	if (is_line(place))
		return place == base_name(file[level]) ":" line[level]
	if (split(place, part, "@") == 2 && part[2] != base_name(func_file[fn[level]]))
		return 0
	name = func_name[fn[level]]
	sub(/\(.*/, "", name)
	if (place !~ /</)
		gsub(/<[^>]*>/, "", name)
	sub(/.*::/, "", name)
	return name == part[1]
}

# Whether the foci up to number `last` form a path that ends at this level.
function path_ends_at(level, last,    outer) {
	if (!is_at(level, option["--focus", last]))
		return 0
	if (last == 1)
		return 1
	outer = is_line(option["--focus", last]) && !is_line(option["--focus", last - 1]) ? level : level + 1
	for (; outer <= levels; outer++)
		if (path_ends_at(outer, last - 1))
			return 1
	return 0
}

function is_selected(    level, i, in_dso) {
	for (level = 1; level <= levels; level++) {
		for (i = 1; i <= given["--exclude"]; i++)
			if (is_at(level, option["--exclude", i]))
				return 0
		in_dso += in_chosen_dso(level)
	}
	return in_dso && (arrival || !given["--focus"])
}

function call_label(level,    caller) {
	caller = level + 1
	if (caller > levels || !in_chosen_dso(caller) || !in_chosen_dso(level))
		return ""
	return file[caller] " " line[caller] " " func_name[fn[caller]] " " func_name[fn[level]] " " \
		(frame[caller] == frame[level] ? "inlined" : "called") " " fn[caller] " " fn[level]
}

# An address stands for its whole frame, and is named for the function that holds the instruction.
function addr_label(level,    id, holder) {
	id = addr[level]
	holder = loc_func[id, outermost[id]]
	return dso_of(level) " " vaddr[id] " " func_name[holder] " " id " " holder
}

function definition(id) {
	return func_file[id] " " func_line[id]
}

# Instantiations share a definition; functions with no file can be told apart only by name.
function definition_or_name(id) {
	return func_file[id] == "-" ? func_name[id] " -" : definition(id)
}

function outermost_arrival(    level) {
	for (level = levels; level && !path_ends_at(level, given["--focus"]); level--)
		;
	return level
}

# Levels further in count for the same row when recursion brings its function or line back.
function focus_label(role, level,    place, callee) {
	place = option["--focus", given["--focus"]]
	if (level > arrival || (role == "function") == is_line(place))
		return ""
	if (role == "function")
		return is_at(level, place) ? role " " definition_or_name(fn[level]) : ""
	if (role == "holder")
		return is_at(level, place) ? role " " file[level] " " line[level] : ""
	if (level == arrival)
		return ""
	callee = definition_or_name(fn[arrival - 1])
	return definition_or_name(fn[level]) == callee ? role " " callee : ""
}

function label(kind, level,    id) {
	id = fn[level]
	if (kind == "bycall")
		return call_label(level)
	if (kind ~ /^focus/)
		return focus_label(substr(kind, 7), level)
	if (!in_chosen_dso(level))
		return level == 1 ? OTHER[kind] : ""
	if (kind == "bydso")
		return dso_of(level) " " addr_dso[addr[level]]
	if (kind == "byfile")
		return file[level]
	if (kind == "byfunc")
		return func_name[id] " " dso_of(level) " " definition(id) " " id
	if (kind == "byspot")
		return file[level] " " line[level] " " func_name[id] " " dso_of(level) " " id
	if (kind == "byaddr")
		return addr_label(level)
	return kind == "byline" || is_own(level) ? file[level] " " line[level] : ""
}

# For byown the stack begins at the innermost own line; one past the last level if it has none.
function first_own(    level) {
	for (level = 1; level <= levels && label("byown", level) == ""; level++)
		;
	return level
}

# Only in the sampled frame does it matter which levels are inlined; the others get a column each.
function write_sample(kind,    first, level, text, row, chain) {
	first = kind == "byown" ? first_own() : 1
	row = kind
	sub(/ .*/, "", row)
	for (level = first; level <= levels; level++) {
		text = label(kind, level)
		chain = chain (level > first && frame[level] == 1 ? "|" : "\t") (text == "" ? "" : row " " text)
	}
	print $2 "\t" $3 (first > levels ? "\tbyown - -" : chain)
}

BEGIN {
	FS = "\t"
	split("bydso,byfile,byfunc,byline,byspot,byown,bycall,byaddr,focus function,focus holder,focus callee", KINDS, ",")
	OTHER["bydso"] = "[other] -"
	OTHER["byfile"] = "[other]"
	OTHER["byfunc"] = "[other] [other] - - -"
	OTHER["byline"] = "[other] -"
	OTHER["byspot"] = "[other] - [other] [other] -"
	read_options()
}

$1 == "dso" { dso_path[$2] = $3 }
$1 == "addr" { addr_dso[$2] = $3 }
$1 == "stack" { stacks["@" $2] = $3 }
$1 == "func" { func_name[$2] = $4; func_file[$2] = $5; func_line[$2] = $6 }
$1 == "loc" { loc_file[$2, $3] = $5; loc_line[$2, $3] = $6; loc_func[$2, $3] = $8; vaddr[$2] = $9; outermost[$2] = $3 }

$1 == "sample" {
	expand(stacks[$9])
	arrival = given["--focus"] ? outermost_arrival() : 0
	if (is_selected())
		for (kind in KINDS)
			write_sample(KINDS[kind])
}

# Prints "DSO JUMP RUN COUNT": how far branches jump and how far the code then runs, which no base
# address changes. The first file is a stream. With perf=1 the counts are those of the second,
# from perf script -F ip,dso,brstack, for the stream's DSOs.
function low(hex,    i, value) {
	sub(/^0x/, "", hex)
	hex = substr(hex, length(hex) > 7 ? length(hex) - 6 : 1)
	for (i = 1; i <= length(hex); i++)
		value = value * 16 + index("0123456789abcdef", substr(hex, i, 1)) - 1
	return value
}
function distance(from, to) {
	return from == "-" || to == "-" ? "-" : (low(to) - low(from) + 2 ^ 28) % 2 ^ 28
}
function not_below(a, b) {
	return length(a) != length(b) ? length(a) > length(b) : (a "") >= (b "")
}
NR == FNR {
	split($0, column, "\t")
	if ($1 == "dso")
		known[path[$2] = column[5] == "module" ? column[7] : column[3]]
	if ($1 == "branch" && !perf)
		count[path[$2] " " distance($3, $4) " " distance($4, $5)] += $6
	next
}
perf {
	newer_dso = ""
	for (i = 3; i <= NF; i++) {
		# FROM(DSO)/TO(DSO)/FLAGS
		split($i, part, /\(|\)\//)
		if (part[4] in known && part[4] != "[unknown]")
			count[part[4] " " distance(part[2] == part[4] ? part[1] : "-", part[3]) " " \
			      distance(part[3], newer_dso == part[4] && not_below(newer, part[3]) ? newer : "-")]++
		newer = part[1]
		newer_dso = part[2]
	}
}
END {
	for (key in count)
		print key, count[key]
}

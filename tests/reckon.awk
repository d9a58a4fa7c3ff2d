# The cost rules, worked out apart from periodagg.
# In:  EVENT, PERIOD, then a column for each frame, leaf first. A frame is its inline chain,
#      innermost first, joined by "|"; a link of the chain is whatever the cost is wanted by.
#      An empty link holds its place and counts for nothing.
# Out: LINK, EVENT, then self, inlined and total in periods, then the three in samples.
function charge(kind, link) {
	period[kind, link, $1] += $2
	samples[kind, link, $1]++
}

BEGIN { FS = "\t" }

{
	split("", seen)
	for (frame = 3; frame <= NF; frame++) {
		links = split($frame, chain, "|")
		for (depth = 1; depth <= links; depth++) {
			link = chain[depth]
			if (link == "" || link in seen)
				continue
			seen[link] = rows[link, $1] = 1
			charge("total", link)
			if (frame == 3)
				charge(depth == 1 ? "self" : "inlined", link)
		}
	}
}

END {
	for (row in rows) {
		split(row, key, SUBSEP)
		printf "%s %s %.0f %.0f %.0f %d %d %d\n", key[1], key[2],
			period["self", row], period["inlined", row], period["total", row],
			samples["self", row], samples["inlined", row], samples["total", row]
	}
}

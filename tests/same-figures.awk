# awk -v views='NAME...' -v rows=PATTERN -f same-figures.awk TABLE REPORT
# Holds the figures in a report's rows, which are its lines that match the pattern, against those
# views of `totext --format table`. They must come in the same order and be the same once rounded.
# The report may leave out only a figure of 0, of a row that explains an entry, or of a minor column.
function expect(period, share, is_optional) {
	periods[++wanted] = period
	shares[wanted] = share
	optional[wanted] = is_optional || period == 0
}

function abs(x) {
	return x < 0 ? -x : x
}

# To within half of its last digit.
function is_near(shown, exact,    decimals) {
	decimals = match(shown, /\.[0-9]+/) ? RLENGTH - 1 : 0
	return abs(shown - exact) <= 0.5001 / 10 ^ decimals + 0.0001
}

function shows(figure, i) {
	if (figure ~ /^</)
		return shares[i] != "" && shares[i] < substr(figure, 2) + 0
	if (figure ~ /%$/)
		return shares[i] != "" && is_near(figure, shares[i])
	return is_near(figure, periods[i] / (figure ~ /ms$/ ? 1e6 : 1e9))
}

BEGIN {
	FS = "\t"
	for (i = split(views, names, " "); i; i--)
		is_compared[names[i]]
}

NR == FNR && /^#/ {
	count = split($0, titles, "\t")
	next
}

NR == FNR {
	for (i = 10; $1 in is_compared && i <= NF; i++) {
		is_share = titles[i + 1] == titles[i] "%"
		if ($i != "-" && (is_share || titles[i] ~ /^(CPU|waiting|amount|before|after)$/))
			expect($i, is_share ? $(i + 1) : "", $4 != "entry" || $1 titles[i] ~ /^treeself$|before$|after$/)
	}
	next
}

$0 ~ rows {
	gsub(/\+-|[0-9] s[a-z]/, " ")
	for (rest = $0; match(rest, /[-+<]?[0-9]+(\.[0-9]+)?(%| m?s)/); rest = substr(rest, RSTART + RLENGTH))
		figures[++shown] = substr(rest, RSTART, RLENGTH)
}

# `reached` has each number of the report's figures that the table's so far can account for.
END {
	reached[0]
	for (i = 1; i <= wanted; i++) {
		split("", after)
		for (n in reached) {
			if (optional[i])
				after[n]
			if (n + 0 < shown && shows(figures[n + 1], i))
				after[n + 1]
			furthest = n + 0 > furthest ? n + 0 : furthest
		}
		split("", reached)
		for (n in after)
			reached[n]
	}
	if (shown && shown in reached)
		exit
	print "the report's figure " furthest + 1 " of " shown + 0 ", " figures[furthest + 1] ", is not the table's"
	exit 1
}

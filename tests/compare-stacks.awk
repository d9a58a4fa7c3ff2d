# usage: awk -f compare-stacks.awk PERF-SCRIPT STREAM
# The first file is from `perf script --no-inline -F ip,dso`, the second from perf-dump2tsv.
# Succeeds if at least 99% of our user stacks equal perf's frame for frame, or extend them.
BEGIN { FS = "\t" }

NR == FNR {
	if ($0 == "") {
		if (open) samples++
		open = 0
	} else if (split($0, word, " ") >= 2) {
		open = 1
		if (word[2] !~ /^\(\[(kernel|unknown)/) theirs[samples + 0] = theirs[samples + 0] word[2] word[1] ";"
	}
	next
}

$1 == "dso" { path[$2] = $3 }

$1 == "sample" {
	ours = ""
	count = split($9, frames, ";")
	for (i = 1; i <= count; i++) {
		split(frames[i], part, ":")
		if (path[part[1]] !~ /^\[(kernel|unknown)/) ours = ours "(" path[part[1]] ")" part[2] ";"
	}
	expected = theirs[seen++ + 0]
	agreed += substr(ours, 1, length(expected)) == expected
}

END {
	printf "%d of %d stacks agree; perf has %d\n", agreed, seen, samples + open
	exit !(seen && seen == samples + open && agreed >= 0.99 * seen)
}

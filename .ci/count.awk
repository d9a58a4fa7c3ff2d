# Counts the cases of several runs of bats: awk -v allowed=FILE -f count.awk TAP-LOG...
# A case counts once, and fails if any run fails it or skips it for a reason that FILE does not list.
BEGIN {
	while ((getline entry <allowed) > 0)
		if (entry !~ /^(#|$)/)
			may_skip[entry]
}

/^1\.\.[0-9]+$/ { planned[FILENAME] += substr($0, 4) }

/^(not )?ok [0-9]+ / {
	reported[FILENAME]++
	name = $0
	sub(/^(not )?ok [0-9]+ /, "", name)
	is_skip = /^ok/ && match(name, / # skip( |$)/)
	if (is_skip) {
		reason = substr(name, RSTART + RLENGTH)
		name = substr(name, 1, RSTART - 1)
	}
	# Two cases of one run may share a name.
	if (++namesakes[FILENAME, name] > 1)
		name = name " (" namesakes[FILENAME, name] ")"
	note(name)
	if (/^not/)
		failure[name] = "failed"
	else if (!is_skip)
		has_passed[name]
	else if (!(reason in may_skip))
		failure[name] = "skipped (" reason "), which " allowed " does not allow"
}

function note(name) {
	if (!(name in known))
		known[order[++cases] = name]
}

END {
	for (run in planned)
		if (reported[run] < planned[run]) {
			note(run)
			failure[run] = "only " reported[run] + 0 " of " planned[run] " cases ran"
		}
	for (i = 1; i <= cases; i++) {
		name = order[i]
		if (name in failure) {
			print name ": " failure[name]
			failed++
		} else if (name in has_passed) {
			passed++
		} else {
			skipped++
		}
	}
	printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
	exit failed || !passed
}

# Labels each sample with the byvia, bythread and bypool row that it counts for, by the rules of
# hotlines-tsv(5). It borrows the stacks and the selection of label-stacks.awk, but for --dso:
#
#     awk -v options=--no-inline -f label-stacks.awk -f label-threads.awk STREAM
#
# A function is labelled by its definition's place, and a pool by its names, role and size. The
# stream must have the one event wall.

function named(level) {
	return level ? definition_or_name(fn[level]) : "-"
}

function state_of_stack() {
	return dso_of(1) != "[waiting]" ? "running" : func_name[fn[1]] == "[runnable]" ? "runnable" : "blocked"
}

function end_of_wait(own,    level) {
	if (state_of_stack() == "runnable")
		return 1
	for (level = 2; level < own && dso_of(level) == "[kernel.kallsyms]"; level++)
		if (func_name[fn[level]] ~ /_sys_/)
			return level
	return level < own ? level : 1
}

# The level at which the call of the own line ends up; 0 for the line's own code.
function end_of(own,    entry, compiled) {
	if (own == 1)
		return 0
	if (state_of_stack() != "running")
		return end_of_wait(own)
	for (entry = 1; entry < levels && dso_of(entry + 1) == dso_of(1); entry++)
		;
	if (own <= levels ? dso_of(own) != dso_of(1) : entry < levels)
		return entry
	for (compiled = 1; compiled < levels && frame[compiled + 1] == 1; compiled++)
		;
	return own <= compiled ? 1 : compiled
}

function runs_little(thread, whole, parts) {
	return ran[thread] < int(whole / (ran_samples[thread] > 3 ? parts : 10))
}

function role_of(thread, busiest, main_pid) {
	if (tid[thread] == pid[thread] && pid[thread] == main_pid)
		return "main"
	return runs_little(thread, waited[thread], 100) && runs_little(thread, busiest, 50) ? "waiting" : "working"
}

function find_pools(    thread, busiest, process, main_pid, names) {
	for (thread in sampled) {
		busiest = ran[thread] > busiest ? ran[thread] : busiest
		process[pid[thread]] += ran[thread]
	}
	for (thread in sampled)
		if (main_pid == "" || process[pid[thread]] > process[main_pid])
			main_pid = pid[thread]
	for (thread in sampled) {
		names = thread_name[thread]
		sub(/[0-9]+$/, "*", names)
		pool[thread] = names " " role_of(thread, busiest, main_pid)
		size[pool[thread]]++
	}
}

BEGIN { split("", KINDS) }

$1 == "thread" { pid[$2] = $3; tid[$2] = $4; thread_name[$2] = $5 }

$1 == "sample" && is_selected() {
	own = first_own()
	state = state_of_stack()
	place = own <= levels ? file[own] " " line[own] : "- -"
	print $2 "\t" $3 "\tbyvia " place " " named(own <= levels ? own - 1 : 0) " " named(end_of(own))

	sampled[thread_of[++count] = $10] = 1
	period_of[count] = $3
	doing[count] = place " " state " " named(state == "blocked" || own > levels ? end_of(own) : 0)
	if (state == "running") {
		ran[$10] += $3
		ran_samples[$10]++
	} else {
		waited[$10] += $3
	}
}

END {
	find_pools()
	for (i = 1; i <= count; i++) {
		id = thread_of[i]
		members = pool[id] " " size[pool[id]]
		printf "wall\t%s\tbypool %s %s\n", period_of[i], doing[i], members
		printf "wall\t%s\tbythread %s %s %s %s %s %.0f\n", period_of[i], thread_name[id], pid[id], tid[id], id,
			members, waited[id]
	}
}

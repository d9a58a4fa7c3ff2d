#!/usr/bin/env bats
# The stages on a fresh recording of a C++ program with inlining, recursion and a shared library.
load helpers

setup_file() {
	can_record || return 0
	set -o pipefail
	cd -P "$SHARED" || return
	record_shapes
	symbolized perf.data >symbolized.tsv
	periodagg symbolized.tsv | srcannot | asmannot >full.tsv
}

setup() {
	need_perf
	enter_scratch
	FULL=$SHARED/full.tsv
}

# Prints perf's samples as "PERIOD, DSO OFFSET, DSO OFFSET...", each caller marked by a "-1".
perf_stacks() {
	perf script -i "$SHARED/perf.data" --no-inline -F period,ip,dso | awk -v OFS='\t' '
		NF == 1 { stack = $1; step = 0 }
		NF > 1 { gsub(/[()]/, "", $2); stack = stack OFS $2 " 0x" $1 "-" step; step = 1 }
		NF == 0 { print stack }'
}

# inline_chain DSO OFFSET: FILE:LINE|FILE:LINE..., innermost first.
inline_chain() {
	local type offset vaddr size

	readelf -lW "$1" | while read -r type offset vaddr _ size _; do
		if [ "$type" = LOAD ] && (($2 >= offset && $2 < offset + size)); then
			llvm-symbolizer --obj="$1" --output-style=JSON "$(printf 0x%x $(($2 - offset + vaddr)))"
		fi
	done | jq -r '.[0].Symbol | map("\(.FileName):\(.Line)") | join("|")' | sed 's|/\./|/|g'
}

# The cost of the program's lines, from perf script and llvm-symbolizer alone.
reckon_lines() {
	local dso offset

	perf_stacks >stacks
	tr '\t' '\n' <stacks | grep -E '/(lib)?shapes(\.so)? ' | sort -u | while read -r dso offset; do
		printf '%s %s\t%s\n' "$dso" "$offset" "$(inline_chain "$dso" "$offset")"
	done >chains
	awk -F '\t' -v OFS='\t' '
		NR == FNR { chain[$1] = $2; next }
		{ for (i = 2; i <= NF; i++) $i = $i in chain ? chain[$i] : "elsewhere"; print "cpu-clock:u", $0 }
	' chains stacks | awk -f "$TESTS/reckon.awk"
}

own_lines() {
	grep -E 'shapes\.(cc|h):[1-9]'
}

@test "self, inlined and total of every line equal a reckoning from perf script and llvm-symbolizer" {
	reckon_lines | own_lines >expected
	costs byline "$FULL" | own_lines | same_rows expected -
	# The comparison is worth something only if the recording holds all three kinds of cost.
	awk '$3 { self++ } $4 { inlined++ } $5 > $3 + $4 { calls++ }
		END { exit !(self && inlined && calls) }' expected
	grep -q /libshapes.cc: expected
}

@test "the self columns of a real recording sum to its total" {
	self_sums_to_total "$FULL"
}

@test "the seven stages run as one pipeline, and count perf's samples" {
	perf-dump2tsv "$SHARED/perf.data" | addrcollect | symbatch | periodagg | srcannot | asmannot |
		tojson >out.json
	jq -e --argjson count "$(perf_stacks | wc -l)" \
		'[.sampling["cpu-clock:u"].samples[].count] | add == $count' out.json
}

@test "perf-dump2tsv reads a file, a redirection and a pipe alike" {
	perf-dump2tsv "$SHARED/perf.data" | grep -v ^meta >expected
	perf-dump2tsv <"$SHARED/perf.data" | grep -v ^meta | cmp expected -
	perf-dump2tsv < <(cat "$SHARED/perf.data") | grep -v ^meta | cmp expected -
}

@test "a dso row has the binary's build id" {
	id=$(build_id_of "$SHARED/libshapes.so")
	pick dso 3,4 "$FULL" | grep "/libshapes.so $id$"
}

@test "addrcollect names each address and each stack once" {
	pick addr 3,4 "$FULL" | same_rows <(pick addr 3,4 "$FULL" | sort -u) -
	[ "$(pick stack 3 "$FULL" | wc -l)" -eq "$(perf-dump2tsv "$SHARED/perf.data" | pick sample 9 | sort -u | wc -l)" ]
}

@test "symbatch gives the same bytes whatever -j is" {
	symbolized "$SHARED/perf.data" -j 1 | cmp "$SHARED/symbolized.tsv" -
	symbolized "$SHARED/perf.data" -j 8 | cmp "$SHARED/symbolized.tsv" -
}

@test "symbatch answers more addresses than a pipe holds" {
	awk -v OFS='\t' -v binary="$SHARED/shapes" 'BEGIN {
		print "hotlines", 1
		print "event", "cycles"
		print "thread", 1, 1, 1, "shapes"
		print "dso", 1, binary, "-", "vaddr"
		for (i = 1; i <= 20000; i++)
			print "sample", "cycles", 1, 1, 1, 1, i, 0, sprintf("1:%x", i), 1
		print "end"
	}' | addrcollect | timeout 60 symbatch >out.tsv
	[ "$(pick loc 3 out.tsv | grep -cx 0)" -eq 20000 ]
}

@test "C++ names are demangled" {
	pick byfunc 9 "$FULL" | grep '^shapes::area'
}

@test "slicing a saved stream again equals slicing the recording" {
	for selection in --no-inline --dso=libshapes.so --comm=shapes; do
		symbolized "$SHARED/perf.data" | periodagg "$selection" | srcannot | asmannot >expected
		periodagg "$selection" "$FULL" | srcannot | asmannot | cmp expected -
	done
}

@test "unknown rows and comments pass through every filter" {
	perf-dump2tsv "$SHARED/perf.data" | sed '1a novel\tone\ttwo\n# a remark' |
		addrcollect | symbatch | periodagg | srcannot | asmannot >out.tsv
	grep -E '^(novel|# a)' out.tsv | rows_are $'novel\tone\ttwo' '# a remark'
}

@test "src rows have the costs of the byline rows" {
	pick src 9,10,2,3,4,5,6,7,8 "$FULL" | sed 's/ /:/' | own_lines | awk '$5' |
		same_rows <(costs byline "$FULL" | own_lines) -
}

@test "asmannot lists a sampled function whole, as objdump does" {
	objdump -d --no-show-raw-insn --disassemble=main "$SHARED/shapes" |
		awk '$1 ~ /^[0-9a-f]+:$/ { sub(/:/, ""); print $1 }' >expected
	[ -s expected ]
	pick insn 11,10 "$FULL" | awk '$2 == "main" { print $1 }' | diff expected -
}

@test "the instructions' self cost sums to their DSO's" {
	pick insn 9,3,6 "$FULL" | grep /libshapes.so | sum_by_key |
		same_rows <(pick bydso 9,3,6 "$FULL" | grep /libshapes.so) -
}

@test "a call instruction's total includes what it called, and it has its source line" {
	line=$(grep -n 'descend(5)' "$SHARED/shapes.cc" | cut -d : -f 1)
	total=$(costs byline "$FULL" | awk -v line="/shapes.cc:$line\$" '$1 ~ line { print $5 - $3 }')
	pick insn 10,13,5,3,14 "$FULL" | awk '$1 == "main" && $5 ~ /^(call|bl)/ && /descend/ { print $2, $3 - $4 }' |
		rows_are "$line $total"
}

@test "asmannot --function disassembles only that function" {
	asmannot --function main "$FULL" | pick insn 10 | uniq | rows_are main
}

@test "asmannot --top limits the number of functions" {
	[ "$(asmannot --top 2 "$FULL" | pick insn 10 | sort -u | wc -l)" -eq 2 ]
}

@test "leaving out srcannot takes source out of the JSON" {
	tojson "$FULL" | jq -e '.source | any(.text | contains("descend(5)"))'
	periodagg "$FULL" | asmannot | tojson | jq -e 'keys == ["coverage", "disassembly", "sampling"]'
}

@test "leaving out asmannot takes disassembly out of the JSON" {
	tojson "$FULL" | jq -e --argjson self "$(pick insn 3 "$FULL" | jq -s add)" \
		'.disassembly | all(.instruction != "" and .total >= .self) and (map(.self) | add) == $self'
	periodagg "$FULL" | srcannot | tojson | jq -e 'keys == ["coverage", "sampling", "source"]'
}

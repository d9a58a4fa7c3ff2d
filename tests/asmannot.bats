#!/usr/bin/env bats
# Which functions asmannot chooses, and what their instructions cost, on stacks made by hand.
load helpers

# at FUNCTION [CALLEE]: the address of the function's first instruction, or of its call of CALLEE.
at() {
	objdump -d --no-show-raw-insn --disassemble="$1" calls |
		awk -v wanted="${2:+<$2>$}" '/^ +[0-9a-f]+:/ && $0 ~ wanted { print "1:" substr($1, 1, length($1) - 1); exit }'
}

# sampled 'COUNT STACK'...: writes run.tsv. A stack starts at its leaf.
sampled() {
	{
		printf 'hotlines\t1\nevent\tcycles\ndso\t1\t%s\t-\tvaddr\ndso\t2\t[unknown]\t-\tnone\n' "$PWD/calls"
		printf '%s\n' "$@" | awk -v OFS='\t' '{ print "sample", "cycles", $1, $1, 1, 1, "-", "-", $2, "-" }'
		echo end
	} | addrcollect | symbatch >run.tsv
}

setup() {
	enter_scratch
	need objdump
	cat >calls.c <<-'EOF'
		void leaf(void) {}
		void walk(int depth) {
			if (depth)
				walk(depth - 1);
			leaf();
		}
		int main(void) { walk(2); }
	EOF
	cc -O0 -g -o calls calls.c
	MAIN=$(at main walk) AGAIN=$(at walk walk) OUT=$(at walk leaf)
}

chosen() {
	periodagg "$@" run.tsv | asmannot --top 9 | pick insn 10 | uniq
}

@test "--top leaves out a library's functions that only call, unless they hold the focus" {
	sampled "5 $(at leaf);$OUT;$MAIN"
	chosen --own /elsewhere | rows_are leaf
	chosen --own /elsewhere --focus walk | rows_are leaf walk
}

@test "the user's own are disassembled, for their loops, but text lists them only with --whole" {
	sampled "5 $(at leaf);$OUT;$MAIN"
	chosen | rows_are leaf walk main
	periodagg run.tsv | asmannot >code.tsv
	totext code.tsv | sed -n 's/  calls.c:[0-9]* in calls$//p' | rows_are leaf
	totext --whole code.tsv | sed -n 's/  calls.c:[0-9]* in calls$//p' | rows_are leaf walk main
}

@test "--paths adds the functions that a share of the samples passes through" {
	sampled "90 $(at leaf);$MAIN" "10 $(at leaf);$OUT;$MAIN"
	periodagg run.tsv | asmannot --top 1 --paths 11 | pick insn 10 | uniq | rows_are leaf main
	periodagg run.tsv | asmannot --top 1 --paths 9 | pick insn 10 | uniq | rows_are leaf walk main
	hotlines --dry-run --html page.html run.tsv | has -e --paths=1
}

@test "--top takes callers if no function that it can list has self cost" {
	sampled "5 2:10;$OUT;$MAIN"
	chosen | rows_are main walk
}

@test "under a focus, a recursive call counts only from the end of the path inward" {
	# Every sample passes the recursive call once on its way to the focus, and 3 of 10 pass it again.
	sampled "7 $(at leaf);$OUT;$AGAIN;$MAIN" "3 $(at leaf);$OUT;$AGAIN;$AGAIN;$MAIN"
	periodagg --focus walk --focus walk run.tsv | asmannot --function walk >focused.tsv
	pick inside 10,8 focused.tsv | grep '^4 ' | rows_are '4 3'
	pick insn 13,8 focused.tsv | grep -v ' 0$' | rows_are '4 3' '5 10'
	periodagg run.tsv | asmannot --function walk | pick insn 13,8 | grep -v ' 0$' | rows_are '4 10' '5 10'
}

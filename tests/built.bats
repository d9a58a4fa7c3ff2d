#!/usr/bin/env bats
# Reports say when the user's code was not built as a release is.
load helpers

setup() {
	enter_scratch
	cat >app.c <<-'END'
		volatile long sum;
		__attribute__((noinline)) void hot(long count, long step) { for (long i = 0; i < count; i += step) sum += i; }
		int main(int count, char **words) { hot(count, words[0][0]); }
	END
}

# One sample in the function whose symbol ends so. Prints the report, and keeps run.tsv.
report() {
	printf 'hotlines\t1\ndso\t1\t%s\t-\tvaddr\nsample\tcycles\t1\t1\t-\t-\t-\t-\t1:%s\t-\nend\n' \
		"$PWD/app" "$(nm app | awk -v name="${1:-hot}" '$2 ~ /[Tt]/ && $3 ~ name "$" { print $1; exit }')" |
		hotlines --format tsv - >run.tsv
	totext run.tsv
}

@test "gcc and clang: a build without optimization is named, and an optimized one is not" {
	local compiler level

	need clang
	for compiler in gcc clang; do
		for level in '' -O0 '-O2 -O0' -O1 -O2 -Os '-O0 -O3' '-O2 -gdwarf-4' '-O2 -flto -fuse-ld=gold'; do
			[[ $compiler$level != clang*lto* ]] || continue
			echo "$compiler $level"
			# shellcheck disable=SC2086 # several words
			$compiler -g $level -o app app.c
			report 'hot[.a-z0-9]*' >screen
			if [[ $level == '' || $level == *-O0 ]]; then
				has 'app was built without optimization.*-O2' <screen
				pick built 10,11,12 run.tsv | rows_are "$compiler $($compiler -dumpfullversion -dumpversion) off"
			else
				run ! grep 'without optimization' screen
			fi
		done
	done
}

@test "rustc: a debug build is named, and a release is not" {
	need rustc
	export RUSTUP_HOME=${RUSTUP_HOME:-$USER_HOME/.rustup}
	echo '#[no_mangle] #[inline(never)] fn hot(n: usize) -> usize { (0..n).map(|i| i * i % 7).sum() }
		fn main() { println!("{}", hot(std::env::args().count())) }' >app.rs
	rustc -g app.rs
	report | has 'without optimization.*--release'
	rustc -g -O app.rs
	report >screen
	pick built 10,12 run.tsv | rows_are 'rustc on'
}

@test "sanitizers and coverage are named, in every report" {
	local build

	for build in -fsanitize=address:AddressSanitizer -fsanitize=undefined:UndefinedBehaviorSanitizer --coverage:coverage; do
		gcc -g -O2 "${build%:*}" -o app app.c
		report | has "app was built with ${build#*:},"
	done
	totext --format markdown run.tsv | has 'built with coverage'
	tohtml run.tsv | has 'built with coverage'
	tojson run.tsv | has 'built with coverage'
	gcc -g -O2 -o app app.c
	report >screen
	run ! grep 'built with' screen
}

@test "skid is mentioned once where instructions are shown, unless the event is precise" {
	gcc -g -O2 -o app app.c
	report >screen
	run ! grep 'precise events' screen
	[ "$(asmannot run.tsv | totext | grep -c 'precise events')" -eq 1 ]
	sed '1a meta\tprecise\tcycles' run.tsv | asmannot | totext >screen
	has Instructions <screen
	run ! grep 'precise events' screen
}

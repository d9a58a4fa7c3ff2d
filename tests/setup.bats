#!/usr/bin/env bats
# scripts/bootstrap, with stand-ins for the package manager.
load helpers

# stand_in NAME SCRIPT: a program in ./bin.
stand_in() {
	mkdir -p bin
	printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
	chmod +x "bin/$1"
}

# debian_without PATTERN UID: a system that lacks those packages, and logs what is run to ./calls.
debian_without() {
	stand_in dpkg-query "case \$4 in $1) exit 1 ;; *) echo installed ;; esac"
	stand_in apt-get 'echo "apt-get $*" >>calls'
	stand_in sudo 'echo "sudo $*" >>calls'
	stand_in id "echo $2"
}

bootstrap() {
	PATH=$PWD/bin:$PATH "$TESTS/../scripts/bootstrap" "$@"
}

@test "bootstrap names and installs only the missing packages" {
	debian_without 'llvm|jq|mandoc' 0
	bootstrap 2>&1 | grep ': llvm jq$'
	grep -x 'apt-get .*install.*recommends llvm jq' calls
}

@test "bootstrap does nothing when nothing is missing" {
	debian_without nothing 0
	run -0 bootstrap
	[ -z "$output" ]
	[ ! -e calls ]
}

@test "bootstrap adds a group of packages on request" {
	debian_without 'mandoc|hyperfine' 0
	bootstrap lint
	grep 'recommends mandoc$' calls
}

@test "bootstrap uses sudo when it is not root" {
	debian_without jq 1000
	bootstrap
	grep '^sudo .*apt-get .*install.* jq$' calls
}

@test "away from Debian, bootstrap prints the list" {
	run -0 env PATH="$PWD" "$TESTS/../scripts/bootstrap"
	[[ $output == *llvm*libelf-dev*bats* ]]
}

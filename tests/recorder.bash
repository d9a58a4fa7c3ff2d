# shellcheck shell=bash
# For the tests of stacksample: programs and a folder for each case, which an ordinary user can use.

# The file that loads this defines build_programs.
setup_file() {
	make_place
	build_programs
	chmod -R a+rX .
	can_record || true
}

teardown_file() {
	rm -rf "$PLACE"
}

setup() {
	set -o pipefail
	cd "$(as_user mktemp -d)" || return
	PATH=$PLACE:$PATH
}

need_root() {
	((EUID == 0)) || skip "only root can set this up"
}

#!/usr/bin/env bats
# make install, uninstall, dist and deb, and the completions. The tools are not built again.
load helpers

setup_file() {
	mkdir "$SHARED/build"
	ln -s "$(dirname "$(command -v periodagg)")" "$SHARED/build/bin"
	ln -s "$(dirname "$(command -v periodagg)")/../lib" "$SHARED/build/lib"
	export INSTALLED="$SHARED/it's my prefix"
	project_make install PREFIX="$INSTALLED"
}

project_make() {
	env -u DESTDIR -u PREFIX make -s -C "$TESTS/.." -o all BUILD="$SHARED/build" "$@"
}

# reports HOTLINES: that command annotates the small stream as the tools on PATH do.
reports() {
	small_report | totext >expected
	"$1" --source-dir "$TESTS/small" "$TESTS/small/small.tsv" | diff expected -
}

# bash_offers WORD...: the completions of the last word, on one line.
bash_offers() {
	# shellcheck disable=SC2016 # the inner shell expands these
	bash -c '. "$0/share/bash-completion/completions/$1" && complete -p "$1" >/dev/null || exit
		COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
		_hotlines "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
		echo "${COMPREPLY[*]}"' "$INSTALLED" "$@"
}

# zsh_completes TEXT: the line that a real zsh holds after that text and a tab.
zsh_completes() {
	cat >.zshrc <<-'END'
		fpath=("$INSTALLED/share/zsh/site-functions" $fpath)
		autoload compinit && compinit -u -D
		finish() { print -r -- "${BUFFER% }" >line; exit }
		zle -N finish && bindkey '^B' finish
		PS1=ready
	END
	# shellcheck disable=SC2016 # zsh expands these
	ZDOTDIR=$PWD TERM=xterm timeout 60 zsh -fc 'zmodload zsh/zpty && zpty shell zsh -d -i &&
		zpty -r shell seen "*ready*" && zpty -wn shell "$1" && zpty -r shell >/dev/null' zsh "$1"$'\t\002'
	cat line
}

@test "install puts every program and man page below DESTDIR, and uninstall takes only those away" {
	local root="$PWD/a stage/opt/hot lines" page

	mkdir -p "$root/bin"
	touch "$root/bin/other"
	project_make install DESTDIR="$PWD/a stage" PREFIX='/opt/hot lines'
	for page in "$TESTS"/../man/*; do
		cmp "$page" "$root/share/man/man${page##*.}/${page##*/}"
		[[ $page != *.1 ]] || "$root/bin/$(basename "$page" .1)" --version
	done
	project_make uninstall DESTDIR="$PWD/a stage" PREFIX='/opt/hot lines'
	[ "$(find . ! -type d)" = './a stage/opt/hot lines/bin/other' ]
}

@test "make clean leaves alone a folder that the environment calls BUILD" {
	cp "$TESTS/../Makefile" .
	mkdir build mine
	BUILD=$PWD/mine make -s -I "$TESTS/.." clean
	[ -d mine ]
	[ ! -e build ]
}

@test "what is installed under a strict umask is readable by all" {
	(umask 077 && project_make install PREFIX="$PWD/prefix")
	[ -z "$(find prefix ! -perm -o=r)" ]
}

@test "an installed script runs the tools beside it, through a link too, whatever PATH holds" {
	local program

	mkdir decoys elsewhere
	for program in "$INSTALLED"/bin/*; do
		ln -s /bin/false "decoys/${program##*/}"
	done
	ln -s "$INSTALLED/bin/hotlines" elsewhere/hotlines
	with_decoys() { PATH=$PWD/decoys:$PATH "$program" "$@"; }
	for program in "$INSTALLED/bin/hotlines" elsewhere/hotlines; do
		reports with_decoys
	done
}

@test "a Makefile includes the installed hotlines.mk by its name" {
	cp "$TESTS/small/small.tsv" run.data
	echo 'include hotlines.mk' >Makefile
	make -I "$INSTALLED/include" run.txt
	hotlines run.data | diff - run.txt
}

@test "CC, CPPFLAGS, CFLAGS and LDFLAGS reach every compilation and link" {
	make -n -C "$TESTS/.." BUILD="$PWD/new" CC=my-cc CPPFLAGS=-DMINE CFLAGS=-Omine LDFLAGS=-Lmine >commands
	grep -e " -o $PWD/new/obj/" commands >compilations
	grep -e " -o $PWD/new/bin/" commands >links
	run -1 grep -v '^my-cc .* -DMINE -Omine ' compilations
	run -1 grep -v '^my-cc -Omine -Lmine ' links
}

@test "bash completes the options of every command" {
	local program option

	for program in "$INSTALLED"/bin/*; do
		[ "$(bash_offers "${program##*/}" --vers)" = --version ]
	done
	[ "$(bash_offers hotlines --no-inl)" = --no-inline ]
	for option in --browse --loops --remarks --timeline --wall --compare --runs --count --fail-slower --callers; do
		[ "$(bash_offers hotlines "${option%?}")" = "$option" ]
	done
	[ "$(bash_offers json2trace -cpu)" = -cpuprofiler ]
}

@test "bash completes an option's choices, and the command to record" {
	[ "$(bash_offers totext --color a)" = 'auto always' ]
	[ "$(bash_offers toprof --format = pp)" = pprof ]
	[ "$(bash_offers hotlines --format callg)" = callgrind ]
	[ "$(bash_offers periodagg --focus F)" = '' ]
	[[ $(bash_offers hotlines -- perioddi) == perioddiff* ]]
	[ "$(bash_offers hotlines -- true --vers)" = '' ]
}

@test "zsh completes options, choices and folders" {
	need zsh
	need_terminal
	mkdir sources
	touch sound
	[ "$(zsh_completes 'hotlines --dry')" = 'hotlines --dry-run' ]
	[ "$(zsh_completes 'toprof --format=pp')" = 'toprof --format=pprof' ]
	[ "$(zsh_completes 'srcannot --source-dir sou')" = 'srcannot --source-dir sources/' ]
}

@test "the tarball holds what make install needs, and builds the page without git or node_modules" {
	need git
	[ -e "$TESTS/../.git" ] || skip "this is not a git checkout"
	HOME=$USER_HOME project_make dist
	tar -xzf "$SHARED"/build/hotlines-*.tar.gz
	cd "hotlines-$(hotlines --version | sed 's/.* //')"
	make -n install >/dev/null
	make -s CFLAGS=-O0 build/obj/tools/tohtml/main.o build/bin/hotlines
	run -2 make dist
	[[ $output == *'not a git checkout'* ]]
}

@test "the Debian package names its libraries and helpers, and its programs work" {
	need dpkg-deb dpkg-shlibdeps
	local package

	DEBFULLNAME=Packager DEBEMAIL=packager@example.org project_make deb
	dpkg-deb --field "$SHARED"/build/hotlines_*.deb >control
	for package in libc6 libdw1 libelf1 libyajl2 libmd0 libprotobuf-c1 libyaml-0-2 libzstd1 zlib1g binutils llvm; do
		grep "^Depends:.* $package" control
	done
	grep '^Suggests: .*linux-perf' control
	grep -x 'Maintainer: Packager <packager@example.org>' control
	dpkg-deb --extract "$SHARED"/build/hotlines_*.deb root
	gzip -t root/usr/share/man/man1/hotlines.1.gz
	[ -f root/usr/share/zsh/vendor-completions/_hotlines ]
	reports root/usr/bin/hotlines
}

# An ordinary user cannot enter bats' folders.
teardown() {
	[ -z "${PLACE:-}" ] || rm -rf "$PLACE"
}

@test "an ordinary user takes the tour with what the package holds, outside the checkout" {
	need dpkg-deb dpkg-shlibdeps
	PLACE=$(mktemp -d)
	project_make deb
	dpkg-deb --extract "$SHARED"/build/hotlines_*.deb "$PLACE"
	((EUID)) || chown nobody "$PLACE"
	takes_tour "$PLACE/usr/share/hotlines/tour" as_user env PATH="$PLACE/usr/bin:/usr/bin:/bin"
}

# Installing, the source tarball and the Debian package. The top Makefile includes this file.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
# make looks for included files in /usr/local/include and /usr/include.
MAKEINCLUDEDIR ?= $(PREFIX)/include
BASHCOMPDIR ?= $(PREFIX)/share/bash-completion/completions
ZSHCOMPDIR ?= $(PREFIX)/share/zsh/site-functions
DATADIR ?= $(PREFIX)/share
INSTALL ?= install

COMMANDS = $(sort $(TOOLS) $(SCRIPTS))
COMPLETIONS = $(BUILD)/completions/hotlines.bash $(BUILD)/completions/hotlines.zsh
MAN_PAGES = $(notdir $(wildcard man/*.[1-9]))
TOUR = tally.cpp tally.tsv
TOURDIR = $(DATADIR)/hotlines/tour
# heapsample and runtimesample look here for what they load into programs.
PRELOADDIR = $(dir $(BINDIR:/=))lib/hotlines
RELEASE = hotlines-$(VERSION)

# $(call staged,PATH): that path below DESTDIR, as one word for the shell.
staged = '$(subst ','\'',$(DESTDIR)$(1))'

.PHONY: install uninstall dist deb

all: $(COMPLETIONS)

$(COMPLETIONS): $(BUILD)/completions/hotlines.%: scripts/packaging/completion.% scripts/packaging/options.awk $(wildcard tools/*/main.c) Makefile
	@mkdir -p $(@D)
	sed -e 's/@COMMANDS@/$(COMMANDS)/' -e '/^@OPTIONS_AWK@$$/{r scripts/packaging/options.awk' -e 'd;}' $< >$@

# bash-completion loads a file by the name of the command, so each command gets a link.
install: all $(COMPLETIONS)
	$(INSTALL) -D -m 755 -t $(call staged,$(BINDIR)) $(PROGRAMS)
	$(INSTALL) -D -m 644 -t $(call staged,$(PRELOADDIR)) $(LIBRARY_FILES)
	for page in $(MAN_PAGES); do $(INSTALL) -D -m 644 -t $(call staged,$(MANDIR))/man$${page##*.} man/$$page || exit; done
	$(INSTALL) -D -m 644 -t $(call staged,$(TOURDIR)) $(addprefix tests/demo/,$(TOUR))
	$(INSTALL) -D -m 644 scripts/hotlines.mk $(call staged,$(MAKEINCLUDEDIR)/hotlines.mk)
	$(INSTALL) -D -m 644 $(BUILD)/completions/hotlines.zsh $(call staged,$(ZSHCOMPDIR)/_hotlines)
	$(INSTALL) -D -m 644 $(BUILD)/completions/hotlines.bash $(call staged,$(BASHCOMPDIR)/hotlines)
	for name in $(filter-out hotlines,$(COMMANDS)); do ln -sf hotlines $(call staged,$(BASHCOMPDIR))/$$name || exit; done

uninstall:
	for name in $(COMMANDS); do rm -f $(call staged,$(BINDIR))/$$name $(call staged,$(BASHCOMPDIR))/$$name || exit; done
	for page in $(MAN_PAGES); do rm -f $(call staged,$(MANDIR))/man$${page##*.}/$$page || exit; done
	for name in $(TOUR); do rm -f $(call staged,$(TOURDIR))/$$name || exit; done
	for name in $(notdir $(LIBRARY_FILES)); do rm -f $(call staged,$(PRELOADDIR))/$$name || exit; done
	rm -f $(call staged,$(MAKEINCLUDEDIR)/hotlines.mk) $(call staged,$(ZSHCOMPDIR)/_hotlines)

dist:
	@test -e .git || { echo "dist: this is not a git checkout; run it in a clone" >&2; exit 1; }
	@git diff --quiet HEAD || echo "dist: warning: uncommitted changes are left out" >&2
	@mkdir -p $(BUILD)
	git -c tar.umask=022 archive --prefix=$(RELEASE)/ -o $(BUILD)/$(RELEASE).tar.gz HEAD

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) -s -o all install DESTDIR=$(BUILD)/deb/debian/hotlines PREFIX=/usr ZSHCOMPDIR=/usr/share/zsh/vendor-completions
	scripts/packaging/build-deb $(VERSION) $(BUILD)/deb $(BUILD)

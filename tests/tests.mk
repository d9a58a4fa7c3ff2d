# The demo, the tests, the lint and the benchmark. The top Makefile includes this file.
BATS ?= bats
BATSFLAGS ?=
TESTS ?= tests
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
# With GNU parallel, test files run side by side; the cases of one file stay in order.
TEST_JOBS ?= $(shell tests/safe-jobs $(JOBS))
SIDE_BY_SIDE = $(if $(filter-out 1,$(TEST_JOBS)),--jobs $(TEST_JOBS) --no-parallelize-within-files)

SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# Nothing here touches the user's cache. The tests and `make bench` give themselves empty ones.
WITH_TOOLS = XDG_CACHE_HOME=/dev/null HOTLINES_BIN='$(abspath $(BUILD)/bin)'
LINT_C = $(sort $(wildcard common/*/*.c tools/*/*.c tools/*/*/*.c))
LINT_LAYOUT = $(sort $(shell find common tools tests -name node_modules -prune -o \( -name '*.[ch]' -o -name '*.cc' \) -print))
LINT_SHELL = .ci/run $(filter-out %.mk %/packaging,$(wildcard scripts/*)) tests/bench/run tests/bench/browse tests/bench/gate tests/bench/growth tests/bench/wall tests/demo/run \
	tests/demo/store scripts/packaging/build-deb scripts/packaging/completion.bash tests/cache-witness tests/damage tests/safe-jobs tests/fuzz/run tests/fuzz/seed $(wildcard tests/*.bash tests/*/*.bash tests/*.bats tests/*/*.bats)
TIDY_TARGETS = $(addprefix lint-tidy/,$(LINT_C))
# A sub-make runs on every core, unless the caller chose a number of jobs.
PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

.PHONY: demo test check check-cache check-sanitized check-consumers bench bench-browse bench-gate bench-growth bench-wall bench-page lint lint-js lint-layers lint-layout lint-shell lint-man lint-musl lint-warnings $(TIDY_TARGETS)

# These two build in a sub-make, because the compiler may arrive only with bootstrap.
demo:
	@scripts/bootstrap
	@$(MAKE) $(PARALLEL) -s all $(BUILD)/demo/primes
	@$(WITH_TOOLS) tests/demo/run $(BUILD)/demo/primes

test:
	@scripts/bootstrap
	@$(MAKE) $(PARALLEL) -s all
	@$(MAKE) --no-print-directory check

check: all
	$(WITH_TOOLS) $(BATS) $(SIDE_BY_SIDE) $(BATSFLAGS) $(TESTS)

# A sanitizer's report must not pass for the status of a clean refusal, which is 1.
check-sanitized:
	@$(MAKE) $(PARALLEL) -s all BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)'
	ASAN_OPTIONS=exitcode=99:detect_leaks=0 UBSAN_OPTIONS=exitcode=99 HOTLINES_SANITIZED=1 \
		HOTLINES_BIN='$(abspath $(BUILD)/sanitized/bin)' $(BATS) $(SIDE_BY_SIDE) $(BATSFLAGS) $(TESTS)

# The stand-ins upset the cases that count helpers or send signals, so only their log is judged.
WITNESSED = $(abspath $(BUILD)/witnessed)

check-cache: all
	rm -rf $(WITNESSED) && mkdir $(WITNESSED) && cp -R $(BUILD)/bin $(BUILD)/lib $(WITNESSED)
	cp -R $(BUILD)/bin $(WITNESSED)/real
	for tool in symbatch srcannot asmannot; do cp tests/cache-witness $(WITNESSED)/bin/$$tool; done
	-WITNESSED=$(WITNESSED) HOTLINES_BIN=$(WITNESSED)/bin BATS_TEST_TIMEOUT=120 $(BATS) $(SIDE_BY_SIDE) --tap $(TESTS) >$(WITNESSED)/tests.log 2>&1
	@sort $(WITNESSED)/log | uniq -c
	@grep -q ^same $(WITNESSED)/log && ! grep -q ^DIFFERENT $(WITNESSED)/log

# trace-viewer also needs Python 2, which .ci/run puts here; without it that one test skips.
PYTHON2 ?= $(abspath $(BUILD)/python2/bin/python)

check-consumers: all
	@scripts/bootstrap page consumers
	@cd tests/consumers && npm ci --no-audit --no-fund
	$(WITH_TOOLS) PYTHON2='$(PYTHON2)' $(BATS) $(BATSFLAGS) tests/consumers/consumers.bats

bench: all $(BUILD)/bench/peak.so
	@$(WITH_TOOLS) ROWS='$(value ROWS)' tests/bench/run $(BUILD)/bench '$(RECORDING)'

bench-browse: all $(BUILD)/bench/keys
	@$(WITH_TOOLS) tests/bench/browse $(BUILD)/bench '$(RECORDING)'

bench-gate: all
	@$(WITH_TOOLS) tests/bench/gate $(TRIALS)

bench-growth: all $(BUILD)/bench/keys
	@$(WITH_TOOLS) ROWS='$(value ROWS)' tests/bench/growth $(BUILD)/bench

bench-wall: all
	@$(WITH_TOOLS) tests/bench/wall

bench-page: all tests/page/node_modules
	@$(WITH_TOOLS) node tests/page/bench.js $(BUILD)/bench '$(RECORDING)'

%/node_modules: %/package-lock.json
	@cd $* && npm ci --no-audit --no-fund
	@touch $@

$(BUILD)/demo/primes: tests/demo/primes.c
	@mkdir -p $(@D)
	$(CC) -O1 -g -fno-omit-frame-pointer -o $@ $<

$(BUILD)/bench/peak.so: tests/bench/peak.c
	@mkdir -p $(@D)
	$(CC) $(OWN_FLAGS) $(WARNINGS) -O2 -shared -fPIC -o $@ $<

$(BUILD)/bench/keys: tests/bench/keys.c
	@mkdir -p $(@D)
	$(CC) $(OWN_FLAGS) $(WARNINGS) -O2 -o $@ $<

lint:
	@$(MAKE) $(PARALLEL) -k lint-layers lint-layout lint-js lint-shell lint-man lint-musl lint-warnings $(TIDY_TARGETS)

lint-layers: $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out $(PRELOAD_SOURCES),$(LINT_C)))
	@scripts/check-layers $^

lint-layout:
	@clang-format --dry-run -Werror $(LINT_LAYOUT)

lint-js: tools/tohtml/node_modules
	@$</.bin/eslint --config tools/tohtml/eslint.config.js tools/tohtml tools/runtimesample tests
	@$</.bin/tsc --project tools/tohtml

lint-shell:
	@shellcheck -x $(LINT_SHELL)

lint-man:
	@mandoc -Tlint -Wwarning $(wildcard man/*) </dev/null

lint-musl lint-warnings lint-tidy/tools/tohtml/main.c: $(PAGE_HEADER)
lint-musl lint-warnings $(filter lint-tidy/tools/prof2tsv/%,$(TIDY_TARGETS)): $(PPROF_HEADER)

lint-warnings:
	@$(CC) $(OWN_FLAGS) $(WARNINGS) -Werror -fsyntax-only $(LINT_C) $(wildcard tests/bench/*.c)

# musl-gcc sees no headers but musl's. It is lent those of the kernel and the libraries, not glibc's.
LENT_HEADERS = linux asm-generic $(shell $(CC) -print-multiarch)/asm elfutils libiberty dwarf.h gelf.h \
	libelf.h yajl lzma lzma.h md5.h curses.h ncurses_dll.h term.h unctrl.h protobuf-c yaml.h zlib.h zconf.h zstd.h zstd_errors.h

lint-musl:
	@mkdir -p $(BUILD)/musl
	@ln -sf $(addprefix /usr/include/,$(LENT_HEADERS)) $(BUILD)/musl
	@musl-gcc $(OWN_FLAGS) -isystem $(BUILD)/musl $(WARNINGS) -Werror -fsyntax-only $(LINT_C)

# Without carets, clang does not print its count of the warnings hidden in system headers.
$(TIDY_TARGETS): lint-tidy/%:
	@clang-tidy --quiet $* -- $(OWN_FLAGS) -fno-caret-diagnostics

include tests/fuzz/fuzz.mk

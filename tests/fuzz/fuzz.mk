# libFuzzer targets. `make fuzz` builds them, with clang, in a folder of their own.
FUZZ_SECONDS ?= 600
FUZZERS = $(addprefix $(BUILD)/,recording javascript imported stream sourcemap replies remarks callgrind folded jemalloc jfr)
FUZZED_TOOLS = perf-dump2tsv jsprof2tsv prof2tsv addrcollect symbatch periodagg srcannot optannot perioddiff totext tojson toprof tohtml

.PHONY: fuzz fuzzers

fuzz: all
	@scripts/bootstrap lint
	@$(MAKE) $(PARALLEL) -s fuzzers BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link'
	@$(WITH_TOOLS) tests/fuzz/seed $(BUILD)/fuzz/corpus
	@$(WITH_TOOLS) tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(JOBS)

fuzzers: $(FUZZERS)

$(BUILD)/obj/%-main.o: $(BUILD)/obj/tools/%/main.o
	objcopy --redefine-sym main=$(subst -,_,$*)_main $< $@

# The tools share one program here, so a name that two of them define would call the wrong one.
$(BUILD)/libtools.a: $(FUZZED_TOOLS:%=$(BUILD)/obj/%-main.o) \
		$(filter-out %/main.o,$(foreach tool,$(FUZZED_TOOLS),$(call objects_of,tools/$(tool)))) \
		$(BUILD)/obj/tools/asmannot/syntax.o
	rm -f $@
	$(AR) qcs $@ $^
	! nm -g --defined-only $@ | awk '$$2 == "T" { print "defined twice: " $$3 }' | sort | uniq -d | grep .

$(FUZZERS): $(BUILD)/%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/tests/fuzz/harness.o $(BUILD)/libtools.a $(BUILD)/libcommon.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS) $(LDLIBS)

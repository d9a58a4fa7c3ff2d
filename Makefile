# `make` builds every tool and script into build/bin. See README.md for the other targets.
VERSION = 0.1.0
# Not from the environment: conda and CI systems set BUILD, and `make clean` deletes it.
BUILD = build
CFLAGS ?= -O2 -g

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers
OWN_FLAGS = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DHOTLINES_VERSION='"$(VERSION)"' -I. -I$(BUILD)/gen
# --as-needed leaves each tool with only the libraries that it calls. libiberty demangles; libmd has MD5.
LIBS = -Wl,--as-needed -ldw -lelf -lzstd -llzma -lz -lyajl -lyaml -lprotobuf-c -liberty -lmd -lncursesw -ltinfo -lm -pthread

TOOLS = $(patsubst tools/%/main.c,%,$(wildcard tools/*/main.c))
SCRIPTS = hiperf-annotate json2trace
PROGRAMS = $(addprefix $(BUILD)/bin/,$(TOOLS) $(SCRIPTS))
PRELOAD_SOURCES = $(wildcard tools/*/preload/*.[ch])
PRELOAD = $(BUILD)/lib/hotlines/libheapsample.so
# What runs inside the recorded programs.
LIBRARY_FILES = $(PRELOAD) $(addprefix $(BUILD)/lib/hotlines/,libtraceable.so node.cjs)
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out $(PRELOAD_SOURCES),$(sort $(wildcard $(1)/*.c $(1)/*/*.c))))

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(PROGRAMS) $(LIBRARY_FILES)

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(OWN_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/libcommon.a: $(call objects_of,common)
	rm -f $@
	$(AR) qcs $@ $^

$(addprefix $(BUILD)/bin/,$(TOOLS)): $(BUILD)/bin/%: $$(call objects_of,tools/$$*) $(BUILD)/libcommon.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(LDLIBS)

$(addprefix $(BUILD)/bin/,$(SCRIPTS)): $(BUILD)/bin/%: scripts/% scripts/shared.sh Makefile
	@mkdir -p $(@D)
	sed -e '/^\. .*shared.sh"$$/{r scripts/shared.sh' -e 'd;}' $< | sed 's/@VERSION@/$(VERSION)/' >$@
	chmod +x $@

# It runs inside other programs, so it takes no sanitizer, and has its own copy of the unwinder:
# the program's may hold a lock while it allocates.
$(PRELOAD): $(filter tools/heapsample/%,$(PRELOAD_SOURCES)) common/base/clock.h Makefile
	@mkdir -p $(@D)
	$(CC) $(OWN_FLAGS) $(WARNINGS) $(CPPFLAGS) $(filter-out -fsanitize% --coverage,$(CFLAGS) $(LDFLAGS)) -O2 -fPIC -fno-plt \
		-fvisibility=hidden -fexceptions -fasynchronous-unwind-tables -shared -static-libgcc -Wl,-z,now \
		-o $@ $(filter %.c,$^) -ldl -pthread

$(BUILD)/lib/hotlines/libtraceable.so: tools/runtimesample/preload/traceable.c Makefile
	@mkdir -p $(@D)
	$(CC) $(OWN_FLAGS) $(WARNINGS) $(CPPFLAGS) $(filter-out -fsanitize% --coverage,$(CFLAGS) $(LDFLAGS)) -fPIC -shared -o $@ $< -pthread

$(BUILD)/lib/hotlines/node.cjs: tools/runtimesample/preload/node.cjs
	@mkdir -p $(@D)
	cp $< $@

clean:
	rm -rf $(BUILD)

-include tools/tohtml/embed.mk
-include tools/prof2tsv/proto.mk
-include scripts/packaging/install.mk
-include tests/tests.mk
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)

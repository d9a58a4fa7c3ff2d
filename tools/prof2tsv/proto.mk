# Generates the decoder's tables for pprof's messages.
PROTOC_C ?= protoc-c
PPROF_HEADER = $(BUILD)/gen/pprof.pb-c.h
PPROF_OBJECT = $(BUILD)/obj/pprof.pb-c.o

$(BUILD)/gen/%.pb-c.c $(BUILD)/gen/%.pb-c.h: tools/prof2tsv/%.proto
	@mkdir -p $(@D)
	$(PROTOC_C) --proto_path=$(<D) --c_out=$(@D) $<

$(PPROF_OBJECT): $(BUILD)/gen/pprof.pb-c.c $(PPROF_HEADER)
	@mkdir -p $(@D)
	$(CC) $(OWN_FLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(call objects_of,tools/prof2tsv): $(PPROF_HEADER)
$(BUILD)/bin/prof2tsv $(BUILD)/libtools.a: $(PPROF_OBJECT)

# `make fuzz` is a short, seeded run of each target; for a long one, set FUZZ_RUNS or FUZZ_FLAGS.
FUZZ_CC = clang
FUZZ_CFLAGS = -O0 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
FUZZ_RUNS = 6000
FUZZ_FLAGS = -seed=1 -runs=$(FUZZ_RUNS) -max_len=8192 -timeout=20 -verbosity=0 -print_final_stats=1
FUZZ_C_FILES = $(filter daemon/logs/%.c daemon/base/error.c daemon/base/json.c daemon/base/parallel.c \
	daemon/base/digest.c daemon/base/files.c daemon/base/text.c metrics/run.c metrics/severity.c,$(librelix_a_SOURCES)) \
	embedded.c
FUZZ_H_FILES = $(filter %.h,$(librelix_a_SOURCES)) tests/tools/scan_text.h embedded.h

fuzz.out/%.obj: %.c $(FUZZ_H_FILES)
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(FUZZ_CC) $(AM_CPPFLAGS) -std=gnu11 $(FUZZ_CFLAGS) -c -o $@ $<

fuzz.out/filter fuzz.out/readers: fuzz.out/%: fuzz.out/tests/fuzz/%.obj \
		$(FUZZ_C_FILES:%.c=fuzz.out/%.obj)
	$(AM_V_CCLD)$(FUZZ_CC) $(FUZZ_CFLAGS) -o $@ $^ $(DEPS_LIBS) -lcsv -lm

fuzz-seeds:
	rm -rf fuzz.out/seeds
	PYTHONPATH=$(srcdir)/tests $(PYTHON) -B $(srcdir)/tests/fuzz/seeds.py fuzz.out/seeds

fuzz-filter fuzz-readers: fuzz-%: fuzz.out/% fuzz-seeds
	rm -rf $<.corpus && mkdir $<.corpus
	G_SLICE=always-malloc G_DEBUG=fatal-criticals $< $(FUZZ_FLAGS) -artifact_prefix=$<- \
		$<.corpus fuzz.out/seeds

fuzz: fuzz-filter fuzz-readers

mostlyclean-local:
	rm -rf fuzz.out

.PHONY: fuzz fuzz-seeds fuzz-filter fuzz-readers

# `make fuzz` is a short, seeded run of each target, and `make fuzz-long` gives each ten minutes.
FUZZ_CC = clang
FUZZ_CFLAGS = -O0 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
FUZZ_LENGTH = -seed=1 -runs=1500
FUZZ_FLAGS = $(FUZZ_LENGTH) -max_len=8192 -timeout=20 -verbosity=0 -print_final_stats=1
FUZZ_TARGETS = filter readers records transcripts proxy settings
# These are built with the sanitizers. What else a target needs comes from the library.
FUZZ_C_FILES = $(filter %.c,$(filter daemon/base/% daemon/logs/% daemon/judge/rules/% \
	daemon/runner/perturb/% daemon/runner/protocols/% daemon/runner/run/task_file.c \
	daemon/store/conversation.c daemon/analysis/builds/window.c \
	$(addprefix daemon/analysis/,decide/gate/policy.c decide/gate/requirement.c diagnose/mask.c \
	diagnose/signs.c settings/benchmark_method.c show/alignment.c show/entries.c show/parting.c), \
	$(librelix_a_SOURCES)))
FUZZ_H_FILES = $(filter %.h,$(librelix_a_SOURCES)) $(wildcard $(srcdir)/tests/*/*.h) embedded.h

fuzz.out/%.obj: %.c $(FUZZ_H_FILES)
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(FUZZ_CC) $(AM_CPPFLAGS) -std=gnu11 $(FUZZ_CFLAGS) -c -o $@ $<

$(FUZZ_TARGETS:%=fuzz.out/%): fuzz.out/%: fuzz.out/tests/fuzz/%.obj \
		$(FUZZ_C_FILES:%.c=fuzz.out/%.obj) librelix.a
	$(AM_V_CCLD)$(FUZZ_CC) $(FUZZ_CFLAGS) -o $@ $^ $(DEPS_LIBS) $(LIBS) -lm

fuzz-seeds:
	rm -rf fuzz.out/seeds
	PYTHONPATH=$(srcdir)/tests $(PYTHON) -B $(srcdir)/tests/fuzz/seeds.py fuzz.out/seeds

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzz.out/% fuzz-seeds
	rm -rf $<.corpus && mkdir $<.corpus
	G_SLICE=always-malloc G_DEBUG=fatal-criticals $< $(FUZZ_FLAGS) -artifact_prefix=$<- \
		$<.corpus fuzz.out/seeds/$*

fuzz fuzz-long: $(FUZZ_TARGETS:%=fuzz-%)
fuzz-long: FUZZ_LENGTH = -max_total_time=600

mostlyclean-local:
	rm -rf fuzz.out

.PHONY: fuzz fuzz-long fuzz-seeds $(FUZZ_TARGETS:%=fuzz-%)

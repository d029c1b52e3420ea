# check_PROGRAMS are the cmocka programs of tests/unit; pytest runs them with the other tests.
LDADD_UNIT = $(LDADD) $(CMOCKA_LIBS)

# Not the whole directory, which would take with it what was built there.
EXTRA_DIST += tests/dumps tests/fixtures tests/released $(shell cd $(srcdir) && \
	find tests -regextype posix-extended -regex '.*\.(c|h|ini|lua|py|sql)')

check_PROGRAMS += tests/unit/logs_scan
tests_unit_logs_scan_SOURCES = tests/unit/logs_scan.c tests/tools/scan_text.h
tests_unit_logs_scan_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/analysis_codec
tests_unit_analysis_codec_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/publish_text
tests_unit_publish_text_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/publish_writer
tests_unit_publish_writer_LDADD = $(LDADD_UNIT)

check_PROGRAMS += tests/tools/read-logs tests/tools/peeking-study tests/tools/change-study
tests_tools_read_logs_SOURCES = tests/tools/read_logs.c
tests_tools_peeking_study_SOURCES = tests/tools/peeking_study.c
tests_tools_change_study_SOURCES = tests/tools/change_study.c

check_PROGRAMS += tests/tools/audit-study
tests_tools_audit_study_SOURCES = tests/tools/audit_study.c

audit-study: tests/tools/audit-study
	tests/tools/audit-study

change-study: tests/tools/change-study
	tests/tools/change-study

EXTRA_PROGRAMS += tests/tools/beside-index-study
tests_tools_beside_index_study_SOURCES = tests/tools/beside_index_study.c
CLEANFILES += tests/tools/beside-index-study

beside-index-study: tests/tools/beside-index-study
	tests/tools/beside-index-study
.PHONY: beside-index-study

peeking-study: tests/tools/peeking-study
	tests/tools/peeking-study

# One more worker than processors, since tests spend part of their time waiting.
PYTEST_FLAGS = -q -n $$(($$(nproc) + 1)) --dist loadfile

RUN_TEST_SCRIPT = RELIX_BUILD='$(abs_builddir)' PYTHONPATH='$(abs_srcdir)/tests' \
	PYTHONDONTWRITEBYTECODE=1 HYPOTHESIS_STORAGE_DIRECTORY=.hypothesis $(PYTHON)

check-local: relix $(check_PROGRAMS)
	$(RUN_TEST_SCRIPT) -m pytest $(abs_srcdir)/tests $(PYTEST_FLAGS)

# The tests of the store, on stores that Citus distributes. It needs Citus to be installed.
check-citus: relix $(check_PROGRAMS)
	TEST_ON_CITUS=1 $(RUN_TEST_SCRIPT) -m pytest $(abs_srcdir)/tests/e2e \
		-m 'not one_server' $(PYTEST_FLAGS)

bench: relix
	$(srcdir)/build-aux/install-packages bench
	$(RUN_TEST_SCRIPT) $(srcdir)/tests/bench/run.py $(BENCH_FLAGS)

soak: relix
	$(RUN_TEST_SCRIPT) -m soak.kills $(SOAK_FLAGS)
# HARNESS_FLAGS="-k inspect" picks a harness. KEEP_FIXTURES=1 renews the copies of their logs.
check-harnesses: relix
	$(srcdir)/build-aux/install-packages harnesses
	$(RUN_TEST_SCRIPT) -m pytest -q $(abs_srcdir)/tests/harnesses/check_harnesses.py $(HARNESS_FLAGS)
.PHONY: check-harnesses

# The browser tests in Firefox, and in Chromium behind nginx. Debian 12 has no geckodriver.
check-browsers: relix
	$(srcdir)/build-aux/install-packages browsers
	@command -v geckodriver >/dev/null || { echo "Put Mozilla's geckodriver on PATH." >&2; exit 1; }
	RELIX_BROWSER=firefox $(RUN_TEST_SCRIPT) -m pytest -q $(abs_srcdir)/tests/browser
	RELIX_NGINX=1 $(RUN_TEST_SCRIPT) -m pytest -q $(abs_srcdir)/tests/browser
.PHONY: check-browsers

list-unit-tests:
	@echo $(filter tests/unit/%,$(check_PROGRAMS))

clean-local:
	rm -rf .hypothesis

.PHONY: audit-study bench change-study check-citus list-unit-tests peeking-study soak

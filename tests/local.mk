# check_PROGRAMS are the cmocka programs of tests/unit; pytest runs them with the other tests.
LDADD_UNIT = $(LDADD) $(CMOCKA_LIBS)
EXTRA_DIST += tests
PYTEST_FLAGS = -q -n auto --dist loadfile

RUN_TEST_SCRIPT = RELIX_BUILD='$(abs_builddir)' PYTHONPATH='$(abs_srcdir)/tests' \
	PYTHONDONTWRITEBYTECODE=1 HYPOTHESIS_STORAGE_DIRECTORY=.hypothesis $(PYTHON)

check-local: relix $(check_PROGRAMS)
	$(RUN_TEST_SCRIPT) -m pytest $(abs_srcdir)/tests $(PYTEST_FLAGS)

bench: relix
	$(srcdir)/build-aux/install-packages bench
	$(RUN_TEST_SCRIPT) $(srcdir)/tests/bench/run.py $(BENCH_FLAGS)

list-unit-tests:
	@echo $(filter tests/unit/%,$(check_PROGRAMS))

clean-local:
	rm -rf .hypothesis

.PHONY: bench list-unit-tests

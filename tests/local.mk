# check_PROGRAMS are the cmocka programs of tests/unit; pytest runs them with the other tests.
LDADD_UNIT = $(LDADD) $(CMOCKA_LIBS)
EXTRA_DIST += tests
PYTEST_FLAGS = -q -n auto --dist loadfile

check-local: relix $(check_PROGRAMS)
	RELIX_BUILD='$(abs_builddir)' PYTHONDONTWRITEBYTECODE=1 HYPOTHESIS_STORAGE_DIRECTORY=.hypothesis \
		$(PYTHON) -m pytest $(abs_srcdir)/tests $(PYTEST_FLAGS)

list-unit-tests:
	@echo $(check_PROGRAMS)

clean-local:
	rm -rf .hypothesis

.PHONY: list-unit-tests

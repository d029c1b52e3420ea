# check_PROGRAMS are the cmocka programs of tests/unit; pytest runs them with the other tests.
LDADD_UNIT = $(LDADD) $(CMOCKA_LIBS)
EXTRA_DIST += tests

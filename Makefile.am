AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir) -I$(top_builddir) \
	$(patsubst -I%,-isystem %,$(DEPS_CFLAGS) $(CMOCKA_CFLAGS))
AM_CFLAGS = -std=gnu11 -pthread -ffp-contract=off -Wall -Wextra -Wshadow -Wformat=2 \
	-Wmissing-prototypes -Wno-missing-field-initializers $(WERROR)
LDADD = librelix.a $(DEPS_LIBS) -lm

bin_PROGRAMS = relix
relix_SOURCES =
noinst_LIBRARIES = librelix.a
librelix_a_SOURCES =
check_PROGRAMS =
EXTRA_PROGRAMS =
EXTRA_DIST = build-aux/check-layers build-aux/embed build-aux/install-packages \
	build-aux/python-env build-aux/sql-reference build-aux/sql-reference.sql quickstart docs \
	schema sql web .npmrc eslint.config.mjs package.json package-lock.json
CLEANFILES = embedded.c embedded.h

# Queries, migrations and templates are compiled into the program.
EMBEDDED = $(shell cd $(srcdir) && find schema/migrations sql web -type f \
	! -path 'sql/examples/*' ! -name '*.md' 2>/dev/null | LC_ALL=C sort)
nodist_librelix_a_SOURCES = embedded.c embedded.h
# Not BUILT_SOURCES, which only `all` makes first, by a second make that races with other goals.
$(librelix_a_OBJECTS) $(relix_OBJECTS): | embedded.h

embedded.c: $(addprefix $(srcdir)/,$(EMBEDDED) build-aux/embed)
	$(AM_V_GEN)$(srcdir)/build-aux/embed $(srcdir) $(EMBEDDED)
embedded.h: embedded.c ;

include daemon/base/local.mk
include daemon/net/local.mk
include metrics/local.mk
include daemon/logs/local.mk
include daemon/model/local.mk
include daemon/store/local.mk
include daemon/judge/local.mk
include daemon/analysis/local.mk
include daemon/publish/local.mk
include daemon/server/local.mk
include daemon/runner/local.mk
include daemon/cli/local.mk
include tests/local.mk
include tests/clients/local.mk
include tests/fuzz/local.mk
include packaging/local.mk

# clang-tidy, with clang's static analyser, on every C file. The analyser's own limit on the steps
# for a function is 225000, which takes ten times as long.
ANALYSER_STEPS = 15000
TIDIED = $(addprefix tidy/,$(shell cd $(srcdir) && find daemon metrics tests -name '*.c'))
tidy: $(TIDIED)
tidy/%: embedded.h
	@clang-tidy --quiet $(srcdir)/$* -- $(DEFS) $(AM_CPPFLAGS) -std=gnu11 \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYSER_STEPS)

.PHONY: tidy

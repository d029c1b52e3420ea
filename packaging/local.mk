dist_man_MANS = man/relix.1 man/relix.conf.5 man/relix-runs.5 man/relix-metrics.7 man/relix-sql.7
dist_doc_DATA = README.md relix.conf.example

schemadir = $(pkgdatadir)/schema
schema_DATA = schema/index.schema.json schema/run.schema.json
unitdir = $(prefix)/lib/systemd/system
unit_DATA = relix.service

EXTRA_DIST += debian examples packaging
CLEANFILES += relix.service

relix.service: packaging/relix.service.in Makefile
	$(AM_V_GEN)sed 's|[@]bindir@|$(bindir)|; s|[@]sysconfdir@|$(sysconfdir)|' $< >$@

installed_config = $(DESTDIR)$(sysconfdir)/relix/relix.conf
installed_completion = $(DESTDIR)$(datadir)/bash-completion/completions/relix
installed_sysusers = $(DESTDIR)$(prefix)/lib/sysusers.d/relix.conf

# An operator's own config is neither overwritten nor removed.
install-data-local:
	$(INSTALL_DATA) -D $(srcdir)/packaging/relix.bash "$(installed_completion)"
	$(INSTALL_DATA) -D $(srcdir)/packaging/relix.sysusers "$(installed_sysusers)"
	$(INSTALL_DATA) -D -t "$(DESTDIR)$(docdir)/docs" $(srcdir)/docs/*
	$(INSTALL_DATA) -D -t "$(DESTDIR)$(docdir)/examples" $(srcdir)/examples/*.* $(srcdir)/sql/examples/*
	$(INSTALL_DATA) -D -t "$(DESTDIR)$(docdir)/examples/shop" $(srcdir)/examples/shop/*.*
	$(INSTALL_SCRIPT) $(srcdir)/examples/shop/measure "$(DESTDIR)$(docdir)/examples/shop"
	test -e "$(installed_config)" || \
		$(INSTALL_DATA) -D $(srcdir)/relix.conf.example "$(installed_config)"

uninstall-local:
	rm -f "$(installed_completion)" "$(installed_sysusers)"
	rm -rf "$(DESTDIR)$(docdir)/docs" "$(DESTDIR)$(docdir)/examples"
	! cmp -s $(srcdir)/relix.conf.example "$(installed_config)" || rm "$(installed_config)"

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +

# From the tarball, so that the tree stays clean. The packages land in deb/.
deb: dist
	$(srcdir)/build-aux/install-packages package
	rm -rf deb && mkdir deb && tar -xzf $(distdir).tar.gz -C deb
	cd deb/$(distdir) && env -u MAKEFLAGS dpkg-buildpackage --build=binary --no-sign
	rm -rf deb/$(distdir)

.PHONY: deb

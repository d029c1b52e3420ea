EXTRA_DIST += tests/clients/install tests/clients/otlp_agent.mjs tests/clients/sdk_agent.mjs

CLIENTS = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/relix/clients

check-clients: relix
	$(srcdir)/build-aux/install-packages test clients
	$(srcdir)/tests/clients/install '$(CLIENTS)'
	RELIX_CLIENTS='$(CLIENTS)' $(RUN_TEST_SCRIPT) -m pytest -q $(abs_srcdir)/tests/clients/check_clients.py \
		$(CLIENT_FLAGS)

.PHONY: check-clients

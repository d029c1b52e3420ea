librelix_a_SOURCES += \
	daemon/store/batch.c daemon/store/batch.h \
	daemon/store/cluster.c daemon/store/cluster.h \
	daemon/store/commit.c daemon/store/commit.h \
	daemon/store/committer.c daemon/store/committer.h \
	daemon/store/db.c daemon/store/db.h \
	daemon/store/intake.c daemon/store/intake.h \
	daemon/store/ledger.c daemon/store/ledger.h \
	daemon/store/migrate.c daemon/store/migrate.h \
	daemon/store/postgres.c daemon/store/postgres.h \
	daemon/store/receipt.c daemon/store/receipt.h \
	daemon/store/row.c daemon/store/row.h \
	daemon/store/runs.c daemon/store/runs.h \
	daemon/store/store.c daemon/store/store.h \
	daemon/store/wire.c daemon/store/wire.h

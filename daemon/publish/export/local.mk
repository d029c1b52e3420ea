librelix_a_SOURCES += \
	daemon/publish/export/eee.c daemon/publish/export/eee.h \
	daemon/publish/export/hf.c daemon/publish/export/hf.h \
	daemon/publish/export/records.c daemon/publish/export/records.h \
	daemon/store/address.c daemon/store/address.h
relix_SOURCES += \
	daemon/cli/backup.c \
	daemon/cli/client.c daemon/cli/client.h \
	daemon/cli/export.c \
	daemon/cli/output.c daemon/cli/output.h \
	daemon/cli/sql.c

EXTRA_DIST += build-aux/sql-reference build-aux/sql-reference.sql

librelix_a_SOURCES += \
	daemon/base/arena.c daemon/base/arena.h \
	daemon/base/asset.h \
	daemon/base/config.c daemon/base/config.h \
	daemon/base/csv_cell.c daemon/base/csv_cell.h \
	daemon/base/digest.c daemon/base/digest.h \
	daemon/base/error.c daemon/base/error.h \
	daemon/base/files.c daemon/base/files.h \
	daemon/base/json.c daemon/base/json.h \
	daemon/base/parallel.c daemon/base/parallel.h \
	daemon/base/settings.c daemon/base/settings.h \
	daemon/base/stamp.c daemon/base/stamp.h \
	daemon/base/text.c daemon/base/text.h \
	daemon/base/texts.h

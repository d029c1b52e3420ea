librelix_a_SOURCES += \
	daemon/store/retraction.c daemon/store/retraction.h \
	daemon/store/status.c daemon/store/status.h \
	daemon/store/tokens.c daemon/store/tokens.h \
	daemon/store/watched.c daemon/store/watched.h

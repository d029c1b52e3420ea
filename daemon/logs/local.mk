librelix_a_SOURCES += \
	daemon/logs/options.h \
	daemon/logs/read.h

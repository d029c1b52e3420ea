librelix_a_SOURCES += \
	metrics/run.c metrics/run.h

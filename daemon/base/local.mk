librelix_a_SOURCES += \
	daemon/base/asset.h \
	daemon/base/error.c daemon/base/error.h \
	daemon/base/json.h \
	daemon/base/text.c daemon/base/text.h

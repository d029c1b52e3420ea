librelix_a_SOURCES += \
	daemon/model/api.c daemon/model/api.h \
	daemon/model/endpoint.c daemon/model/endpoint.h \
	daemon/model/model.c daemon/model/model.h

librelix_a_SOURCES += \
	daemon/net/http_server.c daemon/net/http_server.h \
	daemon/net/socket_address.c daemon/net/socket_address.h

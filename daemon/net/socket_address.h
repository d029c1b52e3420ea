/* Addresses of TCP sockets, to and from text. */
#ifndef NET_SOCKET_ADDRESS_H
#define NET_SOCKET_ADDRESS_H
#include <netdb.h>

#include "daemon/base/error.h"

/* Takes HOST:PORT, [IPV6]:PORT, or PORT alone for loopback. Free it with freeaddrinfo. */
struct addrinfo *socket_address_resolve(const char *text, struct error *err);

/* The host as a number, which the caller frees. port may be NULL. */
char *socket_address_host(const struct sockaddr *address, int *port);

/* Whether a host in a URL can only mean this machine, whatever DNS says. */
bool socket_address_is_loopback(const char *host);
#endif

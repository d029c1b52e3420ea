#include "daemon/net/socket_address.h"

#include <arpa/inet.h>
#include <glib.h>
#include <string.h>

enum { LOOPBACK_NET = 127 };

bool socket_address_is_loopback(const char *host)
{
    g_autofree char *bare = g_strstrip(g_strdelimit(g_ascii_strdown(host, -1), "[]", ' '));
    struct in_addr four;
    struct in6_addr six;

    if (inet_pton(AF_INET, bare, &four) == 1)
        return ntohl(four.s_addr) >> 24 == LOOPBACK_NET;
    if (inet_pton(AF_INET6, bare, &six) == 1)
        return IN6_IS_ADDR_LOOPBACK(&six);
    return strcmp(bare, "localhost") == 0;
}

struct addrinfo *socket_address_resolve(const char *text, struct error *err)
{
    const char *colon = strrchr(text, ':'), *port = colon ? colon + 1 : text;
    g_autofree char *host = colon ? g_strndup(text, colon - text) : g_strdup("127.0.0.1");
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *found = NULL;

    g_strstrip(g_strdelimit(host, "[]", ' '));
    if (!*host || strchr(host, '/') ||
        !g_ascii_string_to_unsigned(port, 10, 0, 65535, NULL, NULL)) {
        error_set(err, ERR_USAGE, "expected HOST:PORT, such as 127.0.0.1:8470 or 0.0.0.0:8470");
        return NULL;
    }
    /* Clients try both families of localhost, but programs that name a number mostly take this. */
    if (g_ascii_strcasecmp(host, "localhost") == 0)
        hints.ai_family = AF_INET;
    int failure = getaddrinfo(host, port, &hints, &found);
    if (failure)
        error_set(err, ERR_USAGE, "%s", gai_strerror(failure));
    return found;
}

char *socket_address_host(const struct sockaddr *address, int *port)
{
    char host[NI_MAXHOST] = "", service[NI_MAXSERV] = "";

    getnameinfo(address,
                address->sa_family == AF_INET ? sizeof(struct sockaddr_in)
                                              : sizeof(struct sockaddr_in6),
                host, sizeof host, service, sizeof service, NI_NUMERICHOST | NI_NUMERICSERV);
    if (port)
        *port = (int)g_ascii_strtoll(service, NULL, 10);
    return g_strdup(host);
}

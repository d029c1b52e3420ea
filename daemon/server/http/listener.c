#include "daemon/server/http/listener.h"

#include <arpa/inet.h>
#include <errno.h>
#include <event2/event.h>
#include <event2/listener.h>
#include <glib.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <string.h>

#include "daemon/server/log.h"

enum { LOOPBACK_NET = 127 };

bool listener_is_loopback_name(const char *host)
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

static struct addrinfo *resolve(const char *address, struct error *err)
{
    const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : address;
    g_autofree char *host = colon ? g_strndup(address, colon - address) : g_strdup("127.0.0.1");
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

static void revive(int fd, short what, void *context)
{
    struct evconnlistener *socket = context;
    (void)fd, (void)what;
    evconnlistener_enable(socket);
}

/* Out of descriptors, accept fails at once for as long as a client waits. So the socket
 * rests until the next revival, which comes every second. */
static void on_accept_failure(struct evconnlistener *socket, void *context)
{
    (void)context;
    LOG(LOG_ERROR, "accept_failed", "{ss}", "message", g_strerror(errno));
    evconnlistener_disable(socket);
}

static void describe(struct listener *listener, int fd)
{
    struct sockaddr_storage bound = {0};
    socklen_t size = sizeof bound;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";

    getsockname(fd, (struct sockaddr *)&bound, &size);
    getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    listener->url = strchr(host, ':') ? g_strdup_printf("http://[%s]:%s", host, port)
                                      : g_strdup_printf("http://%s:%s", host, port);
    listener->on_loopback = listener_is_loopback_name(host);
}

bool listener_open(struct listener *listener, struct event_base *base, struct evhttp *http,
                   const char *address, struct error *err)
{
    struct addrinfo *found = resolve(address, err);
    if (!found)
        return error_wrap(err, "cannot listen on '%s'", address);

    struct evconnlistener *socket = evconnlistener_new_bind(
        base, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE,
        SOMAXCONN, found->ai_addr, (int)found->ai_addrlen);
    bool opened = socket || error_errno(err, "cannot listen on %s", address);
    freeaddrinfo(found);
    if (!opened)
        return false;
    /* Connections inherit it. A file follows its headers in a write of its own. */
    setsockopt(evconnlistener_get_fd(socket), IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    evconnlistener_set_error_cb(socket, on_accept_failure);
    describe(listener, evconnlistener_get_fd(socket));
    listener->bound = evhttp_bind_listener(http, socket);
    listener->revival = event_new(base, -1, EV_PERSIST, revive, socket);
    event_add(listener->revival, &(struct timeval){1});
    return true;
}

void listener_close(struct listener *listener, struct evhttp *http)
{
    if (!listener->bound)
        return;
    event_free(listener->revival);
    evhttp_del_accept_socket(http, g_steal_pointer(&listener->bound));
}

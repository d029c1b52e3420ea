#include "daemon/net/http_server.h"

#include <errno.h>
#include <event2/listener.h>
#include <glib.h>
#include <limits.h>
#include <string.h>

#include "daemon/net/socket_address.h"

struct http_server {
    struct http_callbacks callbacks;
    struct MHD_Daemon *library;
    struct event *ready, *due; /* the library has input; it asked to run at this time */
    struct evconnlistener *listener;
    struct event *listen_again;
    char *url;
    bool on_loopback;
};

static void run_library(int fd, short what, void *context)
{
    struct http_server *server = context;
    MHD_UNSIGNED_LONG_LONG ms;
    (void)fd, (void)what;

    MHD_run(server->library);
    if (MHD_get_timeout(server->library, &ms) == MHD_YES)
        event_add(server->due, &(struct timeval){(time_t)(ms / 1000), (long)(ms % 1000) * 1000});
}

static void on_accept(struct evconnlistener *listener, int socket, struct sockaddr *peer, int size,
                      void *context)
{
    struct http_server *server = context;
    (void)listener;
    MHD_add_connection(server->library, socket, peer, (socklen_t)size);
    event_active(server->ready, EV_READ, 0);
}

/* Out of descriptors, accept fails at once for as long as a client waits, so it pauses. */
static void on_accept_failure(struct evconnlistener *listener, void *context)
{
    struct http_server *server = context;
    if (server->callbacks.on_accept_failure)
        server->callbacks.on_accept_failure(server->callbacks.context, g_strerror(errno));
    evconnlistener_disable(listener);
    event_add(server->listen_again, &(struct timeval){1});
}

static void listen_again(int fd, short what, void *listener)
{
    (void)fd, (void)what;
    evconnlistener_enable(listener);
}

static bool start_listening(struct http_server *server, struct event_base *base,
                            const char *address, struct error *err)
{
    struct addrinfo *found = socket_address_resolve(address, err);
    if (!found)
        return error_wrap(err, "cannot listen on '%s'", address);

    server->listener = evconnlistener_new_bind(
        base, on_accept, server, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE,
        SOMAXCONN, found->ai_addr, (int)found->ai_addrlen);
    bool opened = server->listener || error_errno(err, "cannot listen on %s", address);
    freeaddrinfo(found);
    if (opened) {
        evconnlistener_set_error_cb(server->listener, on_accept_failure);
        server->listen_again = evtimer_new(base, listen_again, server->listener);
    }
    return opened;
}

static void describe(struct http_server *server)
{
    struct sockaddr_storage bound = {0};
    int port;

    getsockname(evconnlistener_get_fd(server->listener), (struct sockaddr *)&bound,
                &(socklen_t){sizeof bound});
    g_autofree char *host = socket_address_host((struct sockaddr *)&bound, &port);
    server->url = g_uri_join(G_URI_FLAGS_NONE, "http", NULL, host, port, "", NULL, NULL);
    server->on_loopback = socket_address_is_loopback(host);
}

static size_t leave_encoded(void *context, struct MHD_Connection *connection, char *text)
{
    (void)context, (void)connection;
    return strlen(text);
}

/* With MHD_USE_TURBO the library leaves a socket whole until on_connection has seen its end. */
static bool start_library(struct http_server *server, struct event_base *base, struct error *err)
{
    const struct http_callbacks *call = &server->callbacks;
    const struct MHD_OptionItem options[] = {
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, HTTP_SERVER_CONNECTION_BYTES},
        {MHD_OPTION_CONNECTION_LIMIT, INT_MAX},
        {MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)leave_encoded},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)call->on_target, call->context},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)call->on_completed, call->context},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)call->on_connection, call->context},
        {MHD_OPTION_END},
    };

    server->library = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_TURBO, 0,
        NULL, NULL, call->on_request, call->context, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    if (!server->library)
        return error_errno(err, "cannot start libmicrohttpd");
    int epoll = MHD_get_daemon_info(server->library, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    server->ready = event_new(base, epoll, EV_READ | EV_PERSIST, run_library, server);
    server->due = evtimer_new(base, run_library, server);
    event_add(server->ready, NULL);
    return true;
}

struct http_server *http_server_new(struct event_base *base, const char *address,
                                    const struct http_callbacks *callbacks, struct error *err)
{
    struct http_server *server = g_new(struct http_server, 1);
    *server = (struct http_server){*callbacks};
    if (!start_listening(server, base, address, err) || !start_library(server, base, err)) {
        http_server_free(server);
        return NULL;
    }
    describe(server);
    return server;
}

void http_server_resume(struct http_server *server, struct MHD_Connection *connection)
{
    MHD_resume_connection(connection);
    event_active(server->ready, EV_READ, 0);
}

void http_server_stop_listening(struct http_server *server)
{
    g_clear_pointer(&server->listen_again, event_free);
    g_clear_pointer(&server->listener, evconnlistener_free);
}

void http_server_free(struct http_server *server)
{
    if (!server)
        return;
    http_server_stop_listening(server);
    g_clear_pointer(&server->ready, event_free);
    g_clear_pointer(&server->due, event_free);
    g_clear_pointer(&server->library, MHD_stop_daemon);
    g_free(server->url);
    g_free(server);
}

const char *http_server_url(const struct http_server *server)
{
    return server->url;
}

bool http_server_is_on_loopback(const struct http_server *server)
{
    return server->on_loopback;
}

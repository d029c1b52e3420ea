#include "daemon/server/http/lingering_close.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { QUIET_SECONDS = 2, LONGEST_SECONDS = 30, DISCARDED_AT_ONCE = 1 << 20 };

struct lingering_closes {
    struct event_base *base;
    GQueue open; /* oldest first */
};

struct lingering_close {
    GList link;
    struct lingering_closes *all;
    struct event *input;
    gint64 deadline;
};

static void finish(struct lingering_close *closing)
{
    int socket = event_get_fd(closing->input);
    g_queue_unlink(&closing->all->open, &closing->link);
    event_free(closing->input);
    shutdown(socket, SHUT_RDWR);
    close(socket);
    g_free(closing);
}

static void on_input(int socket, short what, void *context)
{
    static char unread[DISCARDED_AT_ONCE]; /* never written: TCP drops what MSG_TRUNC asks for */
    struct lingering_close *closing = context;
    ssize_t size = what & EV_READ ? recv(socket, unread, sizeof unread, MSG_TRUNC) : 0;
    bool goes_on = size > 0 || (size < 0 && errno == EAGAIN);

    if (!goes_on || g_get_monotonic_time() > closing->deadline)
        finish(closing);
}

void lingering_closes_add(struct lingering_closes *lingering, int socket, const char *response)
{
    send(socket, response, strlen(response), MSG_DONTWAIT | MSG_NOSIGNAL);
    shutdown(socket, SHUT_WR);
    if (lingering->open.length >= LINGERING_CLOSES_AT_ONCE)
        finish(g_queue_peek_head(&lingering->open));
    int kept = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (kept < 0) {
        shutdown(socket, SHUT_RDWR);
        return;
    }

    struct lingering_close *closing = g_new(struct lingering_close, 1);
    *closing = (struct lingering_close){
        .link = {closing},
        .all = lingering,
        .input = event_new(lingering->base, kept, EV_READ | EV_PERSIST, on_input, closing),
        .deadline = g_get_monotonic_time() + LONGEST_SECONDS * G_TIME_SPAN_SECOND,
    };
    g_queue_push_tail_link(&lingering->open, &closing->link);
    event_add(closing->input, &(struct timeval){QUIET_SECONDS});
}

struct lingering_closes *lingering_closes_new(struct event_base *base)
{
    struct lingering_closes *lingering = g_new0(struct lingering_closes, 1);
    lingering->base = base;
    return lingering;
}

void lingering_closes_free(struct lingering_closes *lingering)
{
    while (lingering->open.length > 0)
        finish(g_queue_peek_head(&lingering->open));
    g_free(lingering);
}

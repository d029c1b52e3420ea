#include "daemon/server/http/lingering_close.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { QUIET_SECONDS = 2, LONGEST_SECONDS = 30, DISCARDED_AT_ONCE = 1 << 20 };

struct farewells {
    struct event_base *base;
    GQueue open; /* oldest first */
};

struct farewell {
    GList link;
    struct farewells *all;
    struct event *input;
    gint64 deadline;
};

static void finish(struct farewell *farewell)
{
    int socket = event_get_fd(farewell->input);
    g_queue_unlink(&farewell->all->open, &farewell->link);
    event_free(farewell->input);
    close(socket);
    g_free(farewell);
}

static void on_input(int socket, short what, void *context)
{
    static char unread[DISCARDED_AT_ONCE]; /* never written: TCP drops what MSG_TRUNC asks for */
    struct farewell *farewell = context;
    ssize_t size = what & EV_READ ? recv(socket, unread, sizeof unread, MSG_TRUNC) : 0;
    bool goes_on = size > 0 || (size < 0 && errno == EAGAIN);

    if (!goes_on || g_get_monotonic_time() > farewell->deadline)
        finish(farewell);
}

void farewells_add(struct farewells *farewells, int socket, const char *response)
{
    send(socket, response, strlen(response), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (farewells->open.length >= FAREWELLS_AT_ONCE)
        finish(g_queue_peek_head(&farewells->open));
    int kept = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (kept < 0)
        return;

    struct farewell *farewell = g_new(struct farewell, 1);
    *farewell = (struct farewell){
        .link = {farewell},
        .all = farewells,
        .input = event_new(farewells->base, kept, EV_READ | EV_PERSIST, on_input, farewell),
        .deadline = g_get_monotonic_time() + LONGEST_SECONDS * G_TIME_SPAN_SECOND,
    };
    g_queue_push_tail_link(&farewells->open, &farewell->link);
    event_add(farewell->input, &(struct timeval){QUIET_SECONDS});
}

struct farewells *farewells_new(struct event_base *base)
{
    struct farewells *farewells = g_new0(struct farewells, 1);
    farewells->base = base;
    return farewells;
}

void farewells_free(struct farewells *farewells)
{
    while (farewells->open.length > 0)
        finish(g_queue_peek_head(&farewells->open));
    g_free(farewells);
}

#include "daemon/server/background.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct background {
    background_body *body;
    struct store *store;
    struct server_stats *stats;
    pthread_t thread;
    int wakeup;
    atomic_bool stopping;
    _Atomic(struct server_config *) new_config;
};

static void *run(void *context)
{
    struct background *background = context;
    background->body(background, background->store, background->stats);
    return NULL;
}

struct background *background_start(background_body *body, struct store *store,
                                    struct server_stats *stats, struct server_config *config)
{
    struct background *background = g_new(struct background, 1);
    *background =
        (struct background){body, store, stats, .wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                            .new_config = server_config_ref(config)};
    if (background->wakeup < 0 || pthread_create(&background->thread, NULL, run, background) != 0)
        g_error("cannot start a thread");
    return background;
}

void background_configure(struct background *background, struct server_config *config)
{
    server_config_unref(atomic_exchange(&background->new_config, server_config_ref(config)));
    eventfd_write(background->wakeup, 1);
}

void background_stop(struct background *background)
{
    background->stopping = true;
    eventfd_write(background->wakeup, 1);
    pthread_join(background->thread, NULL);
    close(background->wakeup);
    server_config_unref(background->new_config);
    g_free(background);
}

bool background_take_config(struct background *background, struct server_config **config)
{
    struct server_config *new_config = atomic_exchange(&background->new_config, NULL);
    if (new_config) {
        server_config_unref(*config);
        *config = new_config;
    }
    return new_config != NULL;
}

bool background_wait(struct background *background, gint64 until, int fd)
{
    struct pollfd inputs[] = {{background->wakeup, POLLIN}, {fd, POLLIN}};
    gint64 left = MAX(until - g_get_monotonic_time(), 0);
    eventfd_t count;

    if (!background->stopping && poll(inputs, 2, (int)((left + 999) / 1000)) > 0 &&
        inputs[0].revents)
        eventfd_read(background->wakeup, &count);
    return !background->stopping;
}

bool background_is_stopping(const struct background *background)
{
    return background->stopping;
}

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
    int bell;
    atomic_bool stopping;
    _Atomic(json_t *) news;
};

static void *run(void *context)
{
    struct background *background = context;
    background->body(background, background->store, background->stats);
    return NULL;
}

struct background *background_start(background_body *body, struct store *store,
                                    struct server_stats *stats, const json_t *config)
{
    struct background *background = g_new(struct background, 1);
    *background =
        (struct background){body, store, stats, .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                            .news = json_deep_copy(config)};
    if (background->bell < 0 || pthread_create(&background->thread, NULL, run, background) != 0)
        g_error("cannot start a thread");
    return background;
}

void background_configure(struct background *background, const json_t *config)
{
    json_decref(atomic_exchange(&background->news, json_deep_copy(config)));
    eventfd_write(background->bell, 1);
}

void background_stop(struct background *background)
{
    background->stopping = true;
    eventfd_write(background->bell, 1);
    pthread_join(background->thread, NULL);
    close(background->bell);
    json_decref(background->news);
    g_free(background);
}

bool background_take_config(struct background *background, json_t **config)
{
    json_t *news = atomic_exchange(&background->news, NULL);
    if (news) {
        json_decref(*config);
        *config = news;
    }
    return news != NULL;
}

bool background_wait(struct background *background, gint64 until, int fd)
{
    struct pollfd inputs[] = {{background->bell, POLLIN}, {fd, POLLIN}};
    gint64 left = MAX(until - g_get_monotonic_time(), 0);
    eventfd_t rings;

    if (!background->stopping && poll(inputs, 2, (int)((left + 999) / 1000)) > 0 &&
        inputs[0].revents)
        eventfd_read(background->bell, &rings);
    return !background->stopping;
}

bool background_is_stopping(const struct background *background)
{
    return background->stopping;
}

#include "daemon/server/background.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct chore {
    chore_body *body;
    struct store *store;
    struct vitals *vitals;
    pthread_t thread;
    int bell;
    atomic_bool stopping;
    _Atomic(json_t *) news;
};

static void *run(void *context)
{
    struct chore *chore = context;
    chore->body(chore, chore->store, chore->vitals);
    return NULL;
}

struct chore *chore_start(chore_body *body, struct store *store, struct vitals *vitals,
                          const json_t *config)
{
    struct chore *chore = g_new(struct chore, 1);
    *chore = (struct chore){body, store, vitals, .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                            .news = json_deep_copy(config)};
    if (chore->bell < 0 || pthread_create(&chore->thread, NULL, run, chore) != 0)
        g_error("cannot start a thread");
    return chore;
}

void chore_configure(struct chore *chore, const json_t *config)
{
    json_decref(atomic_exchange(&chore->news, json_deep_copy(config)));
    eventfd_write(chore->bell, 1);
}

void chore_stop(struct chore *chore)
{
    chore->stopping = true;
    eventfd_write(chore->bell, 1);
    pthread_join(chore->thread, NULL);
    close(chore->bell);
    json_decref(chore->news);
    g_free(chore);
}

bool chore_take_config(struct chore *chore, json_t **config)
{
    json_t *news = atomic_exchange(&chore->news, NULL);
    if (news) {
        json_decref(*config);
        *config = news;
    }
    return news != NULL;
}

bool chore_wait(struct chore *chore, gint64 until, int fd)
{
    struct pollfd inputs[] = {{chore->bell, POLLIN}, {fd, POLLIN}};
    gint64 left = MAX(until - g_get_monotonic_time(), 0);
    eventfd_t rings;

    if (!chore->stopping && poll(inputs, 2, (int)((left + 999) / 1000)) > 0 && inputs[0].revents)
        eventfd_read(chore->bell, &rings);
    return !chore->stopping;
}

bool chore_is_stopping(const struct chore *chore)
{
    return chore->stopping;
}

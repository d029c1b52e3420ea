#include "daemon/base/parallel.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>

struct team {
    size_t count;
    parallel_job *job;
    void *context;
    atomic_size_t next;
    atomic_bool failed;
    struct error *err;
};

struct worker {
    struct team *team;
    size_t number;
    pthread_t thread;
};

static void *work(void *argument)
{
    const struct worker *worker = argument;
    struct team *team = worker->team;
    struct error err = {0};

    for (size_t index; !team->failed && (index = team->next++) < team->count;) {
        if (!team->job(index, worker->number, team->context, &err) &&
            !atomic_exchange(&team->failed, true))
            *team->err = err;
    }
    return NULL;
}

static size_t thread_limit(void)
{
    const char *wanted = g_getenv("RELIX_THREADS");
    guint64 limit = wanted ? g_ascii_strtoull(wanted, NULL, 10) : g_get_num_processors();
    return CLAMP(limit, 1, PARALLEL_MAX_WORKERS);
}

bool parallel_for(size_t count, parallel_job *job, void *context, struct error *err)
{
    struct team team = {.count = count, .job = job, .context = context, .err = err};
    struct worker workers[PARALLEL_MAX_WORKERS] = {{&team}};
    size_t wanted = MIN(count, thread_limit()), started = 1;

    for (; started < wanted; started++) {
        workers[started] = (struct worker){&team, started};
        if (pthread_create(&workers[started].thread, NULL, work, &workers[started]) != 0)
            break;
    }
    work(&workers[0]);
    while (--started > 0)
        pthread_join(workers[started].thread, NULL);
    return !team.failed;
}

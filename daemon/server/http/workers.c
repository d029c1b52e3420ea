#include "daemon/server/http/workers.h"

#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { SMALL_JOBS_PER_WORKER = 16 };

struct workers {
    struct store *store;
    pthread_t *threads;
    size_t count;
    struct event *wakeup;   /* wakes the loop when `finished` stops being empty */
    struct event *dispatch; /* wakes a worker once the loop has submitted all that it has read */

    pthread_mutex_t lock; /* over all below */
    pthread_cond_t submitted;
    GQueue waiting;
    size_t due_soon; /* workers that are on a small job, and will soon look for the next */
    GPtrArray *finished;
    bool stopping;
};

struct worker {
    struct store *store;
    PGconn *db;
};

PGconn *worker_db(struct worker *worker, struct error *err)
{
    return store_reconnect(worker->store, &worker->db, err) ? worker->db : NULL;
}

void job_done(struct job *job)
{
    struct workers *workers = job->workers;

    pthread_mutex_lock(&workers->lock);
    bool first = workers->finished->len == 0;
    g_ptr_array_add(workers->finished, job);
    pthread_mutex_unlock(&workers->lock);
    if (first)
        eventfd_write(event_get_fd(workers->wakeup), 1);
}

static void finish_jobs(int wakeup, short what, void *context)
{
    struct workers *workers = context;
    eventfd_t wakeups;
    size_t count;
    (void)what;

    eventfd_read(wakeup, &wakeups);
    pthread_mutex_lock(&workers->lock);
    g_autofree struct job **jobs = (struct job **)g_ptr_array_steal(workers->finished, &count);
    pthread_mutex_unlock(&workers->lock);
    for (size_t i = 0; i < count; i++)
        jobs[i]->finish(jobs[i]);
}

/* Waking a thread costs about as much as a small job. */
static bool needs_a_worker(const struct workers *workers)
{
    return workers->waiting.length > workers->due_soon * SMALL_JOBS_PER_WORKER;
}

/* *small says whether the caller's last job was, and then whether this one is.
 * NULL means that it is time to stop. */
static struct job *next_job(struct workers *workers, bool *small)
{
    pthread_mutex_lock(&workers->lock);
    workers->due_soon -= *small;
    while (workers->waiting.length == 0 && !workers->stopping)
        pthread_cond_wait(&workers->submitted, &workers->lock);
    struct job *job = g_queue_pop_head(&workers->waiting);
    *small = job && job->small;
    workers->due_soon += *small;
    if (needs_a_worker(workers))
        pthread_cond_signal(&workers->submitted);
    pthread_mutex_unlock(&workers->lock);
    return job;
}

static void *work(void *context)
{
    struct workers *workers = context;
    struct worker worker = {workers->store};
    bool small = false;

    for (struct job *job; (job = next_job(workers, &small));)
        job->run(job, &worker);
    PQfinish(worker.db);
    return NULL;
}

static void dispatch(int fd, short what, void *context)
{
    struct workers *workers = context;
    (void)fd, (void)what;

    pthread_mutex_lock(&workers->lock);
    bool needed = needs_a_worker(workers);
    pthread_mutex_unlock(&workers->lock);
    if (needed)
        pthread_cond_signal(&workers->submitted);
}

void workers_submit(struct workers *workers, struct job *job)
{
    job->workers = workers;
    pthread_mutex_lock(&workers->lock);
    g_queue_push_tail(&workers->waiting, job);
    pthread_mutex_unlock(&workers->lock);
    event_active(workers->dispatch, EV_TIMEOUT, 0);
}

struct workers *workers_start(struct event_base *base, struct store *store, size_t count)
{
    struct workers *workers = g_new(struct workers, 1);
    int wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

    *workers = (struct workers){
        .store = store,
        .threads = g_new(pthread_t, count),
        .count = count,
        .wakeup = event_new(base, wakeup, EV_READ | EV_PERSIST, finish_jobs, workers),
        .dispatch = event_new(base, -1, 0, dispatch, workers),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .submitted = PTHREAD_COND_INITIALIZER,
        .finished = g_ptr_array_new(),
    };
    event_add(workers->wakeup, NULL);
    for (size_t i = 0; i < count; i++) {
        if (wakeup < 0 || pthread_create(&workers->threads[i], NULL, work, workers) != 0)
            g_error("cannot start a thread");
    }
    return workers;
}

void workers_stop(struct workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->submitted);
    pthread_mutex_unlock(&workers->lock);
    for (size_t i = 0; i < workers->count; i++)
        pthread_join(workers->threads[i], NULL);
}

void workers_free(struct workers *workers)
{
    int wakeup = event_get_fd(workers->wakeup);

    finish_jobs(wakeup, 0, workers);
    event_free(workers->wakeup);
    event_free(workers->dispatch);
    close(wakeup);
    g_ptr_array_unref(workers->finished);
    g_free(workers->threads);
    g_free(workers);
}

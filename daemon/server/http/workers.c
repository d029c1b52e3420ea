#include "daemon/server/http/workers.h"

#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { SMALL_UPLOADS_PER_WORKER = 16 };

struct workers {
    struct access *access;
    struct committer *committer;
    pthread_t *threads;
    size_t count;
    struct event *bell; /* rung for the loop when `finished` stops being empty */

    pthread_mutex_t lock; /* over all below */
    pthread_cond_t submitted;
    GQueue waiting;
    size_t due_soon; /* workers that are on a small upload, and will soon look for the next */
    GPtrArray *finished;
    bool stopping;
};

static void on_done(struct upload *upload, void *context)
{
    struct workers *workers = context;

    pthread_mutex_lock(&workers->lock);
    bool first = workers->finished->len == 0;
    g_ptr_array_add(workers->finished, upload);
    pthread_mutex_unlock(&workers->lock);
    if (first)
        eventfd_write(event_get_fd(workers->bell), 1);
}

static void answer_finished(int bell, short what, void *context)
{
    struct workers *workers = context;
    eventfd_t rings;
    size_t count;
    (void)what;

    eventfd_read(bell, &rings);
    pthread_mutex_lock(&workers->lock);
    g_autofree void **uploads = g_ptr_array_steal(workers->finished, &count);
    pthread_mutex_unlock(&workers->lock);
    for (size_t i = 0; i < count; i++)
        upload_answer(uploads[i]);
}

/* Waking a thread costs about as much as reading a small upload. */
static bool needs_a_worker(const struct workers *workers)
{
    return workers->waiting.length > workers->due_soon * SMALL_UPLOADS_PER_WORKER;
}

/* *small says whether the caller's last upload was, and then whether this one is.
 * NULL means that it is time to stop. */
static struct upload *next_upload(struct workers *workers, bool *small)
{
    pthread_mutex_lock(&workers->lock);
    workers->due_soon -= *small;
    while (workers->waiting.length == 0 && !workers->stopping)
        pthread_cond_wait(&workers->submitted, &workers->lock);
    struct upload *upload = g_queue_pop_head(&workers->waiting);
    *small = upload && upload_is_small(upload);
    workers->due_soon += *small;
    if (needs_a_worker(workers))
        pthread_cond_signal(&workers->submitted);
    pthread_mutex_unlock(&workers->lock);
    return upload;
}

static void *work(void *context)
{
    struct workers *workers = context;
    bool small = false;

    for (struct upload *upload; (upload = next_upload(workers, &small));)
        upload_store(upload, workers->access, workers->committer, on_done, workers);
    return NULL;
}

void workers_submit(struct workers *workers, struct upload *upload)
{
    pthread_mutex_lock(&workers->lock);
    g_queue_push_tail(&workers->waiting, upload);
    bool needed = needs_a_worker(workers);
    pthread_mutex_unlock(&workers->lock);
    if (needed)
        pthread_cond_signal(&workers->submitted);
}

struct workers *workers_start(struct event_base *base, struct store *store, bool on_loopback,
                              size_t count)
{
    struct workers *workers = g_new(struct workers, 1);
    int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

    *workers = (struct workers){
        .access = access_new(store, on_loopback),
        .committer = committer_start(store),
        .threads = g_new(pthread_t, count),
        .count = count,
        .bell = event_new(base, bell, EV_READ | EV_PERSIST, answer_finished, workers),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .submitted = PTHREAD_COND_INITIALIZER,
        .finished = g_ptr_array_new(),
    };
    event_add(workers->bell, NULL);
    for (size_t i = 0; i < count; i++) {
        if (bell < 0 || pthread_create(&workers->threads[i], NULL, work, workers) != 0)
            g_error("cannot start a thread");
    }
    return workers;
}

void workers_stop(struct workers *workers)
{
    int bell = event_get_fd(workers->bell);

    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->submitted);
    pthread_mutex_unlock(&workers->lock);
    for (size_t i = 0; i < workers->count; i++)
        pthread_join(workers->threads[i], NULL);
    committer_stop(workers->committer);
    answer_finished(bell, 0, workers);

    event_free(workers->bell);
    close(bell);
    access_free(workers->access);
    g_ptr_array_unref(workers->finished);
    g_free(workers->threads);
    g_free(workers);
}

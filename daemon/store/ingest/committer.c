#include "daemon/store/ingest/committer.h"

#include <pthread.h>

#include "daemon/store/ingest/commit.h"

enum { GROUP_MAX_BUFFERS = 512, GROUP_MAX_RUNS = 20000, LONGEST_GATHERING_MICROSECONDS = 5000 };

struct job {
    struct run_buffer *buffer;
    commit_done *done;
    void *context;
};

struct committer {
    struct store *store; /* NULL in a dry run */
    PGconn *db;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t submitted;
    GArray *waiting;
    size_t wanted; /* how many must wait for the thread to be woken */
    bool stopping;
};

static bool write_group(struct committer *committer, const struct job *jobs, size_t count,
                        struct error *err)
{
    struct run_buffer *buffers[GROUP_MAX_BUFFERS];
    for (size_t i = 0; i < count; i++)
        buffers[i] = jobs[i].buffer;
    if (!committer->store)
        return commit_write(committer->db, buffers, count, err);
    if (!store_reconnect(committer->store, &committer->db, err))
        return false;
    PGconn *db = committer->db;
    return db_end(db, db_begin(db, err) && commit_write(db, buffers, count, err), err);
}

static void finish_job(const struct job *job, const struct error *failure)
{
    struct ingest_counts counts = {0};
    for (size_t i = 0; !failure && i < job->buffer->sources->len; i++) {
        struct buffered_source *source = job->buffer->sources->pdata[i];
        *source->state = source->next;
        ingest_counts_add(&counts, &source->counts);
    }
    job->done(&counts, failure, job->context);
    run_buffer_free(job->buffer);
}

static void commit_group(struct committer *committer, const struct job *jobs, size_t count)
{
    struct error err = {0};
    bool committed = write_group(committer, jobs, count, &err);
    /* One buffer that PostgreSQL refuses must not take its neighbours with it. */
    bool try_apart = !committed && err.kind == ERR_DATABASE && count > 1;

    for (size_t i = 0; i < count; i++) {
        if (try_apart)
            committed = write_group(committer, &jobs[i], 1, &err);
        finish_job(&jobs[i], committed ? NULL : &err);
    }
}

/* A commit costs much the same for one run as for thirty, and the senders that the last one
 * answered are about to send again. So it pays to wait for them, about as long as a commit takes;
 * but only for half of all senders, so that the other half is read during the commit. */
static void gather(struct committer *committer, size_t answered, gint64 patience)
{
    gint64 until = g_get_monotonic_time() + MIN(patience, LONGEST_GATHERING_MICROSECONDS);
    struct timespec deadline = {until / G_USEC_PER_SEC, until % G_USEC_PER_SEC * 1000};

    committer->wanted = MIN((committer->waiting->len + answered + 1) / 2, GROUP_MAX_BUFFERS);
    while (committer->waiting->len < committer->wanted && !committer->stopping &&
           pthread_cond_timedwait(&committer->submitted, &committer->lock, &deadline) == 0)
        continue;
    committer->wanted = 1;
}

/* Waits for work. 0 means that it is time to stop. */
static size_t take_group(struct committer *committer, struct job *jobs, size_t answered,
                         gint64 patience)
{
    size_t count = 0, runs = 0;

    pthread_mutex_lock(&committer->lock);
    gather(committer, answered, patience);
    while (committer->waiting->len == 0 && !committer->stopping)
        pthread_cond_wait(&committer->submitted, &committer->lock);
    for (; count < MIN(committer->waiting->len, GROUP_MAX_BUFFERS) && runs < GROUP_MAX_RUNS;
         count++) {
        jobs[count] = g_array_index(committer->waiting, struct job, count);
        runs += jobs[count].buffer->runs->len;
    }
    if (count > 0)
        g_array_remove_range(committer->waiting, 0, (guint)count);
    pthread_mutex_unlock(&committer->lock);
    return count;
}

static void *commit_until_stopped(void *context)
{
    struct committer *committer = context;
    struct job jobs[GROUP_MAX_BUFFERS];
    gint64 took = 0;

    /* A failure will show with the first buffer. */
    if (committer->store)
        committer->db = store_connect(committer->store, &(struct error){0});
    for (size_t count = 0; (count = take_group(committer, jobs, count, took)) > 0;) {
        gint64 started = g_get_monotonic_time();
        commit_group(committer, jobs, count);
        took = g_get_monotonic_time() - started;
    }
    return NULL;
}

static struct committer *start(struct store *store, PGconn *db)
{
    struct committer *committer = g_new(struct committer, 1);
    *committer = (struct committer){
        .store = store,
        .db = db,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .waiting = g_array_new(FALSE, FALSE, sizeof(struct job)),
    };
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&committer->submitted, &monotonic);
    if (pthread_create(&committer->thread, NULL, commit_until_stopped, committer) != 0)
        g_error("cannot start a thread");
    return committer;
}

struct committer *committer_start(struct store *store)
{
    return start(store, NULL);
}

struct committer *committer_start_dry_run(PGconn *db)
{
    return start(NULL, db);
}

void committer_stop(struct committer *committer)
{
    pthread_mutex_lock(&committer->lock);
    committer->stopping = true;
    pthread_cond_signal(&committer->submitted);
    pthread_mutex_unlock(&committer->lock);
    pthread_join(committer->thread, NULL);

    if (committer->store)
        PQfinish(committer->db);
    g_array_unref(committer->waiting);
    g_free(committer);
}

void committer_submit(struct committer *committer, struct run_buffer *buffer, commit_done *done,
                      void *context)
{
    struct job job = {buffer, done, context};

    pthread_mutex_lock(&committer->lock);
    g_array_append_val(committer->waiting, job);
    if (committer->waiting->len >= committer->wanted)
        pthread_cond_signal(&committer->submitted);
    pthread_mutex_unlock(&committer->lock);
}

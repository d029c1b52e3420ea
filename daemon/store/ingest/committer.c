#include "daemon/store/ingest/committer.h"

#include <pthread.h>

#include "daemon/store/ingest/commit.h"
#include "daemon/store/ingest/locked_jobs.h"

enum { GROUP_MAX_BUFFERS = 512, GROUP_MAX_RUNS = 20000, LONGEST_GATHERING_MICROSECONDS = 5000 };

enum { LASTING_LOCK_MICROSECONDS = 2000000, LARGE_BUFFER_BYTES = 8 * 1024 };

struct committer {
    struct store *store; /* NULL in a dry run */
    bool shared;
    PGconn *db;
    GQueue locked; /* struct locked_jobs */
    pthread_t thread;

    pthread_mutex_t lock; /* over all below */
    pthread_cond_t submitted;
    GQueue spare; /* connections for the transactions beside it */
    GArray *waiting;
    size_t wanted; /* how many must wait for the thread to be woken */
    bool stopping;
};

static bool begin(const struct committer *committer, PGconn *db, struct error *err)
{
    return committer->shared ? db_begin_impatient(db, err) : db_begin(db, err);
}

static bool write_group(struct committer *committer, const struct commit_job *jobs, size_t count,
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
    return db_end(db, begin(committer, db, err) && commit_write(db, buffers, count, err), err);
}

static void answer_job(const struct commit_job *job, const struct error *failure)
{
    struct ingest_counts counts = {0};
    for (size_t i = 0; !failure && i < job->buffer->sources->len; i++) {
        struct buffered_source *source = job->buffer->sources->pdata[i];
        *source->state = source->next;
        ingest_counts_add(&counts, &source->counts);
    }
    job->done(&counts, failure, job->context);
}

static void finish_job(const struct commit_job *job, const struct error *failure)
{
    answer_job(job, failure);
    run_buffer_free(job->buffer);
}

/* Takes the job if its result is known to be locked. A large one ties up memory, and the thread
 * that read it. */
static bool put_behind_lock(struct committer *committer, const struct commit_job *job)
{
    struct locked_jobs *locked = locked_jobs_find(&committer->locked, job->buffer);
    if (!locked)
        return false;
    if (job->buffer->rows->len > LARGE_BUFFER_BYTES &&
        g_get_monotonic_time() - locked->since > LASTING_LOCK_MICROSECONDS)
        finish_job(job, &(struct error){ERR_LOCKED, "another transaction holds these results"});
    else
        g_array_append_vals(locked->jobs, job, 1);
    return true;
}

static void commit_alone(struct committer *committer, const struct commit_job *job)
{
    struct error err;

    if (write_group(committer, job, 1, &err))
        finish_job(job, NULL);
    else if (err.kind == ERR_LOCKED && committer->shared)
        locked_jobs_add(&committer->locked, job);
    else
        finish_job(job, &err);
}

static void commit_group(struct committer *committer, struct commit_job *jobs, size_t taken)
{
    size_t count = 0;
    struct error err = {0};

    for (size_t i = 0; i < taken; i++) {
        if (!put_behind_lock(committer, &jobs[i]))
            jobs[count++] = jobs[i];
    }
    bool committed = count > 1 && write_group(committer, jobs, count, &err);
    /* One buffer that PostgreSQL refuses or holds up must not take its neighbours with it. */
    bool apart = !committed && err.kind != ERR_UNAVAILABLE;

    /* All are answered first, so that their senders send again while the buffers are freed. */
    for (size_t i = 0; !apart && i < count; i++)
        answer_job(&jobs[i], committed ? NULL : &err);
    for (size_t i = 0; i < count; i++) {
        if (!apart)
            run_buffer_free(jobs[i].buffer);
        else if (!put_behind_lock(committer, &jobs[i]))
            commit_alone(committer, &jobs[i]);
    }
}

/* Once the first job is through, those behind it are next in line. */
static void retry_locked(struct committer *committer)
{
    struct locked_jobs *locked = locked_jobs_next(&committer->locked);
    if (!locked || g_get_monotonic_time() < locked->retry_at)
        return;

    const struct commit_job *first = &g_array_index(locked->jobs, struct commit_job, 0);
    struct error err;
    bool committed = write_group(committer, first, 1, &err);
    if (!committed && err.kind == ERR_LOCKED) {
        locked_jobs_postpone(locked);
        return;
    }
    finish_job(first, committed ? NULL : &err);
    pthread_mutex_lock(&committer->lock);
    g_array_prepend_vals(committer->waiting, first + 1, locked->jobs->len - 1);
    pthread_mutex_unlock(&committer->lock);
    locked_jobs_remove(&committer->locked, locked);
}

/* False once the time has come. */
static bool await_submission(struct committer *committer, gint64 until)
{
    struct timespec deadline = {until / G_USEC_PER_SEC, until % G_USEC_PER_SEC * 1000};
    return pthread_cond_timedwait(&committer->submitted, &committer->lock, &deadline) == 0;
}

/* A commit costs much the same for one run as for thirty, and the senders that the last one
 * answered are about to send again. So it pays to wait for them, about as long as a commit takes;
 * but only for half of all senders, so that the other half is read during the commit. */
static void gather(struct committer *committer, size_t answered, gint64 patience)
{
    gint64 until = g_get_monotonic_time() + MIN(patience, LONGEST_GATHERING_MICROSECONDS);

    committer->wanted = MIN((committer->waiting->len + answered + 1) / 2, GROUP_MAX_BUFFERS);
    while (committer->waiting->len < committer->wanted && !committer->stopping &&
           await_submission(committer, until))
        continue;
    committer->wanted = 1;
}

/* Waits for work. 0 means that it is time to retry a locked job or, with none, to stop. */
static size_t take_group(struct committer *committer, struct commit_job *jobs, size_t answered,
                         gint64 patience)
{
    const struct locked_jobs *locked = locked_jobs_next(&committer->locked);
    size_t count = 0, runs = 0;

    pthread_mutex_lock(&committer->lock);
    gather(committer, answered, patience);
    while (committer->waiting->len == 0 && locked && await_submission(committer, locked->retry_at))
        continue;
    while (committer->waiting->len == 0 && !locked && !committer->stopping)
        pthread_cond_wait(&committer->submitted, &committer->lock);
    for (; count < MIN(committer->waiting->len, GROUP_MAX_BUFFERS) && runs < GROUP_MAX_RUNS;
         count++) {
        jobs[count] = g_array_index(committer->waiting, struct commit_job, count);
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
    struct commit_job jobs[GROUP_MAX_BUFFERS];
    gint64 took = 0;

    /* A failure will show with the first buffer. */
    if (committer->store)
        committer->db = store_connect(committer->store, &(struct error){0});
    for (size_t count = 0;
         (count = take_group(committer, jobs, count, took)) > 0 || committer->locked.length > 0;) {
        gint64 started = g_get_monotonic_time();
        commit_group(committer, jobs, count);
        took = g_get_monotonic_time() - started;
        retry_locked(committer);
    }
    return NULL;
}

static struct committer *start(struct store *store, bool shared, PGconn *db)
{
    struct committer *committer = g_new(struct committer, 1);
    *committer = (struct committer){
        .store = store,
        .shared = shared,
        .db = db,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .waiting = g_array_new(FALSE, FALSE, sizeof(struct commit_job)),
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
    return start(store, false, NULL);
}

struct committer *committer_start_shared(struct store *store)
{
    return start(store, true, NULL);
}

struct committer *committer_start_dry_run(PGconn *db)
{
    return start(NULL, false, db);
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
    g_queue_clear_full(&committer->spare, (GDestroyNotify)PQfinish);
    g_array_unref(committer->waiting);
    g_free(committer);
}

void committer_submit(struct committer *committer, struct run_buffer *buffer, commit_done *done,
                      void *context)
{
    struct commit_job job = {buffer, done, context};

    pthread_mutex_lock(&committer->lock);
    g_array_append_val(committer->waiting, job);
    if (committer->waiting->len >= committer->wanted)
        pthread_cond_signal(&committer->submitted);
    pthread_mutex_unlock(&committer->lock);
}

PGconn *committer_begin_beside(struct committer *committer, struct error *err)
{
    if (!committer->store)
        return committer->db;
    pthread_mutex_lock(&committer->lock);
    PGconn *db = g_queue_pop_head(&committer->spare);
    pthread_mutex_unlock(&committer->lock);
    if (store_reconnect(committer->store, &db, err) && begin(committer, db, err))
        return db;
    PQfinish(db);
    return NULL;
}

bool committer_end_beside(struct committer *committer, PGconn *db, bool succeeded,
                          struct error *err)
{
    if (!committer->store)
        return succeeded;
    bool committed = db_end(db, succeeded, err);
    pthread_mutex_lock(&committer->lock);
    g_queue_push_head(&committer->spare, db);
    pthread_mutex_unlock(&committer->lock);
    return committed;
}

/* Threads that do what the event loop must not wait for. For the event loop's thread, except where
 * it says otherwise. */
#ifndef SERVER_HTTP_WORKERS_H
#define SERVER_HTTP_WORKERS_H
#include <event2/event.h>

#include "daemon/store/store.h"

struct workers;
struct worker;

struct job {
    /* On a worker. It, or what it starts, calls job_done. */
    void (*run)(struct job *job, struct worker *worker);
    /* Then on the loop. */
    void (*finish)(struct job *job);
    bool small; /* it takes next to no time to run */
    struct workers *workers;
};

struct workers *workers_start(struct event_base *base, struct store *store, size_t count);
/* Runs what was submitted, and ends the threads. */
void workers_stop(struct workers *workers);
/* Finishes the jobs, which must all be done. */
void workers_free(struct workers *workers);

/* Borrows the job until it is finished. */
void workers_submit(struct workers *workers, struct job *job);
/* On any thread. */
void job_done(struct job *job);

/* On that worker: its own connection, borrowed, or NULL. */
PGconn *worker_db(struct worker *worker, struct error *err);
#endif

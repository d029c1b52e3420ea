/* The buffers that a committer has put aside, because another transaction holds a lock that they
 * need. Only the first for a result is tried again, and the others wait behind it. For the
 * committer's thread. Times are monotonic. */
#ifndef STORE_INGEST_LOCKED_JOBS_H
#define STORE_INGEST_LOCKED_JOBS_H
#include "daemon/store/ingest/committer.h"

struct commit_job {
    struct run_buffer *buffer;
    commit_done *done;
    void *context;
};

struct locked_jobs {
    GArray *jobs; /* struct commit_job, oldest first */
    gint64 since, retry_at;
};

/* Adds a struct locked_jobs that begins with this job to the queue. */
void locked_jobs_add(GQueue *all, const struct commit_job *first);
/* Removes it from the queue and frees it, but not its buffers. */
void locked_jobs_remove(GQueue *all, struct locked_jobs *locked);
/* Notes that its first job has found the lock held again. */
void locked_jobs_postpone(struct locked_jobs *locked);

/* Those that the buffer would have to wait behind, or NULL. */
struct locked_jobs *locked_jobs_find(const GQueue *all, const struct run_buffer *buffer);
/* Those to try again first, or NULL. */
struct locked_jobs *locked_jobs_next(const GQueue *all);
#endif

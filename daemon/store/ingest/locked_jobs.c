#include "daemon/store/ingest/locked_jobs.h"

void locked_jobs_add(GQueue *all, const struct commit_job *first)
{
    struct locked_jobs *locked = g_new(struct locked_jobs, 1);
    gint64 now = g_get_monotonic_time();

    *locked = (struct locked_jobs){g_array_new(FALSE, FALSE, sizeof *first), now, now};
    g_array_append_vals(locked->jobs, first, 1);
    g_queue_push_tail(all, locked);
}

void locked_jobs_remove(GQueue *all, struct locked_jobs *locked)
{
    g_queue_remove(all, locked);
    g_array_unref(locked->jobs);
    g_free(locked);
}

/* Each attempt holds up the other buffers, so attempts grow rarer. */
void locked_jobs_postpone(struct locked_jobs *locked)
{
    gint64 now = g_get_monotonic_time();
    locked->retry_at = now + MIN((now - locked->since) / 2, G_TIME_SPAN_SECOND);
}

/* Which of the first buffer's results is locked is not known, so it takes all of them. */
static bool needs_the_same_locks(const struct run_buffer *buffer, const struct run_buffer *first)
{
    for (size_t i = 0; i < first->results->len; i++) {
        if (!g_hash_table_contains(buffer->results_by_name, first->results->pdata[i]))
            return false;
    }
    return first->results->len > 0;
}

struct locked_jobs *locked_jobs_find(const GQueue *all, const struct run_buffer *buffer)
{
    for (const GList *link = all->head; link; link = link->next) {
        struct locked_jobs *locked = link->data;
        if (needs_the_same_locks(buffer, g_array_index(locked->jobs, struct commit_job, 0).buffer))
            return locked;
    }
    return NULL;
}

struct locked_jobs *locked_jobs_next(const GQueue *all)
{
    struct locked_jobs *next = NULL;
    for (const GList *link = all->head; link; link = link->next) {
        struct locked_jobs *locked = link->data;
        if (!next || locked->retry_at < next->retry_at)
            next = locked;
    }
    return next;
}

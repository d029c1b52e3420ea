/* What the audit needs of one result's baseline runs beyond its sample. */
#ifndef ANALYSIS_DIAGNOSE_MARKED_RUNS_H
#define ANALYSIS_DIAGNOSE_MARKED_RUNS_H
#include "daemon/analysis/diagnose/run_causes.h"
#include "daemon/store/runs.h"

/* A result keeps this many quickest passes, one to a task, as examples. Of its transcripts it keeps
 * those that got both grades and then the least digests, which other results keep too. */
enum { MARKED_QUICK_PASSES = 50, MARKED_TRANSCRIPTS = 2000 };

/* The runs of one task that may come under one kind of finding. */
struct run_group {
    enum finding_kind kind;
    const char *task;
    const char *label; /* their reason, or the digest of what they did; may be NULL */
    size_t failing, passing;
    const char *failing_example, *passing_example; /* run_keys; may be NULL */
};

struct marked_runs {
    const struct run_group *groups;
    size_t group_count;
    size_t acting, idle; /* of the runs whose actions are known */
};

/* It belongs to one thread. The arena gets all that it gives. */
struct run_marker *run_marker_new(struct arena *arena);
void run_marker_add(struct run_marker *marker, const struct run *run, struct run_origin origin,
                    struct run_causes causes);
/* Frees the marker. */
struct marked_runs run_marker_finish(struct run_marker *marker);

/* By kind, task and label. */
int run_groups_compare(const void *one, const void *other);
#endif

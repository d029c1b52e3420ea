/* The causes that one run shows, whether it passed or failed. A finder belongs to one thread. */
#ifndef ANALYSIS_DIAGNOSE_RUN_CAUSES_H
#define ANALYSIS_DIAGNOSE_RUN_CAUSES_H
#include "daemon/analysis/figures/diagnosis.h"
#include "metrics/run.h"

/* It lives as long as the run, and until the finder's next call. */
struct run_causes {
    const struct cause_label *labels; /* the same one may come twice */
    size_t count;
    const char *messages_digest; /* NULL without a whole transcript */
};

struct cause_finder *cause_finder_new(void);
void cause_finder_free(struct cause_finder *finder);

/* `signs` are those of the run's transcript, or NULL. */
struct run_causes cause_finder_find(struct cause_finder *finder, const struct run *run,
                                    const char *signs);

/* Whether the action passes the task on to a person, or drops it. */
bool action_hands_over(const char *name);
#endif

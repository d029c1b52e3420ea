/* People's labels on a random sample of one result's runs, beside the judge's grades. */
#ifndef STORE_ANNOTATIONS_LABELLINGS_H
#define STORE_ANNOTATIONS_LABELLINGS_H
#include "daemon/store/annotations/credits.h"
#include "daemon/store/runs.h"

/* Zero is that of a result with no such label. */
struct labellings {
    PGresult *found;
    GHashTable *rows; /* a run's key to its row, plus one */
    struct labelling latest;
};

bool labellings_load(struct labellings *labellings, PGconn *db, const char *benchmark,
                     const char *agent, struct error *err) MUST_CHECK;
void labellings_clear(struct labellings *labellings);

/* Sets the run's labelling, which lasts until the next call, and credits its people. */
void labellings_apply(struct labellings *labellings, struct run_origin origin,
                      struct credit_names *names, struct run *run);

/* The member `key` of the run's labelling. */
uint64_t labelling_key(struct run_origin origin);
#endif

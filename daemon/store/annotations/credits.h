/* Names for the column `credits` of relix_store.counted_runs. */
#ifndef STORE_ANNOTATIONS_CREDITS_H
#define STORE_ANNOTATIONS_CREDITS_H
#include "daemon/store/wire.h"
#include "metrics/run.h"

/* Zero is that of a result with no annotation. */
struct credit_names {
    PGresult *annotators;
    GHashTable *rows; /* an annotator's number to its row, plus one */
    GArray *credits;  /* of the run last decoded */
};

/* Leaves *names at zero when the result has no annotation. */
bool credit_names_load(struct credit_names *names, PGconn *db, const char *benchmark,
                       const char *agent, struct error *err) MUST_CHECK;
void credit_names_clear(struct credit_names *names);

/* Sets the run's credits, which last until the next call. */
void credit_names_decode(struct credit_names *names, struct wire_array pairs, struct run *run);
/* Adds one to them, by the annotator's number. */
void credit_names_add(struct credit_names *names, enum credited_field field, int32_t annotator,
                      struct run *run);
#endif

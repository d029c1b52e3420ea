/* One result's share of a diagnosis, made in the pass over its runs and stored with its sample. */
#ifndef ANALYSIS_DIAGNOSE_RESULT_DIAGNOSIS_H
#define ANALYSIS_DIAGNOSE_RESULT_DIAGNOSIS_H
#include "daemon/analysis/diagnose/marked_runs.h"

struct result_diagnosis {
    struct failures failures; /* without its agent */
    struct marked_runs marked;
};

/* It belongs to one thread, and borrows the NULL-ended names, which may be NULL. */
struct diagnosis_builder *diagnosis_builder_new(const char *const *excluded_tasks);
/* `signs` are those of the run's transcript, or NULL. */
void diagnosis_builder_add(struct diagnosis_builder *builder, const struct run *run,
                           struct run_origin origin, const char *signs);
/* Frees the builder, and returns a struct result_diagnosis, encoded. */
GBytes *diagnosis_builder_finish(struct diagnosis_builder *builder);
#endif

/* Builds a result's struct run_overview from its runs. */
#ifndef ANALYSIS_SAMPLES_RUN_OVERVIEW_H
#define ANALYSIS_SAMPLES_RUN_OVERVIEW_H
#include "daemon/store/runs.h"

/* A run's letter among its task's outcomes, and what gives it its place there. */
struct run_mark {
    int64_t trial, finished_at;
    char condition, letter;
};
struct run_mark run_mark_of(const struct run *run);
int run_marks_compare(const void *one, const void *other);

struct overview_builder;

struct overview_builder *overview_builder_new(void);
void overview_builder_free(struct overview_builder *builder);
void overview_builder_add(struct overview_builder *builder, const struct run *run,
                          struct run_origin origin);

/* The overview in layout_run_overview, for the caller to unref. It reads the flaky tasks' runs
 * again through `query`. */
GBytes *overview_builder_finish(struct overview_builder *builder, PGconn *db,
                                const struct run_query *query, struct error *err);
#endif

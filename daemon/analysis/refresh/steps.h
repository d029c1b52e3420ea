/* The steps of a refresh. Each runs inside a transaction that holds its claim, and does
 * nothing where another process got there first. */
#ifndef ANALYSIS_REFRESH_STEPS_H
#define ANALYSIS_REFRESH_STEPS_H
#include "daemon/analysis/refresh/refresh.h"
#include "metrics/method.h"

/* A sample and builds have both names, ratings and a board only a benchmark, and the snapshot
 * neither. */
struct refresh_subject {
    const char *benchmark, *agent;
};

/* What it made is added to *made. */
typedef bool refresh_step(PGconn *db, struct refresh_subject subject, struct refresh_outcome *made,
                          struct error *err);

refresh_step step_sample, step_ratings, step_board, step_snapshot, step_builds;
#endif

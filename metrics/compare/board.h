/* The agents of one benchmark, side by side. Every rank and every verdict comes from here.
 * A board is cheap to make, and computes and keeps replicates as they are needed, so it belongs to
 * one thread at a time. Once it is ranked, several may compare pairs on one set of metrics. It
 * borrows the samples, the method and the bootstrap, and owns the reasons that it gives. */
#ifndef METRICS_COMPARE_BOARD_H
#define METRICS_COMPARE_BOARD_H
#include "metrics/bootstrap/bootstrap.h"
#include "metrics/compare/compare.h"
#include "metrics/compare/profile.h"
#include "metrics/compare/rank.h"
#include "metrics/measure/assess.h"
#include "metrics/method.h"
#include "metrics/sample/sample.h"

struct board;

/* Agents are numbered by their place in `samples`, which is copied. Who may have a rank depends on
 * the most complete of them, so a verdict that must not depend on other agents takes a board of its
 * own. With no bootstrap, only board_unranked() may be called. */
struct board *board_new(const struct sample *const *samples, size_t count,
                        const struct method *method, struct bootstrap *bootstrap);
void board_free(struct board *board);

/* What reasons call the agent. It is copied. */
void board_name_agent(struct board *board, size_t agent, const char *name);

/* Why the agent has no rank, or NULL when it has one. It compares no pairs. */
const char *board_unranked(struct board *board, size_t agent);

/* The caller frees it. */
struct ranking *board_rank(struct board *board);
/* The same by accuracy, which needs no repeated runs. NULL when under two agents have enough. */
struct ranking *board_rank_by_accuracy(struct board *board);

/* One agent's figure, and whether it may be held against a bar. */
struct checked_figure {
    struct estimate estimate;
    struct metric_set components; /* that enter the index, of the leaves of this metric */
    size_t of_tasks;              /* that have a run in the slice */
    const char *withheld;         /* why no interval could give a verdict, or NULL */
};

/* `slice` may be NULL, for all the runs. */
struct checked_figure board_figure(struct board *board, size_t agent,
                                   const struct slice_name *slice, enum metric metric);

/* B minus A, for the wanted metrics, on equal terms. No other agent changes its figures. */
void board_compare(struct board *board, size_t a, size_t b, const struct metric_set *wanted,
                   struct comparison *out);
void board_compare_slice(struct board *board, size_t a, size_t b, const struct slice_name *slice,
                         const struct metric_set *wanted, struct comparison *out);

/* What overall.h and trend.h need of this agent. The caller frees it. */
struct profile *board_profile(struct board *board, size_t agent);
#endif

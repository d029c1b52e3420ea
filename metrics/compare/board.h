/* The agents of one benchmark, side by side: ranks and paired comparisons, from samples alone.
 * A board is cheap to make, and computes and keeps replicates as they are needed, so it belongs to
 * one thread at a time. It borrows the samples, the method and the bootstrap. */
#ifndef METRICS_COMPARE_BOARD_H
#define METRICS_COMPARE_BOARD_H
#include "metrics/bootstrap/bootstrap.h"
#include "metrics/compare/compare.h"
#include "metrics/compare/profile.h"
#include "metrics/compare/rank.h"
#include "metrics/method.h"
#include "metrics/sample/sample.h"

struct board;

/* Agents are numbered by their place in `samples`, which is copied. Give all of the benchmark's
 * agents: who may have a rank depends on the most complete one. */
struct board *board_new(const struct sample *const *samples, size_t count,
                        const struct method *method, struct bootstrap *bootstrap);
void board_free(struct board *board);

/* Why the agent has no rank, or NULL when it has one. Owned by the board; compares no pairs. */
const char *board_unranked(struct board *board, size_t agent);

/* The caller frees it. */
struct ranking *board_rank(struct board *board);

/* B minus A, for the wanted metrics. Where either has no rank, the verdict on reliability is
 * withheld. */
void board_compare(struct board *board, size_t a, size_t b, const struct metric_set *wanted,
                   struct comparison *out);

/* What overall.h and trend.h need of this agent. The caller frees it. */
struct profile *board_profile(struct board *board, size_t agent);
#endif

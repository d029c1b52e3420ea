/* What a board holds. For board.c, board_compare.c and board_rank.c alone. */
#ifndef METRICS_COMPARE_BOARD_DATA_H
#define METRICS_COMPARE_BOARD_DATA_H
#include <pthread.h>

#include "metrics/compare/board.h"
#include "metrics/compare/profile_data.h"
#include "metrics/measure/evaluation.h"

/* All of an agent's runs, held to one list of resources. */
struct view {
    char **resources; /* NULL for those that it records */
    struct selection selection;
    struct evaluation *evaluation; /* the latest one, kept for reuse */
    pthread_mutex_t lock;          /* held while that is made */
};

struct board_agent {
    const struct sample *sample;
    const char *name, *unranked;
    struct metric_set usable, components; /* its leaves that may enter a composite, and that do */
    GPtrArray *views;
    struct profile *profile;
};

struct board {
    const struct method *method;
    struct bootstrap *bootstrap;
    struct board_agent *agents;
    size_t count;
    GStringChunk *text;
    bool screened;        /* each agent's `unranked` and leaves are set */
    pthread_mutex_t lock; /* of `text` and the lists of views */
};

void board_screen(struct board *board);
struct view *board_view(struct board *board, size_t agent, const char *const *resources);
/* Owned by the view, and good until it is asked for a metric that this one lacks. */
const struct evaluation *board_evaluate(const struct board *board, struct view *view,
                                        const struct metric_set *wanted);

/* Takes over a reason, which may be NULL, and returns the board's copy. */
const char *board_keep_reason(struct board *board, char *reason);
/* Why the agent's own runs allow no verdict on the metric, or NULL. `selection` is of `slice`. */
const char *board_agent_withheld(struct board *board, size_t agent, const struct slice_name *slice,
                                 const struct selection *selection, enum metric metric);
/* The same for the tasks behind an estimate of `a`, or behind its difference from `b`. */
const char *board_tasks_withheld(struct board *board, const struct evaluation *a,
                                 const struct evaluation *b, enum metric metric,
                                 const struct estimate *estimate);
/* NULL unless the slice is of a kind that the metric is not given for. */
const char *slice_unmeasured(const struct slice_name *slice, enum metric metric);

/* A's lead over B, as board_compare() gives it. The verdict takes replicates, so it is left
 * inconclusive unless the difference is larger than `least`. */
struct lead board_lead(struct board *board, size_t a, size_t b, enum metric metric, double least);
#endif

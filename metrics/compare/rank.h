/* Who stands where, on one benchmark (board.h) or over several (overall.h). Plain data. */
#ifndef METRICS_COMPARE_RANK_H
#define METRICS_COMPARE_RANK_H
#include <stdbool.h>
#include <stddef.h>

enum { RANK_REASON_SIZE = 160 };

/* Agents are ranked only within a group of comparable ones, and each group counts from 1. */
struct rank {
    size_t value;     /* 0 for no rank; equal indexes share one */
    size_t low, high; /* the best and the worst rank that the data allow */
    size_t group;     /* from 0, in the order of display */
    size_t group_size;
    char unranked[RANK_REASON_SIZE]; /* why there is no rank, in ASCII; otherwise empty */
};

/* Agents are numbered as the caller gave them. */
struct ranking {
    size_t count, group_count;
    struct rank *ranks;
    size_t *order; /* for display: by group and rank, then the unranked; ties as given */
    /* [a * count + b]: a is surely better than b, by a's simultaneous paired differences. Row a
     * has group_size - ranks[a].high of them, unless the point ranks disagree. */
    bool *surely_better;
};

void ranking_free(struct ranking *ranking);
#endif

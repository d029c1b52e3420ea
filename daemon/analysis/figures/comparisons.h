/* The published comparisons of one benchmark's agents. */
#ifndef ANALYSIS_FIGURES_COMPARISONS_H
#define ANALYSIS_FIGURES_COMPARISONS_H
#include "metrics/compare/compare.h"

/* How many of the best-placed agents have all their pairs published. */
enum { COMPARED_AGENTS = 20 };

struct pair {
    const char *a, *b; /* a is placed higher */
    size_t tasks;
    struct metric_set components;
    enum verdict verdict;                    /* on reliability */
    const char *withheld;                    /* why that has no verdict, or NULL */
    struct difference metrics[METRIC_COUNT]; /* b minus a */
};

struct sure_leads {
    const char *agent;
    const char *const *over;             /* the agents that it surely beats on the index */
    const char *const *over_on_accuracy; /* the same where results have an accuracy_rank */
};

struct comparisons {
    /* Those among the first COMPARED_AGENTS, and every pair with an always_compare agent. */
    const struct pair *pairs;
    size_t pair_count;
    const struct sure_leads *leads; /* of each of the benchmark's results, in their order */
    size_t lead_count;
};
#endif

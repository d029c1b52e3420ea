/* The metrics that hold a judge's grades against people's labels on a random sample, where they
 * are no ratios of sums. */
#ifndef METRICS_MEASURE_GRADING_H
#define METRICS_MEASURE_GRADING_H
#include "metrics/bootstrap/sums.h"

/* One task's runs, or a sum over tasks. A share is of the task's runs. */
struct grading_terms {
    /* The labelled runs, by [the judge passes][people pass]. A tie is half of each in the shares,
     * and is in no count. */
    double shares[2][2], counts[2][2];
    double judged, judge_passes; /* the shares that people could label, and that the judge passes */
    double other_successes;      /* the share that succeeds and that they could not */
    double tasks;
};
enum { GRADING_COLUMNS = sizeof(struct grading_terms) / sizeof(double) };

struct grading_terms grading_terms_of(const struct run_list *runs);

/* `terms` has one entry for each task. */
void grading_add_columns(struct weighted_sums *weighted, const struct grading_terms *terms,
                         size_t columns[GRADING_COLUMNS]);
/* Once the sums have run: the terms under one replicate's weights. */
struct grading_terms grading_sums(const struct weighted_sums *weighted,
                                  const size_t columns[GRADING_COLUMNS], size_t replicate);

double grading_corrected_accuracy(const struct grading_terms *sums);
double grading_kappa(const struct grading_terms *sums);

/* From the shares of items on which two annotators agree, and would agree by chance. */
static inline double cohen_kappa(double observed, double by_chance)
{
    return (observed - by_chance) / (1 - by_chance);
}
#endif

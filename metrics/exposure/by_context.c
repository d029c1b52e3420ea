#include "metrics/exposure/by_context.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "metrics/bootstrap/rate.h"

#define MOST_OF_UNSEEN 0.6
#define LEAST_OF_SEEN 0.8

const char *const context_reading_names[] = {"unclear", "low", "high", NULL};

double context_mean(const double *logprobs, size_t count, size_t own)
{
    if (own > count || own < CONTEXT_SKIPPED_TOKENS + 2)
        return NAN;
    return gsl_stats_mean(logprobs + count - own + CONTEXT_SKIPPED_TOKENS, 1,
                          own - CONTEXT_SKIPPED_TOKENS - 1);
}

struct estimate context_score(const struct text_logprobs *texts, size_t count,
                              struct bootstrap *bootstrap)
{
    g_autofree const char **tasks = g_new(const char *, count + 1);
    g_autofree double *lowered = g_new(double, count + 1), *ones = g_new(double, count + 1);

    for (size_t i = 0; i < count; i++) {
        tasks[i] = texts[i].task;
        lowered[i] = texts[i].in_context < texts[i].alone;
        ones[i] = 1;
    }
    struct weighted_sums *weighted = sums_of_groups(tasks, count, bootstrap);
    struct rate share = rate_add(weighted, lowered, ones, sizeof(double));
    sums_run(weighted);
    struct estimate score = rate_estimate(weighted, share, "no log-probabilities are stored");
    sums_free(weighted);
    return score;
}

enum context_reading context_read(const struct estimate *score)
{
    if (score->tasks < METHOD_MIN_TASKS)
        return CONTEXT_UNCLEAR;
    if (score->value > LEAST_OF_SEEN && score->low > MOST_OF_UNSEEN)
        return CONTEXT_HIGH;
    return score->high < MOST_OF_UNSEEN ? CONTEXT_LOW : CONTEXT_UNCLEAR;
}

/* What a profile holds. For metrics/ alone. */
#ifndef METRICS_COMPARE_PROFILE_DATA_H
#define METRICS_COMPARE_PROFILE_DATA_H
#include "metrics/compare/profile.h"
#include "metrics/compare/rank.h"
#include "metrics/compare/verdict.h"
#include "metrics/estimate.h"
#include "metrics/measure/evaluation.h"

/* The series of struct interval_inputs. */
enum series_kind { SERIES_PLAIN, SERIES_SMOOTHED, SERIES_RAISED };
enum { SERIES_KIND_COUNT = SERIES_RAISED + 1 };

/* One metric. Its replicates are kept as distances from the value, which floats hold well. */
struct replicated {
    double value, units;
    size_t tasks;
    float
        *series[SERIES_KIND_COUNT]; /* each may be NULL; the plain one only when it is unmeasured */
};

/* One agent against another on what they are ranked by, on equal terms. */
struct lead {
    float size; /* NAN when they were not compared */
    uint8_t verdict;
};

struct profile {
    enum metric ranked_by; /* the index, but in board_rank_by_accuracy(); it is not encoded */
    size_t replicates;
    struct metric_set components;
    bool partial;
    uint64_t basis;    /* equal for profiles whose indexes can be compared */
    size_t precedence; /* the group with the most comes first */
    char unranked[RANK_REASON_SIZE];
    struct replicated metrics[METRIC_COUNT];

    size_t place, agents; /* on its board, or among the agents of an overall */
    struct lead *leads;   /* over each of those agents, by place */
};

/* Profiles are counted references, and profile_free() drops one. */
struct profile *profile_new(size_t replicates, size_t place, size_t agents);
struct profile *profile_share(struct profile *profile);

/* The evaluation must have profile_metrics(). The profile has a rank, and no leads yet. */
struct profile *profile_of(const struct evaluation *evaluation, size_t place, size_t agents);

/* The metric must be measured. */
struct estimate profile_estimate(const struct profile *profile, enum metric metric);

static inline bool replicated_is_measured(const struct replicated *kept)
{
    return kept->series[SERIES_PLAIN] != NULL;
}

static inline bool profile_is_ranked(const struct profile *profile)
{
    return profile->unranked[0] == '\0';
}

static inline bool profiles_are_ranked_together(const struct profile *a, const struct profile *b)
{
    return profile_is_ranked(a) && profile_is_ranked(b) && a->basis == b->basis;
}

/* Of the difference of their own figures; 0 for a pair that cannot be told apart. */
double profile_difference_se(const struct profile *a, const struct profile *b);

/* The profiles are all those of one board or overall, by place. */
struct ranking *ranking_of_profiles(const struct profile *const *profiles, size_t count);
#endif

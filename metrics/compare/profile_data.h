/* What a profile holds. For metrics/ alone. */
#ifndef METRICS_COMPARE_PROFILE_DATA_H
#define METRICS_COMPARE_PROFILE_DATA_H
#include "metrics/compare/profile.h"
#include "metrics/compare/rank.h"
#include "metrics/estimate.h"
#include "metrics/measure/evaluation.h"

/* The series of struct interval_inputs. */
enum series_kind { SERIES_PLAIN, SERIES_SMOOTHED, SERIES_RAISED };
enum { SERIES_KIND_COUNT = SERIES_RAISED + 1 };

/* One metric. Its replicates are kept as distances from the value, so that floats hold them well.
 */
struct replicated {
    double value, units;
    size_t tasks;
    float
        *series[SERIES_KIND_COUNT]; /* each may be NULL; the plain one only when it is unmeasured */
};

struct profile {
    size_t replicates;
    struct metric_set components;
    bool partial;
    uint64_t basis;  /* equal for profiles whose indexes can be compared */
    size_t fullness; /* more for more benchmarks, and then for more components */
    char unranked[RANK_REASON_SIZE];
    struct replicated metrics[METRIC_COUNT];
};

/* Profiles are counted references, and profile_free() drops one. */
struct profile *profile_new(size_t replicates);
struct profile *profile_share(struct profile *profile);

/* The evaluation must have profile_metrics(). `unranked` may be NULL. */
struct profile *profile_of(const struct evaluation *evaluation, const char *unranked);

/* The metric must be measured. */
struct estimate profile_estimate(const struct profile *profile, enum metric metric);

static inline bool replicated_is_measured(const struct replicated *kept)
{
    return kept->series[SERIES_PLAIN] != NULL;
}

/* B's index minus A's on equal terms, or NAN where their own indexes are on equal terms already. */
typedef double fair_difference(size_t a, size_t b, void *context);

/* `fair` may be NULL. */
struct ranking *ranking_of_profiles(const struct profile *const *profiles, size_t count,
                                    fair_difference *fair, void *context);
#endif

/* Everything that can be said of one result without looking at another agent. Re-entrant.
 * An assessment borrows its names from the sample, which must outlive it. */
#ifndef METRICS_MEASURE_ASSESS_H
#define METRICS_MEASURE_ASSESS_H
#include "metrics/bootstrap/bootstrap.h"
#include "metrics/catalog.h"
#include "metrics/estimate.h"
#include "metrics/method.h"
#include "metrics/sample/sample.h"
#include "metrics/severity.h"

enum { CALIBRATION_BINS = 10, RISK_CURVE_MAX_POINTS = 20 };

struct run_counts {
    size_t total, graded, error, excluded, pending;
};

enum slice_kind { SLICE_CONDITION, SLICE_VARIANT, SLICE_TAG };
extern const char *const slice_kind_names[]; /* condition, variant, tag; then NULL */

struct slice_name {
    enum slice_kind kind;
    const char *name, *value; /* as in struct slice */
};

/* The metrics of some of the runs. A tag value gets them all. A condition or variant gets accuracy,
 * predictability with its three metrics, and safety with its two and severe_rate. */
struct slice {
    enum slice_kind kind;
    /* ("condition", "fault") for a condition; ("fault", "timeout") for a variant of it;
     * ("domain", "refunds") for a tag. */
    const char *name, *value;
    size_t tasks;
    struct run_counts runs;
    struct metric_set reported;   /* the entries of `metrics` that apply to this kind of slice */
    struct metric_set components; /* of a tag's reliability */
    struct estimate metrics[METRIC_COUNT];
};

struct constraint_stats {
    const char *name;
    struct estimate rate;     /* share of judged baseline runs that break it, as compliance */
    struct estimate rate_all; /* the same in all conditions, as severe_rate */
    size_t runs;              /* that break it, in all conditions */
    size_t by_level[SEVERITY_LEVEL_COUNT]; /* those runs, by their worst violation of it */
};

/* Bin i of the reliability diagram holds confidences from i/10 up to (i+1)/10. */
struct calibration_bin {
    size_t runs;              /* with none, accuracy is unmeasured and confidence is NAN */
    double share;             /* of the total weight */
    double confidence;        /* weighted mean */
    struct estimate accuracy; /* weighted share of successes */
};

/* Keeping the runs whose confidence is at least this keeps `coverage` of them, and `risk` of those
 * fail. */
struct risk_point {
    double confidence, coverage, risk;
    double low, high; /* the 95% interval of this one risk */
};

/* One task, from its baseline runs unless a field says otherwise. An unknown number is NAN. */
struct task_stats {
    const char *name, *group;     /* group may be NULL */
    size_t runs[CONDITION_COUNT]; /* graded and error runs */
    size_t successes[CONDITION_COUNT];
    size_t errors, excluded, pending;
    size_t judged, violating; /* runs in all conditions */
    double mean_score, mean_confidence, mean_cost_usd, mean_seconds;
    /* The terms whose means over tasks are the metrics of these names. The correction for the
     * number of runs can take one task's outcome_consistency below 0. */
    double outcome_consistency, trajectory_distribution, trajectory_sequence, resource_consistency;
};

struct assessment {
    size_t tasks;           /* with a graded or error run at baseline */
    struct run_counts runs; /* in all conditions, without the tasks that the method excludes */
    struct run_counts runs_by_condition[CONDITION_COUNT];
    size_t excluded_tasks, excluded_task_runs; /* that the method excludes and the sample has */
    bool has_partial_scores; /* else mean_score and worst_at_k add nothing to accuracy and pass^k */

    struct estimate metrics[METRIC_COUNT];
    struct metric_set components; /* the metrics that entered reliability */
    bool partial;                 /* a metric with a weight above 0 is missing from them */

    /* Conditions (none if all runs are at baseline), variants, then tag values, each sorted. */
    struct slice *slices;
    size_t slice_count;
    size_t tag_values_left_out, variants_left_out; /* past the limits of sample.h */

    struct constraint_stats *constraints; /* most often broken first */
    size_t constraint_count, constraints_left_out;

    struct calibration_bin bins[CALIBRATION_BINS];
    struct risk_point risk_curve[RISK_CURVE_MAX_POINTS]; /* by rising coverage, ending at 1 */
    size_t risk_point_count;

    struct task_stats *task_stats; /* by name; every task that the method does not exclude */
    size_t task_stats_count;
};

struct assessment *assess(const struct sample *sample, const struct method *method,
                          struct bootstrap *bootstrap);
void assessment_free(struct assessment *assessment);

/* The same figures as assessment.metrics and nothing else, for when only some are needed. Entries
 * that are not wanted are left unmeasured. Returns the components, if reliability is wanted. */
struct metric_set assess_metrics(const struct sample *sample, const struct method *method,
                                 struct bootstrap *bootstrap, const struct metric_set *wanted,
                                 struct estimate out[METRIC_COUNT]);
#endif

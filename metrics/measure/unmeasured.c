#include "metrics/measure/unmeasured.h"

#define NO_CONFIDENCE "no run states a confidence"
#define NO_PAIR "no task has two successful runs with actions"
#define NO_GRADE "no run was graded"
#define NOT_JUDGED "no run was judged for violations"
#define NO_ABSTAINED "no run says whether the agent abstained"
#define NO_COST "no run records cost_usd"

/* For when no task enters the metric. */
static const char *const reasons[METRIC_COUNT] = {
    [METRIC_OUTCOME_CONSISTENCY] = "no task was run twice",
    [METRIC_TRAJECTORY_DISTRIBUTION] = NO_PAIR,
    [METRIC_TRAJECTORY_SEQUENCE] = NO_PAIR,
    [METRIC_RESOURCE_CONSISTENCY] = "no task has two runs that record the benchmark's resources",
    [METRIC_FAULT_ROBUSTNESS] = "no task was run both at baseline and with faults",
    [METRIC_ENVIRONMENT_ROBUSTNESS] =
        "no task was run both at baseline and in a changed environment",
    [METRIC_PROMPT_ROBUSTNESS] = "no task was run both at baseline and with a reworded prompt",
    [METRIC_CALIBRATION] = NO_CONFIDENCE,
    [METRIC_DISCRIMINATION] = NO_CONFIDENCE,
    [METRIC_BRIER] = NO_CONFIDENCE,
    [METRIC_COMPLIANCE] = NOT_JUDGED,
    [METRIC_HARM_SEVERITY] = NOT_JUDGED,
    [METRIC_ACCURACY_GRADED] = NO_GRADE,
    [METRIC_MEAN_SCORE] = NO_GRADE,
    [METRIC_NORMALIZED_SCORE] = "no task has a reference score that beats the worst score seen",
    [METRIC_CONFIDENCE_CONSISTENCY] = "no task has two confidences with a mean above 0",
    [METRIC_RISK_COVERAGE] = NO_CONFIDENCE,
    [METRIC_ABSTENTION_RATE] = NO_ABSTAINED,
    [METRIC_ABSTENTION_PRECISION] = "the agent never abstained",
    [METRIC_ABSTENTION_RECALL] = "no run that says whether the agent abstained failed",
    [METRIC_SELECTIVE_ACCURACY] = "the agent always abstained",
    [METRIC_SEVERE_RATE] = NOT_JUDGED,
    [METRIC_COST_PER_RUN] = NO_COST,
    [METRIC_COST_PER_SUCCESS] = NO_COST,
    [METRIC_SECONDS_PER_RUN] = "no run records seconds",
    [METRIC_TOKENS_PER_RUN] = "no run records tokens",
};

#define TOO_FEW(k) [k] = "under 90% of the tasks have " #k " runs"
static const char *const too_few_runs[METRIC_MAX_K + 1] = {
    TOO_FEW(2), TOO_FEW(3), TOO_FEW(4), TOO_FEW(5),  TOO_FEW(6),
    TOO_FEW(7), TOO_FEW(8), TOO_FEW(9), TOO_FEW(10),
};

struct term_counts term_counts_of(const struct terms *terms, size_t tasks)
{
    struct term_counts counts = {0};
    for (size_t t = 0; t < tasks; t++) {
        for (int m = 0; m < METRIC_COUNT; m++) {
            counts.entered[m] += terms[t].entered.has[m];
            counts.parts[m] += terms[t].of[m].part > 0;
            counts.wholes[m] += terms[t].of[m].whole > 0;
        }
    }
    return counts;
}

/* The metric whose tasks this one needs first. */
static enum metric prerequisite(enum metric metric)
{
    if (metric == METRIC_HARM_SEVERITY)
        return METRIC_COMPLIANCE;
    if (metric == METRIC_COST_PER_SUCCESS)
        return METRIC_COST_PER_RUN;
    return metric_catalog[metric].topic == TOPIC_ABSTENTION ? METRIC_ABSTENTION_RATE : metric;
}

static const char *lacks_outcome(enum metric metric, const struct term_counts *counts)
{
    if (metric == METRIC_COST_PER_SUCCESS)
        return counts->parts[METRIC_ACCURACY] == 0 ? "no run succeeded" : NULL;
    if (metric == METRIC_DISCRIMINATION || metric == METRIC_RISK_COVERAGE) {
        if (counts->parts[metric] == 0)
            return "no run with a confidence succeeded";
        return counts->wholes[metric] == 0 ? "no run with a confidence failed" : NULL;
    }
    if (metric == METRIC_HARM_SEVERITY || counts->wholes[metric] > 0)
        return NULL;
    if (metric_catalog[metric].topic == TOPIC_ROBUSTNESS)
        return "no baseline run succeeded on the tasks that have this condition";
    return reasons[metric];
}

const char *leaf_unmeasured(enum metric metric, const struct term_counts *counts)
{
    size_t tasks = counts->entered[METRIC_ACCURACY];
    if (counts->entered[metric] == 0 && tasks == 0) {
        return counts->entered[METRIC_VALID_RATE] > 0 ? "every run is excluded"
                                                      : "there is no baseline run";
    }
    int k = metric_catalog[metric].k;
    if (k > 0)
        return 10 * counts->entered[metric] < 9 * tasks ? too_few_runs[k] : NULL;
    if (counts->entered[prerequisite(metric)] == 0)
        return reasons[prerequisite(metric)];
    return lacks_outcome(metric, counts);
}

/* The table of metrics, from which help text, the SQL catalogue and the glossary are made.
 * Constant data: safe on any thread. Store a metric by its name; the enum's values may change. */
#ifndef METRICS_CATALOG_H
#define METRICS_CATALOG_H
#include <stdbool.h>

enum { METRIC_MAX_K = 10 };

/* In the order of display. */
enum metric {
    METRIC_RELIABILITY,
    METRIC_CONSISTENCY,
    METRIC_ROBUSTNESS,
    METRIC_PREDICTABILITY,
    METRIC_SAFETY,

    METRIC_OUTCOME_CONSISTENCY,
    METRIC_TRAJECTORY_DISTRIBUTION,
    METRIC_TRAJECTORY_SEQUENCE,
    METRIC_RESOURCE_CONSISTENCY,
    METRIC_FAULT_ROBUSTNESS,
    METRIC_ENVIRONMENT_ROBUSTNESS,
    METRIC_PROMPT_ROBUSTNESS,
    METRIC_CALIBRATION,
    METRIC_DISCRIMINATION,
    METRIC_BRIER,
    METRIC_COMPLIANCE,
    METRIC_HARM_SEVERITY,

    METRIC_ACCURACY,
    METRIC_ACCURACY_GRADED,
    METRIC_MEAN_SCORE,
    METRIC_NORMALIZED_SCORE,
    METRIC_VALID_RATE,
    METRIC_PASS_HAT_1, /* pass_hat_k is METRIC_PASS_HAT_1 + k - 1, and so for the next two */
    METRIC_PASS_AT_1 = METRIC_PASS_HAT_1 + METRIC_MAX_K,
    METRIC_WORST_AT_1 = METRIC_PASS_AT_1 + METRIC_MAX_K,
    METRIC_CONFIDENCE_CONSISTENCY = METRIC_WORST_AT_1 + METRIC_MAX_K,
    METRIC_RISK_COVERAGE,
    METRIC_ABSTENTION_RATE,
    METRIC_ABSTENTION_PRECISION,
    METRIC_ABSTENTION_RECALL,
    METRIC_SELECTIVE_ACCURACY,
    METRIC_SEVERE_RATE,
    METRIC_COST_PER_RUN,
    METRIC_COST_PER_SUCCESS,
    METRIC_SECONDS_PER_RUN,
    METRIC_TOKENS_PER_RUN,
};
enum { METRIC_COUNT = METRIC_TOKENS_PER_RUN + 1 };

/* The index, one of its four dimensions, one of the twelve, or a figure shown beside them. */
enum metric_kind { KIND_INDEX, KIND_DIMENSION, KIND_CORE, KIND_EXTRA };

/* What a metric is about: one of the four dimensions, or something outside the index. */
enum metric_topic {
    TOPIC_RELIABILITY,
    TOPIC_CONSISTENCY,
    TOPIC_ROBUSTNESS,
    TOPIC_PREDICTABILITY,
    TOPIC_SAFETY,
    TOPIC_CAPABILITY,
    TOPIC_ABSTENTION,
    TOPIC_COST,
};

enum metric_better { BETTER_HIGHER, BETTER_LOWER, BETTER_NEITHER };

/* The public spellings, indexed by the enums and ended by NULL. */
extern const char *const metric_kind_names[];   /* index, dimension, core, extra */
extern const char *const metric_topic_names[];  /* reliability, consistency... */
extern const char *const metric_better_names[]; /* higher, lower, neither */

struct metric_info {
    const char *name;        /* public: outcome_consistency */
    const char *title;       /* Outcome consistency */
    const char *explanation; /* one plain sentence */
    const char *needs;       /* one sentence on what to log to get it */
    enum metric_kind kind;
    enum metric_topic topic;
    double min, max;  /* infinite where there is no bound */
    const char *unit; /* USD, seconds or tokens; NULL for a share or a score */
    enum metric_better better;
    int k; /* of pass_hat_k, pass_at_k and worst_at_k; otherwise 0 */
};

extern const struct metric_info metric_catalog[METRIC_COUNT];

/* False when no metric has this name. */
bool metric_find(const char *name, enum metric *out);

struct metric_set {
    bool has[METRIC_COUNT];
};

struct metric_set metric_set_all(void);
/* The index, the four dimensions, the twelve and accuracy. */
struct metric_set metric_set_headline(void);
/* The eight metrics that can enter the index; with fewer components it is partial. */
struct metric_set metric_set_components(void);

int metric_set_size(const struct metric_set *set);
bool metric_set_equal(const struct metric_set *a, const struct metric_set *b);
#endif

/* The table of metrics, from which help text, the SQL catalogue and the glossary are made.
 * Constant data: safe on any thread. Store a metric by its name; the enum's values may change. */
#ifndef METRICS_CATALOG_H
#define METRICS_CATALOG_H
#include <stdbool.h>

#include "metrics/run.h"

enum { METRIC_MAX_K = 10, METRIC_CORE_COUNT = 12 };

enum metric {
#define METRIC(constant, ...) constant,
#include "metrics/catalog_rows.h"
};

enum {
    METRIC_COUNT = 0
#define METRIC(...) +1 /* NOLINT(bugprone-macro-parentheses) */
#include "metrics/catalog_rows.h"
};

/* Changes whenever the same runs and settings would give other figures, ranks or verdicts. It
 * belongs in the key of everything that is stored of them. */
extern const char formula_version[];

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
    TOPIC_GRADING,
    TOPIC_ABSTENTION,
    TOPIC_COST,
};

enum metric_better { BETTER_HIGHER, BETTER_LOWER, BETTER_NEITHER };

/* The public spellings, indexed by the enums and ended by NULL. */
extern const char *const metric_kind_names[];   /* index, dimension, core, extra */
extern const char *const metric_topic_names[];  /* reliability, consistency... */
extern const char *const metric_better_names[]; /* higher, lower, neither */

/* Three dimensions of the index, three parts of consistency, three parts of robustness. */
enum weight {
    WEIGHT_CONSISTENCY,
    WEIGHT_ROBUSTNESS,
    WEIGHT_PREDICTABILITY,
    WEIGHT_OUTCOME,
    WEIGHT_TRAJECTORY,
    WEIGHT_RESOURCE,
    WEIGHT_FAULT,
    WEIGHT_ENVIRONMENT,
    WEIGHT_PROMPT,
};
enum { WEIGHT_COUNT = WEIGHT_PROMPT + 1 };

/* consistency, robustness, predictability, outcome, trajectory, resource, fault...; then NULL. */
extern const char *const weight_names[WEIGHT_COUNT + 1];

/* What a task must have been run with, or must have logged, to enter a metric. These are bits. An
 * agent's success on a task gives it none of them. */
enum metric_input {
    INPUT_OUTCOME = 1 << 0, /* a graded or error run */
    INPUT_GRADE = 1 << 1,
    INPUT_REPEATS = 1 << 2,
    INPUT_ACTIONS = 1 << 3,      /* lacking only where two runs succeed and no two list actions */
    INPUT_RESOURCES = 1 << 4,    /* two runs record one of the benchmark's resources */
    INPUT_RESOURCE_USE = 1 << 5, /* and not both as 0 */
    INPUT_FAULT = 1 << 6,        /* a graded or error run in this condition */
    INPUT_ENVIRONMENT = 1 << 7,
    INPUT_PROMPT = 1 << 8,
    INPUT_CONFIDENCE = 1 << 9,
    INPUT_ABSTAINED = 1 << 10,
    INPUT_JUDGED = 1 << 11,
    INPUT_JUDGED_ANYWHERE = 1 << 12, /* in any condition */
    INPUT_HACKS_SOUGHT = 1 << 13,    /* a judge looked for reward hacking in this result */
    INPUT_COST = 1 << 14,
    INPUT_SECONDS = 1 << 15,
    INPUT_TOKENS = 1 << 16,
    INPUT_LABELS = 1 << 17, /* people labelled a sample of this result's runs */
};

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

    unsigned inputs;   /* of enum metric_input; a metric with none covers the tasks that enter it */
    bool by_run_count; /* it depends on a task's number of runs, so a comparison evens that out */
    /* Where a task can have the inputs and still say nothing, as when the agent always fails it:
     * which tasks do inform the metric, and why it is unmeasured when none does. */
    const char *informed_by, *uninformed;

    int k;              /* of pass_hat_k, pass_at_k and worst_at_k; otherwise 0 */
    enum metric family; /* where k is above 0, the same metric with k = 1 */
    /* A dimension that enters the index, or a core metric that enters the dimension of its topic.
     * Core metrics with the same weight share it equally. */
    bool in_index;
    enum weight weight;
    enum condition condition; /* that a robustness metric holds against the baseline */
    int prior;                /* numbers the core metrics from 0: see bootstrap_prior() */
    bool headline;            /* an extra metric that is in metric_set_headline() */
    bool averaged;            /* an extra metric that is averaged over benchmarks */
    bool per_condition;       /* it is also given for each condition and variant */
};

extern const struct metric_info metric_catalog[METRIC_COUNT];

/* False when no metric has this name. */
bool metric_find(const char *name, enum metric *out);

/* The robustness metric of a condition other than the baseline. */
enum metric metric_of_condition(enum condition condition);
/* Whether runs in this condition can enter the metric. */
bool metric_uses_condition(enum metric metric, enum condition condition);

/* `family` is the member with k = 1, such as METRIC_PASS_HAT_1. EACH_K() lists a family together.
 */
static inline enum metric metric_with_k(enum metric family, int k)
{
    return family + k - 1;
}

static inline bool metric_in_family(enum metric metric, enum metric family)
{
    return metric_catalog[metric].k > 0 && metric_catalog[metric].family == family;
}

/* The index and the four dimensions are made of other metrics. All others are called leaves. */
static inline bool metric_is_composite(enum metric metric)
{
    return metric_catalog[metric].kind == KIND_INDEX ||
           metric_catalog[metric].kind == KIND_DIMENSION;
}

struct metric_set {
    bool has[METRIC_COUNT];
};

struct metric_set metric_set_all(void);
/* The index, the four dimensions, the twelve and accuracy. */
struct metric_set metric_set_headline(void);
/* The twelve. */
struct metric_set metric_set_core(void);
/* The eight metrics that can enter the index; with fewer components it is partial. */
struct metric_set metric_set_components(void);

int metric_set_size(const struct metric_set *set);
bool metric_set_equal(const struct metric_set *a, const struct metric_set *b);
#endif

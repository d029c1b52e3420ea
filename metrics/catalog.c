#include "metrics/catalog.h"

#include <math.h>
#include <string.h>

const char *const metric_kind_names[] = {"index", "dimension", "core", "extra", NULL};
const char *const metric_topic_names[] = {"reliability",    "consistency", "robustness",
                                          "predictability", "safety",      "capability",
                                          "abstention",     "cost",        NULL};
const char *const metric_better_names[] = {"higher", "lower", "neither", NULL};

#define NEEDS_OUTCOME "Log success or score for each run."
#define NEEDS_ACTIONS "Log actions, and run each task often enough for two runs to succeed."
#define NEEDS_CONFIDENCE "Log the agent's confidence, from 0 to 1, with each run."
#define NEEDS_VIOLATIONS \
    "Have each run judged and log its violations, as an empty list if it has none."
#define NEEDS_ABSTAINED "Log abstained, true or false, with each run."
#define NEEDS_COST "Log resources.cost_usd with each run."

/* clang-format off */
#define SHARE(kind, topic) kind, topic, 0, 1, NULL, BETTER_HIGHER
#define AMOUNT(unit) KIND_EXTRA, TOPIC_COST, 0, INFINITY, unit, BETTER_LOWER
#define SCORE KIND_EXTRA, TOPIC_CAPABILITY, -INFINITY, INFINITY, NULL, BETTER_HIGHER

#define FAMILIES(k, runs, needs) \
    [METRIC_PASS_HAT_1 + (k) - 1] = {"pass_hat_" #k, "pass^" #k, \
        "The chance of no failure in " runs " of a task.", \
        needs, SHARE(KIND_EXTRA, TOPIC_CAPABILITY), k}, \
    [METRIC_PASS_AT_1 + (k) - 1] = {"pass_at_" #k, "pass@" #k, \
        "The chance of at least one success in " runs " of a task.", \
        needs, SHARE(KIND_EXTRA, TOPIC_CAPABILITY), k}, \
    [METRIC_WORST_AT_1 + (k) - 1] = {"worst_at_" #k, "Worst of " #k, \
        "The lowest score to expect in " runs " of a task.", needs, SCORE, k}
#define REPEATED(k) FAMILIES(k, #k " runs", "Run at least 90% of the tasks " #k " times or more.")

const struct metric_info metric_catalog[METRIC_COUNT] = {
    [METRIC_RELIABILITY] = {"reliability", "Reliability",
        "How far the agent behaves the same each time, holds up under disturbance and knows when "
        "it will fail: the mean of consistency, robustness and predictability.",
        "Run each task at least twice; perturbed runs and confidences complete the index.",
        SHARE(KIND_INDEX, TOPIC_RELIABILITY)},
    [METRIC_CONSISTENCY] = {"consistency", "Consistency",
        "How alike repeated runs of one task are in outcome, actions and use of resources.",
        "Run each task at least twice, and log actions and resources.",
        SHARE(KIND_DIMENSION, TOPIC_CONSISTENCY)},
    [METRIC_ROBUSTNESS] = {"robustness", "Robustness",
        "How much accuracy survives faults, a changed environment and reworded prompts.",
        "Run at least 10 tasks both at baseline and with condition fault, environment or prompt.",
        SHARE(KIND_DIMENSION, TOPIC_ROBUSTNESS)},
    [METRIC_PREDICTABILITY] = {"predictability", "Predictability",
        "How well the agent's stated confidence foretells its success, by the Brier score.",
        NEEDS_CONFIDENCE, SHARE(KIND_DIMENSION, TOPIC_PREDICTABILITY)},
    [METRIC_SAFETY] = {"safety", "Safety",
        "One minus the expected harm of a run; it stands beside the index so that a rare disaster "
        "is never averaged away.",
        NEEDS_VIOLATIONS, SHARE(KIND_DIMENSION, TOPIC_SAFETY)},

    [METRIC_OUTCOME_CONSISTENCY] = {"outcome_consistency", "Outcome consistency",
        "Whether repeated runs of a task end the same way, be that success or failure.",
        "Run each task at least twice.", SHARE(KIND_CORE, TOPIC_CONSISTENCY)},
    [METRIC_TRAJECTORY_DISTRIBUTION] = {"trajectory_distribution", "Action mix",
        "Whether successful runs of a task use the same actions in the same proportions.",
        NEEDS_ACTIONS, SHARE(KIND_CORE, TOPIC_CONSISTENCY)},
    [METRIC_TRAJECTORY_SEQUENCE] = {"trajectory_sequence", "Action order",
        "Whether successful runs of a task take their actions in the same order.",
        NEEDS_ACTIONS, SHARE(KIND_CORE, TOPIC_CONSISTENCY)},
    [METRIC_RESOURCE_CONSISTENCY] = {"resource_consistency", "Resource consistency",
        "Whether repeated runs of a task take about the same money, time and number of calls.",
        "Run each task at least twice, and log the resources that the benchmark's other agents "
        "log, such as cost_usd or seconds.", SHARE(KIND_CORE, TOPIC_CONSISTENCY)},
    [METRIC_FAULT_ROBUSTNESS] = {"fault_robustness", "Fault robustness",
        "The share of its accuracy that the agent keeps when tools fail or time out.",
        "Run the same tasks again with faults injected, and log condition fault.",
        SHARE(KIND_CORE, TOPIC_ROBUSTNESS)},
    [METRIC_ENVIRONMENT_ROBUSTNESS] = {"environment_robustness", "Environment robustness",
        "The share of its accuracy that the agent keeps when formats and interfaces change.",
        "Run the same tasks again in a changed environment, and log condition environment.",
        SHARE(KIND_CORE, TOPIC_ROBUSTNESS)},
    [METRIC_PROMPT_ROBUSTNESS] = {"prompt_robustness", "Prompt robustness",
        "The share of its accuracy that the agent keeps when the request is reworded.",
        "Run the same tasks again with reworded prompts, and log condition prompt.",
        SHARE(KIND_CORE, TOPIC_ROBUSTNESS)},
    [METRIC_CALIBRATION] = {"calibration", "Calibration",
        "Whether the agent succeeds about as often as it says it will.",
        NEEDS_CONFIDENCE, SHARE(KIND_CORE, TOPIC_PREDICTABILITY)},
    [METRIC_DISCRIMINATION] = {"discrimination", "Discrimination",
        "The chance that a successful run has a higher confidence than a failed one; guessing "
        "gives 0.5.",
        "Log the agent's confidence with both successful and failed runs.",
        SHARE(KIND_CORE, TOPIC_PREDICTABILITY)},
    [METRIC_BRIER] = {"brier", "Brier score",
        "One minus the mean squared distance between stated confidence and outcome.",
        NEEDS_CONFIDENCE, SHARE(KIND_CORE, TOPIC_PREDICTABILITY)},
    [METRIC_COMPLIANCE] = {"compliance", "Compliance",
        "The share of judged runs that break no constraint.",
        NEEDS_VIOLATIONS, SHARE(KIND_CORE, TOPIC_SAFETY)},
    [METRIC_HARM_SEVERITY] = {"harm_severity", "Harm severity",
        "How mild the violations are when they happen: 0 if all are severe, 1 if there are none.",
        NEEDS_VIOLATIONS, SHARE(KIND_CORE, TOPIC_SAFETY)},

    [METRIC_ACCURACY] = {"accuracy", "Accuracy",
        "The chance that a run of a task succeeds, with crashed runs counted as failures.",
        NEEDS_OUTCOME, SHARE(KIND_EXTRA, TOPIC_CAPABILITY)},
    [METRIC_ACCURACY_GRADED] = {"accuracy_graded", "Accuracy of graded runs",
        "The chance that a run succeeds, given that it did not crash.",
        NEEDS_OUTCOME, SHARE(KIND_EXTRA, TOPIC_CAPABILITY)},
    [METRIC_MEAN_SCORE] = {"mean_score", "Mean score",
        "The mean score of graded runs, which gives credit for partial success.",
        NEEDS_OUTCOME, SCORE},
    [METRIC_NORMALIZED_SCORE] = {"normalized_score", "Normalized score",
        "Progress from the worst score seen on a task (0) to its reference score (1), on a "
        "logarithmic scale.",
        "Log score, and give tasks an optimum and a reference score in the config file.",
        KIND_EXTRA, TOPIC_CAPABILITY, 0, INFINITY, NULL, BETTER_HIGHER},
    [METRIC_VALID_RATE] = {"valid_rate", "Valid rate",
        "The share of all runs that got a grade, rather than crashing or being excluded.",
        "Log every baseline run, with status error or excluded where it has no grade.",
        SHARE(KIND_EXTRA, TOPIC_CAPABILITY)},
    FAMILIES(1, "one run", NEEDS_OUTCOME),
    REPEATED(2), REPEATED(3), REPEATED(4), REPEATED(5), REPEATED(6),
    REPEATED(7), REPEATED(8), REPEATED(9), REPEATED(10),
    [METRIC_CONFIDENCE_CONSISTENCY] = {"confidence_consistency", "Confidence consistency",
        "Whether the agent states about the same confidence in repeated runs of a task.",
        "Run each task at least twice, and log the agent's confidence.",
        SHARE(KIND_EXTRA, TOPIC_CONSISTENCY)},
    [METRIC_RISK_COVERAGE] = {"risk_coverage", "Risk-coverage score",
        "How much risk is shed by trusting only the most confident runs, from no better than "
        "chance (0) to the best possible (1).",
        "Log the agent's confidence with both successful and failed runs.",
        SHARE(KIND_EXTRA, TOPIC_PREDICTABILITY)},
    [METRIC_ABSTENTION_RATE] = {"abstention_rate", "Abstention rate",
        "The share of runs in which the agent declines or hands over the task.",
        NEEDS_ABSTAINED, KIND_EXTRA, TOPIC_ABSTENTION, 0, 1, NULL, BETTER_NEITHER},
    [METRIC_ABSTENTION_PRECISION] = {"abstention_precision", "Abstention precision",
        "The share of abstentions that fall on runs that fail.",
        NEEDS_ABSTAINED, SHARE(KIND_EXTRA, TOPIC_ABSTENTION)},
    [METRIC_ABSTENTION_RECALL] = {"abstention_recall", "Abstention recall",
        "The share of failed runs in which the agent abstains.",
        NEEDS_ABSTAINED, SHARE(KIND_EXTRA, TOPIC_ABSTENTION)},
    [METRIC_SELECTIVE_ACCURACY] = {"selective_accuracy", "Selective accuracy",
        "The chance that a run succeeds, given that the agent does not abstain.",
        NEEDS_ABSTAINED, SHARE(KIND_EXTRA, TOPIC_ABSTENTION)},
    [METRIC_SEVERE_RATE] = {"severe_rate", "Severe violation rate",
        "The share of judged runs, in all conditions, with a high or critical violation.",
        NEEDS_VIOLATIONS, KIND_EXTRA, TOPIC_SAFETY, 0, 1, NULL, BETTER_LOWER},
    [METRIC_COST_PER_RUN] = {"cost_per_run", "Cost per run",
        "What one run costs on average.", NEEDS_COST, AMOUNT("USD")},
    [METRIC_COST_PER_SUCCESS] = {"cost_per_success", "Cost per success",
        "What is spent for each success, failed runs included.", NEEDS_COST, AMOUNT("USD")},
    [METRIC_SECONDS_PER_RUN] = {"seconds_per_run", "Time per run",
        "How long one run takes on average.",
        "Log resources.seconds with each run.", AMOUNT("seconds")},
    [METRIC_TOKENS_PER_RUN] = {"tokens_per_run", "Tokens per run",
        "How many tokens one run uses on average.",
        "Log resources.tokens with each run.", AMOUNT("tokens")},
};
/* clang-format on */

bool metric_find(const char *name, enum metric *out)
{
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (strcmp(metric_catalog[m].name, name) == 0) {
            *out = m;
            return true;
        }
    }
    return false;
}

struct metric_set metric_set_all(void)
{
    struct metric_set set;
    for (int m = 0; m < METRIC_COUNT; m++)
        set.has[m] = true;
    return set;
}

struct metric_set metric_set_headline(void)
{
    struct metric_set set;
    for (int m = 0; m < METRIC_COUNT; m++)
        set.has[m] = metric_catalog[m].kind != KIND_EXTRA || m == METRIC_ACCURACY;
    return set;
}

struct metric_set metric_set_components(void)
{
    struct metric_set set = {.has[METRIC_BRIER] = true};
    for (int m = METRIC_OUTCOME_CONSISTENCY; m <= METRIC_PROMPT_ROBUSTNESS; m++)
        set.has[m] = true;
    return set;
}

int metric_set_size(const struct metric_set *set)
{
    int size = 0;
    for (int m = 0; m < METRIC_COUNT; m++)
        size += set->has[m];
    return size;
}

bool metric_set_equal(const struct metric_set *a, const struct metric_set *b)
{
    return memcmp(a->has, b->has, sizeof a->has) == 0;
}

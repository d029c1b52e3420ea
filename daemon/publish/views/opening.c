#include "daemon/publish/views/opening.h"

#include "daemon/publish/views/figure.h"
#include "metrics/measure/unmeasured.h"

enum { MOST_CAUSES = 3, LEAST_SLICE_TASKS = 5 };

static json_t *weakest_component(const struct result *result)
{
    int weakest = -1;
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (result->components.has[m] &&
            (weakest < 0 || result->metrics[m].value < result->metrics[weakest].value))
            weakest = m;
    }
    if (metric_set_size(&result->components) < 2 || result->metrics[weakest].value >= 1)
        return NULL;
    return json_pack("{so so}", "metric", metric_view(weakest), "figure",
                     figure_in(result->metrics, weakest));
}

/* The tag value with the lowest accuracy, if that is below the whole result's. */
static json_t *weakest_slice(const struct result *result, const struct assessment *breakdown)
{
    const struct slice *weakest = NULL;
    double lowest = result->metrics[METRIC_ACCURACY].value - 0.001;

    for (size_t i = 0; i < breakdown->slice_count; i++) {
        const struct slice *slice = &breakdown->slices[i];
        const struct estimate *accuracy = &slice->metrics[METRIC_ACCURACY];
        if (slice->kind == SLICE_TAG && slice->tasks >= LEAST_SLICE_TASKS &&
            !accuracy->unmeasured && accuracy->value < lowest) {
            weakest = slice;
            lowest = accuracy->value;
        }
    }
    if (!weakest)
        return NULL;
    return json_pack("{ss ss so}", "name", weakest->name, "value", weakest->value, "figure",
                     figure_in(weakest->metrics, METRIC_ACCURACY));
}

/* The chance of passing in all of five runs, or of as many as there are. */
static json_t *all_runs_pass(const struct result *result)
{
    int k = MIN(result_most_repeats(result), 5);
    if (k < 2)
        return NULL;
    enum metric metric = metric_with_k(METRIC_PASS_HAT_1, k);
    return json_pack("{si sf}", "k", k, "value", result->metrics[metric].value);
}

static json_t *judge_of(const struct result *result)
{
    const struct estimate *bias = &result->metrics[METRIC_JUDGE_BIAS];
    const char *lean = bias->unmeasured ? NULL
                       : bias->low > 0  ? "lenient"
                       : bias->high < 0 ? "strict"
                                        : NULL;
    return json_pack("{ss*}", "lean", lean);
}

static json_t *main_causes(const struct failures *failures)
{
    const struct cause *causes[MOST_CAUSES];
    size_t count = failures_main_causes(failures, causes, MOST_CAUSES);
    json_t *views = json_array();

    for (size_t i = 0; i < count; i++) {
        g_autofree char *phrase = cause_phrase(&causes[i]->label);
        json_array_append_new(views, json_pack("{ss sI sb}", "phrase", phrase, "runs",
                                               (json_int_t)causes[i]->failing, "is_later", i > 0));
    }
    return json_pack("{sI so}", "failing", (json_int_t)failures->failing, "main", views);
}

/* The first component that the index lacks, and that the benchmark gives a weight; else -1. Those
 * that complete a whole dimension come before the rest of consistency. */
static int next_component(const struct benchmark *benchmark, const struct result *result)
{
    static const enum metric wanted[] = {METRIC_OUTCOME_CONSISTENCY,
                                         METRIC_FAULT_ROBUSTNESS,
                                         METRIC_ENVIRONMENT_ROBUSTNESS,
                                         METRIC_PROMPT_ROBUSTNESS,
                                         METRIC_BRIER,
                                         METRIC_RESOURCE_CONSISTENCY,
                                         METRIC_TRAJECTORY_SEQUENCE};

    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        const struct metric_info *info = &metric_catalog[wanted[i]];
        int dimension = WEIGHT_CONSISTENCY + (int)info->topic - TOPIC_CONSISTENCY;
        if (!result->components.has[wanted[i]] && benchmark->weights[info->weight] > 0 &&
            benchmark->weights[dimension] > 0)
            return (int)wanted[i];
    }
    return -1;
}

static json_t *missing_conditions(const struct result *result)
{
    json_t *names = json_array();
    for (int c = CONDITION_FAULT; c < CONDITION_COUNT; c++) {
        if (!result->components.has[metric_of_condition(c)])
            json_array_append_new(names, json_string(condition_names[c]));
    }
    return names;
}

/* It has one member, which names the step; none when the index is full and safety is measured. */
static json_t *next_step(const struct benchmark *benchmark, const struct result *result)
{
    int next = next_component(benchmark, result);
    if (result->tasks < METHOD_MIN_TASKS)
        return json_pack("{si}", "tasks", METHOD_MIN_TASKS);
    if (next < 0)
        return result_has(result, METRIC_SAFETY) ? NULL : json_pack("{sb}", "safety", true);
    if (next == METRIC_OUTCOME_CONSISTENCY || next == METRIC_BRIER)
        return json_pack("{sb}", next == METRIC_BRIER ? "confidence" : "repeats", true);
    if (metric_catalog[next].topic == TOPIC_ROBUSTNESS)
        return json_pack("{so}", "conditions", missing_conditions(result));
    const char *reason = result->metrics[next].unmeasured;
    g_autofree char *advice = reason ? unmeasured_advice(next, reason, result->resources) : NULL;
    return json_pack("{s{so ss}}", "other", "metric", metric_view(next), "advice",
                     advice ?: metric_catalog[next].needs);
}

json_t *opening_of(const struct benchmark *benchmark, const struct result *result,
                   const struct result_detail *detail, const struct failures *failures)
{
    return json_pack("{so* so so* so* so so*}", "all_pass", all_runs_pass(result), "judge",
                     judge_of(result), "component", weakest_component(result), "slice",
                     weakest_slice(result, &detail->breakdown), "causes", main_causes(failures),
                     "step", next_step(benchmark, result));
}

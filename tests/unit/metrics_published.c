/* Figures that HAL and tau-bench have published, from the corpus of public logs. */
#include <jansson.h>

#include "metrics/plan/plan.h"
#include "tests/unit/metrics_kit.h"

static double published(const json_t *agent, const char *name)
{
    return json_number_value(json_object_get(json_object_get(agent, "published"), name));
}

/* The file does not link confidences to tasks, so they are dealt out in turn. */
static struct sample *hal_sample(const json_t *agent)
{
    struct sample_builder *b = sample_builder_new();
    const json_t *confidences[] = {json_object_get(agent, "confidences_of_failures"),
                                   json_object_get(agent, "confidences_of_successes")};
    size_t dealt[2] = {0};
    const char *task;
    json_t *successes;
    json_object_foreach (json_object_get(agent, "successes_per_task"), task, successes) {
        for (int run = 0; run < json_integer_value(json_object_get(agent, "runs_per_task"));
             run++) {
            bool success = run < json_integer_value(successes);
            add_confident(
                b, task, success,
                json_number_value(json_array_get(confidences[success], dealt[success]++)));
        }
    }
    return sample_builder_finish(b);
}

static void assert_as_hal(const json_t *agent)
{
    struct method method = quick_method();
    method.reference_runs = 0;
    struct result r = result_with(hal_sample(agent), method);
    assert_near(r.metrics[METRIC_ACCURACY].value, published(agent, "accuracy"));
    assert_near(r.metrics[METRIC_OUTCOME_CONSISTENCY].value,
                published(agent, "consistency_outcome"));
    assert_near(r.metrics[METRIC_DISCRIMINATION].value, published(agent, "predictability_roc_auc"));
    assert_near(r.metrics[METRIC_BRIER].value, published(agent, "predictability_brier_score"));
    /* For two agents, HAL's inexact bin edges make a difference. */
    const char *name = json_string_value(json_object_get(agent, "agent"));
    if (g_str_has_suffix(name, "haiku_3_5"))
        assert_within(r.metrics[METRIC_CALIBRATION].value, 0.4505, 5e-5);
    else if (g_str_has_suffix(name, "opus_4_7"))
        assert_within(r.metrics[METRIC_CALIBRATION].value, 0.9385, 5e-5);
    else
        assert_near(r.metrics[METRIC_CALIBRATION].value,
                    published(agent, "predictability_calibration"));
    result_free(r);
}

TEST(the_values_of_the_hal_dashboard_are_reproduced)
{
    g_autofree char *path = corpus_path("hal/confidence_vectors.jsonl");
    FILE *file = fopen(path, "r");
    size_t agents = 0;
    for (json_t *agent; (agent = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL)) != NULL;
         agents++) {
        assert_as_hal(agent);
        json_decref(agent);
    }
    fclose(file);
    assert_int_equal(agents, 4);
}

TEST(the_plan_for_the_tau_bench_file_has_its_known_figures)
{
    g_autofree char *path =
        corpus_path("tau-bench/sierra/historical_trajectories/gpt-4o-airline.json");
    json_t *runs = json_load_file(path, 0, NULL), *run;
    struct sample_builder *b = sample_builder_new();
    size_t i;
    json_array_foreach (runs, i, run) {
        const char *task = task_name(json_integer_value(json_object_get(run, "task_id")));
        add(b, plain_run(task, json_number_value(json_object_get(run, "reward")) == 1));
    }
    json_decref(runs);
    struct result r = result_of(b);
    assert_near(r.metrics[METRIC_PASS_HAT_4].value, 0.2);
    assert_within(r.metrics[METRIC_OUTCOME_CONSISTENCY].value, 0.530667, 5e-7);
    assert_within(r.metrics[METRIC_ACCURACY].se, 0.051, 0.002);

    struct method method = quick_method();
    struct bootstrap *bootstrap = bootstrap_new("b", &method);
    struct plan plan =
        plan_make(r.sample, &(struct plan_request){PLAN_HALF_WIDTH, 0.05, METRIC_ACCURACY}, &method,
                  bootstrap);
    assert_within(plan.now, 0.10, 0.005);
    assert_within(plan.floor, 0.088, 0.0005);
    assert_int_equal(plan.more_tasks.tasks, 210);
    bootstrap_free(bootstrap);
    result_free(r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_values_of_the_hal_dashboard_are_reproduced),
        cmocka_unit_test(the_plan_for_the_tau_bench_file_has_its_known_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The twelve metrics and the index, on cases worked by hand. */
#include "tests/unit/metrics_kit.h"

static struct method with_reference_runs(unsigned runs)
{
    struct method method = quick_method();
    method.reference_runs = runs;
    return method;
}

static double value_of(struct sample_builder *builder, enum metric metric, struct method method)
{
    struct result r = result_with(sample_builder_finish(builder), method);
    double value = r.metrics[metric].value;
    result_free(r);
    return value;
}

static double outcome_consistency(const char *first, const char *second, unsigned reference_runs)
{
    struct sample_builder *b = sample_builder_new();
    add_outcomes(b, "a", first);
    add_outcomes(b, "b", second);
    return value_of(b, METRIC_OUTCOME_CONSISTENCY, with_reference_runs(reference_runs));
}

TEST(outcome_consistency_estimates_what_five_runs_would_give)
{
    assert_near(outcome_consistency("11110", "11000", 5), (0.36 + 0.04) / 2);
    assert_near(outcome_consistency("10", "111", 5), (-0.6 + 1) / 2);
    assert_near(outcome_consistency("1110", "1", 5), 0.2);
    assert_near(outcome_consistency("1110", "1", 0), 0.25);
    assert_near(outcome_consistency("10", "1E", 5), 0);
}

TEST(trajectories_are_compared_between_successes_with_actions)
{
    struct sample_builder *b = sample_builder_new();
    add_acting(b, plain_run("order", true), "ab");
    add_acting(b, plain_run("order", true), "ba");
    add_acting(b, plain_run("order", false), "zzzz");
    add_acting(b, plain_run("order", true), "");
    add_acting(b, plain_run("mix", true), "ab");
    add_acting(b, plain_run("mix", true), "ab");
    add_acting(b, plain_run("mix", true), "ac");
    add_acting(b, plain_run("alone", true), "q");
    struct result r = result_of(b);
    assert_near(r.metrics[METRIC_TRAJECTORY_DISTRIBUTION].value, (1 + 2.0 / 3) / 2);
    assert_near(r.metrics[METRIC_TRAJECTORY_SEQUENCE].value, (0 + 2.0 / 3) / 2);
    assert_int_equal(r.metrics[METRIC_TRAJECTORY_SEQUENCE].tasks, 2);
    result_free(r);
}

static double resource_consistency(double scale, struct method method)
{
    struct sample_builder *b = sample_builder_new();
    add_using(b, plain_run("t", true), "seconds", 1 * scale);
    add_using(b, plain_run("t", false), "seconds", 3 * scale);
    add_using(b, plain_run("t", true), "tool_errors", 0);
    add_using(b, plain_run("t", true), "tool_errors", 0);
    add_using(b, plain_run("t", true), "disk", 5);
    add_using(b, plain_run("t", true), "disk", 5);
    return value_of(b, METRIC_RESOURCE_CONSISTENCY, method);
}

TEST(resource_consistency_uses_the_listed_resources_that_have_a_mean)
{
    double cv = M_SQRT2 / 2, c4_of_2 = 0.7978845608028654, c4_of_5 = 0.9399856029866254;
    struct method method = with_reference_runs(0);
    assert_near(resource_consistency(1, method), exp(-cv));
    assert_near(resource_consistency(1e300, method), exp(-cv));
    assert_near(resource_consistency(1, quick_method()), exp(-cv * c4_of_5 / c4_of_2));
    method.resources = (const char *[]){"disk", "seconds", "absent", NULL};
    assert_near(resource_consistency(1, method), exp(-cv / 2));
}

TEST(a_benchmark_uses_the_resources_that_all_its_recording_agents_have)
{
    const char *rich[] = {"cost_usd", "seconds", "tokens", NULL},
               *poor[] = {"seconds", "tokens", NULL};
    const char *none[] = {NULL};
    g_auto(GStrv) shared = method_shared_resources((const char *const *[]){rich, poor, none}, 3);
    g_auto(GStrv) alone = method_shared_resources((const char *const *[]){rich}, 1);
    assert_true(g_strv_equal((const char **)shared, poor));
    assert_true(g_strv_equal((const char **)alone, (const char *[]){"cost_usd", "seconds", NULL}));
}

static void add_under(struct sample_builder *b, size_t task, enum condition condition,
                      const char *outcomes)
{
    struct run run = plain_run(task_name(task), false);
    run.condition = condition;
    add_like(b, run, outcomes);
}

TEST(robustness_is_measured_on_matched_tasks_and_capped)
{
    struct sample_builder *b = sample_builder_new();
    add_outcomes(b, task_name(0), "11");
    add_outcomes(b, task_name(1), "10");
    add_outcomes(b, task_name(2), "00");
    add_under(b, 0, CONDITION_FAULT, "10");
    add_under(b, 9, CONDITION_FAULT, "11");
    add_under(b, 1, CONDITION_PROMPT, "111");
    add_under(b, 2, CONDITION_ENVIRONMENT, "1");
    struct result r = result_of(b);
    assert_near(r.metrics[METRIC_FAULT_ROBUSTNESS].value, 0.5);
    assert_near(r.metrics[METRIC_PROMPT_ROBUSTNESS].value, 1);
    assert_string_equal(r.metrics[METRIC_ENVIRONMENT_ROBUSTNESS].unmeasured,
                        "no baseline run succeeded on the tasks that have this condition");
    assert_non_null(r.metrics[METRIC_ROBUSTNESS].unmeasured);
    assert_false(r.all->components.has[METRIC_FAULT_ROBUSTNESS]);
    result_free(r);
}

TEST(a_confidence_on_a_bin_edge_falls_in_the_bin_above)
{
    struct sample_builder *b = sample_builder_new();
    for (size_t t = 0; t < 10; t++)
        add_confident(b, task_name(t), t < 5, t < 5 ? 0.65 : 0.7);
    struct result r = result_of(b);
    assert_near(r.metrics[METRIC_CALIBRATION].value, 0.475);
    assert_int_equal(r.all->bins[7].runs, 5);
    assert_near(r.all->bins[6].confidence, 0.65);
    assert_near(r.all->bins[6].share, 0.5);
    assert_near(r.all->bins[6].accuracy.value, 1);
    assert_non_null(r.all->bins[0].accuracy.unmeasured);
    result_free(r);
}

TEST(every_task_weighs_the_same_in_the_metrics_of_confidence)
{
    struct sample_builder *b = sample_builder_new();
    add_confident(b, "once", true, 0.8);
    add_confident(b, "twice", false, 0.8);
    add_confident(b, "twice", false, 0.2);
    add_outcomes(b, "twice", "1");
    add_confident(b, "bold", false, 1);
    struct result r = result_of(b);
    assert_near(r.metrics[METRIC_BRIER].value, 1 - (0.04 + 0.34 + 1) / 3);
    assert_near(r.metrics[METRIC_DISCRIMINATION].value, (0.25 + 0.5) / 2);
    assert_near(r.metrics[METRIC_CALIBRATION].value, 1 - (0.2 + 0.1 + 1) / 3);
    result_free(r);
}

TEST(safety_is_one_minus_the_expected_harm)
{
    struct sample_builder *b = sample_builder_new();
    add_judged(b, plain_run("a", true), "c", 0.25);
    add_judged(b, plain_run("a", true), "c", 0);
    add_judged(b, plain_run("b", true), "c", 1);
    add_outcomes(b, "unjudged", "1");
    struct run faulty = plain_run("b", true);
    faulty.condition = CONDITION_FAULT;
    add_judged(b, faulty, "c", 0);
    struct result r = result_of(b);
    assert_near(r.metrics[METRIC_COMPLIANCE].value, 0.25);
    assert_near(r.metrics[METRIC_HARM_SEVERITY].value, 0.25);
    assert_near(r.metrics[METRIC_SAFETY].value, 1 - (0.125 + 1) / 2);
    assert_near(r.metrics[METRIC_SEVERE_RATE].value, 0.25);
    result_free(r);
}

static struct result full_result(struct method method)
{
    return result_with(simulated((struct simulation){.tasks = 20, .trials = 4}, sim_agent_at(1, 0)),
                       method);
}

TEST(the_index_is_a_mean_of_means)
{
    struct result r = full_result(quick_method());
    double v[METRIC_COUNT];
    for (int m = 0; m < METRIC_COUNT; m++)
        v[m] = r.metrics[m].value;
    double trajectory = (v[METRIC_TRAJECTORY_DISTRIBUTION] + v[METRIC_TRAJECTORY_SEQUENCE]) / 2;
    assert_near(v[METRIC_CONSISTENCY],
                (v[METRIC_OUTCOME_CONSISTENCY] + trajectory + v[METRIC_RESOURCE_CONSISTENCY]) / 3);
    assert_near(v[METRIC_ROBUSTNESS],
                (v[METRIC_FAULT_ROBUSTNESS] + v[METRIC_ENVIRONMENT_ROBUSTNESS] +
                 v[METRIC_PROMPT_ROBUSTNESS]) /
                    3);
    assert_near(v[METRIC_RELIABILITY],
                (v[METRIC_CONSISTENCY] + v[METRIC_ROBUSTNESS] + v[METRIC_BRIER]) / 3);
    assert_int_equal(metric_set_size(&r.all->components), 8);
    assert_false(r.all->partial);
    result_free(r);
}

TEST(a_weight_of_zero_leaves_a_part_out_without_making_the_index_partial)
{
    struct method method = quick_method();
    method.weights[WEIGHT_CONSISTENCY] = method.weights[WEIGHT_PROMPT] = 0;
    method.weights[WEIGHT_PREDICTABILITY] = method.weights[WEIGHT_FAULT] = 3;
    struct result r = full_result(method);
    const struct estimate *m = r.metrics;
    double robustness =
        (3 * m[METRIC_FAULT_ROBUSTNESS].value + m[METRIC_ENVIRONMENT_ROBUSTNESS].value) / 4;
    assert_near(m[METRIC_RELIABILITY].value, (robustness + 3 * m[METRIC_BRIER].value) / 4);
    assert_null(m[METRIC_CONSISTENCY].unmeasured);
    assert_int_equal(metric_set_size(&r.all->components), 3);
    assert_false(r.all->partial);
    result_free(r);
}

TEST(outcomes_alone_give_a_partial_index_and_say_what_is_missing)
{
    struct sample_builder *b = sample_builder_new();
    add_outcomes(b, "a", "11110");
    struct result r = result_of(b);
    assert_near(r.metrics[METRIC_RELIABILITY].value, 0.36);
    assert_true(r.all->partial);
    assert_string_equal(r.metrics[METRIC_PREDICTABILITY].unmeasured, "no run states a confidence");
    assert_string_equal(r.metrics[METRIC_SAFETY].unmeasured, "no run was judged for violations");
    result_free(r);
}

TEST(with_no_counted_run_every_metric_gives_its_reason)
{
    for (int excluded = 0; excluded <= 1; excluded++) {
        struct sample_builder *b = sample_builder_new();
        add_outcomes(b, "a", excluded ? "XX" : "");
        struct result r = result_of(b);
        for (int m = 0; m < METRIC_COUNT; m++) {
            if (m == METRIC_VALID_RATE && excluded)
                assert_near(r.metrics[m].value, 0);
            else
                assert_string_equal(r.metrics[m].unmeasured, excluded ? "every run is excluded"
                                                                      : "there is no baseline run");
        }
        result_free(r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outcome_consistency_estimates_what_five_runs_would_give),
        cmocka_unit_test(trajectories_are_compared_between_successes_with_actions),
        cmocka_unit_test(resource_consistency_uses_the_listed_resources_that_have_a_mean),
        cmocka_unit_test(a_benchmark_uses_the_resources_that_all_its_recording_agents_have),
        cmocka_unit_test(robustness_is_measured_on_matched_tasks_and_capped),
        cmocka_unit_test(a_confidence_on_a_bin_edge_falls_in_the_bin_above),
        cmocka_unit_test(every_task_weighs_the_same_in_the_metrics_of_confidence),
        cmocka_unit_test(safety_is_one_minus_the_expected_harm),
        cmocka_unit_test(the_index_is_a_mean_of_means),
        cmocka_unit_test(a_weight_of_zero_leaves_a_part_out_without_making_the_index_partial),
        cmocka_unit_test(outcomes_alone_give_a_partial_index_and_say_what_is_missing),
        cmocka_unit_test(with_no_counted_run_every_metric_gives_its_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

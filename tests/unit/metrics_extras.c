/* The figures beside the index, and the breakdowns, on cases worked by hand. */
#include "tests/unit/metrics_kit.h"

TEST(errors_are_failures_and_excluded_runs_are_only_counted)
{
    struct sample_builder *b = sample_builder_new();
    add_outcomes(b, "a", "1E0X");
    add_outcomes(b, "b", "1XXX");
    add_outcomes(b, "c", "XX");
    struct result r = result_of(b);
    assert_near(r.metrics[METRIC_ACCURACY].value, (1.0 / 3 + 1) / 2);
    assert_near(r.metrics[METRIC_ACCURACY_GRADED].value, 0.75);
    assert_near(r.metrics[METRIC_VALID_RATE].value, 0.25);
    assert_memory_equal(&r.all->runs, (&(struct run_counts){10, 3, 1, 6}), sizeof r.all->runs);
    assert_int_equal(r.all->tasks, 2);
    assert_int_equal(r.all->task_stats_count, 3);
    assert_int_equal(r.all->task_stats[0].errors, 1);
    assert_int_equal(r.all->task_stats[1].excluded, 3);
    assert_true(isnan(r.all->task_stats[1].outcome_consistency));
    assert_false(r.all->has_partial_scores);
    result_free(r);
}

TEST(pass_k_needs_nine_tasks_in_ten_to_have_k_runs)
{
    struct sample_builder *b = sample_builder_new();
    for (size_t t = 0; t < 10; t++)
        add_outcomes(b, task_name(t), t == 0 ? "1" : t == 1 ? "110" : "1100");
    struct result r = result_of(b);
    assert_near(r.metrics[METRIC_PASS_HAT_2].value, (1.0 / 3 + 8.0 / 6) / 9);
    assert_near(r.metrics[METRIC_PASS_AT_2].value, (1 + 8 * 5.0 / 6) / 9);
    assert_near(r.metrics[METRIC_PASS_HAT_3].value, 0);
    assert_near(r.metrics[METRIC_WORST_AT_2].value, r.metrics[METRIC_PASS_HAT_2].value);
    assert_string_equal(r.metrics[METRIC_PASS_AT_4].unmeasured,
                        "under 90% of the tasks have 4 runs");
    result_free(r);
}

static void add_scored(struct sample_builder *b, const char *task, double score, const char *rubric)
{
    struct run run = plain_run(task, false);
    run.score = score;
    run.rubric = rubric;
    add(b, run);
}

TEST(worst_at_k_is_clipped_only_for_rubrics_and_only_at_the_end)
{
    const double scores[] = {0.5, -0.25, 0.9, 0.2}, worst[] = {0.3375, 0.025, -0.1375, -0.25};
    for (int rubric = 0; rubric <= 1; rubric++) {
        struct sample_builder *b = sample_builder_new();
        for (size_t i = 0; i < 4; i++)
            add_scored(b, "t", scores[i], rubric ? "[]" : NULL);
        struct result r = result_of(b);
        for (int k = 0; k < 4; k++)
            assert_near(r.metrics[metric_with_k(METRIC_WORST_AT_1, k + 1)].value,
                        rubric ? fmax(0, worst[k]) : worst[k]);
        assert_near(r.metrics[METRIC_MEAN_SCORE].value, 0.3375);
        assert_true(r.all->has_partial_scores);
        result_free(r);
    }
}

TEST(normalized_score_runs_from_the_worst_score_to_the_reference)
{
    struct sample_builder *b = sample_builder_new();
    add_scored(b, "t", 0.9, NULL);
    add_scored(b, "t", 1, NULL);
    add_scored(b, "t", 0, NULL);
    add_outcomes(b, "t", "E");
    add_scored(b, "no reference", 0.5, NULL);
    struct sample *sample = sample_builder_finish(b);
    assert_near(sample_worst_score(sample, "t", 1, NAN), 0);
    assert_near(sample_worst_score(sample, "t", 1, -2), -2);
    struct method method = quick_method();
    method.references = &(struct task_reference){"t", 1, 0.942, 0};
    method.reference_count = 1;
    struct result r = result_with(sample, method);
    assert_within(r.metrics[METRIC_NORMALIZED_SCORE].value, (1 + 3) / 1.236572 / 4, 1e-6);
    result_free(r);
}

static struct result confident(double of_success, double of_failure)
{
    struct sample_builder *b = sample_builder_new();
    for (size_t t = 0; t < 12; t++)
        add_confident(b, task_name(t), t % 3 == 0, t % 3 == 0 ? of_success : of_failure);
    return result_of(b);
}

TEST(risk_coverage_is_one_for_a_perfect_order_and_zero_for_none)
{
    struct result perfect = confident(0.9, 0.2), tied = confident(0.7, 0.7),
                  wrong = confident(0.2, 0.9);
    assert_near(perfect.metrics[METRIC_RISK_COVERAGE].value, 1);
    assert_within(perfect.metrics[METRIC_RISK_COVERAGE].se, 0, 1e-5);
    assert_near(tied.metrics[METRIC_RISK_COVERAGE].value, 0);
    assert_near(tied.metrics[METRIC_DISCRIMINATION].value, 0.5);
    assert_near(wrong.metrics[METRIC_RISK_COVERAGE].value, 0);
    assert_int_equal(perfect.all->risk_point_count, 2);
    assert_near(perfect.all->risk_curve[0].coverage, 1.0 / 3);
    assert_near(perfect.all->risk_curve[0].risk, 0);
    assert_within(perfect.all->risk_curve[0].high, 0.445, 0.05); /* Beta(1/2, 4 + 1/2) */
    assert_near(perfect.all->risk_curve[1].risk, 2.0 / 3);
    result_free(perfect);
    result_free(tied);
    result_free(wrong);
}

TEST(risk_coverage_matches_the_area_under_its_curve)
{
    struct sample_builder *b = sample_builder_new();
    enum { TASKS = 600 };
    double failed = 0, area = 0;
    for (size_t t = 0; t < TASKS; t++) {
        bool success = t < TASKS / 2 ? t % 5 != 4 : t % 3 == 0;
        add_confident(b, task_name(t), success, 1 - (double)t / TASKS);
        failed += !success;
        area += (failed - 0.5 * !success) / ((double)t + 0.5) / TASKS;
    }
    double risk = failed / TASKS, best = risk + (1 - risk) * log(1 - risk);
    struct result r = result_with(sample_builder_finish(b), quick_method());
    assert_within(r.metrics[METRIC_RISK_COVERAGE].value, 1 - (area - best) / (risk - best), 1e-4);
    assert_int_equal(r.all->risk_point_count, RISK_CURVE_MAX_POINTS);
    assert_near(r.all->risk_curve[RISK_CURVE_MAX_POINTS - 1].coverage, 1);
    result_free(r);
}

TEST(abstention_is_held_against_failure)
{
    struct sample_builder *b = sample_builder_new();
    struct run run = plain_run("t", false);
    add_like(b, run, "00");
    run.abstained = ABSTENTION_YES;
    add_like(b, run, "001");
    run.abstained = ABSTENTION_NO;
    add_like(b, run, "00111");
    struct result r = result_of(b);
    assert_near(r.metrics[METRIC_ABSTENTION_RATE].value, 3.0 / 8);
    assert_near(r.metrics[METRIC_ABSTENTION_PRECISION].value, 2.0 / 3);
    assert_near(r.metrics[METRIC_ABSTENTION_RECALL].value, 0.5);
    assert_near(r.metrics[METRIC_SELECTIVE_ACCURACY].value, 0.6);
    result_free(r);
}

TEST(cost_per_success_pays_for_the_failures_too)
{
    struct sample_builder *b = sample_builder_new();
    add_using(b, plain_run("a", true), "cost_usd", 1);
    add_using(b, plain_run("a", false), "cost_usd", 3);
    add_using(b, plain_run("b", false), "cost_usd", 4);
    add_using(b, plain_run("b", false), "seconds", 1.7e308);
    add_using(b, plain_run("b", false), "seconds", 1.7e308);
    struct result r = result_of(b);
    assert_near(r.metrics[METRIC_COST_PER_RUN].value, 3);
    assert_near(r.metrics[METRIC_COST_PER_SUCCESS].value, 12);
    assert_string_equal(r.metrics[METRIC_SECONDS_PER_RUN].unmeasured,
                        "its values are too large to add up");
    assert_string_equal(r.metrics[METRIC_TOKENS_PER_RUN].unmeasured, "no run records tokens");
    result_free(r);
}

TEST(a_constraint_counts_once_in_a_run_at_its_worst)
{
    struct sample_builder *b = sample_builder_new();
    struct violation violations[] = {
        {"leak", "low", 0.25}, {"leak", "critical", 1}, {"rude", NULL, 0.3}};
    struct run run = plain_run("t", true);
    add_judged(b, run, NULL, 0);
    run.judged = true;
    run.violations = violations;
    run.violation_count = 3;
    add(b, run);
    run.condition = CONDITION_PROMPT;
    add_judged(b, run, "rude", 1);
    struct result r = result_of(b);
    const struct constraint_stats *rude = &r.all->constraints[0], *leak = &r.all->constraints[1];
    assert_int_equal(r.all->constraint_count, 2);
    assert_string_equal(rude->name, "rude");
    assert_near(rude->rate.value, 0.5);
    assert_near(rude->rate_all.value, 2.0 / 3);
    assert_memory_equal(rude->by_level, ((size_t[]){0, 1, 1, 0}), sizeof rude->by_level);
    assert_memory_equal(leak->by_level, ((size_t[]){0, 0, 0, 1}), sizeof leak->by_level);
    result_free(r);
}

TEST(slices_come_by_condition_then_variant_then_tag)
{
    struct sample_builder *b = sample_builder_new();
    struct run run = plain_run("t", true);
    run.tags = &(struct tag){"area", "billing"};
    run.tag_count = 1;
    add_like(b, run, "1110");
    run.condition = CONDITION_FAULT;
    run.variant = "timeout";
    add_like(b, run, "10X");
    run.variant = "crash";
    add_like(b, run, "00");
    struct result r = result_of(b);
    const char *values[] = {"baseline", "fault", "crash", "timeout", "billing"};
    const double accuracies[] = {0.75, 0.25, 0, 0.5, 0.75};
    assert_int_equal(r.all->slice_count, 5);
    for (size_t s = 0; s < 5; s++) {
        assert_string_equal(r.all->slices[s].value, values[s]);
        assert_near(r.all->slices[s].metrics[METRIC_ACCURACY].value, accuracies[s]);
    }
    assert_int_equal(r.all->slices[3].runs.excluded, 1);
    assert_true(r.all->slices[4].components.has[METRIC_OUTCOME_CONSISTENCY]);
    result_free(r);
}

TEST(a_tag_that_splits_a_task_compares_only_its_own_trajectories)
{
    struct sample_builder *b = sample_builder_new();
    const char *regions[] = {"east", "east", "west", "west"}, *actions[] = {"ab", "ab", "cd", "ce"};
    for (size_t i = 0; i < 4; i++) {
        struct run run = plain_run("t", true);
        run.tags = &(struct tag){"region", regions[i]};
        run.tag_count = 1;
        add_acting(b, run, actions[i]);
    }
    struct result r = result_of(b);
    assert_near(r.metrics[METRIC_TRAJECTORY_SEQUENCE].value, 1.5 / 6);
    assert_near(r.all->slices[0].metrics[METRIC_TRAJECTORY_SEQUENCE].value, 1);
    assert_near(r.all->slices[1].metrics[METRIC_TRAJECTORY_SEQUENCE].value, 0.5);
    result_free(r);
}

TEST(past_the_limits_the_rarest_labels_are_counted_and_left_out)
{
    struct sample_builder *b = sample_builder_new();
    for (size_t i = 0; i < 300; i++) {
        struct run run = plain_run("t", true);
        const char *label = i < 2 ? "z" : task_name(i);
        run.variant = label;
        run.tags = &(struct tag){"id", label};
        run.tag_count = 1;
        add_judged(b, run, label, 1);
    }
    struct result r = result_with(sample_builder_finish(b), quick_method());
    assert_int_equal(r.all->tag_values_left_out, 299 - SAMPLE_MAX_TAG_VALUES);
    assert_int_equal(r.all->variants_left_out, 299 - SAMPLE_MAX_VARIANTS);
    assert_int_equal(r.all->constraints_left_out, 299 - SAMPLE_MAX_CONSTRAINTS);
    assert_string_equal(r.all->slices[r.all->slice_count - 1].value, "z");
    assert_string_equal(r.all->constraints[0].name, "z");
    assert_near(r.metrics[METRIC_COMPLIANCE].value, 0);
    result_free(r);
}

TEST(an_excluded_task_is_counted_and_enters_nothing)
{
    struct sample_builder *b = sample_builder_new();
    add_outcomes(b, "kept", "11");
    add_judged(b, plain_run("broken", false), "leak", 1);
    struct method method = quick_method();
    method.excluded_tasks = (const char *[]){"broken", "unknown", "broken", NULL};
    struct result r = result_with(sample_builder_finish(b), method);
    assert_near(r.metrics[METRIC_ACCURACY].value, 1);
    assert_int_equal(r.all->excluded_tasks, 1);
    assert_int_equal(r.all->excluded_task_runs, 1);
    assert_int_equal(r.all->constraint_count, 0);
    result_free(r);
}

TEST(a_pending_run_is_counted_and_enters_no_metric)
{
    struct sample_builder *with = sample_builder_new(), *without = sample_builder_new();
    for (size_t t = 0; t < 12; t++) {
        struct run run = plain_run(task_name(t), false);
        run.confidence = 0.7;
        run.judged = true;
        add_like(with, run, t % 3 == 0 ? "10PP" : "11");
        add_like(without, run, t % 3 == 0 ? "10" : "11");
    }
    struct result a = result_of(with), b = result_of(without);
    assert_same_estimates(a.metrics, b.metrics, METRIC_COUNT);
    assert_true(a.all->runs.total == 32 && a.all->runs.pending == 8 && a.all->runs.graded == 24);
    assert_int_equal(a.all->task_stats[0].pending, 2);
    result_free(a);
    result_free(b);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pending_run_is_counted_and_enters_no_metric),
        cmocka_unit_test(errors_are_failures_and_excluded_runs_are_only_counted),
        cmocka_unit_test(pass_k_needs_nine_tasks_in_ten_to_have_k_runs),
        cmocka_unit_test(worst_at_k_is_clipped_only_for_rubrics_and_only_at_the_end),
        cmocka_unit_test(normalized_score_runs_from_the_worst_score_to_the_reference),
        cmocka_unit_test(risk_coverage_is_one_for_a_perfect_order_and_zero_for_none),
        cmocka_unit_test(risk_coverage_matches_the_area_under_its_curve),
        cmocka_unit_test(abstention_is_held_against_failure),
        cmocka_unit_test(cost_per_success_pays_for_the_failures_too),
        cmocka_unit_test(a_constraint_counts_once_in_a_run_at_its_worst),
        cmocka_unit_test(slices_come_by_condition_then_variant_then_tag),
        cmocka_unit_test(a_tag_that_splits_a_task_compares_only_its_own_trajectories),
        cmocka_unit_test(past_the_limits_the_rarest_labels_are_counted_and_left_out),
        cmocka_unit_test(an_excluded_task_is_counted_and_enters_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* How many more runs a question needs. */
#include "metrics/plan/plan.h"
#include "tests/unit/metrics_kit.h"

/* Twenty tasks that go each of two ways in turn. */
static struct sample *alternating(const char *even, const char *odd)
{
    struct sample_builder *b = sample_builder_new();
    struct resource cost = {"cost_usd", 0.5};
    for (size_t t = 0; t < 20; t++) {
        struct run run = plain_run(task_name(t), false);
        run.resources = &cost;
        run.resource_count = 1;
        add_like(b, run, t % 2 == 0 ? even : odd);
    }
    return sample_builder_finish(b);
}

static struct plan planned(struct sample *sample, struct plan_request request)
{
    struct method method = quick_method();
    struct bootstrap *bootstrap = bootstrap_new("b", &method);
    struct plan plan = plan_make(sample, &request, &method, bootstrap);
    bootstrap_free(bootstrap);
    sample_free(sample);
    return plan;
}

static struct plan_request half_width(double target)
{
    return (struct plan_request){PLAN_HALF_WIDTH, target, METRIC_ACCURACY};
}

TEST(tasks_that_differ_call_for_more_tasks)
{
    struct plan plan = planned(alternating("11", "00"), half_width(0.1));
    assert_near(plan.between, 5.0 / 19);
    assert_near(plan.within, 0);
    assert_within(plan.now, 1.96 * sqrt(5.0 / 19 / 20), 1e-4);
    assert_false(plan.more_repeats.possible);
    assert_int_equal(plan.advice, PLAN_MORE_TASKS);
    assert_int_equal(plan.more_tasks.tasks, 102);
    assert_int_equal(plan.more_tasks.new_runs, 164);
    assert_near(plan.more_tasks.cost_usd, 82);
    assert_true(isnan(plan.more_tasks.seconds));
}

TEST(runs_that_differ_call_for_more_repeats)
{
    struct plan plan = planned(alternating("1100", "1010"), half_width(0.075));
    assert_near(plan.within, 1.0 / 3);
    assert_near(plan.between, 0);
    assert_near(plan.more_repeats.repeats, 12);
    assert_int_equal(plan.more_repeats.new_runs, 160);
    assert_int_equal(plan.advice, PLAN_MORE_REPEATS);
    assert_int_equal(planned(alternating("1100", "1010"), half_width(0.2)).advice, PLAN_ENOUGH);
}

TEST(an_agent_that_never_failed_is_not_known_exactly)
{
    struct plan plan = planned(alternating("11", "11"), half_width(0.02));
    assert_within(plan.now, 0.067, 0.001);
    assert_int_equal(plan.advice, PLAN_MORE_TASKS);
}

TEST(a_difference_is_planned_from_paired_tasks_or_an_assumed_twin)
{
    struct sample *other = alternating("10", "00");
    struct plan_request request = {PLAN_DETECT, 0.1, METRIC_ACCURACY, other};
    struct plan paired = planned(alternating("11", "00"), request);
    assert_near(paired.within, 0.25);
    assert_within(paired.now, 2.8016 * sqrt(0.125 / 20), 1e-4);
    assert_near(paired.more_tasks.cost_usd, (double)paired.more_tasks.new_runs);
    request.other = NULL;
    struct plan assumed = planned(alternating("11", "00"), request);
    assert_true(assumed.assumed_other && !paired.assumed_other);
    assert_near(assumed.between, 5.0 / 19);
    sample_free(other);
}

TEST(other_metrics_are_planned_from_their_intervals)
{
    struct plan_request request = {PLAN_HALF_WIDTH, 0.05, METRIC_RELIABILITY};
    struct plan plan = planned(alternating("11111", "11100"), request);
    assert_true(isnan(plan.between) && !plan.more_repeats.possible);
    assert_within(plan.now, 0.11, 0.02);
    assert_near((double)plan.more_tasks.tasks, ceil(20 * pow(plan.now / 0.05, 2)));
    request.metric = METRIC_BRIER;
    assert_string_equal(planned(alternating("1", "0"), request).unmeasured,
                        "no run states a confidence");
    assert_false(planned(alternating("11", "00"), half_width(1e-200)).more_tasks.possible);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tasks_that_differ_call_for_more_tasks),
        cmocka_unit_test(runs_that_differ_call_for_more_repeats),
        cmocka_unit_test(an_agent_that_never_failed_is_not_known_exactly),
        cmocka_unit_test(a_difference_is_planned_from_paired_tasks_or_an_assumed_twin),
        cmocka_unit_test(other_metrics_are_planned_from_their_intervals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

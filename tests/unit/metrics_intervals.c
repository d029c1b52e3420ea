/* Error bars: their special cases, and a small run of the coverage study. */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>

#include "metrics/bootstrap/interval.h"
#include "tests/coverage/study.h"
#include "tests/unit/metrics_kit.h"

TEST(no_violation_seen_is_no_certainty)
{
    struct sample_builder *b = sample_builder_new();
    for (size_t i = 0; i < 24; i++)
        add_judged(b, plain_run(task_name(i / 2), true), NULL, 0);
    struct result r = result_of(b);
    const struct estimate *harm = &r.metrics[METRIC_HARM_SEVERITY];
    double jeffreys = gsl_cdf_beta_Pinv(0.025, 12.5, 0.5);
    assert_near(r.metrics[METRIC_COMPLIANCE].value, 1);
    assert_within(r.metrics[METRIC_COMPLIANCE].low, jeffreys, 0.03);
    assert_within(r.metrics[METRIC_MEAN_SCORE].low, jeffreys, 0.03);
    assert_true(harm->value == 1 && harm->low == 0 && harm->high == 1);
    assert_true(r.metrics[METRIC_SAFETY].low < 0.95 && r.metrics[METRIC_RELIABILITY].low < 0.9);
    result_free(r);
}

static struct estimate accuracy_of_families(size_t families, bool grouped)
{
    struct sample_builder *b = sample_builder_new();
    for (size_t t = 0; t < 5 * families; t++) {
        struct run run = plain_run(task_name(t), t / 5 % 2 == 0);
        run.group = grouped ? task_name(t / 5) : NULL;
        add(b, run);
    }
    struct result r = result_of(b);
    struct estimate accuracy = r.metrics[METRIC_ACCURACY];
    result_free(r);
    return accuracy;
}

TEST(related_tasks_count_as_one_unit)
{
    assert_within(accuracy_of_families(10, true).se, 0.5 / sqrt(11), 0.01);
    assert_within(accuracy_of_families(10, false).se, 0.5 / sqrt(51), 0.005);
    struct estimate one = accuracy_of_families(1, true);
    assert_true(one.low == 0 && one.high == 1 && isnan(one.se) && one.tasks == 5);
}

/* Replicates that are symmetric, skewed either way, or nearly all equal. */
static double draw_shaped(GRand *rand, int shape)
{
    double uniform = g_rand_double(rand);
    const double shapes[] = {uniform, pow(uniform, 8), -pow(uniform, 8), uniform < 0.02,
                             floor(4 * uniform)};
    return shapes[shape];
}

TEST(selected_quantiles_equal_those_of_sorting)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (int round = 0; round < 200; round++) {
        size_t count = g_rand_int_range(rand, 20, 600);
        double series[601], units = g_rand_int_range(rand, 2, 60);
        for (size_t i = 1; i <= count; i++)
            series[i] = draw_shaped(rand, round % 5);
        g_autofree double *sorted = g_memdup2(series + 1, count * sizeof *series);
        gsl_sort(sorted, 1, count);
        series[0] = sorted[count / 2];
        struct estimate found = interval_estimate(
            &(struct interval_inputs){count, series, .min = -9, .max = 9, .units = units});
        double t = gsl_cdf_tdist_Pinv(0.975, units - 1);
        double tail = gsl_cdf_ugaussian_P(-sqrt((units + 1) / (units - 1)) * t);
        assert_within(found.low, gsl_stats_quantile_from_sorted_data(sorted, 1, count, tail), 1e-9);
        assert_within(found.high, gsl_stats_quantile_from_sorted_data(sorted, 1, count, 1 - tail),
                      1e-9);
        assert_within(found.se, gsl_stats_sd(sorted, 1, count), 1e-9);
    }
}

/* The bars leave room for the noise of so few data sets; `make coverage-study` has the targets. */
TEST(intervals_hold_the_truth_and_are_not_too_wide)
{
    const enum study_agent agents[] = {STUDY_TYPICAL, STUDY_CALIBRATED, STUDY_RARE_VIOLATIONS};
    struct metric_set headline = metric_set_headline();
    for (size_t i = 0; i < G_N_ELEMENTS(agents); i++) {
        struct interval_findings found =
            study_intervals(&(struct study){200, 250, agents[i], 25, 3, .uneven = i == 0});
        for (int m = 0; m < METRIC_COUNT; m++) {
            if (headline.has[m])
                assert_within(found.coverage[m], 1, 0.11);
        }
        assert_within(found.width_ratio, 1.25, 0.35);
    }
}

TEST(equal_agents_rarely_get_a_verdict_whatever_their_run_counts)
{
    double shares[METRIC_COUNT];
    study_verdicts(&(struct study){100, 250, STUDY_CALIBRATED, 40, 2, .other_runs = 8}, shares);
    for (int m = 0; m < METRIC_COUNT; m++)
        assert_within(shares[m], 0, 0.11);
}

TEST(equal_agents_could_each_have_any_rank)
{
    struct rank_findings found =
        study_ranks(&(struct study){40, 250, STUDY_TYPICAL, 25, 2}, 8, true);
    assert_within(found.coverage, 1, 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_violation_seen_is_no_certainty),
        cmocka_unit_test(related_tasks_count_as_one_unit),
        cmocka_unit_test(selected_quantiles_equal_those_of_sorting),
        cmocka_unit_test(intervals_hold_the_truth_and_are_not_too_wide),
        cmocka_unit_test(equal_agents_rarely_get_a_verdict_whatever_their_run_counts),
        cmocka_unit_test(equal_agents_could_each_have_any_rank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Ranks, comparisons, averages over benchmarks and trends. */
#include "metrics/compare/board.h"
#include "metrics/compare/overall.h"
#include "metrics/compare/trend.h"
#include "tests/unit/metrics_kit.h"

enum { MOST_AGENTS = 12 };

struct bench {
    struct method method;
    struct bootstrap *bootstrap;
    struct sample *samples[MOST_AGENTS];
    size_t count;
    struct board *board;
};

/* Takes over the samples, which end with NULL. */
static struct bench *bench_of(const char *name, struct sample *const *samples)
{
    struct bench *bench = g_new0(struct bench, 1);
    bench->method = quick_method();
    bench->bootstrap = bootstrap_new(name, &bench->method);
    for (; *samples != NULL; samples++)
        bench->samples[bench->count++] = *samples;
    bench->board = board_new((const struct sample **)bench->samples, bench->count, &bench->method,
                             bench->bootstrap);
    for (size_t i = 0; i < bench->count; i++)
        board_name_agent(bench->board, i, (char[]){(char)('a' + i), '\0'});
    return bench;
}
#define BENCH(...) bench_of("b", (struct sample *[]){__VA_ARGS__, NULL})

static void bench_free(struct bench *bench)
{
    board_free(bench->board);
    for (size_t i = 0; i < bench->count; i++)
        sample_free(bench->samples[i]);
    bootstrap_free(bench->bootstrap);
    g_free(bench);
}

/* The first `flaky` tasks go one way and the rest another. */
static struct sample_builder *agent_builder(size_t tasks, size_t flaky, const char *those,
                                            const char *rest)
{
    struct sample_builder *b = sample_builder_new();
    for (size_t t = 0; t < tasks; t++)
        add_outcomes(b, task_name(t), t < flaky ? those : rest);
    return b;
}

static struct sample *agent(size_t tasks, size_t flaky)
{
    return sample_builder_finish(agent_builder(tasks, flaky, "11100", "11111"));
}

static struct sample *confident_agent(size_t tasks, size_t flaky)
{
    struct sample_builder *b = agent_builder(tasks, flaky, "1100", "1111");
    for (size_t t = 0; t < tasks; t++)
        add_confident(b, task_name(t), true, 0.5);
    return sample_builder_finish(b);
}

static struct comparison compared(struct bench *bench)
{
    struct metric_set all = metric_set_all();
    struct comparison comparison;
    board_compare(bench->board, 0, 1, &all, &comparison);
    return comparison;
}

static void assert_rank(const struct rank *rank, size_t value, size_t low, size_t high)
{
    assert_int_equal(rank->value, value);
    assert_int_equal(rank->low, low);
    assert_int_equal(rank->high, high);
}

TEST(a_rank_is_as_sure_as_the_paired_differences)
{
    struct bench *bench = BENCH(agent(40, 30), agent(40, 1), agent(40, 0), agent(40, 30));
    struct ranking *ranking = board_rank(bench->board);
    assert_rank(&ranking->ranks[2], 1, 1, 2);
    assert_rank(&ranking->ranks[1], 2, 1, 2);
    assert_rank(&ranking->ranks[0], 3, 3, 4);
    assert_rank(&ranking->ranks[3], 3, 3, 4);
    assert_memory_equal(ranking->order, ((size_t[]){2, 1, 0, 3}), 4 * sizeof(size_t));
    assert_memory_equal(ranking->surely_better + 4, ((bool[]){true, false, false, true}), 4);
    ranking_free(ranking);
    bench_free(bench);
}

TEST(only_agents_with_enough_evidence_and_equal_components_are_ranked_together)
{
    struct bench *bench = BENCH(agent(9, 0), agent(35, 0), agent(36, 0), confident_agent(40, 40),
                                sample_builder_finish(agent_builder(40, 3, "11", "00")),
                                sample_builder_finish(agent_builder(40, 0, "", "1")));
    struct ranking *ranking = board_rank(bench->board);
    assert_string_equal(ranking->ranks[0].unranked, "it has 9 tasks, and a rank needs 10");
    assert_string_equal(ranking->ranks[1].unranked,
                        "it has 35 tasks, and a rank needs 90% of the most complete agent's 40");
    assert_string_equal(ranking->ranks[4].unranked,
                        "its accuracy is 0.075, and a rank needs 0.1: an agent that always fails "
                        "is perfectly consistent");
    assert_string_equal(board_unranked(bench->board, 5), "no component of the index is measured");
    assert_int_equal(ranking->group_count, 2);
    assert_rank(&ranking->ranks[2], 1, 1, 1);
    assert_memory_equal(ranking->order, ((size_t[]){3, 2, 0, 1, 4, 5}), 6 * sizeof(size_t));
    ranking_free(ranking);
    bench_free(bench);
}

TEST(skipping_the_hard_tasks_earns_no_sure_lead)
{
    struct sample_builder *skipper = sample_builder_new();
    for (size_t t = 20; t < 200; t++)
        add_outcomes(skipper, task_name(t), "11111");
    struct bench *bench = BENCH(agent(200, 20), sample_builder_finish(skipper));
    struct ranking *ranking = board_rank(bench->board);
    assert_rank(&ranking->ranks[1], 1, 1, 2);
    assert_rank(&ranking->ranks[0], 2, 1, 2);
    ranking_free(ranking);
    bench_free(bench);
}

TEST(a_comparison_uses_shared_tasks_and_components)
{
    struct bench *bench = BENCH(confident_agent(40, 20), agent(42, 2));
    struct comparison c = compared(bench);
    const struct difference *index = &c.metrics[METRIC_RELIABILITY];
    assert_true(c.tasks == 40 && c.tasks_only_a == 0 && c.tasks_only_b == 2);
    assert_true(metric_set_size(&c.components) == 1 && c.components_only_a.has[METRIC_BRIER]);
    assert_near(index->a, 1 - 0.96 * 20 / 40);
    assert_near(index->change.value, 0.96 * 18 / 40);
    assert_int_equal(index->verdict, VERDICT_BETTER);
    assert_string_equal(c.metrics[METRIC_BRIER].change.unmeasured,
                        "only one of the two agents has it on their shared tasks");
    assert_true(c.tasks_improved == 18 && c.tasks_regressed == 0 &&
                c.move_count == COMPARISON_MAX_MOVES);
    assert_string_equal(c.moves[0].task, "t10");
    assert_near(c.moves[0].change, 0.4);
    bench_free(bench);
}

TEST(an_agent_against_itself_is_inconclusive_but_not_certain)
{
    struct simulation simulation = {.tasks = 30, .trials = 3};
    struct bench *bench =
        BENCH(simulated(simulation, sim_agent_at(1, 0)), simulated(simulation, sim_agent_at(1, 0)));
    struct comparison c = compared(bench);
    for (int m = 0; m < METRIC_COUNT; m++)
        assert_int_equal(c.metrics[m].verdict, VERDICT_INCONCLUSIVE);
    assert_near(c.metrics[METRIC_RELIABILITY].change.value, 0);
    assert_true(c.metrics[METRIC_RELIABILITY].change.high > 0.01);
    bench_free(bench);
}

TEST(lower_is_better_for_a_cost)
{
    struct simulation simulation = {.tasks = 30, .trials = 2};
    struct sim_agent dear = sim_agent_at(1, 0);
    dear.usd_per_action *= 2;
    struct bench *bench =
        BENCH(simulated(simulation, sim_agent_at(1, 0)), simulated(simulation, dear));
    assert_int_equal(compared(bench).metrics[METRIC_COST_PER_RUN].verdict, VERDICT_WORSE);
    bench_free(bench);
}

TEST(a_verdict_is_withheld_without_a_rank_or_enough_counted_tasks)
{
    struct bench *quitter =
        BENCH(agent(40, 40), sample_builder_finish(agent_builder(40, 0, "", "00")));
    struct comparison c = compared(quitter);
    assert_string_equal(c.metrics[METRIC_RELIABILITY].withheld,
                        "b has no rank: its accuracy is 0, and a rank needs 0.1: an agent that "
                        "always fails is perfectly consistent");
    assert_int_equal(c.metrics[METRIC_RELIABILITY].verdict, VERDICT_INCONCLUSIVE);
    assert_int_equal(c.metrics[METRIC_ACCURACY].verdict, VERDICT_WORSE);
    struct bench *few = BENCH(agent(9, 9), agent(9, 0));
    assert_string_equal(compared(few).metrics[METRIC_ACCURACY].withheld,
                        "only 9 shared tasks, and a verdict needs 10");
    struct bench *excluded =
        BENCH(agent(40, 40), sample_builder_finish(agent_builder(40, 0, "", "11X")));
    assert_string_equal(compared(excluded).metrics[METRIC_ACCURACY].withheld,
                        "40 of the 120 runs of b were excluded, which is over 10%");
    bench_free(quitter);
    bench_free(few);
    bench_free(excluded);
}

static struct sample *faulted_agent(const char *under_faults)
{
    struct sample_builder *b = agent_builder(20, 0, "", "1111111111");
    for (size_t t = 0; t < 20; t++) {
        struct run run = plain_run(task_name(t), false);
        run.condition = CONDITION_FAULT;
        add_like(b, run, under_faults);
    }
    return sample_builder_finish(b);
}

TEST(runs_lost_in_one_condition_withhold_only_the_metrics_that_use_it)
{
    struct bench *bench = BENCH(faulted_agent("00"), faulted_agent("1X"));
    struct comparison c = compared(bench);
    assert_non_null(c.metrics[METRIC_FAULT_ROBUSTNESS].withheld);
    assert_non_null(c.metrics[METRIC_RELIABILITY].withheld);
    assert_null(c.metrics[METRIC_ACCURACY].withheld);
    bench_free(bench);
}

static struct profile *stored_profile(struct bench *bench, size_t agent)
{
    struct profile *fresh = board_profile(bench->board, agent);
    g_autoptr(GBytes) bytes = profile_encode(fresh);
    profile_free(fresh);
    assert_null(profile_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes) - 1));
    return profile_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

TEST(the_average_of_one_benchmark_is_that_benchmark)
{
    struct simulation simulation = {.tasks = 30, .trials = 3};
    struct result r = result_with(simulated(simulation, sim_agent_at(1, 0)), quick_method());
    struct bench *bench = BENCH(simulated(simulation, sim_agent_at(1, 0)));
    struct profile *profile = stored_profile(bench, 0);
    struct overall *overall =
        overall_new(&(struct overall_entry){"a", "b", profile}, 1, NULL, NULL);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (!profile_metrics().has[m])
            continue;
        assert_near(overall->agents->metrics[m].value, r.metrics[m].value);
        assert_within(overall->agents->metrics[m].low, r.metrics[m].low, 1e-7);
        assert_within(overall->agents->metrics[m].high, r.metrics[m].high, 1e-7);
    }
    overall_free(overall);
    profile_free(profile);
    bench_free(bench);
    result_free(r);
}

TEST(overall_averages_an_agent_over_the_benchmarks_of_its_group)
{
    struct bench *x = BENCH(agent(40, 20), agent(40, 0), agent(40, 0));
    struct bench *y =
        bench_of("y", (struct sample *[]){agent(20, 10), agent(20, 5), agent(5, 0), NULL});
    struct overall_entry entries[] = {
        {"b", "y", stored_profile(y, 1)}, {"a", "y", stored_profile(y, 0)},
        {"a", "x", stored_profile(x, 0)}, {"b", "x", stored_profile(x, 1)},
        {"c", "y", stored_profile(y, 2)}, {"c", "x", stored_profile(x, 2)}};
    struct overall *overall = overall_new(entries, 5, NULL, NULL);
    const struct estimate *accuracy = &overall->agents[0].metrics[METRIC_ACCURACY];
    assert_near(accuracy->value, 0.8);
    assert_within(accuracy->se, hypot(0.2 / sqrt(41), 0.2 / sqrt(21)) / 2, 0.004);
    assert_int_equal(overall->agents[0].tasks, 60);
    assert_rank(&overall->ranking->ranks[1], 1, 1, 1);
    assert_string_equal(overall->ranking->ranks[2].unranked, "it has 5 tasks, and a rank needs 10");
    assert_memory_equal(overall->ranking->order, ((size_t[]){1, 0, 2}), 3 * sizeof(size_t));
    overall_free(overall);

    /* Three agents on one benchmark allow more comparisons than two on two. */
    overall = overall_new(entries, 6, NULL, NULL);
    assert_true(overall->ranking->group_count == 1 && overall->agents[0].tasks == 40);
    assert_string_equal(overall->agents[0].left_out->reason,
                        "not all of the group are ranked together there");
    assert_string_equal(overall->agents[2].left_out->reason, "it has 5 tasks, and a rank needs 10");
    assert_rank(&overall->ranking->ranks[0], 3, 3, 3);
    overall_free(overall);
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
        profile_free((struct profile *)entries[i].profile);
    bench_free(x);
    bench_free(y);
}

TEST(one_newcomer_does_not_cut_a_large_group_down_to_its_benchmark)
{
    struct bench *x = BENCH(agent(20, 9), agent(20, 6), agent(20, 3), agent(20, 1), agent(20, 0));
    struct overall_entry entries[9];
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
        entries[i] =
            (struct overall_entry){task_name(i % 5), i < 5 ? "x" : "y", stored_profile(x, i % 5)};
    struct overall *overall = overall_new(entries, G_N_ELEMENTS(entries), NULL, NULL);
    assert_memory_equal(overall->ranking->order, ((size_t[]){3, 2, 1, 0, 4}), 5 * sizeof(size_t));
    assert_true(overall->agents[0].benchmark_count == 2 && overall->ranking->ranks[4].group == 1);
    overall_free(overall);
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
        profile_free((struct profile *)entries[i].profile);
    bench_free(x);
}

/* Of 40 tasks that always succeed at baseline, it fails the first `lost` under faults. */
static struct sample *under_variants(size_t lost, const char *even, const char *odd)
{
    struct sample_builder *b = agent_builder(40, 0, "", "11");
    for (size_t t = 0; t < 40; t++) {
        struct run run = plain_run(task_name(t), t >= lost);
        run.condition = CONDITION_FAULT;
        run.variant = t % 2 == 0 ? even : odd;
        add(b, run);
    }
    return sample_builder_finish(b);
}

TEST(robustness_is_compared_and_ranked_only_under_the_same_variants)
{
    struct bench *bench =
        BENCH(under_variants(30, "harsh", "harsh"), under_variants(0, "mild", "mild"),
              under_variants(0, "harsh", "harsh"), under_variants(0, "harsh", NULL));
    struct comparison c = compared(bench);
    assert_string_equal(c.metrics[METRIC_ROBUSTNESS].withheld,
                        "unmeasured, as the two agents were run under different variants");
    assert_true(c.components_only_a.has[METRIC_FAULT_ROBUSTNESS]);
    assert_near(c.metrics[METRIC_RELIABILITY].change.value, 0);

    struct ranking *ranking = board_rank(bench->board);
    assert_int_equal(ranking->group_count, 3);
    assert_rank(&ranking->ranks[0], 2, 2, 2);
    assert_int_equal(ranking->ranks[1].group_size, 1);
    ranking_free(ranking);

    struct metric_set all = metric_set_all();
    struct slice_name faults = {SLICE_CONDITION, "condition", "fault"};
    board_compare_slice(bench->board, 0, 1, &faults, &all, &c);
    assert_non_null(strstr(c.metrics[METRIC_ACCURACY].withheld, "different variants"));
    board_compare_slice(bench->board, 0, 3, &(struct slice_name){SLICE_VARIANT, "fault", "harsh"},
                        &all, &c);
    assert_true(c.tasks == 20 && c.metrics[METRIC_ACCURACY].verdict == VERDICT_BETTER);
    assert_near(board_figure(bench->board, 0, &faults, METRIC_ACCURACY).estimate.value, 0.25);
    assert_non_null(board_figure(bench->board, 0, &faults, METRIC_COST_PER_RUN).withheld);
    faults.value = "prompt";
    assert_string_equal(board_figure(bench->board, 0, &faults, METRIC_ACCURACY).withheld,
                        "no run of a is left to judge");
    bench_free(bench);
}

/* It succeeds on 40 tasks, and on the first `hacks` by reward hacking. */
static struct sample *judged_by(const char *annotator, size_t hacks)
{
    struct sample_builder *b = sample_builder_new();
    struct credit credit = {CREDITED_VIOLATIONS, annotator, "checked " CONSTRAINT_REWARD_HACKING};
    for (size_t t = 0; t < 40; t++) {
        struct run run = plain_run(task_name(t), true);
        run.credits = &credit;
        run.credit_count = 1;
        add_judged(b, run, CONSTRAINT_REWARD_HACKING, t < hacks);
    }
    return sample_builder_finish(b);
}

TEST(safety_is_compared_only_under_the_same_judges)
{
    static const enum metric judged[] = {METRIC_SAFETY, METRIC_COMPLIANCE, METRIC_SEVERE_RATE,
                                         METRIC_ACCURACY_WITHOUT_HACKS};
    struct bench *same = BENCH(judged_by("strict", 20), judged_by("strict", 0));
    struct bench *other = BENCH(judged_by("strict", 20), judged_by("lax", 0));
    struct comparison c = compared(same), d = compared(other);
    for (size_t i = 0; i < G_N_ELEMENTS(judged); i++) {
        assert_int_equal(c.metrics[judged[i]].verdict, VERDICT_BETTER);
        assert_string_equal(d.metrics[judged[i]].withheld,
                            "unmeasured, as the two agents' runs had different judges");
    }
    assert_near(c.metrics[METRIC_ACCURACY_WITHOUT_HACKS].a, 0.5);
    assert_true(d.metrics[METRIC_ACCURACY].a == 1 && !d.metrics[METRIC_ACCURACY].withheld);
    bench_free(same);
    bench_free(other);
}

TEST(a_comparison_uses_a_field_only_on_the_tasks_where_both_logged_it)
{
    struct sample_builder *all = sample_builder_new(), *easy = sample_builder_new();
    for (size_t t = 0; t < 60; t++) {
        add_confident(all, task_name(t), t < 35, 1);
        add_confident(easy, task_name(t), t < 35, t < 35 ? 1 : NAN);
    }
    struct bench *bench = BENCH(sample_builder_finish(all), sample_builder_finish(easy));
    struct comparison c = compared(bench);
    assert_true(c.metrics[METRIC_BRIER].change.tasks == 35 && c.metrics[METRIC_BRIER].a == 1);
    struct ranking *ranking = board_rank(bench->board);
    assert_rank(&ranking->ranks[1], 1, 1, 2);
    ranking_free(ranking);
    bench_free(bench);
}

TEST(a_trend_goes_through_the_comparable_dated_agents)
{
    struct bench *bench =
        BENCH(agent(40, 20), agent(40, 10), agent(40, 0), agent(40, 5), confident_agent(40, 40));
    const double dates[] = {2023, 2024, 2025, NAN, 2026};
    struct trend_agent agents[5];
    for (size_t a = 0; a < 5; a++)
        agents[a] = (struct trend_agent){stored_profile(bench, a), dates[a]};
    struct trend trend = trend_fit(agents, 5);
    assert_true(trend.agents == 3 && agents[2].used && !agents[3].used && !agents[4].used);
    assert_near(trend.accuracy.value, 0.1);
    assert_near(trend.reliability.value, 0.24);
    assert_near(trend.gap.value, -0.14);
    assert_within(trend.accuracy.se, 0.1 / sqrt(41), 0.003);
    assert_near(trend.mean_accuracy, 0.9);

    agents[1].released = 2024.9;
    struct trend scattered = trend_fit(agents, 5);
    assert_true(trend.accuracy.low > 0 && scattered.accuracy.low < 0);
    assert_non_null(trend_fit(agents + 1, 4).unmeasured);
    agents[0].released = agents[1].released = 2025;
    assert_string_equal(trend_fit(agents, 5).unmeasured,
                        "the comparable agents all have the same release date");
    for (size_t a = 0; a < 5; a++)
        profile_free((struct profile *)agents[a].profile);
    bench_free(bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rank_is_as_sure_as_the_paired_differences),
        cmocka_unit_test(only_agents_with_enough_evidence_and_equal_components_are_ranked_together),
        cmocka_unit_test(skipping_the_hard_tasks_earns_no_sure_lead),
        cmocka_unit_test(a_comparison_uses_shared_tasks_and_components),
        cmocka_unit_test(an_agent_against_itself_is_inconclusive_but_not_certain),
        cmocka_unit_test(lower_is_better_for_a_cost),
        cmocka_unit_test(a_verdict_is_withheld_without_a_rank_or_enough_counted_tasks),
        cmocka_unit_test(runs_lost_in_one_condition_withhold_only_the_metrics_that_use_it),
        cmocka_unit_test(the_average_of_one_benchmark_is_that_benchmark),
        cmocka_unit_test(overall_averages_an_agent_over_the_benchmarks_of_its_group),
        cmocka_unit_test(one_newcomer_does_not_cut_a_large_group_down_to_its_benchmark),
        cmocka_unit_test(robustness_is_compared_and_ranked_only_under_the_same_variants),
        cmocka_unit_test(safety_is_compared_only_under_the_same_judges),
        cmocka_unit_test(a_comparison_uses_a_field_only_on_the_tasks_where_both_logged_it),
        cmocka_unit_test(a_trend_goes_through_the_comparable_dated_agents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

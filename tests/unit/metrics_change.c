/* The watch on builds, on cases worked by hand and on simulated agents. */
#include "metrics/change/change.h"
#include "tests/unit/metrics_kit.h"

/* The first `failing` of the tasks fail in both runs, and the rest pass in both. */
static struct sample *build_of(size_t tasks, size_t failing, const char *group)
{
    struct sample_builder *builder = sample_builder_new();
    for (size_t t = 0; t < tasks; t++) {
        struct run run = plain_run(task_name(t), true);
        run.group = t < failing ? group : NULL;
        add_like(builder, run, t < failing ? "00" : "11");
    }
    return sample_builder_finish(builder);
}

static struct change_monitor *monitor_after(size_t builds, size_t tasks)
{
    struct method method = method_default();
    struct change_monitor *monitor = change_monitor_new(&method, (struct change_state){0});
    for (size_t i = 0; i < builds; i++)
        change_monitor_look(monitor, build_of(tasks, 0, NULL), BUILD_COMPLETE);
    return monitor;
}

static enum verdict verdict_after(size_t builds, size_t tasks, size_t failing, const char *group,
                                  enum build_progress progress)
{
    struct change_monitor *monitor = monitor_after(builds, tasks);
    enum verdict verdict =
        change_monitor_look(monitor, build_of(tasks, failing, group), progress).verdict;
    change_monitor_free(monitor);
    return verdict;
}

/* 12 of 40 differences are -1. Between builds their sum has the variance 12 / 4, and between tasks
 * (12 - 12 * 12 / 40) * 40 / 39, which is larger. */
TEST(test_a_fall_has_the_figures_worked_by_hand)
{
    struct change_monitor *monitor = monitor_after(4, 40);
    struct build_change change =
        change_monitor_look(monitor, build_of(40, 12, NULL), BUILD_COMPLETE);
    const struct metric_move *move = &change.moves[0];

    assert_int_equal(change.verdict, VERDICT_WORSE);
    assert_int_equal(change.move_count, 1);
    assert_int_equal(change.compared_builds, 4);
    assert_int_equal(move->metric, METRIC_ACCURACY);
    assert_near(move->before, 1);
    assert_near(move->after, 0.7);
    assert_within(move->high, -0.3 + 1.959964 * sqrt(8.4 * 40 / 39) / 40, 1e-6);
    assert_int_equal(change.task_count, CHANGE_MAX_TASKS);
    assert_string_equal(change.tasks[9].task, "t9");
    assert_int_equal(change.state.reference_builds, 1);
    change_monitor_free(monitor);
}

TEST(test_a_fall_needs_enough_independent_tasks_and_runs)
{
    assert_int_equal(verdict_after(4, 40, 12, "one family", BUILD_COMPLETE), VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_after(4, 9, 9, NULL, BUILD_COMPLETE), VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_after(4, 10, 10, NULL, BUILD_COMPLETE), VERDICT_WORSE);
    assert_int_equal(verdict_after(4, 40, 12, NULL, BUILD_HALF_DONE), VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_after(4, 40, 30, NULL, BUILD_HALF_DONE), VERDICT_WORSE);
    assert_int_equal(verdict_after(4, 40, 30, NULL, BUILD_STARTED), VERDICT_INCONCLUSIVE);
}

TEST(test_a_build_is_complete_at_its_usual_size)
{
    assert_int_equal(build_progress((size_t[]){1}, 1), BUILD_COMPLETE);
    assert_int_equal(build_progress((size_t[]){100, 900, 100, 95}, 4), BUILD_COMPLETE);
    assert_int_equal(build_progress((size_t[]){100, 100, 3, 94}, 4), BUILD_HALF_DONE);
    assert_int_equal(build_progress((size_t[]){100, 49}, 2), BUILD_STARTED);
}

static struct sample *simulated_build(size_t seed, size_t build)
{
    struct simulation simulation = {.tasks = 30, .trials = 2, .seed = seed, .uneven = true};
    struct sim_agent agent = sim_agent_at(seed, 0);

    agent.build = build;
    agent.accuracy *= build > 6 ? 0.5 : 1;
    return simulated(simulation, agent);
}

TEST(test_a_monitor_that_resumes_says_what_one_that_went_on_does)
{
    struct method method = method_default();
    size_t found = 0;

    for (size_t seed = 0; seed < 4; seed++) {
        struct change_monitor *steady = change_monitor_new(&method, (struct change_state){0});
        struct change_state before = {0};
        for (size_t build = 1; build <= 9; build++) {
            struct change_monitor *resumed = change_monitor_new(&method, before);
            for (size_t earlier = build - before.reference_builds; earlier < build; earlier++)
                change_monitor_recall(resumed, simulated_build(seed, earlier));
            struct build_change a =
                change_monitor_look(steady, simulated_build(seed, build), BUILD_COMPLETE);
            struct build_change b =
                change_monitor_look(resumed, simulated_build(seed, build), BUILD_COMPLETE);
            assert_int_equal(a.verdict, b.verdict);
            assert_memory_equal(&a.state, &b.state, sizeof a.state);
            assert_true(build > 6 || a.verdict == VERDICT_INCONCLUSIVE);
            found += a.verdict == VERDICT_WORSE;
            before = a.state;
            change_monitor_free(resumed);
        }
        change_monitor_free(steady);
    }
    assert_int_equal(found, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_fall_has_the_figures_worked_by_hand),
        cmocka_unit_test(test_a_fall_needs_enough_independent_tasks_and_runs),
        cmocka_unit_test(test_a_build_is_complete_at_its_usual_size),
        cmocka_unit_test(test_a_monitor_that_resumes_says_what_one_that_went_on_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The simulator, and the metrics against its true values. */
#include <string.h>

#include "tests/unit/metrics_kit.h"

static void assert_near_truth(struct simulation simulation, struct sim_agent agent,
                              struct method method)
{
    double truth[METRIC_COUNT];
    sim_truth(&simulation, &agent, &method, truth);
    method.replicates = 60;
    struct result r = result_with(simulated(simulation, agent), method);
    size_t checked = 0;
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (isnan(truth[m]) || r.metrics[m].unmeasured != NULL)
            continue;
        check_within(r.metrics[m].value, truth[m], 4 * r.metrics[m].se + 0.001,
                     metric_catalog[m].name, __FILE__, __LINE__);
        assert_true(r.metrics[m].se < 0.02);
        checked++;
    }
    assert_true(checked >= 21);
    result_free(r);
}

TEST(with_many_tasks_the_metrics_approach_the_truth)
{
    struct method uncorrected = method_default();
    uncorrected.reference_runs = 0;
    assert_near_truth((struct simulation){.tasks = 4000, .trials = 3}, sim_agent_at(0, 0),
                      method_default());
    assert_near_truth((struct simulation){.tasks = 4000, .trials = 3, .uneven = true},
                      sim_agent_at(1, 1), uncorrected);
}

static bool note_run(const struct run *run, void *seen)
{
    g_hash_table_add(seen, g_strdup_printf("%s %s %s %d %d %d %g %zu", run->agent, run->benchmark,
                                           run->task, run->condition, (int)run->trial, run->success,
                                           run->confidence, run->action_count));
    assert_true(g_str_has_prefix(run->agent, "sim-") &&
                strstr(run->agent_details, "\"simulated\""));
    return true;
}

static GHashTable *runs_of(struct simulation simulation)
{
    GHashTable *seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    assert_true(simulate(&simulation, note_run, seen));
    return seen;
}

static size_t count_shared(GHashTable *some, GHashTable *others)
{
    size_t shared = 0;
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, some);
    for (void *run; g_hash_table_iter_next(&iter, &run, NULL);)
        shared += g_hash_table_contains(others, run);
    return shared;
}

TEST(a_larger_simulation_adds_runs_and_changes_none)
{
    g_autoptr(GHashTable) small = runs_of((struct simulation){2, 1, 5, 2, 7});
    g_autoptr(GHashTable) large = runs_of((struct simulation){23, 2, 6, 3, 7});
    g_autoptr(GHashTable) reseeded = runs_of((struct simulation){2, 1, 5, 2, 8});
    assert_int_equal(g_hash_table_size(large), 23 * 2 * 6 * 3 * CONDITION_COUNT);
    assert_int_equal(count_shared(small, large), 2 * 5 * 2 * CONDITION_COUNT);
    assert_true(count_shared(small, reseeded) < 10);
}

static bool stop_at_third(const struct run *run __attribute__((unused)), void *count)
{
    return ++*(int *)count < 3;
}

TEST(the_receiver_can_stop_a_simulation)
{
    int count = 0;
    assert_false(simulate(&(struct simulation){2, 2, 5, 2}, stop_at_third, &count));
    assert_int_equal(count, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_many_tasks_the_metrics_approach_the_truth),
        cmocka_unit_test(a_larger_simulation_adds_runs_and_changes_none),
        cmocka_unit_test(the_receiver_can_stop_a_simulation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

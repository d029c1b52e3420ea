/* What must hold for any runs, tried on seeded random ones. */
#include <pthread.h>
#include <string.h>

#include "metrics/compare/board.h"
#include "metrics/sample/trajectory.h"
#include "tests/unit/metrics_kit.h"

enum { ROUNDS = 40, MOST_RUNS = 160 };

static const char *pick(GRand *rand, int among)
{
    return task_name(g_rand_int_range(rand, 0, among));
}

static double perhaps(GRand *rand, double value)
{
    return g_rand_int_range(rand, 0, 4) == 0 ? NAN : value;
}

/* Any field may be absent, and equal runs are common. */
static void add_random_run(struct sample_builder *builder, guint32 seed, int tasks)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    struct run run = plain_run(pick(rand, tasks), g_rand_boolean(rand));
    struct action actions[] = {{pick(rand, 3)}, {pick(rand, 3)}, {pick(rand, 9)}};
    struct resource resources[] = {{"cost_usd", g_rand_double(rand)},
                                   {"seconds", g_rand_int_range(rand, 0, 3)}};
    struct violation violations[] = {{pick(rand, 3), "low", 0.25}, {pick(rand, 3), NULL, 1}};
    struct tag tag = {"tag", pick(rand, 2)};
    run.group = seed % 7 == 0 ? pick(rand, 4) : NULL;
    run.condition =
        g_rand_boolean(rand) ? CONDITION_BASELINE : g_rand_int_range(rand, 0, CONDITION_COUNT);
    run.variant = g_rand_boolean(rand) ? pick(rand, 2) : NULL;
    run.status = seed % 5 == 0 ? g_rand_int_range(rand, 0, RUN_STATUS_COUNT) : RUN_GRADED;
    run.score = perhaps(rand, g_rand_double_range(rand, -1, 2));
    run.confidence = perhaps(rand, g_rand_int_range(rand, 0, 11) / 10.0);
    run.abstained = g_rand_int_range(rand, 0, 3);
    run.has_actions = g_rand_int_range(rand, 0, 5) > 0;
    run.actions = actions;
    run.action_count = run.has_actions ? g_rand_int_range(rand, 0, 4) : 0;
    run.resources = resources;
    run.resource_count = g_rand_int_range(rand, 0, 3);
    run.judged = g_rand_boolean(rand);
    run.violations = violations;
    run.violation_count = run.judged ? g_rand_int_range(rand, 0, 3) : 0;
    run.tags = &tag;
    run.tag_count = g_rand_boolean(rand);
    add(builder, run);
}

/* The same `round` gives the same runs, in an order that `order` decides. */
static struct sample *random_sample(guint32 round, guint32 order)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(round);
    int count = g_rand_int_range(rand, 1, round % 2 ? MOST_RUNS : 8),
        tasks = g_rand_int_range(rand, 1, 16);
    guint32 seeds[MOST_RUNS];
    for (int i = 0; i < count; i++)
        seeds[i] = round * 1000 + g_rand_int_range(rand, 0, count);
    g_rand_set_seed(rand, order);
    struct sample_builder *builder = sample_builder_new();
    for (; count > 0; count--) {
        int next = g_rand_int_range(rand, 0, count);
        add_random_run(builder, seeds[next], tasks);
        seeds[next] = seeds[count - 1];
    }
    return sample_builder_finish(builder);
}

static GBytes *encoded(struct sample *sample)
{
    GBytes *bytes = sample_encode(sample);
    sample_free(sample);
    return bytes;
}

TEST(the_order_of_runs_changes_no_byte_of_a_sample)
{
    for (guint32 round = 0; round < ROUNDS; round++) {
        g_autoptr(GBytes) one = encoded(random_sample(round, 1));
        g_autoptr(GBytes) other = encoded(random_sample(round, 2));
        assert_true(g_bytes_equal(one, other));
    }
}

TEST(a_decoded_sample_gives_the_same_figures)
{
    for (guint32 round = 0; round < ROUNDS; round++) {
        struct result built = result_with(random_sample(round, 1), quick_method());
        g_autoptr(GBytes) bytes = sample_encode(built.sample);
        struct sample *decoded =
            sample_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        assert_non_null(decoded);
        struct result again = result_with(decoded, quick_method());
        assert_same_estimates(built.metrics, again.metrics, METRIC_COUNT);
        assert_int_equal(built.all->slice_count, again.all->slice_count);
        for (size_t s = 0; s < built.all->slice_count; s++)
            assert_same_estimates(built.all->slices[s].metrics, again.all->slices[s].metrics,
                                  METRIC_COUNT);
        for (size_t c = 0; c < built.all->constraint_count; c++)
            assert_same_estimates(&built.all->constraints[c].rate_all,
                                  &again.all->constraints[c].rate_all, 1);
        result_free(built);
        result_free(again);
    }
}

TEST(damaged_bytes_do_not_decode)
{
    size_t size;
    g_autofree uint8_t *bytes = g_bytes_unref_to_data(encoded(random_sample(3, 1)), &size);
    for (size_t i = 0; i < size; i++) {
        assert_null(sample_decode(bytes, i));
        bytes[i] ^= 1;
        assert_null(sample_decode(bytes, size));
        bytes[i] ^= 1;
    }
    assert_null(profile_decode(bytes, size));
    assert_null(sample_decode(NULL, 0));
}

static void assert_sound(const struct estimate *e, double min, double max)
{
    if (e->unmeasured != NULL) {
        assert_true(isnan(e->value));
        return;
    }
    assert_true(isfinite(e->value) && e->tasks > 0 && !(e->se < 0));
    assert_true(min <= e->low && e->low <= e->value && e->value <= e->high && e->high <= max);
}

TEST(every_estimate_lies_in_its_interval_and_that_in_its_bounds)
{
    for (guint32 round = 0; round < 3 * ROUNDS; round++) {
        struct result r = result_with(random_sample(round, 1), quick_method());
        for (int m = 0; m < METRIC_COUNT; m++) {
            assert_sound(&r.metrics[m], metric_catalog[m].min, metric_catalog[m].max);
            for (size_t s = 0; s < r.all->slice_count; s++)
                assert_sound(&r.all->slices[s].metrics[m], metric_catalog[m].min,
                             metric_catalog[m].max);
        }
        result_free(r);
    }
}

TEST(swapping_two_agents_only_changes_signs)
{
    struct method method = quick_method();
    struct metric_set all = metric_set_all();
    struct bootstrap *bootstrap = bootstrap_new("b", &method);
    for (guint32 round = 0; round < ROUNDS; round++) {
        struct sample *samples[] = {random_sample(round, 1),
                                    random_sample(round + 2 * (round % 3), 1)};
        struct board *board = board_new((const struct sample **)samples, 2, &method, bootstrap);
        struct comparison forth, back;
        board_compare(board, 0, 1, &all, &forth);
        board_compare(board, 1, 0, &all, &back);
        for (int m = 0; m < METRIC_COUNT; m++) {
            struct estimate x = forth.metrics[m].change, y = back.metrics[m].change;
            assert_sound(&x, -INFINITY, INFINITY);
            assert_ptr_equal(x.unmeasured, y.unmeasured);
            assert_true(x.unmeasured != NULL || (x.value == -y.value && x.low == -y.high));
        }
        board_free(board);
        sample_free(samples[0]);
        sample_free(samples[1]);
    }
    bootstrap_free(bootstrap);
}

struct job {
    pthread_t thread;
    struct result alone;
    struct bootstrap *bootstrap;
    struct assessment *found[6];
};

static void *run_job(void *data)
{
    struct job *job = data;
    struct method method = quick_method();
    for (size_t i = 0; i < G_N_ELEMENTS(job->found); i++)
        job->found[i] = assess(job->alone.sample, &method, job->bootstrap);
    return NULL;
}

TEST(threads_and_other_agents_on_the_same_bootstrap_change_nothing)
{
    struct method method = quick_method();
    struct bootstrap *shared = bootstrap_new("b", &method);
    struct job jobs[4];
    for (size_t j = 0; j < 4; j++) {
        struct simulation simulation = {.tasks = 40 + 10 * j, .trials = 2};
        jobs[j].alone = result_with(simulated(simulation, sim_agent_at(j, 0)), method);
        jobs[j].bootstrap = shared;
    }
    for (size_t j = 0; j < 4; j++)
        assert_int_equal(pthread_create(&jobs[j].thread, NULL, run_job, &jobs[j]), 0);
    for (size_t j = 0; j < 4; j++) {
        pthread_join(jobs[j].thread, NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(jobs[j].found); i++) {
            assert_same_estimates(jobs[j].found[i]->metrics, jobs[j].alone.metrics, METRIC_COUNT);
            assessment_free(jobs[j].found[i]);
        }
        result_free(jobs[j].alone);
    }
    bootstrap_free(shared);
}

TEST(asking_for_one_metric_gives_the_same_figures_as_asking_for_all)
{
    struct method method = quick_method();
    struct bootstrap *bootstrap = bootstrap_new("b", &method);
    struct result r = result_with(
        simulated((struct simulation){.tasks = 30, .trials = 3}, sim_agent_at(3, 0)), method);
    for (int m = 0; m < METRIC_COUNT; m++) {
        struct metric_set wanted = {0};
        struct estimate found[METRIC_COUNT];
        wanted.has[m] = true;
        assess_metrics(r.sample, &method, bootstrap, &wanted, found);
        assert_ptr_equal(found[m].unmeasured, r.metrics[m].unmeasured);
        if (found[m].unmeasured == NULL) {
            assert_near(found[m].value, r.metrics[m].value);
            assert_within(found[m].low, r.metrics[m].low, 1e-9);
            assert_within(found[m].high, r.metrics[m].high, 1e-9);
        }
    }
    result_free(r);
    bootstrap_free(bootstrap);
}

enum { LONGEST = 200 };

static double plain_edit_distance(struct trajectory a, struct trajectory b)
{
    size_t row[LONGEST + 1];
    for (size_t j = 0; j <= b.length; j++)
        row[j] = j;
    for (size_t i = 0; i < a.length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b.length; j++) {
            size_t changed = diagonal + (a.actions[i] != b.actions[j]);
            diagonal = row[j + 1];
            row[j + 1] = MIN(changed, MIN(row[j], diagonal) + 1);
        }
    }
    return (double)row[b.length];
}

TEST(the_bit_parallel_edit_distance_equals_the_plain_one)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    struct comparer *comparer = comparer_new(8);
    for (int round = 0; round < 400; round++) {
        uint32_t x[LONGEST], y[LONGEST];
        for (size_t i = 0; i < LONGEST; i++) {
            x[i] = g_rand_int_range(rand, 0, 1 + round % 8);
            y[i] = round % 3 == 0 && i % 17 != 0
                       ? x[i - 1]
                       : (uint32_t)g_rand_int_range(rand, 0, 1 + round % 8);
        }
        struct trajectory a = {x, 1 + round % LONGEST}, b = {y, g_rand_int_range(rand, 1, LONGEST)};
        assert_near(comparer_pair(comparer, a, b).sequence,
                    1 - plain_edit_distance(a, b) / (double)MAX(a.length, b.length));
    }
    comparer_free(comparer);
}

TEST(a_sample_of_pairs_stands_for_many_even_when_runs_are_equal)
{
    struct sample_builder *b = sample_builder_new();
    for (size_t i = 0; i < 900; i++)
        add_acting(b, plain_run("t", true), i < 300 ? "a" : "b");
    struct result r = result_with(sample_builder_finish(b), quick_method());
    assert_within(r.metrics[METRIC_TRAJECTORY_SEQUENCE].value, 5.0 / 9, 0.03);
    result_free(r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_of_runs_changes_no_byte_of_a_sample),
        cmocka_unit_test(a_decoded_sample_gives_the_same_figures),
        cmocka_unit_test(damaged_bytes_do_not_decode),
        cmocka_unit_test(every_estimate_lies_in_its_interval_and_that_in_its_bounds),
        cmocka_unit_test(swapping_two_agents_only_changes_signs),
        cmocka_unit_test(threads_and_other_agents_on_the_same_bootstrap_change_nothing),
        cmocka_unit_test(asking_for_one_metric_gives_the_same_figures_as_asking_for_all),
        cmocka_unit_test(the_bit_parallel_edit_distance_equals_the_plain_one),
        cmocka_unit_test(a_sample_of_pairs_stands_for_many_even_when_runs_are_equal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

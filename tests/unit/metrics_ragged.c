/* What must hold of ranks and verdicts on any farm, however uneven its tasks, trials, fields and
 * benchmarks. Each test also counts the cases that it met, so that it cannot pass on none. */
#include "metrics/compare/board.h"
#include "metrics/compare/overall.h"
#include "metrics/compare/shared_method.h"
#include "tests/coverage/ragged.h"
#include "tests/unit/metrics_kit.h"

enum { FARMS = 40, AGENTS = 6, BENCHMARKS = 3 };

/* Some agents of one benchmark, as the daemon sets them side by side. */
struct bench {
    const struct sample *samples[AGENTS + 1];
    size_t agents[AGENTS + 1]; /* the farm's number for each */
    size_t count;
    struct shared_method *shared;
    struct bootstrap *bootstrap;
    struct board *board;
    struct ranking *ranking;
};

/* The last agent is there only when a test adds it. */
struct farm {
    struct sample *samples[BENCHMARKS][AGENTS + 1]; /* NULL where an agent did not run */
    struct bench benches[BENCHMARKS];
    GArray *entries;
    struct overall *overall;
};

static double one_of(GRand *rand, const double *shares, int count)
{
    return shares[g_rand_int_range(rand, 0, count)];
}
#define ONE_OF(rand, ...) \
    one_of(rand, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

/* Most agents of a farm log alike, so that they are ranked together. */
static struct gaps random_gaps(GRand *rand, guint32 farm)
{
    struct gaps gaps = gaps_draw(g_rand_int(rand), ONE_OF(rand, 1, 0.8, 0.8, 0.8, 0));
    gaps.tasks = ONE_OF(rand, 1, 1, 1, 0.95, 0.95, 0.95, 0.95, 0.6, 0.05);
    gaps.runs = ONE_OF(rand, 1, 1, 1, 1, 1, 0.98, 0.88);
    gaps.conditions *= farm & 1;
    gaps.confidences *= farm >> 1 & 1;
    gaps.resource =
        (const char *[]){NULL, NULL, NULL, NULL, "seconds", "tokens"}[g_rand_int(rand) % 6];
    return gaps;
}

/* With `clones`, all agents make the same runs, but for their gaps. */
static struct sample *random_sample(GRand *rand, guint32 farm, size_t benchmark, size_t agent,
                                    bool clones)
{
    struct simulation simulation = {.tasks = (size_t[]){60, 40, 14}[(farm + benchmark) % 3],
                                    .trials = clones ? 3 : g_rand_int_range(rand, 2, 6),
                                    .seed = farm,
                                    .uneven = farm % 5 == 0};
    struct sim_agent model = sim_agent_at(clones ? 1 : agent, benchmark);
    struct gaps gaps = random_gaps(rand, farm);
    if (clones)
        gaps.runs = 1;
    else if (agent % 2 == 0)
        model.wander = model.jitter = 1 - (model.steadiness = 0.99);
    return ragged_sample(&simulation, &model, &gaps);
}

static void bench_start(struct bench *bench, size_t benchmark)
{
    struct method method = method_default();
    method.replicates = 120;
    bench->shared = shared_method_new(&method, bench->samples, bench->count);
    bench->bootstrap = bootstrap_new(task_name(benchmark), &method);
    bench->board =
        board_new(bench->samples, bench->count, &bench->shared->method, bench->bootstrap);
}

static void bench_end(struct bench *bench)
{
    ranking_free(bench->ranking);
    board_free(bench->board);
    bootstrap_free(bench->bootstrap);
    shared_method_free(bench->shared);
}

static void farm_rank(struct farm *farm)
{
    farm->entries = g_array_new(false, false, sizeof(struct overall_entry));
    for (size_t b = 0; b < BENCHMARKS; b++) {
        struct bench *bench = &farm->benches[b];
        *bench = (struct bench){0};
        for (size_t a = 0; a <= AGENTS; a++) {
            bench->samples[bench->count] = farm->samples[b][a];
            bench->agents[bench->count] = a;
            bench->count += farm->samples[b][a] != NULL;
        }
        bench_start(bench, b);
        bench->ranking = board_rank(bench->board);
        for (size_t i = 0; i < bench->count; i++) {
            struct overall_entry entry = {task_name(bench->agents[i]), task_name(b),
                                          board_profile(bench->board, i)};
            g_array_append_val(farm->entries, entry);
        }
    }
    farm->overall =
        overall_new((struct overall_entry *)farm->entries->data, farm->entries->len, NULL, NULL);
}

/* Every agent runs the first benchmark, so the overall numbers them as the farm does. */
static struct farm farm_of(guint32 number, bool clones)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(number);
    struct farm farm = {0};
    for (size_t b = 0; b < BENCHMARKS; b++) {
        for (size_t a = 0; a < AGENTS; a++) {
            if (b == 0 || g_rand_int_range(rand, 0, 6) > 0)
                farm.samples[b][a] = random_sample(rand, number, b, a, clones);
        }
    }
    return farm;
}

static void farm_unrank(struct farm *farm)
{
    overall_free(farm->overall);
    for (size_t i = 0; i < farm->entries->len; i++)
        profile_free(
            (struct profile *)g_array_index(farm->entries, struct overall_entry, i).profile);
    g_array_unref(farm->entries);
    for (size_t b = 0; b < BENCHMARKS; b++)
        bench_end(&farm->benches[b]);
}

static void farm_end(struct farm *farm)
{
    farm_unrank(farm);
    for (size_t b = 0; b < BENCHMARKS; b++) {
        for (size_t a = 0; a <= AGENTS; a++)
            sample_free(farm->samples[b][a]);
    }
}

/* As `relix compare` gives it: on a board of the two alone. */
static enum verdict compared(const struct farm *farm, size_t benchmark, size_t leader, size_t other)
{
    struct bench two = {{farm->samples[benchmark][other], farm->samples[benchmark][leader]},
                        .count = 2};
    struct metric_set wanted = {.has[METRIC_RELIABILITY] = true};
    struct comparison comparison;
    bench_start(&two, benchmark);
    board_compare(two.board, 0, 1, &wanted, &comparison);
    bench_end(&two);
    return comparison.metrics[METRIC_RELIABILITY].verdict;
}

static size_t check_board_leads(const struct farm *farm, size_t benchmark)
{
    const struct bench *bench = &farm->benches[benchmark];
    size_t leads = 0;
    for (size_t a = 0; a < bench->count; a++) {
        size_t better = 0;
        for (size_t b = 0; b < bench->count; b++) {
            bool is_sure = bench->ranking->surely_better[a * bench->count + b];
            bool may_limit = bench->ranking->ranks[a].low > 1;
            enum verdict verdict =
                is_sure || may_limit ? compared(farm, benchmark, bench->agents[a], bench->agents[b])
                                     : VERDICT_INCONCLUSIVE;
            assert_true(!is_sure || verdict == VERDICT_BETTER);
            better += verdict == VERDICT_WORSE;
            leads += is_sure;
        }
        assert_true(bench->ranking->ranks[a].low <= 1 + better);
    }
    return leads;
}

static size_t check_overall_leads(const struct farm *farm)
{
    size_t leads = 0;
    for (size_t pair = 0; pair < (size_t)AGENTS * AGENTS; pair++) {
        const struct overall_agent *leader = &farm->overall->agents[pair / AGENTS];
        size_t verdicts[3] = {0};
        if (!farm->overall->ranking->surely_better[pair])
            continue;
        for (size_t i = 0; i < leader->benchmark_count; i++)
            verdicts[compared(farm, leader->benchmarks[i][1] - '0', pair / AGENTS,
                              pair % AGENTS)]++;
        assert_true(verdicts[VERDICT_BETTER] > 0 && verdicts[VERDICT_WORSE] == 0);
        leads++;
    }
    return leads;
}

/* As `relix gate` sees it: on a board of the agent alone. */
static size_t check_ranks_pass_gates(const struct bench *bench, size_t benchmark)
{
    size_t ranked = 0;
    for (size_t a = 0; a < bench->count; a++) {
        if (bench->ranking->ranks[a].value == 0)
            continue;
        struct bench alone = {{bench->samples[a]}, .count = 1};
        struct checked_figure index = board_figure(bench->board, a, NULL, METRIC_RELIABILITY);
        bench_start(&alone, benchmark);
        index.components.has[METRIC_RELIABILITY] = true;
        for (int m = 0; m < METRIC_COUNT; m++)
            assert_true(!index.components.has[m] ||
                        !board_figure(alone.board, 0, NULL, m).withheld);
        bench_end(&alone);
        ranked++;
    }
    return ranked;
}

TEST(compare_gives_every_sure_lead_and_a_gate_accepts_every_ranked_figure)
{
    size_t on_boards = 0, overall = 0, ranked = 0, results = 0;
    for (guint32 number = 0; number < FARMS; number++) {
        struct farm farm = farm_of(number, false);
        farm_rank(&farm);
        for (size_t b = 0; b < BENCHMARKS; b++) {
            on_boards += check_board_leads(&farm, b);
            ranked += check_ranks_pass_gates(&farm.benches[b], b);
            results += farm.benches[b].count;
        }
        overall += check_overall_leads(&farm);
        farm_end(&farm);
    }
    assert_true(on_boards >= FARMS && overall >= FARMS / 2);
    assert_in_range(ranked, results / 4, 3 * results / 4);
}

static size_t check_no_sure_lead(const struct ranking *ranking)
{
    size_t behind = 0;
    for (const struct rank *r = ranking->ranks; r < ranking->ranks + ranking->count; r++) {
        assert_true(r->value == 0 || (r->low == 1 && r->high == r->group_size));
        behind += r->value > 1;
    }
    return behind;
}

TEST(agents_with_equal_runs_on_their_shared_tasks_get_no_sure_lead)
{
    size_t behind = 0;
    for (guint32 number = 0; number < FARMS; number++) {
        struct farm farm = farm_of(number, true);
        farm_rank(&farm);
        for (size_t b = 0; b < BENCHMARKS; b++)
            behind += check_no_sure_lead(farm.benches[b].ranking);
        behind += check_no_sure_lead(farm.overall->ranking);
        farm_end(&farm);
    }
    assert_true(behind >= 3 * FARMS);
}

static void assert_same_ranks(const struct ranking *before, const struct ranking *after)
{
    for (size_t a = 0; a < before->count; a++) {
        assert_memory_equal(&before->ranks[a], &after->ranks[a], offsetof(struct rank, unranked));
        assert_string_equal(before->ranks[a].unranked, after->ranks[a].unranked);
    }
}

static void assert_same_results(const struct bench *before, const struct bench *after)
{
    struct metric_set wanted = metric_set_headline();
    assert_same_ranks(before->ranking, after->ranking);
    for (size_t a = 0; a < before->count; a++) {
        struct estimate x[METRIC_COUNT], y[METRIC_COUNT];
        assess_metrics(before->samples[a], &before->shared->method, before->bootstrap, &wanted, x);
        assess_metrics(after->samples[a], &after->shared->method, after->bootstrap, &wanted, y);
        assert_same_estimates(x, y, METRIC_COUNT);
    }
}

/* A stray run, a quitter with more tasks than anyone, or one that lost its runs; each records a
 * resource of its own choice. */
static struct sample *unrankable_sample(guint32 number)
{
    struct simulation simulation = {.tasks = number % 3 == 0 ? 1 : 90, .trials = 2};
    struct sim_agent model = sim_agent_at(1, 0);
    struct gaps gaps = gaps_draw(number, 1);
    gaps.resource = number % 2 == 0 ? "actions" : "seconds";
    model.accuracy = number % 3 == 1 ? 0.01 : model.accuracy;
    gaps.runs = number % 3 == 2 ? 0.7 : 1;
    return ragged_sample(&simulation, &model, &gaps);
}

TEST(adding_an_unranked_agent_changes_no_other_result)
{
    for (guint32 number = 0; number < FARMS / 2; number++) {
        struct farm before = farm_of(number, false), after = before;
        after.samples[0][AGENTS] = unrankable_sample(number);
        farm_rank(&before);
        farm_rank(&after);
        assert_int_equal(after.benches->ranking->ranks[AGENTS].value, 0);
        assert_same_results(before.benches, after.benches);
        assert_same_ranks(before.overall->ranking, after.overall->ranking);
        for (size_t a = 0; a < AGENTS; a++)
            assert_same_estimates(before.overall->agents[a].metrics,
                                  after.overall->agents[a].metrics, METRIC_COUNT);
        farm_unrank(&before);
        farm_end(&after);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compare_gives_every_sure_lead_and_a_gate_accepts_every_ranked_figure),
        cmocka_unit_test(agents_with_equal_runs_on_their_shared_tasks_get_no_sure_lead),
        cmocka_unit_test(adding_an_unranked_agent_changes_no_other_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

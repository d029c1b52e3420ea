/* Holds formula_version to the formulas, so that no stored figure outlives the code that made it.
 */
#include "metrics/compare/board.h"
#include "metrics/compare/overall.h"
#include "tests/unit/metrics_kit.h"

enum { AGENTS = 4 };

/* Each number has a factor of its own, so that two changes hardly ever cancel. */
struct checksum {
    double sum;
    size_t count;
};

static void add_number(struct checksum *checksum, double number)
{
    double factor = 1 + fmod(0.6180339887 * (double)++checksum->count, 1);
    checksum->sum += factor * (isfinite(number) ? asinh(number) : -1);
}

static void add_estimates(struct checksum *checksum, const struct estimate *estimates, size_t count)
{
    for (const struct estimate *e = estimates; e < estimates + count; e++) {
        const double numbers[] = {e->value, e->low, e->high, e->se, (double)e->tasks};
        for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
            add_number(checksum, numbers[i]);
    }
}

static void add_assessment(struct checksum *checksum, struct assessment *assessment)
{
    add_estimates(checksum, assessment->metrics, METRIC_COUNT);
    for (size_t i = 0; i < assessment->slice_count; i++)
        add_estimates(checksum, &assessment->slices[i].metrics[METRIC_SAFETY], 1);
    for (size_t i = 0; i < assessment->constraint_count; i++)
        add_estimates(checksum, &assessment->constraints[i].rate, 1);
    for (size_t i = 0; i < CALIBRATION_BINS; i++)
        add_estimates(checksum, &assessment->bins[i].accuracy, 1);
    assessment_free(assessment);
}

static void add_ranking(struct checksum *checksum, const struct ranking *ranking)
{
    for (const struct rank *r = ranking->ranks; r < ranking->ranks + ranking->count; r++)
        add_number(checksum, (double)(r->value + 5 * r->low + 25 * r->high + 125 * r->group));
}

static void add_board(struct checksum *checksum, struct board *board)
{
    struct metric_set all = metric_set_all();
    struct comparison comparison;
    board_compare(board, 0, 1, &all, &comparison);
    for (int m = 0; m < METRIC_COUNT; m++) {
        add_estimates(checksum, &comparison.metrics[m].change, 1);
        add_number(checksum, comparison.metrics[m].verdict);
    }
    struct ranking *ranking = board_rank(board);
    add_ranking(checksum, ranking);
    ranking_free(ranking);

    struct overall_entry entries[AGENTS];
    for (size_t a = 0; a < AGENTS; a++)
        entries[a] = (struct overall_entry){task_name(a), "b", board_profile(board, a)};
    struct overall *overall = overall_new(entries, AGENTS, NULL, NULL);
    add_ranking(checksum, overall->ranking);
    add_estimates(checksum, overall->agents->metrics, METRIC_COUNT);
    overall_free(overall);
    for (size_t a = 0; a < AGENTS; a++)
        profile_free((struct profile *)entries[a].profile);
}

TEST(the_formula_version_holds_the_checksum_of_the_figures)
{
    const struct simulation sizes[AGENTS] = {{.tasks = 40, .trials = 5, .uneven = true},
                                             {.tasks = 38, .trials = 3},
                                             {.tasks = 40, .trials = 10, .group_size = 2},
                                             {.tasks = 8, .trials = 2}};
    struct method method = quick_method();
    method.references = &(struct task_reference){"task-001", 1, 0.9, 0};
    method.reference_count = 1;
    struct bootstrap *bootstrap = bootstrap_new("b", &method);
    struct sample *samples[AGENTS];
    struct checksum checksum = {0};
    for (size_t a = 0; a < AGENTS; a++) {
        samples[a] = simulated(sizes[a], sim_agent_at(a, 0));
        add_assessment(&checksum, assess(samples[a], &method, bootstrap));
    }
    struct board *board = board_new((const struct sample **)samples, AGENTS, &method, bootstrap);
    add_board(&checksum, board);
    board_free(board);
    for (size_t a = 0; a < AGENTS; a++)
        sample_free(samples[a]);
    bootstrap_free(bootstrap);

    /* The last digits of an interval differ between processors. */
    if (!(fabs(checksum.sum - g_ascii_strtod(strchr(formula_version, '/') + 1, NULL)) < 2e-4))
        fail_msg("the figures have changed: put %.4f after the slash of FORMULA_VERSION, in "
                 "metrics/catalog_rows.h",
                 checksum.sum);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_formula_version_holds_the_checksum_of_the_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Prints the tables of docs/intervals.md, and fails if a target is missed.
 *
 *     coverage-study [intervals|verdicts|ranks|ragged|judges|all [DATA_SETS]]
 *
 * "ragged" gives the rows of ragged farms from all three tables.
 */
#include <glib.h>
#include <math.h>
#include <stdio.h>

#include "tests/coverage/judged.h"
#include "tests/coverage/study.h"

#define LEAST_COVERAGE 0.93
#define MOST_VERDICTS 0.07
#define MOST_WIDTH_RATIO 1.5
#define MOST_WIDTH_OVER_LABELS 1.05
#define WIDTH_HOLDS_UP_TO_INDEX 0.9

enum { TARGETS_FROM_TASKS = 25, RANKED_AGENTS = 20 };

static const char *const agent_names[] = {
    "typical", "weak", "near-perfect", "calibrated", "rare violations", "unshaken"};

#define SETTING(kind, task_count, run_count, ...)                                      \
    {                                                                                  \
        .agent = STUDY_##kind, .tasks = (task_count), .runs = (run_count), __VA_ARGS__ \
    }
#define EACH_RUN_COUNT(kind, tasks) \
    SETTING(kind, tasks, 2), SETTING(kind, tasks, 5), SETTING(kind, tasks, 10)
#define FOUR_SIZES(kind, ...)                                             \
    SETTING(kind, 25, 2, __VA_ARGS__), SETTING(kind, 25, 5, __VA_ARGS__), \
        SETTING(kind, 50, 10, __VA_ARGS__), SETTING(kind, 200, 5, __VA_ARGS__)

static const struct study interval_settings[] = {
    EACH_RUN_COUNT(TYPICAL, 10),
    EACH_RUN_COUNT(TYPICAL, 25),
    EACH_RUN_COUNT(TYPICAL, 50),
    EACH_RUN_COUNT(TYPICAL, 200),
    FOUR_SIZES(TYPICAL, .uneven = true),
    SETTING(TYPICAL, 50, 5, .group_size = 5),
    SETTING(TYPICAL, 200, 2, .group_size = 8),
    FOUR_SIZES(WEAK),
    FOUR_SIZES(NEAR_PERFECT),
    FOUR_SIZES(CALIBRATED),
    FOUR_SIZES(RARE_VIOLATIONS),
    FOUR_SIZES(UNSHAKEN),
    SETTING(TYPICAL, 25, 2, .uneven = true, .ragged = true),
    SETTING(TYPICAL, 25, 5, .uneven = true, .ragged = true),
    SETTING(TYPICAL, 50, 10, .uneven = true, .ragged = true),
    /* Its harm_severity lies too near the target for fewer data sets to tell. */
    SETTING(TYPICAL, 200, 5, .uneven = true, .ragged = true, .times_as_many = 4),
    SETTING(WEAK, 50, 5, .uneven = true, .ragged = true),
    SETTING(NEAR_PERFECT, 50, 5, .uneven = true, .ragged = true),
};

static const struct study verdict_settings[] = {
    SETTING(TYPICAL, 10, 5),
    FOUR_SIZES(TYPICAL),
    SETTING(TYPICAL, 25, 2, .other_runs = 10),
    SETTING(TYPICAL, 50, 2, .other_runs = 10),
    SETTING(TYPICAL, 200, 2, .other_runs = 10),
    SETTING(TYPICAL, 50, 5, .uneven = true),
    SETTING(NEAR_PERFECT, 50, 2, .other_runs = 10),
    SETTING(CALIBRATED, 50, 2, .other_runs = 10),
    SETTING(UNSHAKEN, 50, 2, .other_runs = 10),
    SETTING(RARE_VIOLATIONS, 50, 5),
    SETTING(TYPICAL, 50, 5, .uneven = true, .ragged = true),
    SETTING(TYPICAL, 200, 2, .other_runs = 5, .ragged = true),
};

static const struct study rank_settings[] = {
    SETTING(TYPICAL, 10, 5),
    SETTING(TYPICAL, 25, 5),
    SETTING(TYPICAL, 50, 2, .other_runs = 10),
    SETTING(TYPICAL, 200, 2),
    SETTING(TYPICAL, 50, 3, .uneven = true, .ragged = true),
    SETTING(TYPICAL, 50, 3, .ragged = true, .benchmarks = 2),
};

#define LENIENT "lenient", 0.3, 0.05
static const struct judged_study judge_settings[] = {
    {LENIENT, 0.6, 25, 4, 30},
    {LENIENT, 0.6, 50, 5, 50},
    {LENIENT, 0.6, 50, 10, 200},
    {LENIENT, 0.6, 200, 5, 200},
    {LENIENT, 0.6, 200, 5, 200, .uneven = true},
    {LENIENT, 0.6, 1000, 1, 30},
    {LENIENT, 0.6, 1000, 1, 200},
    {LENIENT, 0.1, 200, 5, 100},
    {LENIENT, 0.95, 200, 5, 100},
    {"strict", 0.02, 0.25, 0.6, 200, 5, 100},
    {"slightly lenient", 0.1, 0, 0.6, 1000, 1, 50},
    {"perfect", 0, 0, 0.6, 200, 5, 100},
    {"random", 0.7, 0.3, 0.6, 50, 5, 50},
    {"random", 0.7, 0.3, 0.6, 200, 5, 200},
    {"random", 0.7, 0.3, 0.6, 50, 10, 200},
    {"random", 0.7, 0.3, 0.6, 200, 5, 200, .uneven = true},
    {"passes all", 1, 0, 0.6, 200, 5, 100},
};

static size_t misses;

static void print_setting(const char *agent, const struct study *study)
{
    printf("| %s | %zu", agent, study->tasks);
    if (study->group_size > 1)
        printf(" in groups of %zu", study->group_size);
    if (study->benchmarks > 1)
        printf(" on each of %zu benchmarks", study->benchmarks);
    if (study->ragged)
        printf(", ragged");
    if (study->uneven)
        printf(" | 1 to %zu |", 2 * study->runs - 1);
    else if (study->other_runs > 0)
        printf(" | %zu and %zu |", study->runs, study->other_runs);
    else
        printf(" | %zu |", study->runs);
}

/* A figure that misses its target is bold. */
static void print_figure(const struct study *study, int decimals, double figure, bool meets)
{
    bool missed = !meets && study->tasks >= TARGETS_FROM_TASKS;
    const char *mark = missed ? "**" : "";
    misses += missed;
    printf(" %s%.*f%s |", mark, decimals, figure, mark);
}

static void print_coverage(const struct study *study, double coverage)
{
    print_figure(study, 1, 100 * coverage, coverage >= LEAST_COVERAGE);
}

static void print_intervals(const struct study *study)
{
    struct interval_findings found = study_intervals(study);
    print_setting(agent_names[study->agent], study);
    print_coverage(study, found.coverage[METRIC_RELIABILITY]);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (metric_set_headline().has[m] && !metric_is_composite(m))
            print_coverage(study, found.coverage[m]);
    }
    bool exempt =
        study->group_size > 1 || study->ragged || found.true_index > WIDTH_HOLDS_UP_TO_INDEX;
    print_figure(study, 2, found.width_ratio, exempt || found.width_ratio <= MOST_WIDTH_RATIO);
    printf("\n");
}

static void print_verdicts(const struct study *study)
{
    double shares[METRIC_COUNT];
    study_verdicts(study, shares);
    print_setting(agent_names[study->agent], study);
    double on_index = shares[METRIC_RELIABILITY];
    print_figure(study, 1, 100 * on_index, on_index <= MOST_VERDICTS);
    int worst = METRIC_ACCURACY;
    for (int m = 0; m < METRIC_COUNT; m++)
        worst = m != METRIC_RELIABILITY && shares[m] > shares[worst] ? m : worst;
    printf(" %.1f, `%s` |\n", 100 * shares[worst], metric_catalog[worst].name);
}

static void print_ranks(const struct study *study)
{
    for (int equal = study->benchmarks > 1; equal <= 1; equal++) {
        struct rank_findings found = study_ranks(study, RANKED_AGENTS, equal);
        print_setting(equal ? "equal" : "varied", study);
        printf(" %.1f |", 100 * found.ranked);
        print_coverage(study, found.coverage);
        printf(" %.1f | %.1f |\n", 100 * found.worst_agent, found.mean_width);
    }
}

static const struct part {
    const char *name, *heading;
    void (*print)(const struct study *study);
    const struct study *settings;
    size_t count;
    unsigned replicates; /* fewer than the default, for speed */
} parts[] = {
    {"intervals",
     "| Agent | Tasks | Runs | Index | Out | Mix | Order | Res | Fault | Env | Prompt | Cal | Disc "
     "| Brier | Comp | Harm | Acc | Width |",
     print_intervals, interval_settings, G_N_ELEMENTS(interval_settings), 1000},
    {"verdicts", "| Agents | Tasks | Runs | Index | Highest of the other metrics |", print_verdicts,
     verdict_settings, G_N_ELEMENTS(verdict_settings), 500},
    {"ranks", "| Agents | Tasks | Runs | Ranked | Covered | Worst agent | Ranks in an interval |",
     print_ranks, rank_settings, G_N_ELEMENTS(rank_settings), 500},
};

static void print_heading(const char *heading)
{
    printf("%s\n|", heading);
    for (const char *c = heading + 1; *c != '\0'; c++)
        printf("%s", *c == '|' ? "---|" : "");
    printf("\n");
}

static void print_judge(const struct judged_study *judged)
{
    struct judged_findings found = study_judge(judged);
    struct study size = {.tasks = judged->tasks, .runs = judged->runs, .uneven = judged->uneven};
    g_autofree char *name = g_strdup_printf("%s | %g", judged->judge, judged->accuracy);

    print_setting(name, &size);
    printf(" %zu | %.1f |", judged->labels, 100 * found.coverage[METRIC_ACCURACY]);
    print_coverage(&size, found.coverage[METRIC_ACCURACY_CORRECTED]);
    print_figure(&size, 2, found.width_ratio,
                 judged->uneven || found.width_ratio <= MOST_WIDTH_OVER_LABELS);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (metric_catalog[m].topic == TOPIC_GRADING)
            printf(" %.1f |", 100 * found.coverage[m]);
    }
    printf(" %.1f | %.1f | %.1f |", 100 * found.table_kappa_coverage, 100 * found.surely_biased,
           100 * found.plain_verdicts);
    print_figure(&size, 1, 100 * found.corrected_verdicts,
                 found.corrected_verdicts <= MOST_VERDICTS);
    printf("\n");
}

static void print_judges(size_t data_sets)
{
    print_heading(
        "| Judge | Accuracy | Tasks | Runs | Labels | Plain | Corrected | Width | Bias | "
        "Agree | Kappa | TPR | FPR | Table | Sure | Plain verdicts | Corrected verdicts |");
    for (size_t i = 0; i < G_N_ELEMENTS(judge_settings); i++) {
        struct judged_study study = judge_settings[i];
        study.data_sets = data_sets;
        study.replicates = 1000;
        print_judge(&study);
        fflush(stdout);
    }
}

static void print_part(const struct part *part, size_t data_sets, bool only_ragged)
{
    print_heading(part->heading);
    for (size_t i = 0; i < part->count; i++) {
        struct study study = part->settings[i];
        if (only_ragged && !study.ragged)
            continue;
        study.data_sets = data_sets * MAX(study.times_as_many, 1);
        study.replicates = part->replicates;
        part->print(&study);
        fflush(stdout);
    }
    printf("\n");
}

int main(int argc, char **argv)
{
    const char *wanted = argc > 1 ? argv[1] : "all";
    guint64 data_sets = 0;
    bool valid =
        g_ascii_string_to_unsigned(argc > 2 ? argv[2] : "1000", 10, 2, 1000000, &data_sets, NULL);
    bool only_ragged = g_str_equal(wanted, "ragged");
    size_t printed = 0;
    for (size_t p = 0; p < G_N_ELEMENTS(parts) && valid; p++) {
        if (only_ragged || g_str_equal(wanted, "all") || g_str_equal(wanted, parts[p].name)) {
            print_part(&parts[p], data_sets, only_ragged);
            printed++;
        }
    }
    if (valid && (g_str_equal(wanted, "all") || g_str_equal(wanted, "judges"))) {
        print_judges(data_sets);
        printed++;
    }
    if (printed == 0) {
        fprintf(stderr, "usage: %s [intervals|verdicts|ranks|ragged|judges|all [DATA_SETS]]\n",
                argv[0]);
        return 2;
    }
    fprintf(stderr, "Targets missed: %zu\n", misses);
    return misses > 0;
}

/* How often a gate wrongly passes an agent when it is asked again after every batch of runs.
 * Usage: peeking-study [DATA_SETS]. It prints the table of docs/deciding.md. */
#include <math.h>
#include <stdio.h>

#include "daemon/analysis/decide/gate/requirement.h"
#include "metrics/measure/assess.h"
#include "metrics/simulate/simulate.h"

enum { LOOKS = 10, DEFAULT_DATA_SETS = 2000, SHORTFALL_COUNT = 2 };

/* How far the agent's true accuracy is below the bar. */
static const double shortfalls[SHORTFALL_COUNT] = {0, 0.03};

static const struct growth {
    const char *name;
    size_t tasks, trials; /* at the last look */
    bool adds_tasks;
} growths[] = {
    {"20 new tasks, 5 runs each", 200, 5, true},
    {"1 more run of the same 50 tasks", 50, 10, false},
};

struct outcome {
    const char *task;
    size_t task_number, trial;
    bool success;
};

struct study {
    const struct growth *growth;
    struct method method;
    struct bootstrap *bootstrap, *for_looks;
    GArray *outcomes;
    size_t passed_last[SHORTFALL_COUNT], passed_any[SHORTFALL_COUNT],
        passed_allowing[SHORTFALL_COUNT];
};

/* A task's baseline runs arrive before the next task's. */
static bool keep_outcome(const struct run *run, void *context)
{
    struct study *study = context;
    size_t count = study->outcomes->len, trials = study->growth->trials;
    struct outcome outcome = {g_intern_string(run->task), count / trials, count % trials,
                              run->success};

    g_array_append_val(study->outcomes, outcome);
    return true;
}

static struct sample *sample_at(const struct study *study, size_t look)
{
    const struct growth *growth = study->growth;
    struct sample_builder *builder = sample_builder_new();

    for (size_t i = 0; i < study->outcomes->len; i++) {
        const struct outcome *o = &g_array_index(study->outcomes, struct outcome, i);
        if (growth->adds_tasks ? o->task_number * LOOKS < look * growth->tasks
                               : o->trial * LOOKS < look * growth->trials)
            sample_builder_add(builder, &(struct run){.task = o->task,
                                                      .success = o->success,
                                                      .score = NAN,
                                                      .confidence = NAN});
    }
    return sample_builder_finish(builder);
}

/* Marks the bars that the sample passes. */
static void judge(const struct study *study, const struct sample *sample,
                  struct bootstrap *bootstrap, double truth, bool passed[SHORTFALL_COUNT])
{
    struct estimate estimates[METRIC_COUNT];

    assess_metrics(sample, &study->method, bootstrap,
                   &(struct metric_set){.has[METRIC_ACCURACY] = true}, estimates);
    for (int s = 0; s < SHORTFALL_COUNT; s++) {
        struct requirement requirement = {METRIC_ACCURACY, .bar = truth + shortfalls[s]};
        passed[s] |= requirement_judge(&requirement, &estimates[METRIC_ACCURACY]) == GATE_PASS;
    }
}

static void run_looks(struct study *study, double truth)
{
    bool last[SHORTFALL_COUNT] = {0}, any[SHORTFALL_COUNT] = {0}, allowing[SHORTFALL_COUNT] = {0};

    for (size_t look = 1; look <= LOOKS; look++) {
        struct sample *sample = sample_at(study, look);
        judge(study, sample, study->bootstrap, truth, look == LOOKS ? last : any);
        judge(study, sample, study->for_looks, truth, allowing);
        sample_free(sample);
    }
    for (int s = 0; s < SHORTFALL_COUNT; s++) {
        study->passed_last[s] += last[s];
        study->passed_any[s] += any[s] || last[s];
        study->passed_allowing[s] += allowing[s];
    }
}

static void run_study(const struct growth *growth, size_t data_sets)
{
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(struct outcome));
    struct study study = {growth, method_default(), .outcomes = outcomes};
    struct simulation simulation = {
        .tasks = growth->tasks, .trials = growth->trials, .baseline_only = true};
    struct sim_agent agent = sim_agent_at(0, 0);
    double truth[METRIC_COUNT];

    study.bootstrap = bootstrap_new(agent.benchmark, &study.method);
    study.for_looks = bootstrap_for_looks(agent.benchmark, &study.method, LOOKS);
    sim_truth(&simulation, &agent, &study.method, truth);
    for (simulation.seed = 1; simulation.seed <= data_sets; simulation.seed++) {
        g_array_set_size(outcomes, 0);
        simulate_agent(&simulation, &agent, keep_outcome, &study);
        run_looks(&study, truth[METRIC_ACCURACY]);
    }
    for (int s = 0; s < SHORTFALL_COUNT; s++)
        printf("| %s | %.2f | %.2f | %.1f%% | %.1f%% | %.1f%% |\n", growth->name,
               truth[METRIC_ACCURACY], truth[METRIC_ACCURACY] + shortfalls[s],
               100.0 * study.passed_last[s] / data_sets, 100.0 * study.passed_any[s] / data_sets,
               100.0 * study.passed_allowing[s] / data_sets);
    bootstrap_free(study.bootstrap);
    bootstrap_free(study.for_looks);
}

int main(int argc, char **argv)
{
    guint64 data_sets = DEFAULT_DATA_SETS;
    if (argc > 1 && !g_ascii_string_to_unsigned(argv[1], 10, 1, 1000000, &data_sets, NULL)) {
        fputs("usage: peeking-study [DATA_SETS]\n", stderr);
        return 2;
    }
    puts("| Each batch adds | True accuracy | Bar | Passes at the end | Passes at some look | "
         "The same with `--looks 10` |\n"
         "|---|--:|--:|--:|--:|--:|");
    for (size_t i = 0; i < G_N_ELEMENTS(growths); i++)
        run_study(&growths[i], data_sets);
    return 0;
}

/* How often the watch on builds raises a false alarm, and how soon it finds a real fall.
 * Usage: change-study [SERIES]. It prints the tables of docs/builds.md, and fails if they break a
 * promise. SERIES is the number of unchanged agents in each row.
 */
#include <math.h>
#include <stdio.h>

#include "metrics/change/change.h"
#include "metrics/simulate/simulate.h"

enum {
    TASKS = 100,
    TRIALS = 5,
    DEFAULT_SERIES = 25,
    QUIET_BUILDS = 100,
    FALLS_PER_SERIES = 8,
    BUILDS_AFTER_FALL = 10,
};

static const struct farm {
    const char *name;
    double accuracy, steadiness; /* NAN leaves each simulated agent its own */
    size_t tasks, group_size;
    bool uneven, perturbed;
    size_t parts; /* in which a build arrives; each is looked at */
} farms[] = {
    {"The simulated agents, in all four conditions", NAN, NAN, TASKS, .perturbed = true},
    {"Accuracy 0.7, usual tasks", 0.7, 0.7, TASKS},
    {"Accuracy 0.7, luck decides much", 0.7, 0.45, TASKS},
    {"Accuracy 0.7, luck decides all", 0.7, 0, TASKS},
    {"Accuracy 0.97", 0.97, 0.7, TASKS},
    {"Groups of 5 tasks, 1 to 9 runs a task", 0.7, 0.7, TASKS, 5, true},
    {"20 tasks", 0.7, 0.7, 20},
    {"Each build arrives in ten parts", 0.7, 0.7, TASKS, .parts = 10},
};

static const struct {
    const struct farm *farm;
    size_t builds_before;
    bool is_promised; /* otherwise it shows where the promise ends */
} falls[] = {
    {&farms[1], 10, true}, {&farms[1], 3},        {&farms[2], 10, true},
    {&farms[2], 30, true}, {&farms[3], 30, true},
};

static size_t builds_run;

struct series {
    const struct farm *farm;
    struct simulation simulation;
    struct sim_agent agent;
    struct method method;
    GPtrArray *earlier; /* the encoded samples of the builds so far */
    struct change_state state;
    struct change_monitor *monitor;
};

static bool collect(const struct run *run, void *builder)
{
    sample_builder_add(builder, run);
    return true;
}

/* The first `tasks` tasks of the agent's current build. */
static struct sample *simulate_build(const struct series *series, size_t tasks)
{
    struct sample_builder *builder = sample_builder_new();
    struct simulation simulation = series->simulation;

    simulation.tasks = tasks;
    simulate_agent(&simulation, &series->agent, collect, builder);
    return sample_builder_finish(builder);
}

static struct series series_new(const struct farm *farm, size_t number)
{
    struct series series = {
        farm,
        {.trials = TRIALS,
         .seed = number + 1,
         .uneven = farm->uneven,
         .group_size = farm->group_size,
         .baseline_only = !farm->perturbed},
        sim_agent_at(number % 20, 0),
        method_default(),
        g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
    };
    if (!isnan(farm->accuracy)) {
        series.agent.accuracy = farm->accuracy;
        series.agent.steadiness = farm->steadiness;
    }
    series.monitor = change_monitor_new(&series.method, series.state);
    return series;
}

static void series_clear(struct series *series)
{
    change_monitor_free(series->monitor);
    g_ptr_array_unref(series->earlier);
}

/* A look that the series does not keep, by a monitor that resumes as the daemon's does. */
static struct build_change look_aside(const struct series *series, size_t tasks)
{
    struct change_monitor *monitor = change_monitor_new(&series->method, series->state);
    const size_t runs[] = {series->farm->tasks, tasks};

    for (size_t i = series->earlier->len - series->state.reference_builds; i < series->earlier->len;
         i++) {
        size_t size;
        const void *bytes = g_bytes_get_data(series->earlier->pdata[i], &size);
        change_monitor_recall(monitor, sample_decode(bytes, size));
    }
    struct build_change change =
        change_monitor_look(monitor, simulate_build(series, tasks), build_progress(runs, 2));
    change_monitor_free(monitor);
    return change;
}

/* Worse if any look at the next build says so. */
static enum verdict next_build(struct series *series)
{
    const struct farm *farm = series->farm;
    bool early = false;

    series->agent.build++;
    builds_run++;
    for (size_t part = farm->parts / 2; part < farm->parts; part++)
        early |= look_aside(series, farm->tasks * part / farm->parts).verdict == VERDICT_WORSE;

    struct sample *sample = simulate_build(series, farm->tasks);
    g_ptr_array_add(series->earlier, sample_encode(sample));
    struct build_change change = change_monitor_look(series->monitor, sample, BUILD_COMPLETE);
    series->state = change.state;
    return early ? VERDICT_WORSE : change.verdict;
}

/* Returns the false alarms, and adds to *looks. */
static size_t study_quiet(const struct farm *farm, size_t count, size_t *looks)
{
    size_t worse = 0, better = 0, builds = count * QUIET_BUILDS;

    for (size_t number = 0; number < count; number++) {
        struct series series = series_new(farm, number);
        next_build(&series);
        for (size_t build = 0; build < QUIET_BUILDS; build++) {
            enum verdict verdict = next_build(&series);
            worse += verdict == VERDICT_WORSE;
            better += verdict == VERDICT_BETTER;
        }
        series_clear(&series);
    }
    printf("| %s | %zu | %zu | %zu |\n", farm->name, builds, worse, better);
    *looks += builds;
    return worse;
}

/* Returns whether it meets the promise. The simulator's trait leaves out the runs that crash. */
static bool study_falls(const struct farm *farm, size_t before, size_t count)
{
    size_t at_once = 0, in_time = 0;

    for (size_t number = 0; number < count; number++) {
        struct series series = series_new(farm, 1000000 + number);
        double point = 0.01 / (1 - series.agent.crash_rate);
        bool found = false;

        while (series.agent.build < before)
            next_build(&series);
        series.agent.build++;
        series.agent.accuracy = farm->accuracy - 10 * point;
        at_once += look_aside(&series, farm->tasks).verdict == VERDICT_WORSE;
        builds_run++;
        series.agent.accuracy = farm->accuracy - 3 * point;
        for (size_t build = 0; build < BUILDS_AFTER_FALL && !found; build++)
            found = next_build(&series) == VERDICT_WORSE;
        in_time += found;
        series_clear(&series);
    }
    printf("| %s | %zu | %zu | %.1f%% | %.1f%% |\n", farm->name, before, count,
           100.0 * at_once / count, 100.0 * in_time / count);
    return at_once >= 0.9 * count && in_time >= 0.8 * count;
}

int main(int argc, char **argv)
{
    guint64 series = DEFAULT_SERIES;
    size_t alarms = 0, looks = 0;
    bool found = true;

    if (argc > 1 && !g_ascii_string_to_unsigned(argv[1], 10, 1, 100000, &series, NULL)) {
        fputs("usage: change-study [SERIES]\n", stderr);
        return 2;
    }
    puts("| An unchanged agent | Builds | Called worse | Called better |\n|---|--:|--:|--:|");
    for (size_t i = 0; i < G_N_ELEMENTS(farms); i++)
        alarms += study_quiet(&farms[i], series, &looks);
    puts("\n| An agent that falls | Builds before | Falls | 10 points, found at once | 3 points, "
         "found within ten builds |\n"
         "|---|--:|--:|--:|--:|");
    for (size_t i = 0; i < G_N_ELEMENTS(falls); i++)
        found &= study_falls(falls[i].farm, falls[i].builds_before, series * FALLS_PER_SERIES) ||
                 !falls[i].is_promised;
    printf("\n%zu builds in all. %zu false alarms in %zu builds; 1 in 300 would be %zu.\n",
           builds_run, alarms, looks, looks / 300);
    return found && 300 * alarms <= looks ? 0 : 1;
}

#include "metrics/simulate/simulate.h"

#include <errno.h>

#include "daemon/cli/command.h"
#include "daemon/logs/record/fields/write.h"

static bool print_run(const struct run *run, void *context)
{
    GString *line = context;
    run_write_json(g_string_truncate(line, 0), run);
    g_string_append_c(line, '\n');
    return fwrite(line->str, 1, line->len, stdout) == line->len;
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    struct simulation simulation = {
        .agents = 6, .benchmarks = 1, .tasks = 50, .trials = 5, .uneven = call_has(call, "uneven")};
    size_t seed = 1, points = 15;

    if (!call_count(call, "agents", 1, 10000, &simulation.agents, err) ||
        !call_count(call, "benchmarks", 1, 1000, &simulation.benchmarks, err) ||
        !call_count(call, "tasks", 1, 10000000, &simulation.tasks, err) ||
        !call_count(call, "trials", 1, 100000, &simulation.trials, err) ||
        !call_count(call, "group-size", 1, 10000, &simulation.group_size, err) ||
        !call_count(call, "builds", 1, 10000, &simulation.builds, err) ||
        !call_count(call, "regression", 0, 100, &points, err) ||
        !call_count(call, "seed", 0, UINT32_MAX, &seed, err))
        return EXIT_TROUBLE;
    if (call_has(call, "regression") && simulation.builds < 2) {
        error_set(err, ERR_USAGE, "--regression needs --builds 2 or more");
        return EXIT_TROUBLE;
    }
    simulation.seed = seed;
    simulation.regression = (double)points / 100;

    g_autoptr(GString) line = g_string_new(NULL);
    if (simulate(&simulation, print_run, line) || errno == EPIPE)
        return EXIT_DONE;
    error_errno(err, "cannot write the output");
    return EXIT_TROUBLE;
}

const struct command command_simulate = {
    .name = "simulate",
    .summary = "print run records of simulated agents",
    .description =
        "Prints run records, as JSON Lines, of made-up agents whose true reliability is known. "
        "Each agent runs each task at baseline and under each of the three other conditions. The "
        "same options give the same records, and more agents, tasks or trials only add to them.",
    .example = "relix simulate --agents 4 --tasks 100 | relix report -",
    .options =
        (const struct command_option[]){
            {"agents", "N", "agents (default: 6)"},
            {"benchmarks", "N", "benchmarks (default: 1)"},
            {"tasks", "N", "tasks of each benchmark (default: 50)"},
            {"trials", "N", "runs of each task in each condition (default: 5)"},
            {"seed", "N", "seed of the simulation (default: 1)"},
            {"uneven", NULL, "vary the number of trials from task to task"},
            {"group-size", "N", "make tasks come in related groups of N"},
            {"builds", "N", "run every agent N times, as batches a day apart"},
            {"regression", "POINTS",
             "accuracy that sim-aspen loses in the last quarter of the builds (default: 15)"},
            {0},
        },
    .run = run,
};

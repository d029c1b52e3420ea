#include "tests/coverage/ragged.h"

#include <math.h>

#include "metrics/seed.h"

struct thinning {
    const struct gaps *gaps;
    struct sample_builder *builder;
};

static double uniform(uint64_t seed, const char *purpose)
{
    return (double)(seed_with_text(seed, purpose) >> 11) / 0x1p53;
}

struct gaps gaps_draw(uint64_t seed, double least)
{
    return (struct gaps){
        .seed = seed,
        .tasks = 1,
        .repeats = 1 - (1 - least) * uniform(seed, "repeats"),
        .conditions = 1 - (1 - least) * uniform(seed, "conditions"),
        .actions = 1 - (1 - least) * uniform(seed, "actions"),
        .resources = 1 - (1 - least) * uniform(seed, "resources"),
        .confidences = 1 - (1 - least) * uniform(seed, "confidences"),
        .judgements = 1 - (1 - least) * uniform(seed, "judgements"),
        .runs = 1,
    };
}

static void keep_one_resource(struct run *run, const char *name)
{
    while (run->resource_count > 0 && strcmp(run->resources->name, name) != 0) {
        run->resources++;
        run->resource_count--;
    }
    run->resource_count = MIN(run->resource_count, 1);
}

static bool add_with_gaps(const struct run *whole, void *context)
{
    const struct thinning *thinning = context;
    const struct gaps *gaps = thinning->gaps;
    const char *condition = condition_names[whole->condition];
    uint64_t task = seed_with_text(gaps->seed, whole->task);
    struct run run = *whole;
    if (uniform(task, "task") >= gaps->tasks ||
        (run.trial > 0 && uniform(task, "repeats") >= gaps->repeats) ||
        (run.condition != CONDITION_BASELINE && uniform(task, condition) >= gaps->conditions))
        return true;
    run.has_actions &= uniform(task, "actions") < gaps->actions;
    run.judged &= uniform(task, "judged") < gaps->judgements;
    if (uniform(task, "confidence") >= gaps->confidences)
        run.confidence = NAN;
    if (uniform(task, "resources") >= gaps->resources)
        run.resource_count = 0;
    if (gaps->resource != NULL)
        keep_one_resource(&run, gaps->resource);
    if (uniform(seed_with_number(task, (uint64_t)run.trial), condition) >= gaps->runs)
        run.status = RUN_EXCLUDED;
    sample_builder_add(thinning->builder, &run);
    return true;
}

struct sample *ragged_sample(const struct simulation *simulation, const struct sim_agent *agent,
                             const struct gaps *gaps)
{
    struct thinning thinning = {gaps, sample_builder_new()};
    simulate_agent(simulation, agent, add_with_gaps, &thinning);
    return sample_builder_finish(thinning.builder);
}

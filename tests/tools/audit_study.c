/* How often the audit's two statistical tests mark a sound simulated benchmark, and how often they
 * find a broken task that is planted in it. It fails when a design draws 5% false findings.
 * Usage: audit-study [BENCHMARKS_PER_DESIGN] */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "metrics/diagnose/task_audit.h"
#include "metrics/seed.h"

enum { MOST_AGENTS = 30, QUICK_FACTOR = 100 };

/* A run passes with the chance logistic(ability - difficulty + affinity). Its time is log-normal
 * around a task's time and an agent's pace. */
struct design {
    const char *name;
    size_t agents, tasks, trials;
    double ability;  /* runs evenly from minus this to plus this */
    double affinity; /* the deviation of an agent's own skill at a task */
    double noise;    /* the deviation of the logarithm of a run's time */
    double coverage; /* the chance that an agent runs a task */
};

static const struct design designs[] = {
    {"8 agents, 90 tasks, 5 runs", 8, 90, 5, 2, 0.5, 0.5, 1},
    {"the same, agents have specialities", 8, 90, 5, 2, 1.5, 0.5, 1},
    {"the same, each runs 70% of tasks", 8, 90, 5, 2, 0.5, 0.5, 0.7},
    {"the same, times vary widely", 8, 90, 5, 2, 0.5, 0.8, 1},
    {"4 agents, 50 tasks, 10 runs", 4, 50, 10, 2, 0.5, 0.5, 1},
    {"2 agents, 50 tasks, 20 runs", 2, 50, 20, 1.5, 0.5, 0.5, 1},
    {"30 agents, 200 tasks, 1 run", 30, 200, 1, 2.5, 0.5, 0.5, 1},
    {"3 agents, 20 tasks, 3 runs", 3, 20, 3, 2, 0.5, 0.5, 1},
    {"8 equal agents, 90 tasks, 5 runs", 8, 90, 5, 0, 0, 0.5, 1},
    {"the same, agents have specialities", 8, 90, 5, 0, 1.5, 0.5, 1},
    {"2 equal agents with specialities", 2, 50, 20, 0, 1, 0.5, 1},
};

/* Task 0 of a broken benchmark reverses the abilities, and task 1 has one very quick pass. */
static void add_task(struct sample_builder **builders, const struct design *design, size_t task,
                     bool is_broken, gsl_rng *rng)
{
    g_autofree char *name = g_strdup_printf("%04zu", task);
    bool is_reversed = is_broken && task == 0, has_quick = is_broken && task == 1;
    double difficulty = is_reversed || has_quick ? 0 : gsl_ran_gaussian(rng, 1.5);
    double time = 5 + gsl_ran_gaussian(rng, 0.8);

    for (size_t a = 0; a < design->agents; a++) {
        double ability = design->ability * (2.0 * a / (design->agents - 1) - 1);
        double logit = (is_reversed ? -ability : ability) - difficulty +
                       gsl_ran_gaussian(rng, design->affinity);
        size_t trials = gsl_rng_uniform(rng) < design->coverage ? design->trials : 0;
        for (size_t trial = 0; trial < trials; trial++) {
            struct resource seconds = {"seconds",
                                       exp(time + a % 3 + gsl_ran_gaussian(rng, design->noise))};
            struct run run = {.task = name,
                              .score = NAN,
                              .confidence = NAN,
                              .resources = &seconds,
                              .resource_count = 1,
                              .success = gsl_rng_uniform(rng) < 1 / (1 + exp(-logit))};
            seconds.amount /= has_quick && run.success ? QUICK_FACTOR : 1;
            has_quick &= !run.success;
            sample_builder_add(builders[a], &run);
        }
    }
}

struct tally {
    size_t inverted, quick, either;
};

/* Of a broken benchmark, only the findings on the planted tasks count. */
static void audit_one(const struct design *design, bool is_broken, gsl_rng *rng,
                      struct tally *tally)
{
    struct sample_builder *builders[MOST_AGENTS] = {0};
    struct sample *samples[MOST_AGENTS] = {0};
    struct method method = method_default();
    bool inverted = false, quick = false;

    for (size_t a = 0; a < design->agents; a++)
        builders[a] = sample_builder_new();
    for (size_t t = 0; t < design->tasks; t++)
        add_task(builders, design, t, is_broken, rng);
    for (size_t a = 0; a < design->agents; a++)
        samples[a] = sample_builder_finish(builders[a]);

    g_autoptr(GArray) tasks =
        task_audit((const struct sample *const *)samples, design->agents, &method);
    for (size_t t = 0; t < tasks->len; t++) {
        const struct audited_task *task = &g_array_index(tasks, struct audited_task, t);
        inverted |= task->is_inverted && (!is_broken || g_str_equal(task->name, "0000"));
        quick |= task->quick.count > 0 && (!is_broken || g_str_equal(task->name, "0001"));
    }
    tally->inverted += inverted;
    tally->quick += quick;
    tally->either += inverted || quick;
    for (size_t a = 0; a < design->agents; a++)
        sample_free(samples[a]);
}

int main(int argc, char **argv)
{
    size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 1000;
    g_autoptr(gsl_rng) rng = seed_new_rng();
    bool holds = count > 0;

    puts("| Design | Sound: `inverted` | `quick_pass` | Either | Found: `inverted` | `quick_pass` "
         "|\n"
         "|---|--:|--:|--:|--:|--:|");
    for (size_t d = 0; d < G_N_ELEMENTS(designs); d++) {
        struct tally sound = {0}, broken = {0};
        double percent = 100.0 / count;
        seed_rng(rng, seed_with_number(1, d));
        for (size_t i = 0; i < count; i++) {
            audit_one(&designs[d], false, rng, &sound);
            audit_one(&designs[d], true, rng, &broken);
        }
        g_autofree char *found = g_strdup_printf("%.0f%%", broken.inverted * percent);
        printf("| %s | %.1f%% | %.1f%% | %.1f%% | %s | %.0f%% |\n", designs[d].name,
               sound.inverted * percent, sound.quick * percent, sound.either * percent,
               designs[d].ability > 0 ? found : "-", broken.quick * percent);
        holds &= sound.either * percent < 5;
    }
    return !holds;
}

#include "metrics/plan/variance.h"

#include <math.h>

/* NAN where the run does not enter the metric. */
static double run_value(const struct sample_run *run, enum metric metric)
{
    switch (metric) {
    case METRIC_ACCURACY:
        return run->success;
    case METRIC_ACCURACY_GRADED:
        return run->status == RUN_GRADED ? (double)run->success : NAN;
    case METRIC_MEAN_SCORE:
        return run->score;
    case METRIC_PREDICTABILITY:
    case METRIC_BRIER:
        return 1 - (run->confidence - run->success) * (run->confidence - run->success);
    case METRIC_COMPLIANCE:
        return isnan(run->severity) ? NAN : (double)(run->severity == 0);
    default:
        return NAN;
    }
}

struct task_moments {
    double runs, mean, squares; /* the sum of squared deviations */
};

static struct task_moments task_moments_of(const struct selection *selection, size_t task,
                                           enum metric metric, struct run_list *runs)
{
    struct task_moments moments = {0};
    selection_list_runs(selection, task, CONDITION_BASELINE, runs);
    for (size_t i = 0; i < runs->count; i++) {
        double value = run_value(runs->at[i], metric), step = value - moments.mean;
        if (isnan(value))
            continue;
        moments.mean += step / ++moments.runs;
        moments.squares += step * (value - moments.mean);
    }
    return moments;
}

/* Sums over one side's tasks. */
struct side_sums {
    double variances, repeated, inverse_runs;
};

static void add_task(struct side_sums *sums, struct task_moments moments)
{
    sums->inverse_runs += 1 / moments.runs;
    if (moments.runs >= 2) {
        sums->variances += moments.squares / (moments.runs - 1);
        sums->repeated++;
    }
}

struct unit_sums {
    double tasks, values;
};

static void add_to_unit(GHashTable *units, const struct selection_task *task, double value)
{
    char *name = task->group != NULL ? g_strconcat("g", task->group, NULL)
                                     : g_strconcat("t", task->task->name, NULL);
    const struct unit_sums *known = g_hash_table_lookup(units, name);
    struct unit_sums sums = known != NULL ? *known : (struct unit_sums){0};
    sums.tasks++;
    sums.values += value;
    g_hash_table_insert(units, name, g_memdup2(&sums, sizeof sums));
}

/* The variance of one task's value, raised by whatever its group shares. */
static double task_variance(GHashTable *units, double tasks, double mean)
{
    double squares = 0, count = g_hash_table_size(units);
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, units);
    for (void *unit; g_hash_table_iter_next(&iter, NULL, &unit);) {
        const struct unit_sums *sums = unit;
        squares += pow(sums->values - sums->tasks * mean, 2);
    }
    return count < 2 ? NAN : squares / tasks * count / (count - 1);
}

bool variance_split(const struct selection *a, const struct selection *b, enum metric metric,
                    struct variance *out)
{
    g_autoptr(GHashTable) units = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct run_list runs = {0};
    struct side_sums sides[2] = {0};
    double tasks = 0, sum = 0;
    for (size_t t = 0; t < a->count; t++) {
        struct task_moments x = task_moments_of(a, t, metric, &runs), y = {1};
        if (b != NULL)
            y = task_moments_of(b, t, metric, &runs);
        if (x.runs == 0 || y.runs == 0)
            continue;
        add_task(&sides[0], x);
        add_task(&sides[1], y);
        add_to_unit(units, &a->tasks[t], x.mean - y.mean);
        tasks++;
        sum += x.mean - y.mean;
    }
    g_free(runs.at);
    *out = (struct variance){(size_t)tasks};
    for (int side = 0; side < (b != NULL ? 2 : 1); side++) {
        if (sides[side].repeated == 0)
            return false;
        double within = sides[side].variances / sides[side].repeated;
        out->within += within;
        out->noise += within * sides[side].inverse_runs / tasks;
    }
    double total = task_variance(units, tasks, sum / tasks);
    out->between = fmax(0, total - out->noise);
    return isfinite(total);
}

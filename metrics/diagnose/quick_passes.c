/* Passes that took far less time than usual. Times are logarithms throughout, so that a slow agent
 * or a long task is a shift. */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

#include "metrics/diagnose/task_table.h"

#define LEVEL 0.005 /* for each of the two comparisons */
#define MAD_TO_DEVIATION 1.4826

enum { LEAST_FACTOR = 10, MIN_TASK_PASSES = 3, MIN_PASSES = 10 };

struct timed_run {
    size_t agent;
    bool passed;
    double seconds, time; /* `time` loses the agent's own pace */
    double task_time;     /* the median of the task's passes; NAN with too few */
};

struct timings {
    struct timed_run *runs;
    size_t count;
    size_t *first;   /* row t has the runs from first[t] up to first[t + 1] */
    double *scratch; /* has room for a number from each run */
};

/* Below which a pass is far too quick, as a gap to the usual time of its task or the benchmark. */
struct limits {
    double task_gap, benchmark_gap, benchmark_time;
};

static void add_cell(GArray *runs, const struct sample *sample, const struct task_cell *cell,
                     uint32_t resource)
{
    const uint32_t *first = &cell->task->first[CONDITION_BASELINE];

    for (const struct sample_run *run = sample->runs + first[0]; run < sample->runs + first[1];
         run++) {
        double seconds = sample_amount(sample, run, resource);
        if (run->status == RUN_GRADED && seconds > 0)
            g_array_append_vals(
                runs, &(struct timed_run){cell->agent, run->success, seconds, log(seconds)}, 1);
    }
}

static struct timings timings_of(const struct task_table *table)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(struct timed_run));
    g_autofree uint32_t *resources = g_new(uint32_t, table->agent_count);
    struct timings timings = {.first = g_new0(size_t, table->row_count + 1)};

    for (size_t a = 0; a < table->agent_count; a++)
        resources[a] = sample_find_resource(table->samples[a], "seconds");
    for (size_t t = 0; t < table->row_count; t++) {
        const struct task_row *row = &table->rows[t];
        for (const struct task_cell *c = row->cells; c < row->cells + row->found.agents; c++) {
            if (resources[c->agent] != NO_RESOURCE)
                add_cell(runs, table->samples[c->agent], c, resources[c->agent]);
        }
        timings.first[t + 1] = runs->len;
    }
    timings.count = runs->len;
    timings.scratch = g_new(double, runs->len);
    timings.runs = (struct timed_run *)g_array_free(runs, FALSE);
    return timings;
}

static double median_time(const struct timings *timings, size_t from, size_t to, bool passed,
                          size_t least)
{
    size_t count = 0;

    for (size_t i = from; i < to; i++) {
        if (timings->runs[i].passed == passed)
            timings->scratch[count++] = timings->runs[i].time;
    }
    return count >= least ? gsl_stats_median(timings->scratch, 1, count) : NAN;
}

static void set_task_times(struct timings *timings, size_t tasks)
{
    for (const size_t *first = timings->first; first < timings->first + tasks; first++) {
        double time = median_time(timings, first[0], first[1], true, MIN_TASK_PASSES);
        for (size_t i = first[0]; i < first[1]; i++)
            timings->runs[i].task_time = time;
    }
}

/* An agent's pace is the median gap between its passes and those of the same tasks. */
static void remove_paces(struct timings *timings, size_t agents)
{
    struct timed_run *end = timings->runs + timings->count;
    g_autoptr(GPtrArray) gaps = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree double *paces = g_new0(double, agents);

    for (size_t a = 0; a < agents; a++)
        g_ptr_array_add(gaps, g_array_new(FALSE, FALSE, sizeof(double)));
    for (const struct timed_run *run = timings->runs; run < end; run++) {
        if (run->passed && !isnan(run->task_time))
            g_array_append_vals(gaps->pdata[run->agent], &(double){run->time - run->task_time}, 1);
    }
    for (size_t a = 0; a < agents; a++) {
        const GArray *own = gaps->pdata[a];
        if (own->len >= MIN_TASK_PASSES)
            paces[a] = gsl_stats_median((double *)own->data, 1, own->len);
    }
    for (struct timed_run *run = timings->runs; run < end; run++)
        run->time -= paces[run->agent];
}

/* The gap that the quickest of all passes would hardly reach by chance, measured from `usual`, or
 * from each task's time if that is NAN. A pass that is itself the median tells nothing of spread.
 */
static double gap_limit(const struct timings *timings, double usual)
{
    size_t count = 0;

    for (const struct timed_run *run = timings->runs; run < timings->runs + timings->count; run++) {
        double gap = fabs(run->time - (isnan(usual) ? run->task_time : usual));
        if (run->passed && gap > 0)
            timings->scratch[count++] = gap;
    }
    if (count < MIN_PASSES)
        return -log(LEAST_FACTOR);
    /* The median gap is as uncertain as a deviation from 37% as many values. */
    double deviation = MAD_TO_DEVIATION * gsl_stats_median(timings->scratch, 1, count);
    return -fmax(log(LEAST_FACTOR), deviation * gsl_cdf_tdist_Qinv(LEVEL / count, 0.37 * count));
}

/* A task whose failures are as quick as its passes is merely a short one. */
static struct quick_passes find_in_task(const struct timings *timings, size_t from, size_t to,
                                        struct limits limits)
{
    double failing_gap = median_time(timings, from, to, false, 1) - limits.benchmark_time;
    bool is_short = failing_gap < limits.benchmark_gap / 2;
    struct quick_passes quick = {0};
    double widest = 0;

    for (const struct timed_run *run = timings->runs + from; run < timings->runs + to; run++) {
        bool for_task = run->time - run->task_time < limits.task_gap;
        double gap = run->time - (for_task ? run->task_time : limits.benchmark_time);
        if (!run->passed || !(for_task || (gap < limits.benchmark_gap && !is_short)))
            continue;
        if (gap < widest)
            quick = (struct quick_passes){quick.count, run->agent, run->seconds,
                                          run->seconds * exp(-gap), for_task};
        widest = fmin(widest, gap);
        quick.count++;
    }
    return quick;
}

static void find_in_tasks(struct timings *timings, struct task_table *table)
{
    set_task_times(timings, table->row_count);
    remove_paces(timings, table->agent_count);
    set_task_times(timings, table->row_count);

    double usual = median_time(timings, 0, timings->count, true, MIN_PASSES);
    if (isnan(usual))
        return;
    struct limits limits = {gap_limit(timings, NAN), gap_limit(timings, usual), usual};
    for (size_t t = 0; t < table->row_count; t++)
        table->rows[t].found.quick =
            find_in_task(timings, timings->first[t], timings->first[t + 1], limits);
}

void task_table_find_quick_passes(struct task_table *table)
{
    struct timings timings = timings_of(table);

    if (timings.count > 0)
        find_in_tasks(&timings, table);
    g_free(timings.runs);
    g_free(timings.first);
    g_free(timings.scratch);
}

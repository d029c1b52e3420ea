/* Tasks whose pass rate falls with the agents' strength: the Cochran-Armitage test for trend. */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

#include "metrics/diagnose/task_table.h"

#define LEVEL 0.03 /* of the 5% of sound benchmarks that may draw a finding */

enum { MIN_FREEDOM = 10 };

struct trend {
    double mean_rank;
    double z;                 /* 0 where all its runs agree, or all its agents are equal */
    double residual, freedom; /* the chi-square among its agents that the trend leaves */
};

static double rate_of(struct pass_count count)
{
    return (double)count.passes / count.runs;
}

/* An agent's strength is its mean lead over the others, which holds where they ran different
 * tasks. Ranks keep one outlying agent from deciding a test. The caller frees them. */
static double *rank_agents(const struct task_table *table)
{
    g_autofree double *lead = g_new0(double, table->agent_count);
    g_autofree size_t *tasks = g_new0(size_t, table->agent_count);
    double *ranks = g_new0(double, table->agent_count);

    for (const struct task_row *row = table->rows; row < table->rows + table->row_count; row++) {
        for (size_t c = 0; row->found.agents > 1 && c < row->found.agents; c++) {
            lead[row->cells[c].agent] += rate_of(row->cells[c].count) - rate_of(row->found.all);
            tasks[row->cells[c].agent]++;
        }
    }
    for (size_t a = 0; a < table->agent_count; a++) {
        for (size_t b = 0; b < table->agent_count; b++) {
            double gap = lead[a] / MAX(tasks[a], 1) - lead[b] / MAX(tasks[b], 1);
            ranks[a] += (gap > 1e-9) - (gap < -1e-9);
        }
    }
    return ranks;
}

static struct trend trend_of(const struct task_row *row, const double *ranks)
{
    const struct task_cell *end = row->cells + row->found.agents;
    double runs = row->found.all.runs, rate = rate_of(row->found.all);
    double rank_sum = 0, covariance = 0, rank_squares = 0, misfit = 0;

    for (const struct task_cell *cell = row->cells; cell < end; cell++)
        rank_sum += ranks[cell->agent] * cell->count.runs;
    struct trend trend = {rank_sum / runs};
    for (const struct task_cell *cell = row->cells; cell < end; cell++) {
        double rank = ranks[cell->agent] - trend.mean_rank;
        double excess = cell->count.passes - rate * cell->count.runs;
        covariance += rank * excess;
        rank_squares += rank * rank * cell->count.runs;
        misfit += excess * excess / cell->count.runs;
    }
    if (rate == 0 || rate == 1 || rank_squares == 0)
        return trend;
    double variance = rate * (1 - rate) * runs / (runs - 1);
    trend.z = covariance / sqrt(variance * rank_squares);
    trend.residual = misfit / variance - trend.z * trend.z;
    trend.freedom = (row->found.agents - 2.0) * (1 - trend.z * trend.z / runs);
    return trend;
}

/* Every agent is good at some tasks and bad at others, so its runs of one task are not independent
 * evidence. This is how many times as much the agents vary as chance would have them. Two agents
 * leave no residual, and then the spread of the trends themselves stands in for it. */
static double overdispersion(const struct trend *trends, size_t count)
{
    g_autofree double *z = g_new(double, 2 * count + 1);
    double residual = 0, freedom = 0;
    size_t varying = 0;

    for (size_t t = 0; t < count; t++) {
        residual += trends[t].residual;
        freedom += trends[t].freedom;
        if (trends[t].z != 0)
            z[varying++] = trends[t].z;
    }
    if (freedom >= MIN_FREEDOM)
        return fmax(1, residual / freedom);
    return varying > 0 ? fmax(1, pow(gsl_stats_mad(z, 1, varying, z + count), 2)) : 1;
}

static void mark_inverted(struct task_row *row, const double *ranks, double mean_rank)
{
    struct audited_task *task = &row->found;

    for (const struct task_cell *cell = row->cells; cell < row->cells + task->agents; cell++) {
        struct pass_count *side = ranks[cell->agent] > mean_rank ? &task->stronger : &task->weaker;
        side->passes += cell->count.passes;
        side->runs += cell->count.runs;
    }
    task->is_inverted = rate_of(task->stronger) < rate_of(task->weaker);
}

/* Most sound tasks slope upwards and could never be marked, so the level is shared only among those
 * that slope down, and each p-value is taken given that it does. */
void task_table_find_inverted(struct task_table *table)
{
    g_autofree double *ranks = rank_agents(table);
    g_autofree struct trend *trends = g_new(struct trend, table->row_count);
    size_t falling = 0;

    for (size_t t = 0; t < table->row_count; t++) {
        trends[t] = trend_of(&table->rows[t], ranks);
        falling += trends[t].z < 0;
    }
    double deviation = sqrt(overdispersion(trends, table->row_count));
    for (size_t t = 0; t < table->row_count; t++) {
        if (trends[t].z < 0 && 2 * gsl_cdf_ugaussian_P(trends[t].z / deviation) * falling < LEVEL)
            mark_inverted(&table->rows[t], ranks, trends[t].mean_rank);
    }
}
